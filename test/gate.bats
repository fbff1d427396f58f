#!/usr/bin/env bats
# diff as a gate, on made-up captures whose every sample is known. How often it is right about real
# recordings is for bench/gate.bash to say.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load names

STORED=$FIXTURES/protocol-23-v1.apc

# Each function's second instruction, since a caller is looked up one byte earlier.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	instructions "$(command -v known-shares)" -j .text | awk '++seen[$3] == 2 { print $3, $1 }' >offsets
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$(command -v known-shares)" app
}

# made NAME [COUNT:FUNCTION[,CALLER]... | SETTING=VALUE]...
# Makes NAME.apc at 1000 Hz, of a command that ran for a millisecond a sample and exited with 0. The
# functions of known-shares are in the file $APP, and any others are the kernel's. amend.py takes
# the settings.
made() {
	local word stacks=() settings=() samples=0
	for word in "${@:2}"; do
		[[ $word == *=* ]] && settings+=("$word") && continue
		stacks+=("$word")
		samples=$((samples + ${word%%:*}))
	done
	[[ ${settings[*]} == *running_ms=* ]] || settings=("running_ms=$samples" "${settings[@]}")
	mkdir "$1.apc"
	printf '%s\n' "${stacks[@]}" | awk -F '[:,]' -v app="$PWD/${APP:-app}" -v kallsyms="$1.apc/kallsyms" '
		NR == FNR { split($0, words, " "); place[words[1]] = app ":" words[2]; next }
		{
			line = $1
			for (i = 2; i <= NF; i++) {
				if (!($i in place)) {
					place[$i] = "kernel:" (++symbols) "004"
					print symbols "000 t " $i >kallsyms
				}
				line = line " " place[$i]
			}
			print line
		}' "$BATS_FILE_TMPDIR/offsets" - | capture "$1"
	python3 "$ROOT/test/synthetic/amend.py" "$1.apc" stop_reason=exit exit_status=0 "${settings[@]}"
}

# gate WORD [OPTION]... CAPTURE...: at 10%, the verdict is that word and the status is the right one.
gate() {
	local -A statuses=([pass]=0 [inconclusive]=0 [regressed]=1 [invalid]=1)
	run --separate-stderr gator-dump diff --fail-above 10 "${@:2}"
	assert_equal "${stderr_lines[-1]}" "verdict: $1" || fail "$stderr" "$output"
	assert_equal "$status" "${statuses[$1]}"
}

# The marked rows of the last text report.
marked() {
	sed -n 's/.*  \(.*\)  <- /\1: /p' <<<"$output" | paste -sd,
}

# log NAME MILLISECONDS [BYTES]: a converted log in which one thread runs for so long.
log() {
	printf '%s\n' time_ms,tid,bytes 0,1,0 "$2,0,${3:-1000}" | gator-convert --counter bytes:delta -o "$1" - >/dev/null 2>&1
}

# One capture a side. With N figures to test, a growth must exceed z * sqrt(before + after), where a
# normal variable exceeds z with a chance of 0.005 / N. For 2, 3 and 4 that is 2.807, 2.935 and 3.023.

@test "pass comes with the smallest growth that could have been seen" {
	made old 4000:two_fifths 1000:fifth
	gate pass old.apc old.apc
	# The threshold is 400, which is more than the noise, and g = 400 + 1.645 * sqrt(8000 + g) at 552.
	assert_equal "$stderr" "$(
		cat <<-END
			gator-dump: the smallest growth that could have been seen is 13.8%, in the hottest function, two_fifths
			gator-dump: with one capture a side, only sampling noise is known, and not the noise between runs
			verdict: pass
		END
	)"
	run -0 gator-dump diff --fail-above 10 --fail-inconclusive old.apc old.apc
}

@test "regressed needs both the threshold and more than the noise" {
	made old 4000:two_fifths 1000:fifth
	# 2.935 * sqrt(1000 + 1135) is 135.6.
	made within 4000:two_fifths 1135:fifth
	made beyond 4000:two_fifths 1136:fifth
	gate pass old.apc within.apc
	gate regressed old.apc beyond.apc
	assert_equal "$(marked)" "fifth: regressed"
	assert_contains "$stderr" "1 of these grew by more than 10%"
	assert_contains "$stderr" "could have been seen is 13.8%"
	made level 4400:two_fifths 1000:fifth
	made above 4401:two_fifths 1000:fifth
	gate pass old.apc level.apc
	gate regressed old.apc above.apc
}

@test "inconclusive says what rate would do, and fails only if asked to" {
	made old 1000:two_fifths 900:quarter 100:fifth
	gate inconclusive old.apc old.apc
	# g = (3.023 + 1.645) * sqrt(2000 + g) at 220.
	assert_contains "$stderr" "could have been seen is 22.0%, in the hottest function, two_fifths"
	# 0.2 * n = (3.891 + 2.326) * sqrt(2.2 * n) at 2126, for a fifth of 2 s. The search is in steps of 2%.
	assert_contains "$stderr" "to see a growth of 20%, record with -r 5400"$'\n'
	run -1 --separate-stderr gator-dump diff --fail-above 10 --fail-inconclusive old.apc old.apc
	assert_equal "${stderr_lines[-1]}" "verdict: inconclusive"
}

@test "above 10000 Hz the advice is to do more work" {
	made old 200:two_fifths
	gate inconclusive old.apc old.apc
	assert_contains "$stderr" "record with -r 10000 and 5.4 times as much work"
}

@test "a filter that leaves no samples is inconclusive" {
	made old 4000:two_fifths
	gate inconclusive --thread nobody old.apc old.apc
	assert_contains "$stderr" "no growth could have been seen"
}

@test "a converted log is exact, however short" {
	log old 10
	log same 11
	log slow 11.1
	log busy 10 1101
	gate pass old.apc same.apc
	assert_contains "$stderr" "could have been seen is 10.0%, in the running time"
	gate regressed old.apc slow.apc
	assert_equal "$(marked)" "running: regressed"
	gate regressed old.apc busy.apc
	assert_equal "$(marked)" "bytes: regressed"
}

@test "a recording of a millisecond or two is too short to judge" {
	made old 1:fifth
	made new 2:fifth
	gate inconclusive old.apc new.apc
}

@test "a program that grows all together by a little may be on a slower machine" {
	made old 4000:two_fifths 2000:fifth
	made drifted 4560:two_fifths 2280:fifth
	made slower 4640:two_fifths 2320:fifth
	gate inconclusive old.apc drifted.apc
	assert_contains "$stderr" "the functions grew together by 14.0%"
	assert_contains "$(marked)" "running: grew with the rest"
	gate regressed old.apc slower.apc
	assert_contains "$stderr" "the functions grew together by 16.0%"
}

@test "a slower machine hides no function that grew by more" {
	made old 8000:two_fifths 2000:fifth
	made new 8640:two_fifths 2592:fifth
	gate regressed old.apc new.apc
	assert_equal "$(marked)" "running: grew with the rest,fifth: regressed"
}

@test "a program that is all one function has no such excuse" {
	made old 4000:two_fifths 20:fifth
	made new 4440:two_fifths 60:fifth
	gate regressed old.apc new.apc
	assert_equal "$(marked)" "running: regressed,two_fifths: regressed"
}

# Interrupts

@test "interrupts that land on a program raise no alarm, on any machine" {
	local frames
	made old 2000:two_fifths,main
	for frames in net_rx_action,handle_softirqs,__irq_exit_rcu,common_interrupt,asm_common_interrupt \
		schedule,irqentry_exit,asm_sysvec_reschedule_ipi tick_sched_timer,smp_apic_timer_interrupt \
		arch_timer_handler_virt,el0_interrupt,el0t_64_irq el1h_64_irq,vfs_read,el0_svc tick_handle,__irq_usr \
		rcu_core,__do_softirq handle_softirqs.isra.0; do
		rm -rf new.apc
		made new 2000:two_fifths,main "600:$frames,two_fifths,main"
		gate pass old.apc new.apc
	done
	assert_equal "$(query '.[] | select(.name == "main").total_after' diff old.apc new.apc)" 2600
}

@test "running time that no sample saw is no regression, unless the kernel was not sampled" {
	made old 2000:two_fifths
	made new 2050:two_fifths running_ms=2400
	gate inconclusive old.apc new.apc
	assert_equal "$(marked)" "running: grew without samples"
	assert_contains "$stderr" "the running time grew by more than 10% and the samples did not"
	made near 2190:two_fifths running_ms=2220
	gate regressed old.apc near.apc
	sed -i 's/<capture_info /&no_kernel_samples="yes" /' {old,new}.apc/capture-info.xml
	gate regressed old.apc new.apc
}

@test "time in system calls counts, even where the call runs a softirq" {
	local frames
	made old 2000:two_fifths,main
	for frames in vfs_read,do_syscall_64 vfs_read,el0_svc,el0t_64_sync \
		net_rx_action,handle_softirqs,do_softirq.part.0,__local_bh_enable_ip,tcp_sendmsg; do
		rm -rf new.apc
		made new 2000:two_fifths,main "600:$frames,two_fifths,main"
		gate regressed old.apc new.apc
		assert_contains "$(marked)" "running: regressed,${frames%%,*}: regressed"
	done
}

# Several captures a side

@test "several captures are averaged, and the noise between them is measured" {
	local samples
	for samples in 1980 2000 2020; do
		made "old-$samples" "$samples:fifth"
		made "new-$samples" "$((samples + 400)):fifth"
	done
	gate regressed old-*.apc vs new-*.apc
	assert_equal "$(query '.[1] | [.name, .before, .after] | @csv' diff old-*.apc vs new-*.apc)" '"fifth",2000,2400'
	assert_contains "$stderr" "measured over 3 before and 3 after"
	gate pass old-*.apc vs old-*.apc
	gate regressed old-*.apc vs new-2000.apc
}

@test "runs that differ are no regression, and the gate says how many would do" {
	local samples
	for samples in 1800 2000 2200; do
		made "old-$samples" "$samples:fifth"
		made "new-$samples" "$((samples + 300)):fifth"
	done
	gate regressed old-2000.apc new-2000.apc
	gate inconclusive old-*.apc vs new-*.apc
	assert_equal "$(marked)" "running: unsteady,fifth: unsteady"
	# With 4 degrees of freedom, t is 5.598 at 0.0025 and 2.132 at 0.05. The error is 200 * sqrt(2 / 3).
	assert_contains "$stderr" "could have been seen is 63.1%"
	# With 30, t is 3.030 and 2.457 at 0.01, and their sum * 200 * sqrt(2 / 16) is 388. 15 runs give 403.
	assert_contains "$stderr" "record 16 captures a side"
}

@test "runs that happen to agree still have sampling noise" {
	made old 100:fifth 5000:two_fifths
	made new 125:fifth 5000:two_fifths
	gate pass old.apc old.apc vs new.apc new.apc --fail-above 5
	made few 100:fifth
	gate inconclusive few.apc few.apc vs few.apc few.apc
}

@test "times and counters are held to the noise between their runs" {
	local i
	for i in 1 2 3; do
		log "steady-$i" "100.$i" "100$i"
		log "grown-$i" "115.$i" "115$i"
		log "low-$i" "$((70 + 15 * i))" "$((700 + 150 * i))"
		log "high-$i" "$((85 + 15 * i))" "$((850 + 150 * i))"
	done
	gate regressed steady-*.apc vs grown-*.apc
	assert_equal "$(marked)" "running: regressed,bytes: regressed"
	gate inconclusive low-*.apc vs high-*.apc
	assert_equal "$(marked)" "running: unsteady,bytes: unsteady"
}

@test "a function is one row, though the kernel has moved between runs and some runs lack it" {
	made a 10:vfs_read 20:vfs_write
	made b 40:vfs_write
	made c 5:schedule 30:vfs_read 60:vfs_write
	assert_equal "$(query '.[1:] | map("\(.name) \(.before) \(.after)") | sort | join(", ")' \
		diff a.apc b.apc vs c.apc a.apc)" "schedule 0 2.5, vfs_read 5 20, vfs_write 30 40"
}

@test "operands and options that make no sense are usage errors" {
	made a 1:fifth
	run -2 gator-dump diff a.apc a.apc a.apc
	assert_contains "$output" "put 'vs' between"
	run -2 gator-dump diff a.apc a.apc vs
	run -2 gator-dump diff vs a.apc a.apc
	run -2 gator-dump diff a.apc vs a.apc vs a.apc
	run -2 gator-dump diff --fail-inconclusive a.apc a.apc
	run -2 gator-dump functions --format markdown a.apc
	cp -r a.apc vs
	run -0 gator-dump diff vs a.apc
	assert_lacks "$output" verdict
	run -1 gator-dump diff -o vs/report a.apc ./vs vs a.apc
	assert_contains "$output" "is inside the capture"
}

# Invalid

@test "a run that crashed, was cut short or lost much is invalid, on either side" {
	local settings reason
	made good 2000:fifth
	while IFS='|' read -r settings reason; do
		rm -rf bad.apc
		# shellcheck disable=SC2086 # some are several words
		made bad 1000:fifth $settings
		gate invalid good.apc bad.apc
		assert_contains "$stderr" "gator-dump: $reason"
		gate invalid good.apc bad.apc vs good.apc
		assert_contains "$stderr" "gator-dump: $reason"
	done <<-END
		exit_signal=11|the command of bad.apc was killed by SIGSEGV
		exit_status=134|the command of bad.apc exited with status 134, which is how a shell reports SIGABRT
		exit_status=3|the command of bad.apc exited with status 3, but that of good.apc with 0
		complete=no|bad.apc is incomplete
		stop_reason=buffer-full|bad.apc was cut short by a full buffer
		stop_reason=error|bad.apc was cut short by an error
		stop_reason=signal|bad.apc was cut short by a signal to the recorder
		stop_reason=duration|bad.apc was cut short by its duration, but good.apc ran to the end
		lost=64|bad.apc lost 6.0% of its records
		gap_ms=60|bad.apc does not know what ran for 6.0% of the time
		running_ms=2000|the samples of bad.apc cover 50% of its running time
	END
}

@test "what is alike on both sides, or is slight, is valid" {
	local settings
	for settings in exit_status=1 stop_reason=duration 'stop_reason=signal scope=processes' \
		'stop_reason=signal scope=system' lost=100 gap_ms=80 \
		running_ms=4000; do
		rm -rf both.apc
		# shellcheck disable=SC2086
		made both 2000:fifth $settings
		gate pass both.apc both.apc
	done
}

@test "a real crash is invalid" {
	needs_perf
	gator-record -o good -- sh -c 'known-shares 20'
	run gator-record -o killed -- sh -c 'kill -KILL $$'
	gate invalid good.apc killed.apc
	assert_contains "$stderr" "the command of killed.apc was killed by SIGKILL"
}

@test "each warning names its capture, and the reasons follow them all" {
	made first 2000:fifth lost=1
	made second 2000:fifth lost=2
	made third 2000:fifth lost=3
	gate pass first.apc vs second.apc third.apc
	assert_equal "$(grep -o 'warning: .* lost [0-9]' <<<"$stderr" | paste -sd,)" \
		"warning: first.apc: core 0 lost 1,warning: second.apc: core 0 lost 2,warning: third.apc: core 0 lost 3"
	assert_equal "$(grep -c 'hint: lower the sample rate' <<<"$stderr")" 1
	assert_contains "${stderr_lines[-3]}" "could have been seen"
}

@test "a capture that states a rate but could take no samples is judged by its time" {
	local unprivileged=$GATOR_TESTDATA/captures/gatord-6.9-cortex-a53/unprivileged.apc
	needs_testdata
	gate pass "$unprivileged" "$unprivileged"
	assert_contains "$stderr" "in the running time"
	gate invalid "$unprivileged" "$STORED"
	assert_contains "$stderr" "unprivileged.apc was not sampled"
}

@test "runs that were not sampled alike are invalid" {
	made sampled 2000:fifth
	log unsampled 2000
	gate invalid sampled.apc unsampled.apc
	assert_contains "$stderr" "unsampled.apc was not sampled, but sampled.apc was"
	made user 2000:fifth no_kernel_samples=yes
	gate invalid user.apc sampled.apc
	assert_contains "$stderr" "user.apc leaves out the kernel, but sampled.apc does not"
	cp -r sampled.apc leaves.apc
	echo '<session version="1" call_stack_unwinding="no"/>' >leaves.apc/session.xml
	gate invalid leaves.apc sampled.apc
	assert_contains "$stderr" "leaves.apc has no call stacks, but sampled.apc has"
}

# rebuilt FILE: gives a program another build id.
rebuilt() {
	python3 -c 'import pathlib, sys
file, old = pathlib.Path(sys.argv[1]), bytes.fromhex(sys.argv[2])
file.write_bytes(file.read_bytes().replace(old, old[::-1]))' "$1" "$(build_id "$1")"
}

@test "a baseline that has lost its symbols is invalid, and no function is blamed" {
	made old 2000:fifth,main
	rebuilt app
	made new 2000:fifth,main
	gate invalid old.apc new.apc
	assert_contains "$stderr" "100% of the samples of old.apc have no names, most of them in app, which has symbols in new.apc"
	assert_equal "$(marked)" ""
	gate invalid new.apc old.apc
	gate invalid new.apc old.apc vs new.apc
}

@test "stripped programs are paired by address only if they are one build" {
	mkdir other
	strip app
	cp app other
	rebuilt other/app
	made old 2000:fifth 2000:tenth
	made grown 2000:fifth 2600:tenth
	APP=other/app made another 2000:fifth 2000:tenth
	gate pass old.apc old.apc
	gate regressed old.apc grown.apc
	gate invalid old.apc another.apc
	assert_contains "$stderr" "most of them in app, whose addresses are not those of another.apc"
}

@test "a few samples that cannot be paired are left unjudged" {
	made old 4000:vfs_read,main 160:fifth,main
	rebuilt app
	made new 4000:vfs_read,main 160:fifth,main
	gate pass old.apc new.apc
}

@test "a new function is judged if it is too large to have been among those" {
	made old 4000:vfs_read 100:fifth
	rebuilt app
	made new 4000:vfs_read 100:fifth 250:tenth
	gate regressed old.apc new.apc
	assert_equal "$(marked)" "tenth: regressed"
}

@test "a program under another name is invalid, but a new library is a regression" {
	cp app app-2
	made old 2000:fifth
	APP=app-2 made new 2000:fifth
	gate invalid old.apc new.apc
	assert_contains "$stderr" "old.apc runs app where new.apc runs app-2"
	made more 2000:fifth 500:vfs_read
	gate regressed old.apc more.apc
}

@test "generated code is paired by name, whatever its process's id" {
	local pid
	for pid in 4194401 4194402; do
		echo "2000 /tmp/perf-$pid.map:1004" | capture $pid
		echo '1000 10 compiled' >perf-$pid.map
	done
	gate pass --image perf-4194401.map --image perf-4194402.map 4194401.apc 4194402.apc
	gate invalid --image perf-4194402.map 4194401.apc 4194402.apc
}

@test "a gate that cannot read or write has no other verdict than invalid" {
	made good 2000:fifth
	gate invalid good.apc absent.apc
	gate invalid absent.apc good.apc
	gate invalid -o /dev/full good.apc good.apc
}

# What is printed

@test "machine-wide counters are labelled, and not judged" {
	log old 10 1000
	log new 10 2000
	sed -i 's/scope="log"/scope="command"/' {old,new}.apc/capture-info.xml
	gate regressed old.apc new.apc
	sed -i "s|</capture_info>|<machine_wide counter=\"$(query '.[0].counter' counters old.apc)\"/>&|" {old,new}.apc/capture-info.xml
	gate pass --fail-above 50 old.apc new.apc
	assert_contains "$output" "bytes (machine-wide)"
	assert_equal "$(query 'map(.machine_wide) | @csv' diff old.apc new.apc)" false,true
	assert_contains "$(gator-dump diff --format csv old.apc new.apc)" $',inlined,machine_wide\n'
}

@test "markdown has the verdict, its reasons and the table" {
	made old 4000:two_fifths 1000:fifth
	made new 4000:two_fifths 1250:fifth
	gate regressed --format markdown old.apc new.apc
	diff - <(echo "$output") <<-END
		**verdict: regressed**

		- 1 of these grew by more than 10%
		- the smallest growth that could have been seen is 13.8%, in the hottest function, two_fifths
		- with one capture a side, only sampling noise is known, and not the noise between runs

		| KIND | BEFORE | AFTER | CHANGE | % | UNITS | TOTAL | THEN | NAME |
		| :--- | ---: | ---: | ---: | ---: | :--- | ---: | ---: | :--- |
		| time | 5 | 5.25 | 0.25 | 5.0% | s | - | - | running |
		| function | 1000 | 1250 | 250 | 25.0% | samples | 1000 | 1250 | fifth  &lt;- regressed |
		| function | 4000 | 4000 | 0 | 0.0% | samples | 4000 | 4000 | two_fifths |
	END
	run -0 gator-dump diff --format markdown old.apc new.apc
	assert_contains "${lines[0]}" "| KIND |"
}

# shellcheck disable=SC2016 # the backquotes are part of the name
@test "names stay text in markdown" {
	local escaped='a\|b\`c\`&lt;img&gt;\*\[x\](http\://y)\_\_z\\&amp;'
	made odd 2000:ODD
	sed -i 's,ODD,a|b`c`<img>*[x](http://y)__z\\\&,' odd.apc/kallsyms
	gate pass --format markdown odd.apc odd.apc
	assert_contains "$output" "the hottest function, $escaped"$'\n'
	assert_equal "${lines[-1]}" "| function | 2000 | 2000 | 0 | 0.0% | samples | 2000 | 2000 | $escaped |"
	made crashed 1:fifth exit_signal=9
	mv crashed.apc $'# two\nlines'
	gate invalid --format markdown odd.apc $'# two\nlines'
	assert_equal "${lines[1]}" '- the command of \# two\\x0alines was killed by SIGKILL'
}

# Output that cannot be written. These reports end on a short write, on many, and on one long one.

WRITERS=(threads frames html 'export --format trace-json' "diff $STORED")

@test "a report to a full device names the cause, once" {
	local report
	for report in "${WRITERS[@]}"; do
		# shellcheck disable=SC2086 # some are several words
		run -1 gator-dump $report -o /dev/full "$STORED"
		assert_equal "$(grep cannot <<<"$output")" "gator-dump: cannot write to /dev/full: No space left on device"
		run -1 sh -c "gator-dump $report '$STORED' >/dev/full"
		assert_equal "$(grep cannot <<<"$output")" \
			"gator-dump: cannot write to standard output: No space left on device"
	done
}

# on_full_disk SHELL-COMMAND: disk/ holds one file, "report", and has no room. It is copied to kept/.
on_full_disk() {
	rm -rf kept
	unshare -m sh -c "mount -t tmpfs -o nr_blocks=1 tmpfs disk && echo precious >disk/report || exit 99
		$1; status=\$?; cp -r disk kept; exit \$status"
}

@test "a report to a full disk names the cause, and leaves the earlier one" {
	local report
	needs_root
	mkdir disk
	unshare -m mount -t tmpfs tmpfs disk || skip "cannot mount a tmpfs"
	for report in "${WRITERS[@]}"; do
		run -1 on_full_disk "gator-dump $report -o disk/report '$STORED'"
		assert_contains "$output" "cannot write to disk/report: No space left on device"
		assert_equal "$(ls kept) $(<kept/report)" "report precious"
		run -1 on_full_disk "gator-dump $report '$STORED' >disk/other"
		assert_contains "$output" "cannot write to standard output: No space left on device"
	done
}

@test "the cause is known even if nothing is left to write at the end" {
	seq 20000 | awk '{ print $1 % 7, $1 * 1000 }' | gator-convert -o long -
	run -1 sh -c 'gator-dump threads --format csv long.apc >/dev/full'
	assert_contains "$output" "No space left on device"
	run -1 sh -c 'gator-dump frames --format csv long.apc >/dev/full'
	assert_contains "$output" "No space left on device"
	run -1 prlimit --fsize=1000 gator-dump frames --format csv -o report long.apc
	assert_contains "$output" "cannot write to report: File too large"
}
