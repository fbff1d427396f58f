#!/usr/bin/env bats
# gator-dump top as a stream: on made-up captures that grow piece by piece, and on the recorder's.
# The expected figures are worked out from the story at the head of test/synthetic/growing.py.
# shellcheck disable=SC2016,SC2154 # jq and sh expand their own variables; run sets stderr

load helpers
load top

# follow [OPTION]...: the lines go to "out" and the messages to "err". Sets TOP.
follow() {
	in_background gator-dump top --format json "$@" in.apc >out 2>err
	TOP=$PID
}

has_lines() {
	(($(wc -l <out) >= $1))
}

# line NUMBER JQ-FILTER: waits for that line, and prints the values with spaces between.
line() {
	eventually has_lines "$1" && sed -n "$1p" out | jq -r "def named(\$name): .[] | select(.name == \$name);
		[$2] | $PLAIN_NUMBERS | map(tostring) | join(\" \")"
}

record() {
	in_background gator-record --annotations no -o in "$@" >truth 2>recorder.err
	RECORDER=$PID
}

@test "each second comes out right, however long ago its threads and counters last stirred" {
	begin_story && take_lock
	follow --from 0 --window 1
	append 1 3
	assert_equal "$(line 1 '.from_ns, .to_ns, .samples, .running_ns, .idle_ns, .complete')" \
		"0 1000000000 10 1200000000 800000000 false"
	append 4 11
	assert_equal "$(line 5 '.from_ns, .switches, (.per_core[] | .core, .running_ns, .system_ns, .idle_ns)')" \
		"4000000000 0 0 1000000000 1000000000 0 1 0 0 1000000000"
	assert_equal "$(line 5 '.threads[] | .name, .running_ns, .runnable_ns, .io_wait_ns')" \
		"spinner 1000000000 0 0 starved 0 1000000000 0 disk 0 0 1000000000"
	assert_equal "$(line 5 '.counters | named("Used").mean, named("Sent").total, named("Depth").mean')" "4096 500 7"
	assert_equal "$(line 5 '.counters | named("Channel 0") | .min, .mean, .max')" "2 3 4"
	append 12 15
	assert_equal "$(line 6 '.threads[1] | .tid, .running_ns, .samples, .name == "late\u001b[31m\u754c"')" \
		"20 500000000 5 true"
	assert_equal "$(line 6 '.functions[] | .function, .self')" "[kernel]+0x1008 10 two_fifths 5"
	assert_contains "$(line 6 '.doubts[].text')" "kernel code has no names until the capture ends"
	assert_equal "$(line 7 '(.counters | named("Used") | .min, .mean, .max), .lost')" "4096 6144 8192 0"
	append 16 17
	assert_equal "$(line 8 '.lost, .unknown_ns, (.per_core[1] | .unknown_ns, .idle_ns)')" \
		"40 500000000 500000000 500000000"
	assert_contains "$(line 8 '.doubts[].code')" "loss gap"
	end_capture
	assert_exits 0 "$TOP"
	assert_equal "$(line 9 '.from_ns, .to_ns, .lost, .complete, .functions[0].function')" \
		"8000000000 8250000000 0 true kernel_loop"
	assert_equal "$(wc -l <out)" 9
}

@test "a second is not shown while some stream of it may be missing, and half a frame does no harm" {
	begin_story && take_lock
	append 1 3
	follow --from 0 --window 1
	eventually has_lines 1
	head -c 30 in.apc.pieces/4.data >>in.apc/0000000000
	sleep 0.3
	tail -c +31 in.apc.pieces/4.data >>in.apc/0000000000
	sleep 0.3
	assert_equal "$(wc -l <out)" 1
	append 5 5
	assert_equal "$(line 2 '.samples, (.counters | named("Sent").total)')" "10 500"
	assert_lacks "$(line 2 '.doubts[].code')" damage
}

@test "an image that the side file lists only after its samples is named from then on" {
	begin_story && take_lock
	mv in.apc.pieces/{11,14}.info
	follow --from 5
	append 1 13
	assert_contains "$(line 1 '.functions[1].function')" known-shares+0x
	append 14 15
	assert_equal "$(line 2 '.functions[1] | .function, .self')" "two_fifths 5"
}

@test "an image is let go once it has long been out of the window" {
	begin_story && take_lock
	append 1 12
	follow --from 5 --interval 10ms --window 10ms
	eventually has_lines 50
	grep -q known-shares "/proc/$TOP/maps"
	append 13 17
	eventually has_lines 290
	assert_lacks "$(<"/proc/$TOP/maps")" known-shares
}

@test "generated code is named from the map that its runtime is still writing" {
	in_background sleep 100
	JIT_MAP=/tmp/perf-$PID.map
	echo '100 10 earlier' >"$JIT_MAP"
	"$ROOT/test/synthetic/growing.py" story in.apc "$JIT_MAP" 7004
	sed -i "s/scope=/boot_id=\"$(</proc/sys/kernel/random/boot_id)\" &/" in.apc/capture-info.xml
	take_lock
	follow --from 5 --tid 20
	append 1 13
	assert_equal "$(line 1 '.functions[].function')" "perf-$(tr -dc 0-9 <<<"$JIT_MAP").map+0x7004"
	echo '7000 10 compiled' >>"$JIT_MAP"
	append 14 15
	assert_equal "$(line 2 '.functions[].function')" compiled
}

@test "filters apply, and find a thread that comes to match only later" {
	whole_story
	gator-dump top --format json --from 4 --to 7 --window 1 --thread 'late*' in.apc >out
	assert_equal "$(jq -c '[.to_ns / 1e9, .samples, .running_ns / 1e9, [.threads[].tid]]' out | xargs)" \
		"[5,0,0,[]] [6,5,0.5,[20]] [7,0,0,[20]]"
	assert_equal "$(query '[.per_core[].core, .samples] | tojson' top --to 6 --core 1 in.apc)" "[1,5]"
	assert_equal "$(query '[.threads[].name] | tojson' top --to 6 --pid 10,11 -n 1 in.apc)" '["spinner"]'
	assert_equal "$(query .to_ns top --from 1 --to 2 --interval 400ms in.apc | xargs)" \
		"1400000000 1800000000 2000000000"
	assert_contains "$(gator-dump top --tid 99 in.apc)" "no thread matches the filter"
	assert_contains "$(gator-dump top --from 9 in.apc 2>&1)" "--from is past the end"
}

@test "a finished capture, or a zip, gives its last window once" {
	whole_story
	python3 -m zipfile -c in.zip in.apc
	local capture
	for capture in in.apc in.zip; do
		assert_equal "$(query '[.from_ns, .to_ns, .samples, .complete] | tojson' top "$capture")" \
			"[5250000000,8250000000,35,true]"
	done
}

@test "text is a block of plain ASCII for each interval" {
	whole_story
	gator-dump top --from 5 --window 1 -o out in.apc
	assert_equal "$(grep -c '^in.apc  0:0. to ' out)" 4
	assert_equal "$(LC_ALL=C grep -c '[^ -~]' out)" 0
	assert_equal "$(grep -v '^!' out | awk 'length > 80')" ""
	assert_equal "$(head -n 1 out)" "in.apc  0:05 to 0:06  load 1.50  15 samples  0 lost"
	grep -qE '^ +0 \[s+\] 100% +1 \[u{14} +\] +50%$' out
	grep -qE '^ +20 +20 +late\\x1b\[31m\\xe~ +50\.0% ' out
	grep -qE '^ +5 +33\.3% +33\.3% +known-shares +two_fifths$' out
	grep -qE '^Net: Sent +500 B/s ' out
	grep -q '^! core 1 lost 40 records' out
}

@test "gatord's captures are followed too, and are waited for until they are described" {
	needs_testdata
	local whole=$GATOR_TESTDATA/captures/gatord-6.9-cortex-a53/system.apc
	[[ -x $SECOND_DECODER ]] || skip "needs the second decoder"
	mkdir in.apc
	cat "$whole/0000000000" >in.apc/0000000000
	touch -d '1 minute ago' in.apc/0000000000
	exec 9>>in.apc/0000000000
	follow --from 0 --window 1
	eventually grep -q "waiting for the recorder to describe" err
	cp "$whole/events.xml" in.apc
	cp "$whole/captured.xml" . && mv captured.xml in.apc
	exec 9>&-
	assert_exits 0 "$TOP"
	assert_equal "$(totals_in "$(jq -s '{samples: map(.samples) | add, switches: map(.switches) | add}' out)")" \
		"$(totals_in "$("$SECOND_DECODER" "$whole")")"
}

bytes_read() {
	awk '$1 == "rchar:" { print $2 }' "/proc/$TOP/io"
}

peak_kb() {
	awk '$1 == "VmHWM:" { print $2 }' "/proc/$TOP/status"
}

@test "joining a long capture skips its old samples, and from then on only what is new is read" {
	"$ROOT/test/synthetic/growing.py" busy in.apc 1000
	take_lock
	follow
	assert_equal "$(line 1 '.to_ns, (.threads[:2] | map(.name) | sort[]), (.counters | named("Used").mean)')" \
		"536000000000 helper worker 4096"
	assert_between "$(line 1 .samples)" 2793 2795
	local joined added
	joined=$(bytes_read)
	assert_between "$joined" 1 $(($(stat -c %s in.apc/0000000000) / 5))
	append 1 16
	eventually has_lines 9
	added=$(cat in.apc.pieces/*.data | wc -c)
	assert_between $(($(bytes_read) - joined)) $((added * 8 / 10)) $((added * 11 / 10))
}

@test "memory does not grow with the capture, however many threads come and go" {
	[[ ! $GATOR_SANITIZED ]] || skip "the sanitizer holds on to what is freed"
	"$ROOT/test/synthetic/growing.py" busy in.apc 2000
	take_lock
	mv in.apc/0000000000 whole
	head -c 5M whole >in.apc/0000000000
	follow --from 0 --window 1
	eventually has_lines 40
	local early
	early=$(peak_kb)
	tail -c +$((5 * 1024 * 1024 + 1)) whole >>in.apc/0000000000
	eventually has_lines 1073
	assert_between "$(peak_kb)" "$early" $((early + 1024))
}

@test "a writer without a lock is followed while it writes or has the data open, and no longer" {
	begin_story
	exec 9>>in.apc/0000000000
	append 1 3
	touch -d '1 minute ago' in.apc/0000000000
	follow --from 0
	eventually grep -q "nothing is being written" err
	exec 9>&-
	assert_exits 1 "$TOP"
	assert_contains "$(<err)" "the recorder seems to have died"
	touch in.apc/0000000000
	follow --from 0
	append 4 17
	eventually has_lines 8
	end_capture
	assert_exits 0 "$TOP"
}

@test "a capture that is removed, cut short or damaged ends it with a reason" {
	begin_story && take_lock
	append 1 5
	cp -r in.apc damaged.apc
	follow
	eventually has_lines 1
	rm -r in.apc
	assert_exits 1 "$TOP"
	assert_contains "$(<err)" "in.apc has been removed or replaced"
	printf '\377\377\377\377' >>damaged.apc/0000000000
	run -1 --separate-stderr gator-dump top damaged.apc
	assert_contains "$stderr" "damaged.apc is damaged at offset"
	assert_contains "$output" "0:00 to 0:02 "
	cp -r "$FIXTURES/release-1.0.0-recorded.apc" cut.apc
	truncate -s -100 cut.apc/0000000000
	touch -d '1 minute ago' cut.apc/0000000000
	run -1 gator-dump top cut.apc
	assert_contains "$output" "cut.apc is cut short"
}

@test "a closed pipe ends it quietly, even while nothing is being printed" {
	begin_story && take_lock
	append 1 3
	run -0 --separate-stderr timeout 60 sh -c 'gator-dump top in.apc | head -n 1'
	assert_equal "$output" "in.apc  0:00 to 0:01  load 1.20  10 samples  0 lost"
	assert_equal "$stderr" ""
}

@test "a mistyped path, CSV and an absurd interval are refused" {
	run -1 gator-dump top missing.apc
	assert_contains "$output" "cannot read missing.apc: No such file"
	run -2 gator-dump top --format csv missing.apc
	assert_contains "$output" "use --format json"
	run -2 gator-dump top --interval 0 missing.apc
	assert_contains "$output" "--interval must be from 10 ms to an hour"
}

@test "started before the recorder, it follows it to the end, and its intervals add up" {
	needs_perf
	follow --from 0 --interval 0.5 --window 0.5 -n 100
	record -- known-waits 300
	assert_exits 0 "$TOP"
	local pid voluntary involuntary
	read -r _ pid voluntary involuntary < <(grep '^sleeper ' truth)
	assert_between "$(jq -s "[.[].threads[] | select(.tid == $pid).switches] | add" out)" \
		$((voluntary + involuntary - 2)) $((voluntary + involuntary + 4))
	assert_equal "$(jq -s '.[-1].complete and map(.from_ns)[1:] == map(.to_ns)[:-1]' out)" true
}

@test "a recorder that is stopped is waited for, and one that is killed is reported" {
	needs_perf
	in_background known-shares 1000000
	record --pid "$PID"
	follow --interval 0.5
	assert_equal "$(line 2 '.threads[0].name, .functions[0].function')" "known-shares two_fifths"
	kill -STOP "$RECORDER"
	eventually grep -q "the recorder may be stopped" err
	kill -CONT "$RECORDER"
	eventually has_lines $(($(wc -l <out) + 5))
	kill -KILL "$RECORDER"
	assert_exits 1 "$TOP"
	assert_contains "$(<err)" "the recorder has died without finishing in.apc"
	assert_equal "$(jq -s 'map(.complete) | any' out)" false
}

@test "the kernel's functions are named before the capture has their symbols" {
	needs_perf system
	needs_root
	in_background dd if=/dev/zero of=/dev/null bs=1M
	record --pid "$PID"
	follow
	local image function
	read -r image function < <(line 1 '.functions[0] | .image, .function')
	[[ ! -e in.apc/kallsyms ]]
	assert_equal "$image" "[kernel]"
	grep -qw -- "$function" /proc/kallsyms
}

@test "a recorder that stores and forwards is waited for, with an explanation" {
	needs_perf
	record --buffer-mode small -- sleep 100
	follow
	eventually grep -q "data comes only at the end" err
	assert_equal "$(<out)" ""
	kill -TERM "$RECORDER"
	assert_exits 0 "$TOP"
	assert_equal "$(jq -s '.[-1].complete' out)" true
}
