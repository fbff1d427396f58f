#!/usr/bin/env bats
# gator-convert: what cannot be true of a schedule, and the text of perf sched timehist.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load convert-helpers

# cores ROW...: each is "MILLISECONDS,CORE,TID".
cores() {
	printf '%s\n' time_ms,cpu,tid "$@"
}

@test "a thread on two cores earns a warning, which the capture keeps" {
	warns "log.txt:4: '7' starts on a second core at 10.000 ms, while it still runs on the first (rows like that: 2)" \
		< <(cores 0,0,7 0,1,8 10,1,7 20,0,0 30,0,7 40,2,9)
	assert_contains "$(query '.doubts[] | select(.code == "log").text' log.apc)" "log.txt:4: '7' starts"
}

@test "a thread that changes core in an instant, or during a gap, is on one core" {
	converts < <(cores 0,0,7 0,1,8 10,1,7 10,0,8 20,1,0 20,0,7 30,0,0)
	assert_lacks "$stderr" warning
	converts < <(cores 0,0,7 'CPU:0 [LOST 3 EVENTS]' 10,1,7 20,0,8 30,1,0)
	assert_lacks "$stderr" warning
	converts <<<$'task,cpu,start,end\na,1,10,20\na,0,0,10\na,0,20,30'
	assert_lacks "$stderr" warning
}

@test "a stray timestamp earns a warning, wherever it is" {
	local line
	for line in 1 2 4 6 7; do
		warns "log.txt:$line: the timestamp is 1" < <(spell '{id} {ns}' | sed "${line}s/ .*/ 1700000000000000000/")
		warns "log.txt:$line: the timestamp is 1" < <(spell '{id} 1700000000.{mmm}' | sed "${line}s/ .*/ 0.0/")
	done
	warns "log.txt:5: the timestamp is 660.000 ms after the others" < <(spell '{id} {ns}' | sed '5s/$/0/')
	warns "log.txt:8: " < <(table 'tid,start_ms,duration_ms' '{id},{ms},{len}' | sed '$s/$/99999999/')
}

@test "a clock that is set in the middle of a log earns a warning" {
	warns "log.txt:4: the time leaps by 1700000000.015 s" < <(spell '{id} 0.{mmm}' | sed '4,$s/ 0/ 1700000000/')
	warns "log.txt:6: the time leaps" < <(spell '{id} 1700000000.{mmm}' | sed '3s/ .*/ 0.0/; 5s/ .*/ 0.0/')
}

@test "a log that passes midnight is told the modulus that reads it" {
	local log=$'101 23:59:59.960\n102 00:00:00.000\n0 00:00:00.025\n0 00:00:00.060'
	refuses "perhaps 86400" <<<"$log"
	reads_quietly --wrap 86400 <<<"$log"
}

@test "a long sleep, or rows a little out of order, are not stray" {
	converts < <(spell '{id} {s}' && echo 101 600.0)
	assert_lacks "$stderr" warning
	reads_quietly < <(spell '{id} {ns}' | sed '6{h;d};7G')
	converts < <(spell '{id} {s}' && spell '{id} 86400.{mmm}')
	assert_lacks "$stderr" warning
}

@test "a switch that is missing from a trace earns a warning, unless the tracer said so" {
	warns "log.txt:4: 'sensor' is switched out at 70.000 ms, but was not running" < <(spell "$SWITCH" | sed 4d)
	converts < <(spell "$SWITCH" | sed '4c CPU:0 [LOST 1 EVENTS]')
	assert_lacks "$stderr" warning
}

@test "intervals that overlap on one core earn a warning" {
	warns "log.txt:2: 'a' runs until 30.000 ms, but something else has its core" <<<$'task,start_ms,end_ms\na,0,30\nb,10,40'
	warns "log.txt:2: 'a' runs until" <<<$'task,start_ms,end_ms\na,0,30\nb,10,20'
	reads_quietly < <(table 'task,start_ms,end_ms' '{name},{ms},{end}')
	converts <<<$'task,start_ms,end_ms\na,0,30\nidle,10,20\nb,30,40'
	assert_lacks "$stderr" warning
}

@test "a log in which no time passes earns a warning" {
	warns "log.txt:1: every record has the timestamp of this one" < <(spell '{id} 0')
	warns "log.txt:1: every record" < <(table 'CPU 1200' 'now it is {name}')
}

@test "public traces earn no warning but for a line that is cut short" {
	needs_testdata
	local log
	assert_some "$GATOR_TESTDATA"/logs/public/*
	for log in "$GATOR_TESTDATA"/logs/public/*; do
		converts <"$log"
		assert_equal "$(grep warning <<<"$stderr" | grep -v 'the last line is left out')" ""
	done
}

# timehist [HEADING] [ROW-START] [ROW-END]: a row is the thread's that leaves.
timehist() {
	echo "   time    cpu  $1 task name   wait time  sch delay   run time"
	spell "5.{mmm}000 [0000] $2 my [a] {pname}[{ptid}/9]  0.000  0.000  {before}.000 $3" |
		sed '1d; s|my .a. IDLE.0/9.|<idle>|'
}

@test "perf sched timehist, with the columns and rows that its options add" {
	reads_quietly < <(timehist)
	assert_equal "$(query '.[] | select(.tid > 0) | "\(.pid) \(.name) \(.runnable_ns)"' threads log.apc | xargs)" \
		"9 my [a] sensor null 9 my [a] radio null"
	reads_quietly < <(timehist 012 s 'next: x[3]   schedule <- main')
	assert_contains "$(running name log.apc | xargs)" "=35000000 my [a] radio="
	reads_quietly < <(timehist '' '' '\n5.{mmm}000 [0000] swapper    awakened: x[3]')
	assert_lacks "$stderr" wake-up
	reads_quietly < <(timehist && printf '\nRuntime summary\n  x[3]  1  2  0.100  0.010  0.050  0.090  5.00  0\n')
	refuses "without -s" --skip-bad <<<$'  comm  parent  sched-in  run-time\n  x[3]  1  2  0.100  0.010  0.050  0.090  5.00  0'
	refuses "log.txt:3: " < <(timehist | sed '3s/.000 $//')
}

# Thread 101 waits from 10 to 40 ms, and from 70 ms to the end.
@test "timehist's --state tells preemption from waiting for I/O" {
	reads < <(timehist '' '' S | sed '2s/S$/W/; 5s/S$/D/')
	assert_equal "$(query '.[] | select(.tid == 101) | "\(.runnable_ns) \(.io_wait_ns)"' threads log.apc)" \
		"30000000 30000000"
}

@test "what timehist does not show is unknown, and not idle" {
	converts < <(timehist | grep -v radio)
	assert_equal "$(query '[.running_ns, .idle_ns, .unknown_ns] | @csv' log.apc)" 40000000,35000000,15000000
	converts < <(timehist | sed 's|my .a. radio.102|:-1[-1|; $d')
	assert_equal "$(query '[.running_ns, .idle_ns, .unknown_ns] | @csv' log.apc)" 40000000,35000000,15000000
	converts < <(timehist | sed '2a 5.020000 lost 6 events on cpu 0')
	assert_equal "$(query '[.running_ns, .lost, .unknown_ns] | @csv' log.apc)" 50000000,6,15000000
	converts < <(timehist | sed '2a 5.010000 [0001] x[3] 0.000 0.000 10.000')
	assert_equal "$(query '[.running_ns, .unknown_ns] | @csv' log.apc)" 75000000,90000000
}
