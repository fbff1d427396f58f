#!/usr/bin/env bats
# gator-record --waits, judged by what workloads/known-wakers.c measures and by the kernel's counts.
# Runs alone.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq and inner shells have their own variables

load helpers
load limits
load waits
load wakers

STORY=(taskset -c 0 known-wakers story 60)

setup() {
	needs_tracepoints
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	local pids
	mapfile -t pids < <(jobs -p)
	kill -KILL "${pids[@]}" 2>/dev/null || true
}

# truth THREAD COLUMN
truth() {
	awk -v name="$1" -v column="$2" '$1 == name { print $column }' truth
}

# wakeups WAKER THREAD CAPTURE
wakeups() {
	query "map(select(.waker == \"$1\" and .thread == \"$2\").count) | add // 0" wakeups "$3"
}

# await_states PID STATES: of its threads, in order.
await_states() {
	for _ in {1..500}; do
		sleep 0.02
		[[ $(cat /proc/"$1"/task/*/stat | cut -d' ' -f3 | xargs) != "$2" ]] || return 0
	done
	fail "$1 never came to $2"
}

record_command() {
	gator-record --force -o out "$@" -- "${STORY[@]}" >truth
}

record_system() {
	record_command -S yes "$@"
}

record_pid() {
	rm -rf out.apc
	sh -c 'until [ -s out.apc/0000000000 ]; do sleep 0.02; done; exec "$@"' sh "${STORY[@]}" >truth 3>&- &
	gator-record -o out "$@" --pid $!
}

# assert_runnable NANOSECONDS TRUTH
assert_runnable() {
	local slack=$(($2 * 15 / 100 > 1000000 ? $2 * 15 / 100 : 1000000))
	assert_between "$1" $(($2 - slack)) $(($2 + slack))
}

# Some kernels report nothing while certain threads run, and a timer's wake-up may fall there.
agrees_with_kernel() {
	local threads=(keeper seeker listener) thread
	(($(wakeups timer napper out.apc) < 120)) || threads+=(napper)
	for thread in "${threads[@]}"; do
		assert_runnable "$(query '.[0].runnable_ns' threads --thread "$thread" out.apc)" \
			"$(truth "$thread" 3)" || return
	done
}

agrees_with_program() {
	local pair
	for pair in keeper:dawdle seeker:take_lock listener:collect napper:nap; do
		assert_near "$(query ".[] | select(.function == \"${pair#*:}\").total" functions --measure off-cpu \
			--thread "${pair%:*}" out.apc)" "$(truth "${pair%:*}" 2)" 5 || return
	done
}

# assert_true_story RECORDER
# Neither truth counts a pause of the whole machine as we do. That is rare, and an error of ours is not.
assert_true_story() {
	[[ -r /proc/self/schedstat ]] || skip "this kernel does not count waits for a core"
	for _ in 1 2 3; do
		"$1" --waits
		assert_valid out.apc
		assert_story out.apc
		! { agrees_with_program && agrees_with_kernel; } || return 0
	done
	return 1
}

@test "a command's waits agree with its own clocks and the kernel's counts" {
	assert_true_story record_command
	assert_equal "$(query '.[0].includes_wakeups' threads out.apc)" true
	assert_lacks "$(doubt waits text out.apc)" "not recorded"
}

@test "so do those of a process that is attached to" {
	assert_true_story record_pid
}

@test "and those in a capture of the whole system" {
	assert_true_story record_system
}

@test "the reference workload's stall is followed to its cause" {
	needs_testdata
	cc -O2 -fno-optimize-sibling-calls -pthread -o reference "$GATOR_TESTDATA/workloads/known-waits.c"
	gator-record --waits -o out -- taskset -c 0 ./reference 20 10 >/dev/null
	assert_equal "$(longest_wait locker '"\(.function) \(.waker) \(.waker_function)"' out.apc)" \
		"wait_for_lock owner release_lock"
	assert_contains "$(gator-dump why --tid "$(longest_wait locker .tid out.apc)" \
		--at "$(longest_wait locker '.start_ns + 50000000' out.apc)ns" out.apc)" "in stall, until a timer"
}

@test "--min-wait drops the stacks of short waits, and keeps their time and their wakers" {
	record_command --min-wait 150ms
	assert_valid out.apc
	assert_story out.apc
	assert_equal "$(query 'map(select(.function == "nap")) | length' functions --measure off-cpu out.apc)" 0
	assert_near "$(query '.[] | select(.function == "[short wait]").total' functions --measure off-cpu \
		--thread napper out.apc)" "$(truth napper 2)" 20
	assert_between "$(wakeups timer napper out.apc)" 60 120
	assert_equal "$(wakeups interrupt napper out.apc) $(wakeups interrupt listener out.apc)" "0 0"
}

@test "a wait that never ends keeps its stack, however long --min-wait is" {
	gator-record --min-wait 60 -d 1 -o out -- known-wakers deadlock
	assert_equal "$(longest_wait left .function out.apc)" cross_over
}

@test "--min-wait takes a time" {
	run -2 gator-record --min-wait soon -- true
	assert_contains "$output" "--min-wait: 'soon' is not a time"
}

@test "--wait is still short for --wait-process" {
	gator-record --w a --wa b --wai c --wait name --version
}

@test "a deadlock that began before the capture is found, and is left as it was" {
	known-wakers deadlock 3>&- &
	await_states $! "S S S"
	await_states $! "S S S"
	local before
	before=$(grep ctxt /proc/$!/task/*/status)
	gator-record --waits -d 0.1 -o out --pid $!
	assert_valid out.apc
	assert_deadlock out.apc
	[[ ! -r /proc/self/stack ]] || assert_contains "$(longest_wait left .stack out.apc)" ";do_futex;"
	assert_equal "$(grep ctxt /proc/$!/task/*/status)" "$before"
}

@test "another program is named as a waker, and only the kernel's part of its stack is kept" {
	mkfifo line
	cp /bin/sh outsider
	./outsider -c 'exec >line; sleep 0.3; echo' 3>&- &
	gator-record --waits -o out -- cat line
	assert_equal "$(longest_wait cat '"\(.waker) \(.waker_tid)"' out.apc)" "outsider $!"
	assert_contains "$(longest_wait cat .waker_stack out.apc)" pipe_write
	assert_equal "$(grep -c 'outsider"' out.apc/capture-info.xml)" 0
	assert_equal "$(query 'map(.name) | index("outsider")' threads out.apc)" null
}

@test "another program is named as the holder of a core" {
	needs_real_time
	needs_two_cores
	mkfifo go
	cp /bin/bash hog
	taskset -c 1 chrt --fifo 1 ./hog -c 'read -r _ <go; sleep 0.05; end=$((${EPOCHREALTIME/[.,]} + 300000))
		while ((${EPOCHREALTIME/[.,]} < end)); do :; done; : >finished' 3>&- &
	gator-record --waits -o out -- taskset -c 1 sh -c 'echo >go; until [ -e finished ]; do :; done'
	assert_equal "$(query '.[0] | "\(.holder) \(.holder_tid)"' stalls --state runnable out.apc)" "hog $!"
}

@test "the capture does not grow with other programs' switches" {
	known-wakers rally 100000000 3>&- &
	gator-record --waits -o out -- sleep 0.5
	assert_between "$(stat -c %s out.apc/extras)" 1 100000
}

@test "wake-ups are right in a pid namespace" {
	unshare --pid --fork --mount-proc gator-record --waits -o out -- "${STORY[@]}" >truth
	assert_story out.apc
	assert_between "$(longest_wait seeker .waker_tid out.apc)" 2 20
}

@test "a storm of switches gets lean stacks, which are full again afterwards" {
	run -0 gator-record --waits -o out -- taskset -c 0 known-wakers rally 30000
	assert_valid out.apc
	[[ $output == *"lack the kernel's frames"* ]] || skip "this machine switches too slowly for a storm"
	assert_equal "$(query '[.[].stack | values] | length > 100 and all(contains(";start_thread;return_hits;"))' \
		stalls --state sleeping --thread partner out.apc)" true
	assert_contains "$(gator-dump export --format folded --measure off-cpu out.apc)" ";main;rally;hit_from_afar;hit;"
	assert_contains "$(gator-dump export --format folded --measure off-cpu out.apc | grep ';nap;')" do_nanosleep

	run -0 gator-record --waits --stack-size 8 -d 0.3 -o full -- taskset -c 0 known-wakers rally 30000
	assert_lacks "$output" "lack the kernel's frames"
}

@test "records that are dropped leave a gap, and no wait is made up across it" {
	gator-record --waits -o out -- sh -c 'kill -STOP $PPID
		timeout 0.5 taskset -c 0 known-wakers rally 100000000; kill -CONT $PPID; sleep 0.1'
	assert_valid out.apc
	assert_equal "$(query '.lost > 0 and .unknown_ns > 0' out.apc)" true
	assert_equal "$(query '.[0] | .unknown_ns > .sleeping_ns + .runnable_ns' threads --thread partner out.apc)" true
}

@test "the recorder's own waits do not keep it awake" {
	gator-record --waits -d 0.5 -o out
	assert_between "$(query 'map(select(.name == "gator-record").switches) | add' threads out.apc)" 1 500
}

@test "without the kernel's frames, a warning says that timers count as interrupts" {
	run -0 gator-record --waits -k yes -o out -- "${STORY[@]}"
	assert_contains "$output" "count as interrupts"
	assert_equal "$(longest_wait keeper '"\(.function) \(.waker)"' out.apc)" "dawdle interrupt"
	assert_equal "$(longest_wait seeker .waker_function out.apc)" let_go
	assert_equal "$(query 'any(.image == "[kernel]")' functions --measure off-cpu out.apc)" false
}

@test "without call stacks there are still wake-ups" {
	gator-record --waits -u no -o out -- "${STORY[@]}"
	assert_contains "$(doubt waits text out.apc)" "waits have no stacks"
	assert_equal "$(longest_wait seeker .waker out.apc)" keeper
}

@test "a user who may record only user space is told what is missing" {
	needs_user_space_only
	run -0 "${AS_USER[@]}" ./gator-record --waits -o out -- sleep 0.1
	assert_valid out.apc
	assert_equal "$(doubt waits text out.apc)" \
		"wake-ups and the stacks of waits are not recorded, because kernel.perf_event_paranoid is 2"
	assert_contains "$(doubt waits remedy out.apc)" "run as root"
	assert_equal "$(query '.[0].includes_wakeups' threads out.apc)" false
}

@test "so is one who may not use perf" {
	without-perf true || skip "cannot install a seccomp filter"
	without-perf gator-record --waits -o out -- true
	assert_contains "$(doubt waits text out.apc)" "waits are not recorded, because a seccomp filter"
}
