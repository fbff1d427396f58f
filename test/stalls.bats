#!/usr/bin/env bats
# The reports on waits, on made-up schedules whose figures are worked out by hand.

load helpers

FUTEX='pthread_mutex_lock;k:futex_wait;k:schedule'
CONDITION='pthread_cond_wait;k:futex_wait;k:schedule'
WAKE='k:futex_wake;k:try_to_wake_up'
TIMER='k:gic_handle_irq;k:hrtimer_interrupt;k:hrtimer_wakeup;k:try_to_wake_up'
DISK='k:gic_handle_irq;k:blk_done;k:complete;k:try_to_wake_up'

# schedule [NAME]: of the lines on standard input.
schedule() {
	python3 "$ROOT/test/synthetic/waits.py" "${1:-in}.apc"
}

# ms       0    10 12 15        55 58 62 64  70   80 85  100
# core 0   client|hog                       |client|hog
# core 1   server  |writer|      |writer|server|     |server
#
# client needs a lock that server holds, while server waits for writer, and writer for a disk.
chain() {
	cat <<-EOF
		thread 1 client
		thread 2 server
		thread 3 writer
		thread 4 hog
		0 run 0 1
		0 run 1 2
		0 wait 1 3 main;await_work;read;k:pipe_read;k:schedule
		0 wait 0 4 - preempted
		3 sample 0 1 main;parse
		6 sample 0 1 main;parse
		9 sample 0 1 main;format
		10 wait 0 1 main;request;take_lock;$FUTEX
		10 run 0 4
		11 wake 1 3 thread 2 main;flush;write;k:pipe_write;k:try_to_wake_up
		12 wait 1 2 main;flush;sem_wait;k:futex_wait;k:schedule
		12 run 1 3
		15 wait 1 3 main;commit;fsync;k:submit_bio_wait;k:io_schedule
		15 run 1 0 io
		55 wake 1 3 interrupt 0 $DISK
		56 run 1 3
		57 wake 1 2 thread 3 main;report;sem_post;$WAKE
		58 wait 1 3 main;await_work;read;k:pipe_read;k:schedule
		58 run 1 2
		62 wake 1 1 thread 2 main;drop_lock;pthread_mutex_unlock;$WAKE
		64 wait 1 2 main;nap;usleep;k:do_nanosleep;k:schedule
		64 run 1 0
		66 sample 0 4 main;crunch
		70 wait 0 4 main;crunch;k:schedule
		70 run 0 1 preempted
		80 exit 1
		80 run 0 4
		84 wake 1 2 interrupt 0 $TIMER
		85 run 1 2
	EOF
}

# The jq function that turns nanoseconds into milliseconds, and then a row into a line.
ROW='def row: map(if type == "number" and . >= 1e6 then . / 1e6 else . end | tostring) | join(" ");'

# rows FIELDS REPORT [OPTION]...: of in.apc, with times in milliseconds.
rows() {
	query "$ROW .[] | [$1] | row" "${@:2}" in.apc
}

lives() {
	rows '.name, .running_ns, .runnable_ns, .sleeping_ns, .io_wait_ns, .unknown_ns, .life_ns' threads "$@"
}

@test "threads splits each life, from before the capture to after it" {
	chain | schedule
	diff - <(lives) <<-EOF
		hog 80 20 0 0 0 100
		server 33 2 65 0 0 100
		client 20 8 52 0 0 80
		writer 5 2 53 40 0 100
	EOF
	diff - <(lives --from 60ms --to 66ms) <<-EOF
		hog 6 0 0 0 0 6
		server 4 0 2 0 0 6
		client 0 4 2 0 0 6
		writer 0 0 6 0 0 6
	EOF
}

@test "threads gives the median, the 99th percentile and the worst wait for a core" {
	{
		printf '%s\n' 'thread 1 victim' 'thread 2 bully' '0 run 0 1'
		time=0
		for wait in 1 9 2 30 4; do
			echo "$((time += 1)) run 0 2 preempted"
			echo "$((time += wait)) run 0 1"
		done
	} | schedule
	assert_equal "$(rows '.median_runnable_ns, .p99_runnable_ns, .max_runnable_ns' threads --tid 1)" "4 30 30"
}

@test "without wake-ups, the reports say what RUNNABLE leaves out" {
	{ chain | grep -v ' wake \| wait ' && echo 'set wakeups no' && echo 'set wait_stacks no'; } | schedule
	assert_equal "$(lives --tid 1)" "client 20 0 60 0 0 80"
	assert_equal "$(rows .includes_wakeups threads --tid 1)" false
	for report in threads summary; do
		run -0 gator-dump $report in.apc
		assert_contains "$output" "RUNNABLE leaves out the wait for a core after a wake-up"
	done
	for report in stalls why wakeups; do
		run -0 gator-dump $report in.apc
		assert_contains "$output" "record with --waits"
	done
	run -1 gator-dump functions --measure off-cpu in.apc
	assert_contains "$output" "record with --waits"
	assert_equal "$(rows '.duration_ns, .stack, .waker' stalls --tid 1 2>/dev/null)" "60 null null"
}

@test "stalls lists the longest first, with both stacks" {
	chain | schedule
	diff - <(rows '.start_ns, .duration_ns, .thread, .state, .function, .waker, .waker_tid, .cut' stalls -n 6) <<-EOF
		10 52 client sleeping take_lock server 2 false
		12 45 server sleeping flush writer 3 false
		58 42 writer sleeping await_work null null true
		15 40 writer io commit interrupt null false
		64 20 server sleeping nap timer null false
		0 11 writer sleeping await_work server 2 true
	EOF
	assert_equal "$(rows '.stack, .waker_stack, .delay_ns' stalls -n 1)" \
		"main;request;take_lock;${FUTEX//k:/} main;drop_lock;pthread_mutex_unlock;${WAKE//k:/} 8"
	assert_equal "$(rows '.start_ns, .duration_ns, .waker, .cut' stalls --tid 1 --from 20ms --to 30ms)" "20 10 server true"
	assert_equal "$(rows .thread stalls --state IO)" writer
	run -2 gator-dump stalls --state running in.apc
}

@test "a wait for a core names whoever held it longest, recorded or not" {
	chain | schedule
	diff - <(rows '.thread, .duration_ns, .core, .holder, .held_ns' stalls --state runnable -n 3) <<-EOF
		hog 10 0 client 10
		hog 10 0 client 10
		client 8 0 hog 8
	EOF
	schedule <<-EOF
		thread 1 audio
		0 run 0 1
		10 run 0 0 preempted
		10 stranger 0 900 backup
		14 stranger 0 901 cron
		20 stranger 0 900 backup
		25 run 0 1
		30 run 0 0
		40 wake 0 1 thread 901 k:kill_pid;k:try_to_wake_up cron
		40 stranger 0 0 swapper
		42 run 0 1
	EOF
	diff - <(rows '.duration_ns, .holder, .holder_tid, .held_ns, .waker, .waker_tid' stalls --state runnable) <<-EOF
		15 backup 900 9 null null
		2 idle 0 2 cron 901
	EOF
	assert_contains "$(gator-dump why in.apc)" "backup (tid 900, not recorded) held core 0 for 9.000 ms of that."
}

@test "why follows the wakers back, and then tells of the wait for a core" {
	chain | schedule
	diff - <(gator-dump why --tid 1 --at 30ms in.apc) <<-EOF
		client (tid 1) waited 52.000 ms in take_lock, from 0.010000 s.
		    main > request > take_lock > pthread_mutex_lock
		server (tid 2) woke it from drop_lock, and it ran 8.000 ms later.
		    main > drop_lock > pthread_mutex_unlock
		Meanwhile server waited 45.000 ms in flush.
		    main > flush > sem_wait
		writer (tid 3) woke it from report.
		    main > report > sem_post
		Meanwhile writer waited 40.000 ms for I/O in commit, until an interrupt woke it from blk_done.
		    main > commit > fsync
		Once woken, client waited 8.000 ms for a core.
		hog (tid 4) held core 0 for 8.000 ms of that.
		Meanwhile hog ran for 8.000 ms, with 100% of its samples in crunch.
		    main > crunch
	EOF
	diff - <(rows '.link, .thread, .state, .total_ns, .function' why --tid 1) <<-EOF
		subject client sleeping 52 take_lock
		meanwhile server sleeping 45 flush
		meanwhile writer io 40 commit
		aftermath client runnable 8 take_lock
		meanwhile hog running 8 crunch
	EOF
}

@test "why chooses the wait at that time, the nearest, or the longest" {
	chain | schedule
	assert_equal "$(gator-dump why --thread server --at 0.07 in.apc | head -1)" \
		"server (tid 2) slept 20.000 ms in nap, from 0.064000 s, until a timer."
	assert_contains "$(gator-dump why --tid 3 --at 90ms in.apc)" "at least 42.000 ms in await_work, from 0.058000 s, and was still"
	assert_contains "$(gator-dump why --tid 3 --at 0 in.apc)" "at least 11.000 ms in await_work, since before the capture."
	assert_contains "$(gator-dump why in.apc | head -1)" "client (tid 1) waited 52.000 ms"
	run -0 gator-dump why --tid 1 --at 9ms in.apc
	assert_contains "$output" "so this is the nearest"
	assert_contains "$output" "waited 52.000 ms in take_lock"
	assert_contains "$output" "hog (tid 4) held core 0"
	assert_contains "$(gator-dump why --tid 1 --from 20ms --to 30ms in.apc)" "waited 52.000 ms in take_lock, from 0.010000 s."
	run -1 gator-dump why --at 10000000 in.apc
	assert_contains "$output" "as in 10000000ns"
}

@test "why sees a lock's holder that was kept from its core, or that waited many times" {
	start="thread 1 urgent
		thread 2 holder
		thread 3 hog
		0 run 0 1
		0 run 1 2
		2 wait 0 1 main;take_lock;$FUTEX
		2 run 0 0
		90 wake 1 1 thread 2 main;drop_lock;$WAKE
		91 run 0 1"
	printf '%s\n' "$start" '5 run 1 3 preempted' '85 run 1 2' | schedule
	diff - <(rows '.thread, .state, .total_ns, .holder' why --tid 1) <<-EOF
		urgent sleeping 88 null
		holder runnable 80 hog
		hog running 80 null
	EOF
	{
		echo "$start"
		for time in 10 30 50 70; do
			printf '%s\n' "$time wait 1 2 main;poll_device;usleep" "$time run 1 0" \
				"$((time + 15)) wake 1 2 timer 0 -" "$((time + 15)) run 1 2"
		done
	} | schedule
	assert_contains "$(gator-dump why --tid 1 in.apc)" \
		"Meanwhile holder slept 60.000 ms in poll_device, over 4 waits of up to 15.000 ms, the longest until a timer."
}

@test "why finds what a waker was doing, however long before the stall that began" {
	for since in 10 780; do
		{
			printf '%s\n' 'set duration_ns 1000000000' 'thread 1 client' 'thread 2 server' 'thread 3 ticker' '0 run 1 2'
			for time in {100..700..20}; do
				printf '%s\n' "$time wake 0 3 timer 0 -" "$time run 0 3" "$((time + 1)) run 0 0"
			done
			printf '%s\n' "$since wait 1 2 main;load;read" "$since run 1 0 io" '790 run 0 1' '800 run 0 0' \
				"890 wake 1 2 interrupt 0 -" '890 run 1 2' '900 wake 1 1 thread 2 -' '900 run 0 1'
		} | schedule
		assert_equal "$(rows '.thread, .state, .total_ns, .function' why --tid 1 --at 850ms | tail -1)" "server io 90 load"
	done
}

@test "why names the innermost function that has most of a running thread's samples" {
	{
		printf '%s\n' 'thread 1 client' 'thread 2 server' '0 run 0 1' '0 run 1 2' '1 run 0 0' '50 wake 1 1 thread 2 -' '50 run 0 1'
		time=0
		for stack in 'scan;next' 'scan;next' 'scan;match;memcmp' 'scan;match;k:page_fault' reply; do
			echo "$((time += 9)) sample 1 2 main;serve;$stack"
		done
	} | schedule
	assert_equal "$(gator-dump why --tid 1 in.apc 2>/dev/null | tail -2)" \
		"Meanwhile server ran for 49.000 ms, with 80% of its samples in scan.
    main > serve > scan"
}

@test "a sender's softirq is its own, even if an interrupt gets to it first" {
	local entry='k:asm_sysvec_apic_timer_interrupt;k:sysvec_apic_timer_interrupt'
	local delivery='k:__irq_exit_rcu;k:handle_softirqs;k:udp_rcv;k:try_to_wake_up'
	schedule <<-EOF
		thread 1 reader
		thread 2 sender
		0 run 1 2
		10 wake 1 1 softirq 2 main;send;k:__local_bh_enable_ip;$entry;$delivery
		11 run 0 1
		12 run 0 0
		20 wake 1 1 softirq 2 main;send;k:copy_from_user;$entry;$delivery
		21 run 0 1
	EOF
	assert_equal "$(rows .waker wakeups --to 15ms) $(rows .waker wakeups --from 15ms)" "sender interrupt"
}

@test "wakeups counts who woke whom, and tells a softirq that a thread asked for from an interrupt's" {
	softirq='k:__do_softirq;k:tcp_rcv;k:try_to_wake_up'
	{
		printf '%s\n' 'thread 1 reader' 'thread 2 sender' '0 run 1 2'
		time=0
		for cause in "softirq 2 main;send;k:__local_bh_enable_ip;k:do_softirq;$softirq" "thread 2 -" \
			"softirq 2 main;k:gic_handle_irq;k:irq_exit;$softirq" "softirq 2 -" "unknown 0 -" \
			"softirq 2 k:run_timer_softirq;k:process_timeout" "thread 2 k:run_ktimerd;k:hrtimer_wakeup" "interrupt 0 $TIMER"; do
			time=$((time + 10))
			printf '%s\n' "$time wake 1 1 $cause" "$((time + time / 10)) run 0 1" "$((time + 9)) run 0 0"
		done
	} | schedule
	diff - <(rows '.waker, .waker_tid, .thread, .count, .delay_ns, .median_delay_ns, .max_delay_ns' wakeups) <<-EOF
		timer null reader 3 21 7 8
		sender 2 reader 2 3 1 2
		interrupt null reader 2 7 3 4
		null null reader 1 5 5 5
	EOF
	assert_equal "$(rows '.waker, .count, .delay_ns' wakeups --from 15ms --to 21ms)" "sender 1 2"
}

@test "a wake-up that comes before the thread has left counts only if no other does" {
	schedule <<-EOF
		thread 1 racer
		thread 2 waker
		0 run 0 1
		0 run 1 2
		9 wake 1 1 thread 2 -
		10 run 0 0
		13 run 0 1
		20 wake 1 1 thread 2 -
		30 run 0 0
		50 wake 0 1 timer 0 -
		51 run 0 1
		60 wake 1 1 thread 2 -
		70 run 0 0
	EOF
	assert_equal "$(lives --tid 1)" "racer 46 4 50 0 0 100"
	assert_equal "$(rows '.waker, .count' wakeups | xargs)" "waker 1 timer 1"
}

@test "a thread that never ran is on no core, so nobody is blamed for holding it" {
	printf '%s\n' 'thread 1 bystander' 'thread 2 starved 20' '0 run 0 1' | schedule
	assert_equal "$(rows '.thread, .state, .duration_ns, .core, .holder' stalls)" "starved runnable 80 null null"
	assert_equal "$(rows .thread stalls --core 0)" ""
}

@test "a wake-up that never leads to a run has a delay all the same" {
	printf '%s\n' 'thread 1 hog' 'thread 2 starved' '0 run 0 1' '80 wake 0 2 timer 0 -' | schedule
	assert_equal "$(rows '.count, .delay_ns, .max_delay_ns' wakeups)" "1 20 20"
}

@test "a new thread is runnable until it first runs" {
	printf '%s\n' 'thread 1 child 20' '27 run 0 1' '30 exit 1' '30 run 0 0' | schedule
	assert_equal "$(lives)" "child 3 7 0 0 0 10"
}

@test "a wake-up may have the time of its thread's creation, of its switch, or of the start" {
	schedule <<-EOF
		thread 1 parent
		thread 2 child 20
		0 wake 0 1 timer 0 -
		0 run 0 1
		20 wake 0 2 thread 1 -
		25 run 0 2
		40 run 0 1
	EOF
	diff - <(rows '.waker, .thread, .delay_ns' wakeups) <<-EOF
		timer parent 0
		parent child 5
	EOF
	assert_equal "$(lives --tid 1)" "parent 85 0 15 0 0 100"
}

@test "lost records make a wait unknown, and the life still adds up" {
	{ chain && echo '30 gap 1 5'; } | schedule
	assert_equal "$(lives --tid 1 2>/dev/null)" "client 20 8 20 0 32 80"
	assert_contains "$(gator-dump threads in.apc 2>/dev/null)" UNKNOWN
	assert_equal "$(rows '.duration_ns, .waker, .cut' stalls --tid 1 -n 1 2>/dev/null)" "20 null true"
	assert_equal "$(rows .total callpaths --tid 1 --measure wall 2>/dev/null | head -1)" 80
	assert_equal "$(rows .total callpaths --tid 1 --measure off-cpu 2>/dev/null | head -1)" 28
}

@test "off-cpu time is laid to the program's own function, and wall time adds up to the life" {
	chain | schedule
	diff - <(rows '.function, .self' functions --measure off-cpu -n 5) <<-EOF
		take_lock 60
		await_work 54
		flush 46
		commit 41
		nap 21
	EOF
	diff - <(gator-dump export --format folded --measure wall --tid 1 in.apc) <<-EOF
		client;main;parse 13333333
		client;main;format 6666667
		client;main;request;take_lock;${FUTEX//k:/};[runnable] 8000000
		client;main;request;take_lock;${FUTEX//k:/};[sleeping] 52000000
	EOF
	assert_equal "$(rows 'select(.kind == "thread") | .function, .total' callpaths --measure wall --from 5ms --to 95ms | sort | xargs)" \
		"client 75 hog 90 server 90 writer 90"
	assert_contains "$(gator-dump export --format folded --measure wall in.apc)" "server;[not sampled];[running] 33000000"
	assert_contains "$(gator-dump export --format folded --measure wall in.apc)" "hog;[since before the capture];[runnable] 10000000"
	assert_equal "$(rows '.self, .total' code take_lock --measure off-cpu 2>/dev/null)" "60 60"
}

@test "waits that lost their stacks to --min-wait keep their time" {
	{ chain | grep -v '^64 wait' && echo 'set min_wait_ns 30000000'; } | schedule
	assert_equal "$(rows '.function, .self' functions --measure off-cpu --tid 2 | head -2 | xargs)" "flush 46 [short wait] 21"
}

@test "pprof and diff take the measures" {
	chain | schedule
	gator-dump export --format pprof --measure off-cpu in.apc | python3 "$FIXTURES/read-pprof.py" >out.json
	assert_equal "$(jq -r '[.types[-1], ([.samples[].values[-1]] | add)] | @csv' out.json)" '"off-cpu/nanoseconds",242000000'
	chain | sed 's/^84 wake/94 wake/; s/^85 run/95 run/' | schedule slower
	assert_equal "$(query "$ROW"'map(select(.kind == "function"))[0] | [.name, .before, .after, .units] | row' \
		diff --measure off-cpu in.apc slower.apc)" "nap 21 31 ns"
}

@test "a crowd of idle threads is left out, unless it is asked for" {
	{
		chain
		for tid in {11..40}; do printf '%s\n' "thread $tid spare" "0 wait 0 $tid main;await_job;$CONDITION"; done
	} | schedule
	run -0 --separate-stderr rows .function functions --measure off-cpu
	assert_equal "${lines[0]}" take_lock
	# shellcheck disable=SC2154
	assert_contains "$stderr" "30 threads that seem to sit idle are left out"
	assert_equal "$(rows .thread stalls -n 1 2>/dev/null)" client
	assert_equal "$(rows .thread stalls -n 1 --from 20ms --to 50ms 2>/dev/null)" client
	assert_equal "$(rows .thread why | head -1)" client
	assert_equal "$(rows '.function, .self' functions --measure wall --with-idle -n 1)" "await_job 3000"
	assert_equal "$(rows '.function, .self' functions --measure wall --thread spare -n 1)" "await_job 3000"
	assert_equal "$(lives --tid 11)" "spare 0 0 100 0 0 100"
}

@test "a quiet thread is not idle if it is stuck at a lock, or is unlike the rest and was woken" {
	{
		printf '%s\n' 'thread 1 busy' 'thread 2 client' 'thread 3 helper' '0 run 0 1' \
			'0 wait 0 2 main;call;read' '0 wait 0 3 main;ponder;usleep' '90 wake 1 3 timer 0 -' '90 run 1 3' \
			"90 wake 1 2 thread 3 main;answer;write" '90 run 1 2' '91 run 1 0'
		for tid in {11..15}; do
			printf '%s\n' "thread $tid stuck" "0 wait 0 $tid main;enter;$FUTEX" \
				"thread 1$tid spare" "0 wait 0 1$tid main;await_job;$CONDITION" "99 wake 0 1$tid thread 1 main;stop_$tid" \
				"thread 2$tid service" "0 wait 0 2$tid main;serve_$tid" "99 wake 0 2$tid thread 1 main;exit" \
				"thread 3$tid daemon" "0 wait 0 3$tid main;watch_$tid"
		done
	} | schedule
	assert_equal "$(rows .thread stalls --state sleeping 2>/dev/null | sort -u | xargs)" "client helper stuck"
	assert_equal "$(rows .thread stalls --state runnable | sort -u | xargs)" "service spare"
}

@test "why folds a queue for a lock into one link, and says when a chain is too long" {
	# queue STACK: thread 20 runs, and then each thread wakes the one below it.
	queue() {
		printf '%s\n' 'thread 20 holder' '0 run 0 20' '30 sample 0 20 main;slow'
		for tid in {19..1}; do
			time=$((80 - tid))
			printf '%s\n' "thread $tid t$tid" "0 wait 0 $tid main;enter;$1" \
				"$time wake 0 $tid thread $((tid + 1)) main;leave" "$time run 0 $tid"
		done
	}
	queue "$FUTEX" | schedule
	run -0 gator-dump why --tid 1 in.apc
	assert_contains "$output" "18 threads were queued there, and each woke the next. The first, t19 (tid 19), waited 61.000 ms in enter."
	assert_contains "$output" "holder ran for 61.000 ms, with 100% of its samples in slow."
	queue read | schedule
	assert_equal "$(gator-dump why --tid 1 in.apc 2>/dev/null | tail -1)" "The story goes on with --tid 8 --at 0.000000"
}

@test "the gate sees one wait grow" {
	for end in 40 90; do
		printf '%s\n' 'thread 1 app' '0 run 0 1' '1 wait 0 1 main;connect_db;read' '1 run 0 0' \
			"$end wake 0 1 timer 0 -" "$end run 0 1" "$end exit 1" "$end run 0 0" | schedule "until-$end"
	done
	run -1 gator-dump diff --measure off-cpu --fail-above 10 until-40.apc until-90.apc
	assert_contains "$output" "connect_db  <- regressed"
}

@test "the trace has states, arrows from each waker, and samples with their stacks" {
	chain | schedule
	gator-dump export --format trace-json -o out.json in.apc
	trace() { jq -r "$ROW .stackFrames as \$frames | .traceEvents | $1" out.json; }
	assert_equal "$(trace 'map(select(.ph == "X" and .tid == 1) | "\(.name) \(.dur + 0)") | join(", ")')" \
		"Running 10000, Sleeping 52000, Runnable 8000, Running 10000"
	assert_equal "$(trace '.[] | select(.name == "Sleeping" and .tid == 1).args | "\(.function) \(.waker) \(.waker_function)"')" \
		"take_lock server drop_lock"
	diff - <(trace 'map(select(.ph == "s" or .ph == "f")) | group_by(.id)[] | map("\(.tid)@\(.ts / 1000)") | row') <<-EOF
		2@11 3@12
		2000000002@55 3@56
		3@57 2@58
		2@62 1@70
		2000000002@84 2@85
	EOF
	# shellcheck disable=SC2016
	assert_equal "$(trace 'map(select(.cat == "sample") | "\($frames[$frames[.sf].parent].name)>\(.name)") | row')" \
		"main>parse main>parse main>format main>crunch"
}

@test "damage among the waits is reported, and the times that the switches give remain" {
	chain | schedule
	printf '\377\377\377\377\377\377\377\377\377\377\377' | dd of=in.apc/extras bs=1 seek=60 conv=notrunc status=none
	run -0 gator-dump stalls in.apc
	assert_contains "$output" "the file extras is damaged"
	assert_equal "$(rows '.running_ns, .life_ns' threads --tid 1 2>/dev/null)" "20 80"
}

@test "names in a story stay text" {
	printf '%s\n' $'thread 1 a\e[2J' '0 run 0 1' $'5 wait 0 1 =x\e]0' '5 run 0 0' | schedule
	assert_contains "$(gator-dump why in.apc)" 'a\x1b[2J (tid 1) waited at least 95.000 ms in =x\x1b]0'
}
