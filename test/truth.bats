#!/usr/bin/env bats
# Programs and conditions that tempt a recorder into plausible wrong figures. The truth is what
# workloads/unruly.c measures of itself.
# Runs alone.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load limits

teardown() {
	local pids
	mapfile -t pids < <(jobs -p; cat pid 2>/dev/null)
	kill "${pids[@]}" 2>/dev/null || true
}

# told NAME: what the program said of itself, in the file "truth".
told() {
	awk -v name="$1" '$1 == name { value = $2 } END { print value ? value : -1 }' truth
}

total_of() {
	query "map(select(.function == \"$1\").total) | add // 0" functions "${@:2}"
}

@test "threads that live for less than a period are sampled in proportion" {
	needs_perf system
	noting_steal gator-record -o out -- unruly requests 2500 >truth
	assert_valid out.apc
	assert_cpu_time $(($(total_of serve out.apc) * 1000000)) "$(told serve)" 10
	assert_cpu_time $(($(total_of dispatch out.apc) * 1000000)) "$(told dispatch)" 15
	assert_equal "$(doubt_codes out.apc)" ""
}

@test "sampling whole cores keeps nothing of other processes" {
	needs_perf system
	cp "$(command -v demo)" bystander
	taskset -c 0 ./bystander 30 >/dev/null 3>&- &
	noting_steal gator-record -o out -C PERF_COUNT_SW_PAGE_FAULTS -- taskset -c 0 unruly spin 300 >truth
	assert_equal "$(query 'map(.name) | join(" ")' threads out.apc)" unruly
	assert_equal "$(query 'map(.tid // 0) | unique - [0] | length' frames out.apc)" 1
	assert_cpu_time "$(query '.samples * 1e6' out.apc)" "$(told spin)" 15
	run -1 grep -rl bystander out.apc
}

@test "where only threads can be sampled, too few samples are a doubt" {
	needs_user_space_only
	run -0 --separate-stderr "${AS_USER[@]}" ./gator-record -o out -- ./unruly requests 600
	assert_contains "$stderr" "the samples account for only"
	assert_contains "$(doubt unsampled text out.apc)" "threads that ran for less than a sampling period"
	assert_contains "$(doubt unsampled remedy out.apc)" "record as root"
	run -0 --separate-stderr gator-dump functions out.apc
	assert_contains "$stderr" "the samples account for only"

	# unruly asks the kernel for the time so often that up to a quarter of it is spent there.
	cp "$GATOR_BUILD/test/workloads/known-counts" .
	"${AS_USER[@]}" ./gator-record -o steady -- ./known-counts spin 300
	assert_equal "$(doubt_codes steady.apc)" user-space
}

@test "--period-per thread samples only the threads, and sees the shortest sleeper" {
	needs_perf system
	gator-record --period-per thread -o short -- unruly requests 600
	assert_equal "$(doubt_codes short.apc)" unsampled
	gator-record --period-per thread -r 5000 -o sleeper -- unruly sleeper 4000 20 >truth
	assert_near $(($(total_of on_waking sleeper.apc) * 200000)) "$(told on_waking)" 30
}

@test "a task that wakes on every millisecond does not fall into step with the samples" {
	needs_perf system
	gator-record -o out -- unruly periodic 2000 250 >truth
	assert_near $(($(total_of on_waking out.apc) * 1000000)) "$(told on_waking)" 20
}

# record_stall [OPTION]...
record_stall() {
	noting_steal gator-record -o out "$@" -- taskset -c 0 unruly stall >truth 2>log
	assert_contains "$(<log)" "the kernel lost"
	assert_valid out.apc
}

# running NAME [OPTION]...
running() {
	query "map(select(.name == \"$1\").running_ns) | add // 0" threads "${@:2}" out.apc
}

# assert_stall_is_a_gap [NAME]: of the figure that tells for how long the recorder was stopped.
# Two threads share the core until the gap, so neither can have waited for longer than that.
assert_stall_is_a_gap() {
	local from to
	read -r from to < <(query '.doubts[] | select(.code == "gap" and .core == 0) | "\(.from_ns) \(.to_ns)"' out.apc)

	# The ring holds up to half a second.
	assert_between "$(query .unknown_ns --core 0 out.apc)" 300000000 $(($(told "${1:-stopped}") + 200000000))
	assert_equal "$(query '"\(.lost) \(.unknown_ns)"' --to "${from}ns" --core 0 out.apc)" "0 0"
	assert_equal "$(query '"\(.lost) \(.unknown_ns)"' --from "${to}ns" --core 0 out.apc)" "0 0"
	assert_between "$(running brief)" 1 $(($(told brief) - 100000000))
	assert_between "$(query '.[] | select(.name == "brief").runnable_ns' threads out.apc)" 0 "$from"
	assert_equal "$(query '.[0]["CPU: Unknown [core 0]"] + 0' timeline --from $((to - 100000000))ns --to "${to}ns" out.apc)" 100

	# Its fork, its program, its mappings and its name were all lost, as was the other's exit.
	assert_cpu_time $(($(total_of latecomer --thread latecomer out.apc) * 1000000)) "$(told latecomer)" 15
	local brief
	brief=$(query '.[] | select(.name == "brief").tid' threads out.apc)
	assert_between "$(query ".[] | select(.frame == 13 and .message == \"exit\" and .tid == $brief).time_ns" frames out.apc)" \
		"$from" $((to + 200000000))
}

@test "a stalled recorder leaves a gap that is nobody's, and recovers what it missed" {
	needs_perf system
	record_stall
	assert_stall_is_a_gap
}

@test "the same, for the whole system" {
	needs_perf system
	record_stall -S yes
	assert_stall_is_a_gap
	assert_near "$(query '.running_ns + .idle_ns + .unknown_ns' --core 0 out.apc)" "$(query .duration_ns out.apc)" 1
}

@test "the same, where each thread has its own timer" {
	needs_perf system
	record_stall --period-per thread
	assert_stall_is_a_gap
}

@test "the same, for a recorder that is held up in the middle of reading its rings" {
	needs_perf system
	cc -D_GNU_SOURCE -shared -fPIC -o stop.so "$FIXTURES/stop-in-drain.c"
	noting_steal env LD_PRELOAD=./stop.so "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0" \
		gator-record -o out -- env -u LD_PRELOAD taskset -c 0 unruly stall >truth

	# It stopped itself as the program began, and not when the program told it to.
	assert_stall_is_a_gap until_resumed
}

# longest_gap CORE: its start and its end.
longest_gap() {
	gator-dump export --format trace-json --core "$1" out.apc | jq -r '
		.traceEvents | map(select(.name == "Unknown (records lost)")) | max_by(.dur) |
		"\(.ts * 1000 | ceil) \((.ts + .dur) * 1000 | floor)"'
}

# counted [OPTION]...: by the CPU clock, in nanoseconds.
counted() {
	query '(map(.total) | add // 0) * 1e9' counters "$@" out.apc
}

# A ring that is nearly full drops only samples, for as long as the scheduler takes to fill the rest
# with switches. Those short gaps hide no switch and keep their counts. The longest hides many.
@test "what was counted during a gap that hides switches goes to no thread" {
	needs_perf system
	record_stall -C PERF_COUNT_SW_CPU_CLOCK
	local from to
	read -r from to < <(longest_gap 0)
	assert_equal "$(counted --from "${from}ns" --to "${to}ns")" 0

	# Two threads work for 100 ms before the gap. After it, one works without ever switching.
	assert_between "$(counted)" $(($(told latecomer) + 200000000)) \
		$(($(query .duration_ns out.apc) - (to - from) + 5000000))
}

# A real-time task keeps core 1 from switching.
needs_a_core_to_hold() {
	needs_perf system
	needs_two_cores
	needs_real_time
}

# The kernel tells of a loss only with its next record.
@test "the same, on a core that is then quiet for several ticks" {
	needs_a_core_to_hold
	# shellcheck disable=SC2016
	taskset -c 0 gator-record -S yes -r none -u no -o out -C PERF_COUNT_SW_CPU_CLOCK -- sh -c 'kill -STOP $PPID
		taskset -c 1 unruly threads 10000
		chrt --fifo 1 taskset -c 1 unruly spin 500 & sleep 0.05; kill -CONT $PPID; wait
		taskset -c 1 unruly spin 400'
	local from to
	read -r from to < <(longest_gap 1)
	assert_equal "$(counted --core 1 --from "${from}ns" --to "${to}ns")" 0

	# Counting goes on, but for a tick in which the recorder finds its place.
	assert_between "$(counted --core 1 --from "${to}ns")" 200000000 "$(query .duration_ns out.apc)"
}

@test "what was counted during a gap that lasts to the end does not go to the idle thread" {
	needs_a_core_to_hold
	# shellcheck disable=SC2016
	taskset -c 0 gator-record -S yes -d 0.7 -o out -C PERF_COUNT_SW_CPU_CLOCK -- sh -c '
		chrt --fifo 1 taskset -c 1 unruly spin 800 & kill -STOP $PPID; sleep 0.7; kill -CONT $PPID; wait'
	assert_between "$(query .unknown_ns --core 1 out.apc)" 100000000 700000000
	assert_equal "$(query 'map(select(.message == "counter" and .core == 1 and .tid == 0 and .time_ns > 5e8).detail |
		select(endswith(" value=0") | not))' frames out.apc)" "[]"
}

# Samples fill the ring, and the threads' small records then fill what those leave.
@test "a gap that lasts to the end is one too" {
	needs_perf system
	# shellcheck disable=SC2016
	run -0 gator-record -d 2 -o out -- taskset -c 0 sh -c 'kill -STOP $PPID
		unruly spin 400; unruly threads 1000; sleep 2; kill -CONT $PPID; sleep 5'
	assert_equal "$(query '.doubts[] | select(.code == "gap" and .core == 0).to_ns' out.apc)" 2000000000
	assert_between "$(query .unknown_ns --core 0 out.apc)" 300000000 2000000000
	assert_contains "$(doubt late text out.apc)" "the counters' last readings include that time"
}

@test "a recorder that is held up past the command's exit says that the capture is too long" {
	needs_perf
	# shellcheck disable=SC2016
	gator-record -r none -o out -- sh -c 'echo $$ >pid; kill -STOP $PPID' 3>&- &
	until [[ -s pid && $(cut -d' ' -f3 "/proc/$(<pid)/stat") == Z ]]; do sleep 0.01; done
	sleep 0.6
	kill -CONT $!
	wait $!
	assert_contains "$(doubt late text out.apc)" "after the last exit"
}

# The samples on core 1 are of the second program, at addresses where the first has other functions.
@test "an exec that one core's ring lost gives no wrong names on another" {
	needs_perf system
	needs_two_cores
	cc -O1 -no-pie -o second -x c - <<-'EOF'
		#define _GNU_SOURCE
		#include <fcntl.h>
		#include <sched.h>
		#include <time.h>
		#include <unistd.h>
		int main(void)
		{
			cpu_set_t one = { { 2 } };
			sched_setaffinity(0, sizeof(one), &one);
			for (volatile long i = 0; i < 50000000; i++);
			creat("worked", 0600);
			while (access("resumed", F_OK)) for (volatile long i = 0; i < 100000; i++);
			for (clock_t end = clock() + CLOCKS_PER_SEC / 2; clock() < end;)
				for (volatile long i = 0; i < 100000; i++);
		}
	EOF
	cc -O1 -no-pie -o first -x c - <<-'EOF'
		#include <unistd.h>
		void never_runs(void) { __asm__(".skip 1024"); }
		int main(void) { while (access("filled", F_OK)) usleep(10000); execl("./second", "second", NULL); }
	EOF
	# shellcheck disable=SC2016
	gator-record -r 200 -o out -- taskset -c 0 sh -c './first & sleep 0.3; kill -STOP $PPID
		taskset -c 0 unruly threads 40000; touch filled
		until [ -e worked ]; do sleep 0.01; done; kill -CONT $PPID; touch resumed; wait'
	assert_contains "$(doubt_codes --core 1 out.apc)" gap
	assert_equal "$(total_of never_runs out.apc)" 0
	assert_between "$(query 'map(select(.image == "second").self) | add' functions out.apc)" 10 200
}

@test "a process that takes a recorded one's id during a gap is not recorded" {
	needs_perf system
	unshare -pf --mount-proc sh -c 'echo 99 >/proc/sys/kernel/ns_last_pid' || skip "cannot choose a pid"
	cp "$(command -v unruly)" outsider
	cat >script <<-'EOF'
		gator-record -o out -- taskset -c 0 sh -c 'sleep 60 & echo $! >reused; sleep 0.3; kill -STOP $PPID
			unruly sleeper 1000 500; kill $!; wait; touch freed
			until [ -e taken ]; do sleep 0.01; done; kill -CONT $PPID; sleep 0.5' &
		recorder=$!
		until [ -e freed ]; do sleep 0.01; done
		until [ $! = "$(cat reused)" ]; do
			echo $(($(cat reused) - 1)) >/proc/sys/kernel/ns_last_pid
			taskset -c 0 ./outsider spin 2000 &
		done
		: >taken
		wait $recorder
	EOF
	timeout 30 unshare -pf --kill-child --mount-proc sh script
	assert_contains "$(doubt_codes out.apc)" gap
	run -1 grep -rl outsider out.apc
}

@test "a ring that others' samples fill has lost nothing of the command's" {
	needs_perf system
	needs_two_cores
	[[ $(uname -r) != [45].* ]] || skip "the kernel does not count losses by event"
	taskset -c 1 unruly spin 30000 >/dev/null 3>&- &
	# shellcheck disable=SC2016
	taskset -c 0 gator-record -o out -- sh -c 'kill -STOP $PPID; sleep 1; kill -CONT $PPID; sleep 0.3'
	assert_equal "$(query '"\(.lost) \(.unknown_ns)"' --core 1 out.apc)" "0 0"
}

# Reading this file keeps interrupts off for tens of microseconds at a time.
@test "periods that pass with interrupts off are not lost records" {
	needs_perf system
	[[ -r /proc/pagetypeinfo ]] || skip "cannot read /proc/pagetypeinfo"
	# shellcheck disable=SC2016
	gator-record -u no -r 50000 -o out -- sh -c 'for _ in $(seq 20); do cat /proc/pagetypeinfo; done >/dev/null'
	assert_equal "$(query '"\(.lost) \(.unknown_ns)"' out.apc)" "0 0"
}

# split CAPTURE: the mean user and system time.
split() {
	query 'map(select(.title == "CPU Activity").mean) | tojson' counters "$1"
}

@test "user and system time are told apart, or else unknown" {
	needs_perf system
	gator-record -o both -- unruly kernel 500
	assert_equal "$(split both.apc | jq '.[1] > 4 * .[0] and .[0] > 0')" true

	gator-record -k yes -o user -- unruly kernel 500
	gator-record -r none -o none -- taskset -c 0 unruly kernel 200
	assert_equal "$(split user.apc) $(split none.apc)" "[null,null] [null,null]"
	assert_contains "$(gator-dump counters user.apc)" "unknown: the samples do not tell user from system time"
	assert_contains "$(doubt unsampled text user.apc)" "spent in the kernel"
	assert_equal "$(query '.[0] | [.["CPU: User [core 0]"], .["CPU: System [core 0]"]] | tojson' timeline none.apc)" "[null,null]"
	assert_near "$(query '.[0]["CPU: Busy [core 0]"]' timeline --core 0 --bin 60 none.apc)" \
		"$(query '100 * .running_ns / .duration_ns' --core 0 none.apc)" 0.01
}

@test "threads that are too short for most to be sampled have the split of those that were" {
	needs_perf system
	gator-record -o out -- unruly readers 3000
	assert_equal "$(split out.apc | jq '.[1] > 9 * .[0]')" true
	gator-record --period-per thread -o own -- unruly readers 3000
	assert_contains "$(gator-dump counters own.apc 2>&1)" "the samples account for only"
}

@test "an ordinary user's split is unknown" {
	needs_user_space_only
	"${AS_USER[@]}" ./gator-record -o out -- ./unruly kernel 300
	assert_equal "$(split out.apc | jq -c unique)" "[null]"
	assert_equal "$(doubt_codes out.apc)" "unsampled user-space"
}

needs_setuid() {
	needs_user_space_only
	cp "$(command -v id)" setuid-id
	cp unruly privileged
	chmod 4755 setuid-id privileged
	[[ $("${AS_USER[@]}" ./setuid-id -u) == 0 ]] || skip "setuid has no effect here"
}

@test "a setuid program is not followed, and that is the reason given" {
	needs_setuid
	run -0 --separate-stderr "${AS_USER[@]}" ./gator-record -o out -- sh -c './unruly spin 10; ./privileged spin 100'
	assert_contains "$stderr" "privileged and its children are not recorded"
	assert_contains "$(doubt unfollowed text out.apc)" "setuid"
	assert_contains "$(doubt unfollowed remedy out.apc)" "-S yes"
}

@test "the remedy for that works: the whole system has the setuid program, as one thread with its names" {
	needs_setuid
	noting_steal gator-record -S yes -o out -- "${AS_USER[@]}" ./privileged spin 3200 >truth
	assert_equal "$(query 'map(select(.name == "privileged")) | length' threads out.apc)" 1
	assert_cpu_time $(($(total_of work --thread privileged out.apc) * 1000000)) "$(told spin)" 15
	assert_lacks "$(doubt_codes out.apc)" unfollowed
}

# ending CAPTURE
ending() {
	query '[.exit_status, .exit_signal] | tojson' "$1"
}

@test "the command's exit status or signal is in the summary, and a crash is a doubt" {
	# shellcheck disable=SC2016
	run -139 gator-record -o crash -- sh -c 'ulimit -c 0; kill -SEGV $$'
	assert_contains "$output" "killed by SIGSEGV"
	assert_equal "$(ending crash.apc)" '[null,"SIGSEGV"]'
	assert_contains "$(gator-dump crash.apc)" "Exit     killed by SIGSEGV"
	assert_contains "$(doubt crash text crash.apc)" SIGSEGV
	assert_contains "$(gator-dump functions crash.apc 2>&1)" SIGSEGV

	run -134 gator-record -o wrapped -- sh -c 'exit 134'
	assert_contains "$(doubt crash text wrapped.apc)" "how a shell reports SIGABRT"
	run -129 gator-record -o failed -- sh -c 'exit 129'
	gator-record -o fine -- true
	gator-record -o stopped -d 0.1 -- sleep 30
	assert_equal "$(ending failed.apc) $(ending fine.apc) $(ending stopped.apc)" "[129,null] [0,null] [null,null]"
	assert_lacks "$(doubt_codes failed.apc) $(doubt_codes stopped.apc)" crash
}

@test "a command that daemonises gets a note, whose advice works" {
	needs_perf
	# shellcheck disable=SC2016
	local daemon=(sh -c 'setsid sh -c "echo \$\$ >pid; exec unruly spin 30000" >/dev/null 2>&1 3>&- &
		until grep -qs unruly /proc/$(cat pid 2>/dev/null)/comm; do sleep 0.01; done') wide
	for wide in no yes; do
		run -0 --separate-stderr gator-record --force -S $wide -o out -- "${daemon[@]}"
		assert_contains "$stderr" "its children live on: unruly (pid $(<pid))"
		assert_contains "$(doubt survivors remedy out.apc)" "--stop-on-exit no"
		kill "$(<pid)"
		rm pid
	done
	gator-record --stop-on-exit no -d 1 -o followed -- "${daemon[@]}"
	assert_between "$(total_of work followed.apc)" 200 1010
	assert_lacks "$(doubt_codes followed.apc)" survivors

	gator-record -o helper -- sh -c 'sleep 0.03 &'
	assert_lacks "$(doubt_codes helper.apc)" survivors
}

@test "more programs than descriptors: all have their names and callers, and the command ends" {
	needs_perf
	local i
	for i in {1..150}; do
		cp "$(command -v unruly)" "program-$i"
	done
	# shellcheck disable=SC2016
	run -0 --separate-stderr prlimit --nofile=$((40 + 16 * $(nproc))) gator-record -o out -- \
		sh -c 'for i in $(seq 150); do ./program-$i spin 12; done >/dev/null; touch ended'
	[[ -e ended ]]
	assert_lacks "$stderr" "could open no more files"
	assert_equal "$(query 'map(select(.function == "main").image) | unique | length' functions out.apc)" 150
}

@test "children share the mappings that they inherit" {
	needs_perf
	((${GATOR_SANITIZED:-0} == 0)) || skip "the sanitizer's own memory would be measured"
	measure few gator-record -o few -- unruly forks 10
	measure many gator-record -o many -- unruly forks 2000

	# Copied, they would be 2,000 times 4,000 times 32 bytes, or 256 MB.
	assert_between "$(cut -d' ' -f3 many)" 1 "$(awk '{ print $3 + 10 }' few)"
}
