#!/usr/bin/env bats
# gator-convert: wake-ups, wakers and threads' lives, in logs whose truth is worked out by hand.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load convert-helpers

# Prints "THREAD RUNNING RUNNABLE SLEEPING" in milliseconds, for each thread by name.
states() {
	query 'map(select(.tid > 0)) | sort_by(.name)[] |
		[.name, (.running_ns, .runnable_ns, .sleeping_ns | if . then . / 1e6 else "-" end)] | join(" ")' \
		threads log.apc 2>/dev/null | paste -sd ,
}

# Prints "WAKER>THREAD*COUNT", sorted.
wakers() {
	query '.[] | "\(.waker // "?")>\(.thread)*\(.count)"' wakeups log.apc 2>/dev/null | LC_ALL=C sort | paste -sd ' '
}

doubt_of_waits() {
	query '.doubts[] | select(.code == "waits").text' log.apc
}

# trace <ROWS: each is "MILLISECONDS CORE FLAGS TASK EVENT [THREAD [STATE-OR-TARGET]]".
# A thread is a letter, whose tid is its place in the alphabet; "-" is idle, or no flags.
trace() {
	awk 'function tid(name) { return index("abcdefgh", name) }
	{
		printf "%s-%d [%03d] %s 5.%03d000: ", tid($4) ? $4 : "<idle>", tid($4), $2, $3 == "-" ? "" : $3, $1
		if ($5 == "switch")
			printf "sched_switch: prev_comm=%s prev_pid=%d prev_prio=1 prev_state=%s ==> next_comm=%s next_pid=%d next_prio=1\n", $4, tid($4), $7, $6, tid($6)
		else if ($5 == "fork")
			printf "sched_process_fork: comm=%s pid=%d child_comm=%s child_pid=%d\n", $4, tid($4), $6, tid($6)
		else if ($5 ~ /^wak/)
			printf "sched_%s: comm=%s pid=%d prio=1 target_cpu=%03d\n", $5, $6, tid($6), $7
		else
			print "hrtimer_expire_" $5 ": hrtimer=1"
	}'
}

# woken FLAGS <ROWS: a runs but from 20 to 30 ms, when b does. The rows come before that.
woken() {
	{
		echo "0 0 $1 - switch a R"
		cat
		printf '%s\n' "20 0 $1 a switch b R" "30 0 $1 b switch a S" "40 0 $1 a switch - S"
	} | trace
}

@test "sched_waking and its sched_wakeup are one wake-up, with the time and the waker of the first" {
	converts < <(trace <<-EOF
		0 0 d..2 - switch a R
		0 1 d..2 - switch c R
		12 1 d..3 c waking b 0
		14 0 dNh3 a wakeup b 0
		20 0 d..2 a switch b R
		30 0 d..2 b switch a S
	EOF
	)
	assert_valid log.apc
	assert_contains "$stderr" "6 events, 1 wake-up, 3 threads"
	assert_equal "$(states)" "a 20 10 0,b 10 8 12,c 30 0 0"
	assert_equal "$(wakers) $(doubt_of_waits)" "c>b*1 "
	assert_contains "$(gator-convert --dry-run log.txt)" "is woken by thread 3"
}

@test "the flags and the timer's events tell who woke a thread" {
	local flags
	for flags in d..3=a d.h3=interrupt dNH3.=interrupt d..h2..=interrupt; do
		converts < <(woken d..2 <<<"12 0 ${flags%=*} a waking b 0")
		assert_equal "$(wakers)" "${flags#*=}>b*1"
	done
	converts --dry-run < <(woken d..2 <<<"12 0 d.s3 a waking b 0")
	assert_contains "$output" "is woken by a softirq"
	converts < <(woken d..2 <<<$'11 0 d.h. a entry\n12 0 d.h3 a waking b 0\n13 0 d.h. a exit')
	assert_equal "$(wakers)" "timer>b*1"
	converts < <(woken d..2 <<<$'10 0 d.h. a entry\n11 0 d.h. a exit\n12 0 d.h3 a waking b 0')
	assert_equal "$(wakers)" "interrupt>b*1"
	converts < <(woken d..2 <<<$'10 0 d.h. a entry\n12 0 d.h3 a waking b 0')
	assert_equal "$(wakers)" "interrupt>b*1"
}

@test "without flags, only the idle task is known to have been interrupted" {
	converts < <(woken - <<<"12 1 - - waking b 0")
	assert_equal "$(wakers)" "interrupt>b*1"
	converts < <(woken - <<<"12 0 - a waking b 0")
	assert_equal "$(wakers)" "a>b*1"
	assert_contains "$(doubt_of_waits)" "does not mark interrupts"
}

@test "a lone sched_wakeup in an interrupt on the thread's own core may have come from another" {
	converts < <(woken d..2 <<<$'1 1 d..2 - switch c R\n12 0 d.h3 a wakeup b 0')
	assert_equal "$(wakers)" "?>b*1"
	assert_contains "$(doubt_of_waits)" sched_wakeup
	converts < <(woken d..2 <<<$'1 1 d..2 - switch c R\n12 1 d..3 c wakeup b 0')
	assert_equal "$(wakers) $(doubt_of_waits)" "c>b*1 "
	converts < <(woken d..2 <<<"12 0 d.h3 a wakeup b 0")
	assert_equal "$(wakers)" "interrupt>b*1"
}

@test "the short spelling is read, and a wake-up that failed or is damaged is passed over" {
	local line='a-1 [000] 5.012000: sched_wakeup:' details
	converts < <(woken - </dev/null | sed "1a $line b:2 [120] success=1 CPU:000")
	assert_equal "$(states)" "a 30 10 0,b 10 8 22"
	for details in 'b:2 [120] success=0 CPU:000' 'comm=b pid=2 prio=1 success=0 target_cpu=000' 'comm=b pi'; do
		converts < <(woken - </dev/null | sed "1a $line $details")
		assert_contains "$stderr" "4 events, 2 threads"
	done
}

@test "a thread that is sent where the trace cannot follow does not seem to wait for a core" {
	converts < <(woken d..2 <<<$'5 0 d..3 a waking c 1\n12 0 d..3 a waking b 0')
	assert_equal "$(wakers)" "a>b*1"
	converts < <(woken d..2 <<<$'5 0 d..3 a waking c 1\n12 0 d..3 a waking b 0\n15 1 d..2 - switch c R' |
		sed '3a ##### CPU 1 buffer started ####')
	assert_equal "$(wakers)" "a>b*1"
}

@test "a Linux thread lives from its fork to its last switch, and its id may then be another's" {
	converts < <(trace <<-EOF
		0 0 d..2 - switch a R
		10 0 d..2 a fork b
		10 0 d..2 a wakeup_new b 0
		15 0 d..2 a switch b R
		20 0 d..2 b switch a Z
		30 0 d..2 a wakeup_new b 0
		32 0 d..2 a switch b S
		33 0 d..2 b switch - X
		50 0 d..2 - switch a R
	EOF
	)
	assert_valid log.apc
	assert_equal "$(states)" "a 27 5 18,b 5 5 0,b 1 2 0"
}

@test "timehist's rows of wake-ups name the waker, and its delays only the time" {
	local rows=$'5.020000 [0000] a[1] 0.000 0.000 20.000 R\n5.030000 [0000] b[2/1] 0.000 8.000 10.000 S\n5.040000 [0000] a[1] 10.000 10.000 10.000 S'
	converts <<<"$rows"
	assert_equal "$(states) $(wakers)" "a 30 10 0,b 10 8 22 ?>b*1"
	converts <<<$'5.012000 [0000] a[1]   awakened: b[2/1]\n'"$rows"
	assert_equal "$(states) $(wakers)" "a 30 10 0,b 10 8 22 a>b*1"
	converts <<<$'5.012000 [0001] swapper   awakened: b[2/1]\n'"$rows"
	assert_equal "$(wakers)" "interrupt>b*1"
}

@test "BTF's activate and release are wake-ups, and only a task is a waker" {
	converts <<-EOF
		#timeScale ms
		0,Core_0,0,T,a,0,start
		5,Stimulus_b,0,T,b,0,activate
		10,Core_0,0,T,a,0,preempt
		10,Core_0,0,T,b,0,start
		15,Core_0,0,T,b,0,wait
		15,Core_0,0,T,a,0,resume
		18,a,0,T,b,0,release
		19,a,0,T,a,1,activate
		20,Core_0,0,T,a,0,terminate
		20,Core_0,0,T,b,0,resume
		30,Core_0,0,T,b,0,terminate
	EOF
	assert_equal "$(states) $(wakers)" "a 15 5 10,b 15 7 8 ?>b*1 a>b*1"
}

@test "FreeRTOS's BTF has too few wake-ups to tell a sleep from a wait for a core" {
	converts <<-EOF
		#creator FreeRTOS
		#timeScale ms
		0,Core_0,0,T,[0/0001]a,0,resume,
		5,Core_0,0,T,[0/0002]b,0,preempt,create pri:1
		10,[0/0001]a,0,T,[0/0002]b,0,resume,
		15,[0/0002]b,0,T,[0/0001]a,0,resume,
		18,Core_0,0,STI,task,0,trigger,resume b[2]
		20,[0/0001]a,0,T,[0/0002]b,0,resume,
		25,[0/0002]b,0,T,[0/0001]a,0,resume,
		30,Core_0,0,STI,task,0,trigger,delete b[2]
		40,Core_0,0,T,[0/0001]a,0,preempt,
	EOF
	assert_equal "$(states) $(wakers)" "a 30 - -,b 10 - - a>b*1"
	assert_contains "$(doubt_of_waits)" "but not the others"
	assert_equal "$(query 'map(select(.tid == 2 and (.message == "link" or .message == "exit")).time_ns / 1e6) | unique | @csv' frames log.apc)" 5,30
}

# rtos ROW WORD [WAKER]: b is woken at 12 ms and runs from 20 to 30, and a runs until then.
# A row has {ms}, {event}, {task} and {waker}.
rtos() {
	local row ms event task waker
	while read -r ms event task waker; do
		row=${1//'{ms}'/$ms} && row=${row//'{event}'/$event} && row=${row//'{task}'/$task}
		echo "${row//'{waker}'/$waker}"
	done <<-EOF
		0 switch_in a
		12 $2 b ${3-}
		20 switch_out a
		20 switch_in b
		30 switch_out b
	EOF
}

# sheet WORD [WAKER]
sheet() {
	echo "Time (ms),Event,Task,Woken by"
	rtos '{ms},{event},{task},{waker}' "$@"
}

# wakes_b WAKER [OPTION]... <LOG
wakes_b() {
	converts "${@:2}"
	assert_equal "$(states) $(wakers)" "a 20 0 10,b 10 8 12 $1>b*1" || fail "$(<log.txt)"
	assert_lacks "$stderr" warning
}

@test "the usual words for a wake-up" {
	local word
	for word in READY wake Wake-Up unblocked resume notify TASK_ACTIVATE traceMOVED_TASK_TO_READY_STATE; do
		wakes_b a < <(sheet $word a)
	done
}

@test "wake-ups in every shape of log" {
	wakes_b a < <(rtos 't={ms}ms event={event} task={task} by={waker}' wake a)
	wakes_b a < <(rtos 'INFO t={ms}ms {event} task={task} waker={waker}' wakeup a)
	wakes_b a < <(rtos '{"time_ms": {ms}, "type": "{event}", "name": "{task}", "woken_by": "{waker}"}' ready a)
	wakes_b a < <(rtos '<{event} time_ms="{ms}" task="{task}" by="{waker}"/>' wakeup a)
	wakes_b a < <(rtos '<{event} time_ms="{ms}" task="{task}" by="{waker}"/>' wakeup a | sed 's/switch_in/row/')
	wakes_b a --columns time_ms,event,task,waker < <(rtos '{ms} {event} {task} {waker}' wake a)
	wakes_b a --pattern '{time_ms}: {waker} wakes {task}{event=wake}' --pattern '{time_ms}: {event} {task}' \
		< <(rtos '{ms}: {event} {task}' wake | sed 's/wake b/a wakes b/')
	wakes_b '?' < <(printf '%s\n' time_ms,task,state 0,a,running 12,b,ready 20,a,blocked 20,b,running 30,b,blocked)
	wakes_b a < <(printf '%s\n' time_ms,event,tid,name,waker 0,in,7,a 12,ready,8,,A 20,in,8,b 30,out,8,b)
}

@test "a waker is what the log says, and never becomes a thread" {
	local waker
	for waker in '=?' '-=?' 'none=?' 'IDLE=?' UART_IRQ=interrupt ISR3=interrupt SysTick=timer sem1=sem1 датчик=датчик; do
		wakes_b "${waker#*=}" < <(sheet wake "${waker%=*}")
	done
}

@test "no wake-up is made of a thread that runs or is ready, or of what is no thread" {
	wakes_b '?' < <(sheet wake | sed '3a 13,notify,b\n14,release,a\n15,release,mutex\n16,wake,-1\n17,wake,IDLE\n18,wake,')
}

@test "a wake-up may have the time of the switch that it causes" {
	converts < <(sheet wake a | sed 's/^12,/20,/')
	assert_equal "$(states) $(wakers)" "a 20 0 10,b 10 0 20 a>b*1"
}

@test "a thread that is ready as it leaves its core was preempted" {
	local rows
	for rows in '10,a,ready 10,b,running' '10,b,running 10,a,ready' '10,a,out 10,a,ready 10,b,running' \
		'10,a,out 10,b,running 10,a,ready'; do
		converts < <(tr ' ' '\n' <<<"time_ms,task,state 0,a,running $rows 15,b,blocked 15,a,running 20,a,blocked")
		assert_equal "$(states)" "a 15 5 0,b 5 0 15"
		assert_lacks "$stderr" wake-up
	done
}

@test "where stops have no reasons, a wait without a wake-up is doubted" {
	converts < <(sheet ready && printf '%s\n' 30,switch_in,a 40,switch_out,a)
	assert_equal "$(states)" "a 30 10 0,b 10 8 22"
	assert_contains "$(doubt_of_waits)" "count as preemptions (1 of them)"
	converts < <(printf '%s\n' time_ms,event,task 0,switch,a 12,ready,b 20,switch,b 30,switch,a 40,switch,idle)
	assert_equal "$(states)" "a 30 10 0,b 10 8 22"
}

@test "where sleeps are named, a stop that is not is a preemption, and a sleep is never taken for one" {
	converts < <(printf '%s\n' time_ms,event,task 0,switch,a 10,blocked,a 10,switch,b 15,ready,c 15,switch,c \
		20,blocked,c 20,switch,b 25,blocked,b 30,switch,a 40,blocked,a)
	assert_equal "$(states)" "a 20 0 20,b 10 5 25,c 5 0 35"
}

@test "a thread whose arrival ftrace missed does not wait for a core through its next sleep" {
	converts < <(trace <<-EOF
		0 0 d... - switch a R
		5 0 d... a waking b 0
		7 0 d... b switch a S
		30 0 d... a waking b 0
		31 0 d... a switch b S
		40 0 d... b switch - S
	EOF
	)
	assert_equal "$(query '.[0] | [.runnable_ns, .sleeping_ns] | @csv' threads --thread b log.apc 2>/dev/null)" 3000000,28000000
}

@test "a task lives from when it is first ready until it is deleted" {
	converts < <(sheet ready | sed '2a 11,create,b' && printf '%s\n' 35,delete,b 40,switch_in,IDLE)
	assert_valid log.apc
	assert_equal "$(states)" "a 20 0 20,b 10 8 5"
}

@test "a word for waking is still a switch where no other word is" {
	reads_quietly < <(spell 't={ms}ms wake task={name}')
	reads_quietly < <(xml '<wake time_ms="{ms}" task="{name}"/>')
	reads < <(spell 't={ms}ms task={name}' | sed '2s/task/wake task/')
	assert_contains "$stderr" "log.txt:2: 'wake' is taken for a switch"
}
