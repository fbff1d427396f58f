#!/usr/bin/env bats
# gator-convert on perf's own recordings, with perf's reading of them as the truth.
# Runs alone.

load helpers
load perf
load stacks
load waits

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile frames cc -O2 -fno-omit-frame-pointer
	compile omitted cc -O2 -fomit-frame-pointer
}

setup() {
	needs perf
	needs_perf
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	cp "$BATS_FILE_TMPDIR"/{frames,omitted} .
}

# record PERF-OPTION... -- COMMAND...: into perf.data and perf.apc.
record() {
	perf record -q -e cpu-clock -F 2000 "$@" >output
	convert
}

convert() {
	gator-convert --force perf.data 2>told >/dev/null || fail "$(<told)"
	assert_valid perf.apc
}

# record_schedule COMMAND...: perf would leave tracefs mounted.
record_schedule() {
	needs_tracepoints
	unshare --mount perf sched record -q -- "$@" >output
}

# agrees PROGRAM
agrees() {
	perf script -G -F ip,sym,dso -i perf.data >theirs
	assert_agrees theirs "$1" perf.apc
}

@test "frame pointers: the samples are perf's, and the stacks are the program's" {
	record -g -- ./frames 30 leaves deep
	agrees frames
	assert_stacks perf.apc frames at_bottom 'main;run_deep(;descend[.a-z0-9]*)+'
	assert_equal "$(query '"\(.scope) \(.sample_rate) \(.complete)"' perf.apc)" "command 2000 true"
}

@test "the kernel's functions have perf's names and counts" {
	needs_root
	record -- dd if=/dev/urandom of=/dev/null bs=64k count=1000 status=none
	perf script -F ip,sym,dso | awk '/kernel.kallsyms/ { n[$2]++ } END { for (f in n) print n[f], f }' | sort -rn >theirs
	assert_between "$(awk '{ print $1; exit }' theirs)" 10 100000
	assert_equal "$(our_selves '[kernel]' perf.apc | awk '{ n[$1] += $2 } END { for (f in n) print n[f] }' | sort -rn)" \
	 "$(awk '{ print $1 }' theirs)"
	assert_contains "$(our_selves '[kernel]' perf.apc)" "$(awk '{ print $2, $1; exit }' theirs)"
}

@test "copies of the stack are unwound, in a program that keeps no frame pointer" {
	needs_tables
	record --call-graph dwarf -- ./omitted 30 leaves calls library signal clock
	agrees omitted
	assert_leaves perf.apc omitted
	assert_calls perf.apc omitted
	assert_library perf.apc omitted
	assert_signal perf.apc omitted
	assert_stacks perf.apc omitted '[_a-z]*clock_gettime' 'main;run_clock'
}

@test "a stack that is cut comes with advice in perf's terms, which works" {
	needs_tables
	record -g -- ./omitted 30 deep
	assert_contains "$(<told)" "record with 'perf record --call-graph dwarf'"
	record --call-graph dwarf -- ./omitted 30 deep
	assert_contains "$(<told)" "--call-graph dwarf,65528"
	record -F 500 -m 8M --call-graph dwarf,65528 -- ./omitted 30 deep
	assert_stacks perf.apc omitted at_bottom 'main;run_deep;.*'
}

@test "compressed, with a thread for each ring, and with build ids in the mappings" {
	local option
	grep -q 'HAVE_ZSTD = 1' "$GATOR_BUILD/config.mk" || skip "built without libzstd"
	for option in -z --threads --buildid-mmap --per-thread; do
		rm -rf perf.data
		record -g $option -- ./frames 10 calls
		agrees frames
	done
}

@test "from a pipe" {
	perf record -q -e cpu-clock -g -o - -- ./frames 10 leaves | tee perf.data | gator-convert -o perf -
	assert_valid perf.apc
	agrees frames
}

@test "a program that has been rebuilt comes from perf's cache, and without that it is not trusted" {
	record -- ./frames 10 leaves
	perf script -G -F ip,sym,dso >theirs
	cp --remove-destination omitted frames
	convert
	assert_agrees theirs frames perf.apc
	rm -r .debug
	convert
	assert_lacks "$(our_selves frames perf.apc)" heavy
}

@test "a recording that has no build ids does not trust a program that was written after it" {
	record --no-buildid -- ./frames 10 leaves
	agrees frames
	cp omitted frames
	touch -d '-1 minute' perf.data
	convert
	assert_lacks "$(our_selves frames perf.apc)" heavy
	assert_contains "$(doubt symbols text perf.apc)" "frames was gone"
}

@test "a copy of a recording does not vouch for a program that took its old one's inode" {
	record --no-buildid -- ./frames 10 leaves
	lsattr -v frames || skip "this file system's inodes have no generation"
	rm frames && cp omitted frames && touch perf.data
	convert
	assert_lacks "$(our_selves frames perf.apc)" heavy
}

@test "two programs of one path are doubted, and the advice tells them apart" {
	local both='./frames 10 leaves; mv omitted frames; ./frames 10 calls'
	record -- sh -c "$both"
	assert_contains "$(<told)" "more than one file ran as $PWD/frames"
	cp "$BATS_FILE_TMPDIR"/{frames,omitted} .
	record --buildid-mmap -- sh -c "$both"
	assert_lacks "$(<told)" "more than one file"
	assert_contains "$(gator-dump functions perf.apc)" "frames (2)"
}

@test "the gate does not compare samples of different periods, and a measure does" {
	local period
	for period in 1 10; do
		perf record -q -e page-faults -c $period -m 4M -o $period.data -- known-counts faults 3000
		gator-convert $period.data
	done
	run -1 gator-dump diff --fail-above 20 10.apc 1.apc
	assert_contains "$output" "stands for 10 of Page Faults: Faults, but one of 1.apc for 1 of"
	assert_equal "${lines[-1]}" "verdict: invalid"
	assert_near "$(query '.[] | select(.function == "touch_pages").self' functions --measure page-faults 10.apc)" 3000 1
}

@test "what perf does not mark in time is doubted: attaching, pausing and overwriting" {
	known-counts spin 5000 &
	record -p $! -- sleep 0.2
	kill $!
	assert_contains "$(doubt extent text perf.apc)" "sleep before the first record"
	mkfifo control
	record --control fifo:control -- known-counts spin 20
	assert_contains "$(doubt extent text perf.apc)" paused
	record --overwrite -- known-counts spin 20
	assert_contains "$(doubt scope text perf.apc)" overwrote
	record -- known-counts spin 20
	assert_equal "$(doubt extent text perf.apc)" ""
}

@test "a second event is a measure, with the count that the program is known to have" {
	record -e page-faults/period=1/ -m 4M -- known-counts faults 3000 spin 50
	assert_equal "$(query '.[] | select(.function == "touch_pages").self' functions --measure page-faults perf.apc)" 3000
	assert_equal "$(query '.[0].total' counters perf.apc)" "$(perf script -F event | grep -c page-faults)"
	assert_equal "$(query '.[0].function' functions --thread known-counts perf.apc | grep -c touch_pages)" 0
}

@test "a command's switches give its threads' times, with its cores or without" {
	local option tid truth
	for option in --sample-cpu --timestamp; do
		record --switch-events $option -- ./frames 20 leaves calls
		perf script --ns --show-switch-events --show-task-events -F tid,time >theirs

		# The worker is the one thread whose first and last switches are both recorded.
		read -r tid truth < <(awk '{ t = $2 * 1e9 } !main { main = $1 } $1 == main { next }
			/SWITCH IN/ { since = t; tid = $1 } /SWITCH OUT/ { sum += t - since; since = 0 } { last = t }
			END { printf "%d %d\n", tid, sum + (since ? last - since : 0) }' theirs)
		assert_near "$(query ".[] | select(.tid == $tid).running_ns" threads perf.apc)" "$truth" 2
	done
}

@test "perf sched record: the reasons agree with the kernel's counts" {
	record_schedule known-waits 20
	convert
	assert_waits perf.apc output 20
}

@test "perf sched record -g: the wake-ups are those that perf lists, and waits have stacks" {
	local pid
	needs_tracepoints
	unshare --mount perf sched record -q -g -- known-waits 20 >output
	convert
	read -r _ pid _ < <(grep '^sleeper ' output)
	perf script -G -i perf.data >theirs
	assert_contains "$(<told)" " $(grep -cE 'sched:sched_wak(ing|eup_new):' theirs) wake-ups"
	assert_contains "$(query '.[].stack' stalls --tid "$pid" perf.apc)" nanosleep
	assert_lacks "$(doubt_codes perf.apc)" waits
}

@test "a command's switches give the stacks of its waits, and a doubt about its wake-ups" {
	local pid
	needs_tracepoints
	unshare --mount perf record -q -g --switch-events -e context-switches/period=1/ -e sched:sched_waking \
		-- known-waits 20 >output
	convert
	read -r _ pid _ < <(grep '^sleeper ' output)
	assert_contains "$(query '.[].stack' stalls --tid "$pid" perf.apc)" nanosleep
	assert_contains "$(doubt waits remedy perf.apc)" "add -a"
}

@test "the whole system: time begins when the sampling does" {
	needs_perf system
	record -a --switch-events -- ./frames 20 leaves
	agrees frames
	assert_equal "$(query .scope perf.apc)" system
	assert_equal "$(query 'map(select(.frame == 2).time_ns) | min' frames perf.apc)" 0
}

@test "what perf loses is counted" {
	perf record -q -e page-faults -c 1 -m 1 -- taskset -c 0 sh -c "kill -STOP \$PPID; known-counts faults 3000; kill -CONT \$PPID"
	convert
	assert_between "$(query .lost perf.apc)" 2800 4000
	assert_equal "$(query .samples perf.apc)" "$(perf script -F ip | wc -l)"
}

# perf cuts each row's times to microseconds, and its summary's only once.
@test "the text of perf sched timehist gives the run times of perf's own summary" {
	local options
	record_schedule sh -c 'ls; sleep 0.05; ls'
	perf sched timehist -s | sed -nE 's|.*\[([0-9]+)(/[0-9]+)?\] +-?[0-9]+ +([0-9]+) +([0-9.]+) .*|\1 \3 \4|p' >summary
	assert_some "$(<summary)"
	for options in '' '-wnMVS --state'; do
		# shellcheck disable=SC2086
		perf sched timehist $options | gator-convert --force -o text -
		assert_valid text.apc
		query '.[] | "\(.tid) \(.running_ns)"' threads text.apc | awk 'NR == FNR { ns[$1] = $2; next }
			(ns[$1] / 1000 - $3 * 1000) ^ 2 > (2 * $2 + 2) ^ 2 { print; exit 1 }' - summary
	done
}
