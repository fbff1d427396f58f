#!/usr/bin/env bats
# gator-convert: one schedule, as people and spreadsheets spell it.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load convert-helpers

@test "two columns, with any usual separator or brackets" {
	local row
	for row in '{id} {ns}' '  {id}\t\t{ns}' '{id},{ns},' '{id}; {ns}' '{id}|{ns}' '{id}: {ns}' \
		'({id}, {ns})' '[{id}, {ns}],' '<{id}, {ns}>' '"{id}","{ns}"' '"({id}"," {ns})"' '\t{id}\t{ns}'; do
		reads < <(spell "$row")
		assert_lacks "$stderr" warning
	done
}

@test "several records on a line" {
	reads < <(spell '({id}, {ns})' | paste -sd ' ')
	reads <<<"[$(spell '({tid}, {ns})' | paste -sd ,)]"
	reads <<<"[$(spell '{"name":"{name}","time":{ns}}' | paste -sd ,)]"
	reads < <(spell 'ts={us}us tid={tid}' | sed '2{N;s/\n/ /}')
}

@test "times in every unit and notation" {
	local row
	for row in '{id} {s}' '{id} {ms}ms' '{id} {us} µs' '{id};{s,}' '{id} {s,}' '{name} {s,}' '{id},"{s,}"' \
		'{id} 1700000000{mmm}000000' '{id} 1700000000.{mmm}' '{id} 12:00:00.{mmm}' \
		'{id},2026-01-02T12:00:00.{mmm}Z' '{id},2026-01-02 12:00:00.{mmm}+01:00' '{id},{ms}e6'; do
		reads < <(spell "$row")
	done
	reads < <(spell '{id},2026-01-02T12:00:00.{mmm}+01:00' '{id},2026-01-02T10:30:00.{mmm}-0030')
	reads --unit ms < <(spell '{id} {ms}')
	reads --tick-rate 1kHz < <(spell '{id} {ms}')
}

@test "a unit stated in a header, a row of units, a column or a comment" {
	reads < <(table 'Thread ID   Time (ms)' '{id} {ms}')
	reads < <(table 'Zeit [ms];Aufgabe' '{ms};{id}')
	reads < <(table 'time,tid\n[ms],[-]' '{ms},{id}')
	reads < <(table 'task,start,end\n,ms,ms' '{id},{ms},{end}')
	reads < <(table 'tid,time,unit' '{id},{ms},ms')
	reads < <(table '# timestamps in microseconds' '{id} {us}')
}

@test "headers name the columns in any order" {
	reads < <(table '| tid | time (ms) |\n|---|---|' '| {id} | {ms} |')
	reads < <(table 'TIME(us)  NAME  CPU\n--------  ----  ---' '{us}  my {name} 0' '{us} IDLE 0')
	reads < <(table 'Time (ms),Core,Current Task' '{ms},0,{name}')
	reads < <(table 'sep=;\nNo.;Time/ms;Task' '{row};{ms};{id}')
	reads < <(table 'time_us,prev_tid,next_tid' '{us},{ptid},{tid}')
	reads < <(table 'time_us,old_task,new_task' '{us},{pname},{name}')
	reads --columns -,tid,time < <(spell 'SW,{id},{ns}')
}

@test "an id that only numbers the rows is not the thread" {
	reads < <(table 'id,time_ms,name' '{row},{ms},{name}')
	reads < <(table 'id,time_ms,name' '{tid},{ms},{name}')
	assert_equal "$(running tid log.apc | xargs)" "0=35000000 101=40000000 102=25000000"
}

@test "from and to are threads beside a time, and else times" {
	reads < <(table 'from,to,time_us' '{ptid},{tid},{us}')
	reads < <(spell 'time={us}us from={pname} to={name}')
	reads < <(xml '<switch from="{ptid}" to="{tid}" time="{ns}"/>')
	reads < <(table 'from_ms,to_ms,task' '{ms},{end},{name}')
	reads < <(xml '<run tid="{tid}" from="{ms}ms" to="{end}ms"/>')
}

@test "idle in each of its forms" {
	reads < <(spell '{tid} {ns} 0' '{ptid} {ns} 1')
	reads < <(spell '{tid},{ns},FALSE' '{ptid},{ns},TRUE')
	reads < <(spell '{name} {ns}' 'swapper/1 {ns}')
	reads < <(spell '{tid} {ms}ms' 'idle {ms}ms {end}ms')
	reads < <(spell '{tid} {ms}ms' 'idle_start {ms}ms\nidle_end {end}ms')
	reads < <(table 'tid,time_ms,state' '{tid},{ms},running' ',{ms},idle')
	reads --idle background < <(spell '{name} {ns}' 'background {ns}')
	refuses "--idle='-1'" < <(spell '{tid} {ns}' '-1 {ns}')
	reads --idle=-1 < <(spell '{tid} {ns}' '-1 {ns}')
}

@test "ids that are addresses, and names with spaces, colons and dashes" {
	reads < <(spell '0x80001{tid} {ns}' '0x0 {ns}')
	assert_equal "$(running name log.apc | xargs)" "0x80001101=40000000 0x80001102=25000000 idle=35000000"
	reads < <(spell '4000000{tid} {ns}' 'idle {ns}')
	reads < <(spell 'Task {tid} {ns}' 'IDLE {ns}')
	reads < <(spell 'Motor {tid},0{mmm}000000' 'IDLE,0{mmm}000000')
	reads < <(spell 'Tmr {name} {ns}' 'IDLE0 {ns}')
	reads < <(spell '{tid} {ns} kworker/0:1-{name} x' '0 {ns}')
	assert_contains "$(running name log.apc)" "kworker/0:1-radio x=25000000"
}

@test "intervals, and rows for switching in and out" {
	reads < <(table 'Task,Start (ms),Duration (ms)' '{id},{ms},{len}')
	reads < <(table 'time_us task dir' '{us} {pname} OUT\n{us} {name} IN')
	reads < <(table 'time_us task dir' '{us} {name} IN\n{us} {pname} OUT')
	assert_lacks "$stderr" warning
	reads < <(spell 'ts={us}us task={pname} switched out\nts={us}us task={name} switched in')
}

in_and_out() {
	table 'event,time_us,task' 'SWITCHED_OUT,{us},{pname}\nSWITCHED_IN,{us},{name}'
}

@test "a name in another letter case or with a full stop is the same thread, with a warning" {
	reads < <(in_and_out | sed '4s/sensor/SENSOR/')
	assert_contains "$stderr" "log.txt:4: 'SENSOR' is taken to be the thread 'sensor'"
	reads < <(in_and_out | sed '5s/$/./')
}

@test "switching out a thread that is not running earns a warning" {
	converts < <(in_and_out | sed '4s/sensor/senzor/')
	assert_contains "$stderr" "log.txt:4: 'senzor' is switched out at 10.000 ms, but was not running"
}

@test "keys and values, among other words" {
	local row
	for row in 'tid={id} time={ns}' 'TID: {id}, Timestamp: {ns}' 'Thread ID: {tid}, Time (ms): {ms}' \
		'tid = {id} ; time = {ms} ms' '[   5.{mmm}000] switch to tid={tid}' \
		'[00:00:01.{mmm},250] <inf> sched: thread={name}' '\033[0;32mI sched: t={us}us task="{name}"\033[0m' \
		'{"tid": {tid}, "ts_us": {us}, "name": "{name}"}'; do
		reads < <(spell "$row")
	done
}

@test "a field to a line, or keys with no punctuation, are refused" {
	refuses "names of fields" < <(spell 'tid: {tid}\ntime: {ns}')
	refuses "--columns -,tid,-,time" < <(spell 'tid {tid} time {ns}')
	reads --columns -,tid,-,time < <(spell 'tid {tid} time {ns}')
}

@test "XML with attributes, children or text" {
	reads < <(xml '<e><tid>{id}</tid><timestamp>{ns}</timestamp></e>')
	reads < <(xml '<e><tid>{tid}</tid><time unit="ms">{ms}</time></e>' '<e><idle/><time>{ms}ms</time></e>')
	reads < <(xml '<Entry TID="{tid}" Time="{s}" Idle="{flag}"/>')
	reads < <(xml '<thread id="{tid}" timestamp="{ms}ms"/>' '<idle start="{ms}ms" end="{end}ms"/>')
	reads < <(xml '<event tid="{tid}">{ns}</event>' '<idle>{ns}</idle>')
	reads < <(xml '<event time="{ns}">{id}</event>')
	reads < <(spell '<switch thread="{name}" time="{ns}"/>')
}

@test "XML that states its unit once" {
	reads < <(xml '<e tid="{id}" time="{ms}"/>' | sed '1a <unit>ms</unit>')
	reads < <(xml '<e tid="{id}" time="{ms}"/>' | sed '1a <meta unit="ms"/>')
	reads < <(xml '<e tid="{id}" time="{ms}"/>' | sed '1a <!-- times in ms -->')
	reads < <(xml '<e tid="{id}" time="{ms}"/>' | sed '1i <!-- times in ms -->')
}

@test "ftrace, trace-cmd, perf script, systrace and BTF" {
	local long='prev_comm=a-b:{pname} c prev_pid={ptid} prev_prio=120 prev_state=S ==> next_comm=a-b:{name} c next_pid={tid} next_prio=120'
	local short='{pname}:{ptid} [120] S ==> {name}:{tid} [120]'
	reads < <(spell "{pname}-{ptid} [000] d..2. 5.{mmm}000: sched_switch: $long")
	assert_contains "$(running name log.apc)" "a-b:radio c=25000000"
	reads < <(table 'cpus=1' "{pname}-{ptid} [000] 5.{mmm}000: sched_switch: $short")
	reads < <(spell "{pname} {ptid} [000] 5.{mmm}000: sched:sched_switch: $short")
	reads < <(table '<html><script class="trace-data">' "{pname}-{ptid} ( 7) [000] d..3 5.{mmm}: sched_switch: $long")
	reads < <(table '#timeScale us' '{us},Core_0,0,T,{pname},0,preempt\n{us},Core_0,0,T,{name},0,resume')
}

@test "boot noise, comments and repeated headers are skipped and counted" {
	reads < <(table 'U-Boot 2020.04 (Jan 1 2020)\nDRAM: 512 MiB\nCPU 1200\nStarting kernel ...' '{id} {ns}')
	assert_contains "$stderr" "4 lines skipped"
	reads < <(spell '{id} {ns}\nwifi: link up')
	reads < <(spell 'tid,time\n{id},{ns}')
	reads < <(table '"Booting v1.2, build 77\n3 tasks created\ntid,time' '{id},{ns}')
}

@test "line ends, encodings, separators, letter case, empty rows and a title" {
	table 'Time (ms),TID,Name' '{ms},{id},{name}' >headed
	in_and_out >events
	spell '{id},{s}' >bare
	local file edit
	for file in headed events bare; do
		for edit in 's/$/\r/' 's/,/;/g' 's/,/\t/g' 's/,/ , /g' 's/.*/\U&/' 's/.*/\L&/' 's/[^,]*/"&"/g' \
			'G' 's/$/,,\n,,/' '1i Bench 2, second run\n' '1s/^/\xef\xbb\xbf/'; do
			reads < <(sed "$edit" "$file")
		done
		reads < <(tr '\n' '\r' <"$file")
		reads < <(iconv -t UTF-16 "$file")
		reads < <(head -c -1 "$file")
	done
}

@test "whole numbers saved with a point" {
	reads < <(spell '{tid}.0\t{ns}.0\t{flag}.0')
	reads < <(table 'tid;time_ms;cpu;idle' '{tid},00;{ms},00;0,00;{flag},00')
	converts < <(spell '{tid} {ms}.0')
	assert_contains "$stderr" "times in seconds"
}

@test "a mark that may be between thousands is told by the other rows, or asked about" {
	reads < <(table 'tid,time (us)' '{id},"{us,}"')
	assert_contains "$stderr" "'10,000' is taken to have a separator between thousands"
	reads < <(table 'tid\ttime (us)' '{id}\t{us,}')
	reads < <(table 'tid;time (us)' '{id};{us,}' | tr , .)
	reads < <(table 'tid;time (s)' '{id};1,{mmm}')
	reads < <(table 'tid;time (s)' '{id};1.{mmm}')
	refuses --decimal-mark < <(table 'tid\ttime (ms)' '{id}\t1,{mmm}')
	reads --decimal-mark point < <(table 'tid\ttime (ms)' '{id}\t1,{mmm}')
}

@test "a row of totals is skipped, but a thread may be called sum" {
	reads < <(in_and_out && echo 'Total,670000,')
	assert_contains "$stderr" "log.txt:16: 'Total,670000,' is skipped"
	reads < <(spell '{name} {ns}' && echo 'TOTAL: 335000000')
	reads < <(spell '{name} {ns}' | sed s/radio/sum/)
}

@test "a quoted cell may hold line ends" {
	reads < <(table 'time_ms;tid;note' '{ms};{id};"first\n\n7;7;""second"""')
	assert_equal "$(query '.[0].text' log log.apc)" 'first 7;7;"second"'
	refuses "log.txt:3: a quote is opened" < <(table 'time_ms;tid;name' '{ms};{id};{name}' | sed '3s/radio/"&/')
}

@test "a damaged cell is an error in the first record as in any other" {
	local cell line
	for cell in NaN n/a inf '' '#DIV/0!' 'about 101'; do
		for line in 1 4; do
			refuses "log.txt:$line: " < <(spell '{tid}\t{ns}\t{flag}' | sed "${line}s|^101|$cell|")
			refuses "log.txt:$line: " < <(spell '{name},{ns}' | sed "${line}s|,.*|,$cell|")
		done
		refuses "log.txt:3: " < <(in_and_out | sed "3s|,0,|,$cell,|")
	done
	refuses "log.txt:1: " < <(spell '({id}, {s})' | sed '1s/(//')
}
