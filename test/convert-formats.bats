#!/usr/bin/env bats
# gator-convert: how a log's format is settled, what its other lines mean, --pattern and --dry-run.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load convert-helpers

@test "each log that invites a misreading gives the known schedule, or a warning with its line" {
	needs_testdata
	local log
	assert_some "$GATOR_TESTDATA"/logs/misread/*
	for log in "$GATOR_TESTDATA"/logs/misread/*; do
		case ${log##*/} in
		one-stray-*) warns "log.txt:6: " <"$log" ;;
		one-thread-*) warns "log.txt:3: " <"$log" ;;
		simulator-*) reads_quietly --tick-rate 1000000000000 <"$log" ;;
		five-columns.txt) reads_quietly --columns time,tid <"$log" ;;
		*) reads_quietly <"$log" ;;
		esac
		assert_valid log.apc
	done
}

@test "--format chooses the reader, and a wrong name lists the names" {
	reads --format commas < <(spell '{id},{ns}')
	reads --format table < <(spell '{id};{ns}')
	reads --format pairs < <(xml '<e tid="{id}" time="{ns}"/>')
	assert_contains "$stderr" "as key and value pairs"
	refuses "log.txt:1: " --format tabs < <(spell '{id},{ns}')
	refuses "no sched_switch" --format ftrace < <(spell '{id},{ns}')
	run -2 gator-convert --format json log.txt
	assert_contains "$output" "xml, table, ftrace, timehist, btf, pairs, tabs"
	run -2 gator-convert --format btf --columns time,tid log.txt
}

@test "a log that two readers fit is refused with both names, and either can be chosen" {
	{ spell '{id} {ns}' && spell 'tid=7 time={ms}'; } >both
	refuses "could be key and value pairs, as at line 8, or a table, as at line 1" <both
	assert_contains "$stderr" "--format pairs or --format table"
	reads --format table <both
	converts --format pairs <both
	assert_equal "$(running tid log.apc)" 7=100

	{ spell "$SWITCH" && echo '0,Core_0,0,T,other,0,start'; } >both
	refuses "--format ftrace or --format btf" <both
	reads --format ftrace <both
}

@test "a few lines of another kind are noise, and the cells under a header may hold anything" {
	reads < <(table 'config: tid=5 time=3' '{id} {ns}')
	reads < <(spell 'tid={id} time={ns}\nheap 2048')
	reads < <(table 'time_ms\ttid\tnote' '{ms}\t{id}\twoke tid=9 at=5')
	reads < <(table 'Runtime summary' '{id} {ns}')
	reads < <(printf 'DRAM: 512\n1 2\n' && spell '{"name":"{name}","time":{ns}}' | paste -sd ,)
	reads < <(table 'CPU 1200' '({id}, {s})')
	reads < <(spell 'app-7 [000] 9.000000: tracing_mark_write: tid={id} time={ns}')
}

@test "a bad value is an error in its own format" {
	refuses "log.txt:2: '-1' is not a thread id" < <(spell 'time={ns} 1 tid={tid}' | sed s/=102/=-1/)
	refuses "log.txt:2: " < <(table 'CPU 1200' '{id},{ns},3,120')
}

@test "the abbreviations of --force and --decimal-mark that 1.0.0 takes are not ambiguous" {
	reads --f --fo --for --d point < <(spell '{id} {ns}')
}

@test "only a line that is wholly a statement of the unit sets it" {
	local line
	for line in '# times in us' '// Timestamps are in microseconds.' '% unit: us' '# time_unit = µs' \
		'Times are in microseconds' '# all times in microseconds (us)' '# time in us since boot'; do
		reads_quietly < <(table "$line" '{id} {us}')
	done
	for line in '# timeout in seconds' '# the watchdog has its time in seconds: 30' '# 3 units in s block'; do
		reads < <(table "$line" '{id} {ns}')
		reads < <(xml '<e tid="{id}" time="{ns}"/>' | sed "1i <!-- $line -->")
	done
	reads_quietly < <(table '# timeout in seconds: 30' '{id} {ns}')
	reads_quietly < <(table '{"board": "a", "unit": "us", "rows": [' '{"tid": {tid}, "time": {us}},')
}

@test "a unit within a longer comment is not heeded, and a warning says so" {
	local line
	for line in '# unit: us, board: nrf52' '# rev=3 unit=us board=nrf52' '# times in us; 0 = idle' '# Time in us, 1 core'; do
		warns "log.txt:1: this line mentions microseconds" < <(table "$line" '{id} {us}')
		reads_quietly --unit us < <(table "$line" '{id} {us}')
	done
	reads < <(table '# bench 2\n# the fan reports its times in ms' '{id} {ns}')
	assert_contains "$stderr" "log.txt:2: this line mentions milliseconds"
	reads < <(table '# watchdog time in seconds' '{id} {ns}')
	reads_quietly < <(table '# thread time in us' '{id} {us}')
	reads_quietly --unit ns < <(table '# the fan reports its times in ms' '{id} {ns}')
}

@test "only a tracer's own line tells of lost events" {
	local line
	for line in 'CPU:0 [LOST 12 EVENTS]' 'CPU:0 [12 EVENTS DROPPED]' '# 12 events lost' 'Dropped events: 12' \
		'[00:01.5] <wrn> trace: lost 12 events' '[warning] Tracer discarded 12 events between [1] and [2]'; do
		converts < <(spell 'tid={id} time={ns}' | sed "2a $line")
		assert_equal "$line $(query '"\(.lost) \(.unknown_ns)"' log.apc)" "$line 12 15000000"
	done
	for line in '# 3 events are dropped by the filter' '# run 7 lost no events' '# filter: 3 events dropped' \
		'wifi: event 4, link lost' '# 0 events lost'; do
		reads_quietly < <(spell 'tid={id} time={ns}' | sed "2a $line")
		assert_equal "$line $(query .lost log.apc)" "$line 0"
	done
}

@test "a simulator's ticks, processes and kernel threads" {
	local rate row='tick={ms}000000000 4 cpu_id=0 next_pid={tid} next_tgid=9 next_task={name}'
	refuses --tick-rate < <(spell "$row")
	for rate in 1000000000000 1e12 1THz; do
		reads_quietly --tick-rate "$rate" < <(spell "$row")
	done
	assert_equal "$(query '[.[] | select(.tid > 0).pid] | @csv' threads log.apc)" 9,9

	spell "$row" | sed 's/102 next_tgid=9 next_task=radio/-1 next_tgid=-1 next_task=kernel/' >one-core
	converts --unit ps < <(cat one-core && grep -v sensor one-core | sed s/cpu_id=0/cpu_id=1/)
	assert_lacks "$stderr" warning
	assert_equal "$(running name log.apc | grep -v idle | xargs)" "kernel=50000000 sensor=40000000"
}

# 999,999,999,999 ticks of 3 THz are 333,333,333.333 ns.
@test "a fast tick is exact" {
	converts --tick-rate 3THz <<<$'1 0\n2 999999999999\n0 18000000000000000000'
	assert_equal "$(running tid log.apc | xargs)" "1=333333333 2=5999999666666667"
	run -2 gator-convert --tick-rate 1001THz log.txt
}

@test "columns beyond those of --columns are not part of the thread" {
	reads_quietly --columns time,tid < <(spell '{ns} {tid} {name} 3 {row}')
	assert_equal "$(running tid log.apc | xargs)" "0=35000000 101=40000000 102=25000000"
	reads_quietly --columns tid,time < <(spell '{id} {ns} 3 120')
	reads_quietly --columns time,task < <(spell '{ns} {name} 3 {row}')
	reads_quietly --columns time,tid,name < <(spell '{ns} {tid} my {name} 3 {row}' '{ns} 0 idle 0 {row}')
	assert_equal "$(running name log.apc | xargs)" "idle=35000000 my radio=25000000 my sensor=40000000"
	reads --columns time,task < <(spell '{ns} Task {tid}' '{ns} Idle task')
	refuses "--columns" < <(table 'time tid' '{ns} {tid} {name} 3')
}

@test "a name keeps its number beside an idle task that has one, and a time keeps its unit" {
	reads --columns time,task < <(spell '{ns} Worker {tid}' '{ns} Idle 0')
	reads < <(table 'time_ms task' '{ms} Worker {tid}' '{ms} idle 00')
	reads_quietly --columns tid,time < <(spell '{id} {ms} ms')
}

@test "of a task and the next task, the next is the one that starts" {
	reads_quietly < <(table 'time_ms,task,next_task' '{ms},{pname},{name}')
	reads_quietly < <(spell 't={ms}ms tid={ptid} next_tid={tid}')
}

@test "LTTng's switches, whose fields are in two objects" {
	local start='[12:00:01.{mmm}000000] (+0.000001000) board'
	reads_quietly < <(spell "$start"' sched_switch: { cpu_id = 0 }, { prev_comm = "{pname}", prev_tid = {ptid}, prev_state = 1, next_comm = "{name}", next_tid = {tid} }\n'"$start"' sched_wakeup: { cpu_id = 0 }, { comm = "other", tid = 7, target_cpu = 0 }')
	assert_equal "$(running name log.apc | xargs)" "idle=35000000 radio=25000000 sensor=40000000"
}

@test "beside real switches, words such as resume and ready switch nothing" {
	local out='t={ms}ms thread_suspend name={pname}\nt={ms}ms thread_switched_out name={pname}'
	reads_quietly < <(spell "$out"'\nt={ms}ms thread_switched_in name={name}\nt={ms}.5ms thread_resume name=other\nt={ms}.6ms thread_ready name={name}' | head -n -2)
	assert_equal "$(query '.[] | select(.name == "sensor").runnable_ns' threads log.apc)" null
	reads < <(table 'time_ms,event,task' '{ms},switch,{name}\n{ms},start,other')
	assert_contains "$stderr" "log.txt:3: 'start' is not taken for a switch"
}

@test "where the plain words leave switches out, the loose ones make them" {
	reads_quietly < <(table 'time_ms,event,task' '{ms},resume,{name}\n{end},suspend,{name}' '# idle')
	reads_quietly < <(table 'time_ms,event,task' '{ms},switch_in,{name}\n{end},blocked,{name}' '# idle')
	reads_quietly < <(table 'time_ms,event,task' '{ms},start,{name}\n{end},switch_out,{name}' '# idle')
	reads_quietly < <(table 'time_ms,event,task' '{ms},dispatch,{name}\n{end},terminate,{name}' '# idle' |
		sed 's/^10,terminate/10,preempt/; s/^40,dispatch/40,resume/')
	reads_quietly < <(table 'time_ms,event,task' '{ms},switch_in,{name}\n{end},switch_out,{name}' '# idle' |
		sed -E 's/^(0|10),switch_in/\1,start/')
	reads_quietly < <(table 'time_ms,event,task' '{ms},switch,{name}' | sed '2s/switch/start/')
}

@test "--pattern heeds a unit after the time, and warns of a record that it only just misses" {
	reads_quietly --pattern 'run {tid} at {time} ms' < <(spell 'run {tid} at {ms} ms')
	reads_quietly --pattern '{time}us {tid}' < <(spell '{us}us {tid}')
	warns "log.txt:2: the line is skipped, though its end fits" --pattern '[{time}] to {tid}' \
		< <(spell '[{s}] to {tid}' | sed '2s/^/uart:~$ /')
	reads_quietly --pattern '{}[{time}] to {tid}' < <(spell '[{s}] to {tid}' | sed '2s/^/uart:~$ /')
}

@test "ftrace's placeholder does not replace a name" {
	reads_quietly < <(spell "$SWITCH" | sed '$s/radio/<...>/g')
	assert_equal "$(running name log.apc | xargs)" "idle=35000000 radio=25000000 sensor=40000000"
}

@test "the samples of perf script are refused, even with --skip-bad" {
	local row
	for row in '{name} {tid} 5.{mmm}000: 250000 cpu-clock:ppp: 4011d6 main+0x16 (/bin/a)' \
		'{name} 7/{tid} [001] 5.{mmm}000: 1 cycles:\n\t4011d6 main+0x16 (/bin/a)\n\t7f10 [unknown] (/lib/b)\n' \
		'{name} {tid} 5.{mmm}000: 1 cycles: 401100 main\nsleep 3 5.{mmm}001: 1 cycles: 401200 a\nb 4 5.{mmm}002: 1 cycles: 401200 c' \
		'{tid} 5.{mmm}000000: 4011d6'; do
		refuses "give gator-convert the perf.data itself" --skip-bad < <(spell "$row")
	done
}

@test "--pattern reads lines of any shape, and skips the others" {
	reads_quietly --pattern '[{time}] switch -> {tid}' < <(table 'boot 3' '[   5.{mmm}]  Switch -> {id}\n[ 6.0] wifi up')
	assert_contains "$stderr" "8 lines skipped"
	reads_quietly --pattern '{task}-{cpu}@{time_ms}' < <(spell 'net-{name}-0@{ms}' 'idle-0@{ms}')
	assert_contains "$(running name log.apc)" net-radio=25000000
	reads_quietly --pattern '{name}-{tid} {time}' < <(spell 'net-0-{name}-{tid} {ns}' 'idle-0 {ns}')
	assert_contains "$(running name log.apc)" net-0-radio=25000000
	reads_quietly --pattern '{name} {tid} {time}' < <(table '# a b 5' 'Tmr {name} {tid} {ns}' 'idle 0 {ns}')
	reads_quietly --pattern '{} {{{time}}} {tid} {}' < <(spell 'a b {{ns}} {tid} (prio 3)' '{{ns}} 0')
	reads_quietly --pattern '{time} {event} {task}' < <(spell '{ns} out {pname}\n{ns} in {name}')
	reads --counter heap --pattern '{tid}/{time}/{heap}' < <(spell '{id}/{ns}/{row}')
	assert_equal "$(query '.[0].max' counters log.apc)" 7
}

@test "--pattern may be repeated, and may give a field its value" {
	reads_quietly --pattern '{time} > {tid}' --pattern '{time} zzz{idle=1}' < <(spell '{ns} > {tid}' '{ns} zzz')
	reads_quietly --pattern '{time_ms} +{task}' --pattern '{time_ms} -{task} {event=out}' \
		< <(spell '{ms} +{name}\n{end} -{name}' '')
}

@test "a line with the pattern's text and a bad value is an error" {
	local pattern='[{time}] switch -> {tid}'
	refuses "log.txt:3: 'NaN' cannot be the pattern's {time}" --pattern "$pattern" \
		< <(spell '[{s}] switch -> {id}' | sed '3s/0.025000/NaN/')
	refuses "'101 (prio 3)' cannot be the pattern's {tid}" --pattern "$pattern" < <(spell '[{s}] switch -> {id} (prio 3)')
	refuses "log.txt:2: " --pattern '{time},{tid}' < <(table time,tid '{ns},{id}' | sed '2s/^0//')
	refuses "no line fits the pattern" --pattern "$pattern" < <(spell '{id} {ns}')
	refuses "no line fits the pattern" --pattern '{} {} {} {} {time} x' < <(yes a | head -n 400000 | paste -sd ' ')
}

@test "a pattern that makes no sense is a usage error" {
	local pattern
	for pattern in '' '{tid}' '{time} {colour}' '{time}{tid}' '{time} {tid' '{time} tid}' '{idle=1} x {time}' \
		"{time}$(printf ' {}%.0s' {1..32})"; do
		run -2 gator-convert --pattern "$pattern" log.txt
		assert_contains "$output" --pattern
	done
	run -2 gator-convert --pattern '{time} {tid}' --format pairs log.txt
}

@test "--dry-run shows the first rows and how the log was read, and writes nothing" {
	printf '%s\n' '# bench' time_ms,cpu,tid,name,event,note,temp 1.5,1,101,sensor,in,, 2,1,101,,preempt,$'a\ab',20.5 \
		'CPU:1 [LOST 4 EVENTS]' 3,0,0,,in,, >log.csv
	mkdir empty
	cd empty
	run -0 --separate-stderr gator-convert --dry-run --counter temp ../log.csv
	assert_equal "$(tr -s ' ' <<<"$output")" "Line Time (s) Core TID Thread What happened
 3 0.001500000 1 101 sensor runs
 4 0.002000000 1 101 sensor is preempted
 4 0.002000000 1 101 sensor marker: a\\x07b
 4 0.002000000 1 - - temp is 20.5
 5 0.002000000 1 - - a gap begins, with 4 events lost
 6 0.003000000 0 0 idle the core idles"
	assert_contains "$stderr" "as comma-separated columns (time, cpu, tid, name, event, marker, temp)"
	assert_equal "$(ls -A)" ""
}

@test "--dry-run meets the faults of the whole log, and shows the rows before them" {
	seq 100 | sed 's/.*/& &/; 90s/$/x/' >log.txt
	run -1 --separate-stderr gator-convert --dry-run log.txt
	assert_equal "${#lines[@]}" 21
	assert_contains "$stderr" "log.txt:90: "
	run -0 gator-convert --dry-run - <<<$'time,cpu,tid\n0,0,5\n1,1,5\n9,0,0'
	assert_contains "$output" "stdin:3: '5' starts on a second core"
}
