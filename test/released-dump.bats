#!/usr/bin/env bats
# Every option and output field that gator-dump 1.0.0 had, on captures that 1.0.0 wrote. Never make
# them again: add others. Later fields may follow those that are listed here.
#
# The recorded one is of test/workloads/known-stacks, run as filter, radio and sensor, and of
# annotator. Its figures are an independent decoder's. Its probe reads 5 W for 93 rows of 0.1 ms, and
# 10 W after. The converted one's figures are worked out from the .csv beside it.
# shellcheck disable=SC2016 # jq expands its own variables

load helpers

RECORDED=$FIXTURES/release-1.0.0-recorded.apc
CONVERTED=$FIXTURES/release-1.0.0-converted.apc

SUMMARY_FIELDS=protocol,target,cores,scope,sample_rate,duration_ns,samples,switches,lost,throttled
SUMMARY_FIELDS+=,cut_stacks,running_ns,idle_ns,complete,stop_reason
THREAD_FIELDS=pid,tid,name,samples,running_ns,runnable_ns,max_runnable_ns,io_wait_ns,switches,process
FUNCTION_FIELDS=function,image,self,total
COUNTER_FIELDS=counter,title,name,total,units,min,mean,max,class,note

# assert_leading FIELDS ALL-FIELDS
assert_leading() {
	[[ $2, == "$1",* ]] || fail "expected to begin with: $1" "                   got: $2"
}

# assert_fields FIELDS REPORT [OPTION]... CAPTURE: they come first in CSV, and in each JSON object.
assert_fields() {
	local csv keys
	csv=$(gator-dump --format csv "${@:2}") || [[ $2 == check ]]
	assert_leading "$1" "${csv%%$'\n'*}"
	gator-dump --format json "${@:2}" >fields.json || [[ $2 == check ]]
	jq -r '[.] | flatten | map(keys_unsorted | join(",")) | unique[]' fields.json >layouts
	[[ -s layouts ]] || fail "no rows"
	while read -r keys; do
		assert_leading "$1" "$keys"
	done <layouts
}

# rows FIELDS REPORT [OPTION]... CAPTURE: those fields of each object, with text in quotes.
rows() {
	query "[.] | flatten[] | [.${1//,/,.}] | $PLAIN_NUMBERS | tojson[1:-1]" "${@:2}"
}

# The names in libc depend on the machine that reads the capture.
own() {
	grep -F '"known-stacks"'
}

@test "1.0.0: both captures are valid" {
	assert_valid "$RECORDED"
	assert_valid "$CONVERTED"
}

@test "1.0.0: summary" {
	assert_fields $SUMMARY_FIELDS summary "$RECORDED"
	assert_equal "$(rows $SUMMARY_FIELDS "$RECORDED")" \
		'23,"board",2,"command",1000,120635309,131,362,0,0,2,136187523,null,true,"exit"'
	assert_equal "$(rows $SUMMARY_FIELDS "$CONVERTED")" \
		'23,"release-1.0.0-converted.csv",2,"log",0,100000000,0,9,0,0,0,85000000,115000000,true,"unknown"'
	assert_leading 23,board,2,command,1000,120635309,131,362,0,0,2,136187523,,true,exit \
		"$(gator-dump --format csv "$RECORDED" | sed 1d)"
	assert_contains "$(gator-dump --format text "$RECORDED")" "131 samples, 362 switches, 0 lost"
}

@test "1.0.0: the summary's JSON holds the warnings, threads, functions and counters" {
	run -0 --separate-stderr query '(.warnings | type), (.threads, .functions, .counters | .[0] | keys_unsorted | join(","))' \
		"$RECORDED"
	assert_equal "${lines[0]}" array
	assert_leading $THREAD_FIELDS "${lines[1]}"
	assert_leading $FUNCTION_FIELDS "${lines[2]}"
	assert_leading $COUNTER_FIELDS "${lines[3]}"
}

@test "1.0.0: threads" {
	assert_fields $THREAD_FIELDS threads "$RECORDED"
	diff - <(rows $THREAD_FIELDS threads "$RECORDED") <<-EOF
		9708,9711,"filter",86,86007740,27519862,4012724,0,88,"filter"
		9710,9710,"sensor",24,25254095,16533876,2367760,34475,48,"sensor"
		9709,9709,"radio",18,18212405,24784393,4458690,382227,20,"radio"
		9708,9708,"filter",1,1857262,49633,49633,3280071,4,"filter"
		9687,9687,"sh",1,1794242,50315,50315,2153829,9,"sh"
		9717,9717,"annotator",1,1778213,4452750,3323161,0,7,"annotator"
		9739,9739,"mv",0,1219165,314060,265809,0,4,"mv"
		9717,9738,"late",0,64401,0,0,0,1,"annotator"
	EOF
	diff - <(rows $THREAD_FIELDS threads "$CONVERTED") <<-EOF
		0,0,"idle",0,115000000,null,null,null,5,"idle"
		100,101,"sensor",0,40000000,null,null,null,2,"sensor"
		200,201,"logger",0,30000000,null,null,null,1,"logger"
		100,102,"radio",0,15000000,null,null,null,1,"sensor"
	EOF
}

@test "1.0.0: functions, with --parse-debug-info" {
	assert_fields $FUNCTION_FIELDS functions "$RECORDED"
	diff - <(rows $FUNCTION_FIELDS functions --parse-debug-info no "$RECORDED" | own) <<-EOF
		"heavy","known-stacks",74,74
		"busy_caller","known-stacks",23,23
		"in_handler","known-stacks",17,17
		"light","known-stacks",12,12
		"run_calls","known-stacks",1,24
		"stage","known-stacks",0,86
		"worker","known-stacks",0,86
		"main","known-stacks",0,41
		"on_signal","known-stacks",0,17
	EOF

	# The loop in heavy, in_handler and light is inlined.
	assert_equal "$(rows $FUNCTION_FIELDS functions --parse-debug-info yes -n 1 "$RECORDED")" \
		"\"spin\",\"known-stacks\",$((74 + 17 + 12)),$((74 + 17 + 12))"
}

@test "1.0.0: callpaths, with --invert and --min-percent" {
	local fields=id,parent,depth,kind,pid,tid,function,image,total,self
	assert_fields $fields callpaths "$RECORDED"
	diff - <(rows $fields callpaths --tid 9711 "$RECORDED" | grep -v '"libc') <<-EOF
		0,null,0,"process",9708,null,"filter",null,86,0
		1,0,1,"thread",9708,9711,"filter",null,86,0
		3,2,3,"function",9708,9711,"worker","known-stacks",86,0
		4,3,4,"function",9708,9711,"stage","known-stacks",86,0
		5,4,5,"function",9708,9711,"heavy","known-stacks",74,0
		6,5,6,"function",9708,9711,"spin","known-stacks",74,74
		7,4,5,"function",9708,9711,"light","known-stacks",12,0
		8,7,6,"function",9708,9711,"spin","known-stacks",12,12
	EOF
	diff - <(rows depth,function,image,total,self callpaths --invert --min-percent 50 "$RECORDED" | own) <<-EOF
		2,"spin","known-stacks",86,86
		3,"heavy","known-stacks",74,0
		4,"stage","known-stacks",74,0
		5,"worker","known-stacks",74,0
	EOF
}

@test "1.0.0: code, with --source-dir" {
	local fields=function,image,kind,self,total,file,line,address,text
	mkdir sources
	seq -f 'line %g' 200 >sources/known-stacks.c
	assert_fields $fields code heavy "$RECORDED"
	diff - <(rows $fields code heavy --source-dir sources "$RECORDED" | grep -v ',0,0,' | tr -s ' ') <<-'EOF'
		"heavy","known-stacks","line",0,74,"/opt/app/known-stacks.c",42,null,"line 42"
		"heavy","known-stacks","instruction",0,40,"/opt/app/known-stacks.c",42,"0x11c5","testq %rax, %rax"
		"heavy","known-stacks","instruction",0,34,"/opt/app/known-stacks.c",42,"0x11c8","jg 0x11be"
	EOF
}

@test "1.0.0: counters" {
	assert_fields $COUNTER_FIELDS counters "$RECORDED"
	diff - <(rows counter,title,name,total,units,class counters "$RECORDED") <<-EOF
		"PERF_COUNT_SW_PAGE_FAULTS","Page Faults","Faults",689,"","delta"
		"filesystem_jobs","Queue","Jobs",null,"jobs","absolute"
		"annotate_1","App","Frames",42,"frames","delta"
		"annotate_2","App","Depth",null,"m","absolute"
		"energy_0_power","Power","Channel 0",null,"W","absolute"
		"energy_0_voltage","Voltage","Channel 0",null,"V","absolute"
		"energy_0_current","Current","Channel 0",null,"A","absolute"
	EOF
	assert_equal "$(query 'map(select(.class == "absolute") | "\(.min) \(.max)") | join(", ")' counters "$RECORDED")" \
		"5 12, -1.5 2.5, 5 10, 5 5, 1 2"

	# The depth is 3 for 10 ms, 5 for 30 and 2 for 60.
	diff - <(rows counter,total,mean,note counters "$CONVERTED") <<-EOF
		"depth",null,3,""
		"bytes",400,4000,"rates per second"
	EOF
}

@test "1.0.0: counters, with --per-core and --per-thread" {
	assert_fields $COUNTER_FIELDS,core,tid,thread counters --per-core "$RECORDED"
	assert_fields $COUNTER_FIELDS,core,tid,thread counters --per-thread "$RECORDED"
	diff - <(rows name,total,core,tid,thread counters --per-core "$RECORDED" | grep Faults) <<-EOF
		"Faults",320,0,null,null
		"Faults",369,1,null,null
	EOF
	diff - <(rows name,total,core,tid,thread counters --per-thread "$RECORDED" | grep -E 'Frames|radio') <<-EOF
		"Faults",136,null,9709,"radio"
		"Frames",12,null,9717,"annotator"
		"Frames",30,null,9738,"late"
	EOF
}

@test "1.0.0: timeline, with --bin, --per-core and --high-resolution" {
	local series=(depth bytes 'CPU: '{User,System,Idle}' [core '{0,1}']'
		'Thread: Running ['{'sensor 101','radio 102','logger 201'}']')
	assert_fields "start_ns$(printf ',%s' "${series[@]}")" timeline "$CONVERTED"

	# Of the 250 bytes that arrive between 25 and 70 ms, 25/45 are in the first bin.
	diff - <(query '.[] | [.[] | round][:12] | @csv' timeline --bin 50ms "$CONVERTED") <<-EOF
		0,4,289,70,60,0,0,30,40,40,30,60
		50000000,2,111,40,0,0,0,60,100,40,0,0
	EOF
	assert_equal "$(query '[(map(.["Page Faults: Faults [core 0]"]), map(.["Page Faults: Faults [core 1]"])) | add | round] | @csv' \
		timeline --per-core "$RECORDED")" 320,369
	assert_equal "$(rows start_ns timeline --high-resolution --bin 100us --to 300us "$RECORDED" | xargs)" "0 100000 200000"
	gator-dump timeline --high-resolution=yes --bin 100us "$RECORDED" >/dev/null
	run -2 gator-dump timeline --high-resolution=no --bin 100us "$CONVERTED"
}

@test "1.0.0: energy, with --per-thread" {
	local joules='(5 * 0.0093 + 10 * (0.120635309 - 0.0093))' expected
	assert_fields channel,joules,mean_watts,peak_watts,mean_volts,mean_amps,measured_ns energy "$RECORDED"
	assert_equal "$(rows channel,peak_watts,mean_volts,measured_ns energy "$RECORDED")" '0,10,5,120635309'
	for expected in ".joules - $joules" ".mean_watts - $joules / 0.120635309" ".mean_amps - $joules / 0.120635309 / 5"; do
		assert_near "$(query ".[0] | 1 + $expected" energy "$RECORDED")" 1 0.0001
	done

	assert_fields channel,pid,tid,name,running_ns,share_percent,estimated_joules energy --per-thread "$RECORDED"
	assert_equal "$(rows channel,pid,tid,name,running_ns,share_percent energy --per-thread --tid 9711 "$RECORDED")" \
		'0,9708,9711,"filter",86007740,63.154'
	assert_near "$(query ".[0].estimated_joules / $joules * 136187523" energy --per-thread "$RECORDED")" 86007740 0.0001
}

@test "1.0.0: log" {
	local fields=time_ns,tid,thread,kind,group,channel,text
	assert_fields $fields log "$RECORDED"
	diff - <(rows ${fields#*,} log "$RECORDED") <<-EOF
		9717,"annotator","marker",null,null,"start"
		9717,"annotator","text","Video","Decoder","decoding"
		9717,"annotator","text","Video","Decoder",""
		9738,"late","marker",null,null,"done"
	EOF
	assert_equal "$(rows time_ns,text log "$CONVERTED" | xargs)" "10000000,sent 70000000,done"
}

@test "1.0.0: diff, with --fail-above" {
	local fields=kind,name,image,before,after,change,percent,units,total_before,total_after,regressed
	cp -r "$RECORDED" slower.apc
	sed -i 's/sample_rate="1000"/sample_rate="500"/' slower.apc/captured.xml
	assert_fields $fields diff "$RECORDED" slower.apc
	diff - <(rows $fields diff "$RECORDED" slower.apc | grep -E '"(running|spin|Page Faults: Faults)"') <<-EOF
		"time","running",null,0.136187523,0.136187523,0,0,"s",null,null,false
		"function","spin","known-stacks",103,206,103,100,"samples",103,206,false
		"counter","Page Faults: Faults",null,689,689,0,0,"",null,null,false
	EOF
	run -1 --separate-stderr gator-dump diff --fail-above 99 --format json "$RECORDED" slower.apc
	assert_equal "$(jq '.[] | select(.name == "spin").regressed' <<<"$output")" true
	run -0 gator-dump diff --fail-above 101 "$RECORDED" slower.apc
}

@test "1.0.0: frames" {
	local fields=offset,frame,message,time_ns,core,tid,detail
	assert_fields $fields frames "$RECORDED"
	assert_equal "$(rows $fields frames "$RECORDED" | grep '^172,')" '172,3,"thread-name",528241,0,9687,"name=sh"'
	assert_equal "$(query '[("backtrace", "switch", "counter") as $kind | map(select(.message == $kind)) | length] | @csv' \
		frames "$RECORDED")" 131,362,34
}

@test "1.0.0: check" {
	cp -r "$RECORDED" in.apc
	rm in.apc/session.xml
	assert_fields offset,count,problem check in.apc
	run -1 gator-dump check --format csv in.apc
	assert_leading ",1,session.xml is missing" "${lines[1]}"
}

@test "1.0.0: html, and export as folded and pprof" {
	gator-dump html -o page.html "$RECORDED"
	assert_contains "$(<page.html)" busy_caller
	gator-dump export --format folded "$RECORDED" | grep -x 'filter;[^;]*;worker;stage;heavy;spin 74'
	gator-dump export --format pprof "$RECORDED" | python3 "$FIXTURES/read-pprof.py" >pprof.json
	assert_equal "$(jq -c '.types, .duration_ns, (.samples | map(select(.stack[1] == "heavy")) |
		(map(.values) | transpose | map(add)), (.[0].labels | [.thread, .process, .pid, .tid]))' pprof.json | xargs)" \
		"[samples/count,cpu/nanoseconds] 120635309 [74,74000000] [filter,filter,9708,9711]"
}

@test "1.0.0: export as trace-json" {
	gator-dump export --format trace-json "$CONVERTED" >trace.json
	diff - <(jq -c '.displayTimeUnit, (.traceEvents | map(select(.ts == 10000 and .name != "bytes")) | sort_by(.name)[] |
		[.ph, .pid, .tid, .name, .dur, .cat, .args.core, .args.tid, .args.value] | '"$PLAIN_NUMBERS)" trace.json) <<-EOF
		"ns"
		["X",100,102,"Running",15000,null,0,102,null]
		["C",1999999999,1999999999,"depth",null,null,null,null,5]
		["X",2000000000,2000000001,"radio",15000,null,0,102,null]
		["i",100,102,"sent",null,"marker",null,null,null]
	EOF
}

@test "1.0.0: --from, --to, --pid, --tid, --thread and --core" {
	local filter
	for filter in --to=50ms:66 --from=0.05:65 --from=0:00:131 --pid=9708,9709:105 --tid=9711,9710:110 \
		'--thread=*r:112' --core=1:26 --core=0-1:131; do
		assert_equal "${filter%:*}:$(query .samples "${filter%:*}" "$RECORDED")" "$filter"
	done
	diff - <(rows name,running_ns threads --from 5ms --to 45ms --core 0 --pid 100 "$CONVERTED") <<-EOF
		"radio",15000000
		"sensor",10000000
	EOF
}

@test "1.0.0: --image and --sysroot" {
	cp -r "$RECORDED" in.apc
	mkdir -p root/opt/app
	mv in.apc/known-stacks root/opt/app
	assert_lacks "$(gator-dump functions in.apc)" busy_caller
	assert_contains "$(gator-dump functions --image root/opt/app/known-stacks in.apc)" busy_caller
	assert_contains "$(gator-dump functions --sysroot root in.apc)" busy_caller
}

@test "1.0.0: -n, --top, -o and --output" {
	gator-dump threads -n 2 -o short --format json "$RECORDED"
	gator-dump threads --top 2 --output long --format json "$RECORDED"
	assert_equal "$(jq -r '.[].name' short long | xargs)" "filter sensor filter sensor"
}

# Each option of 1.0.0, with a value and the shortest spelling that getopt_long() then took.
@test "1.0.0: every abbreviation of an option is still taken" {
	local shortest option value
	while read -r shortest option value; do
		for ((; ${#option} >= ${#shortest}; )); do
			assert_contains "--$option: $(gator-dump "--$option" ${value:+"$value"} --version)" ": gator-dump "
			option=${option%?}
		done
	done <<-EOF
		fr from 1
		to to 1
		pi pid 1
		ti tid 1
		th thread name
		c core 0
		im image $RECORDED/known-stacks
		sy sysroot .
		so source-dir .
		pa parse-debug-info no
		hi high-resolution
		fo format json
		o output out
		top top 1
		in invert
		m min-percent 1
		b bin 1
		per-c per-core
		per-t per-thread
		fa fail-above 1
	EOF
}

@test "1.0.0: abbreviations that later options begin with mean what they did" {
	local option
	for option in --fa --fai --fail --fail-; do
		run -2 gator-dump "$option" 5 "$RECORDED"
		assert_contains "$output" "--fail-above applies only to diff"
	done
	for option in --in --m=1; do
		assert_contains "$(gator-dump threads "$option" "$RECORDED" 2>&1)" "--invert and --min-percent apply only"
	done
	assert_contains "$(gator-dump threads --b 1 "$RECORDED" 2>&1)" "--bin applies only"
	for option in --w --wi; do
		assert_contains "$(gator-dump threads "$option" "$RECORDED" 2>&1)" "--with-idle applies only"
	done
}

@test "1.0.0: a capture may have the name of a later report" {
	cp -r "$RECORDED" top
	assert_equal "$(query .samples top)" 131
}
