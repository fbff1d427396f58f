#!/usr/bin/env bats
# gator-dump's callpaths, code, timeline and diff, on the stored capture and on converted logs.
# shellcheck disable=SC2154 # run sets stderr

load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	unset COLUMNS
}

# schedule NAME END: sensor runs for 10 ms and radio for 15. After 15 idle, sensor runs until END.
schedule() {
	printf '%s\n' tid,time_ms,name 101,0,sensor 102,10,radio 0,25,idle 101,40,sensor "0,$2,idle" >"$1.csv"
	gator-convert "$1.csv" >/dev/null 2>&1
}

# The paths of the demo's own functions; libc's names depend on the machine.
paths() {
	query 'map(select(.image == "demo") | "\(.depth):\(.function):\(.total):\(.self)") | join(" ")' \
		callpaths "$@" in.apc
}

# series NAME [OPTION]... CAPTURE
series() {
	query "map(.[\"$1\"]) | @csv" timeline "${@:2}"
}

# on_terminal LOCALE WIDTH
on_terminal() {
	LC_ALL=$1 script -qec "stty cols $2; gator-dump timeline log.apc" /dev/null </dev/null | tr -d '\r'
}

@test "callpaths goes from process to thread to callees" {
	assert_equal "$(query 'map(select(.depth < 2) | "\(.kind) \(.function) \(.total)") | join(", ")' callpaths in.apc)" \
		"process demo 169, thread filter 115, thread compress 46, thread sensor 8"
	assert_equal "$(paths --thread filter)" \
		"3:run_stage:115:0 4:filter_frame:105:0 5:blur:105:105 4:stretch_contrast:10:10"
	assert_contains "$(gator-dump callpaths in.apc)" "  105   62.1%   105            blur"
}

@test "callpaths --invert goes from leaves to callers" {
	assert_equal "$(paths --thread filter --invert)" \
		"2:blur:105:105 3:filter_frame:105:0 4:run_stage:105:0 2:stretch_contrast:10:10 3:run_stage:10:0"
}

@test "a path's total is its own samples and its children's totals" {
	# shellcheck disable=SC2016 # jq's variables
	assert_equal "$(query '. as $all | length > 0 and all(.id as $id |
		.total == .self + ([$all[] | select(.parent == $id).total] | add // 0))' callpaths in.apc)" true
}

@test "--min-percent hides small paths" {
	assert_equal "$(paths --min-percent 50)" "3:run_stage:115:0 4:filter_frame:105:0 5:blur:105:105"
}

@test "code without debug information gives the disassembly" {
	run -0 gator-dump code filter_frame in.apc
	assert_contains "$output" "No source available"
	assert_contains "$output" "<blur>"
	assert_equal "$(query 'map(.self) | add' code blur in.apc)" 105
	assert_equal "$(query 'map(select(.total > 0).text | test("^call")) | length > 0 and all' code filter_frame in.apc)" true
}

@test "code lists a function without samples, and fails on one that does not exist" {
	assert_equal "$(query 'map(.total) | unique | @csv' code main in.apc)" 0
	run -1 gator-dump code blu in.apc
	assert_contains "$output" "no function is named 'blu'"
	run -1 gator-dump code '' in.apc
}

@test "every report of samples heeds every filter" {
	local filter samples
	for filter in --from=0.1 --to=0.1 --core=1 --tid=9518 --thread=filter --pid=1; do
		samples=$(query .samples "$filter" in.apc)
		assert_between "$samples" 0 168
		assert_equal "$(query 'map(.self) | add // 0' callpaths "$filter" in.apc)" "$samples"
		assert_equal "$(query 'map(select(.kind == "function").after) | add // 0' diff in.apc "$filter" in.apc)" "$samples"
		assert_equal "$(query 'map(.self) | add' code blur "$filter" in.apc)" \
			"$(query 'map(select(.function == "blur").self) | add // 0' functions "$filter" in.apc)"
	done
}

@test "threads tells waiting for a core from waiting for I/O" {
	local switch='x-1 [000] d..2. %s: sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120\n'
	# shellcheck disable=SC2059
	printf "$switch" 1.000 swapper/0 0 R a 1 1.010 a 1 R b 2 1.013 b 2 D a 1 1.020 a 1 R b 2 \
		1.025 b 2 S a 1 1.030 a 1 S swapper/0 0 >log.txt
	gator-convert log.txt
	assert_equal "$(query 'map([.running_ns, .runnable_ns, .max_runnable_ns, .io_wait_ns] | map(. / 1e6)) | tojson' \
		threads --tid 1,2 log.apc)" "[[22,8,5,0],[8,0,0,7]]"
}

@test "timeline gives each core's and thread's share of each bin" {
	schedule log 60
	assert_equal "$(series start_ns --bin 20ms log.apc)" 0,20000000,40000000
	assert_equal "$(series 'CPU: User [core 0]' --bin 20ms log.apc)" 100,25,100
	assert_equal "$(series 'CPU: Idle [core 0]' --bin 20ms log.apc)" 0,75,0
	assert_equal "$(series 'Thread: Running [radio 102]' --bin 20ms log.apc)" 50,25,0
}

@test "timeline heeds the filters" {
	schedule log 60
	assert_equal "$(series 'CPU: User [core 0]' --bin 10ms --from 20ms --to 50ms log.apc)" 50,0,100
	assert_equal "$(series 'CPU: User [core 0]' --bin 20ms --thread radio log.apc)" 50,25,0
	assert_lacks "$(gator-dump timeline --tid 102 log.apc)" sensor
	assert_lacks "$(gator-dump timeline --core 1 in.apc)" "core 0"
}

@test "bins below 1 ms need high resolution, and absurdly many are refused" {
	run -2 gator-dump timeline --bin 100us in.apc
	assert_contains "$output" "--high-resolution"
	assert_equal "$(series start_ns --high-resolution --bin 1us --to 3us in.apc)" 0,1000,2000
	run -2 gator-dump timeline --high-resolution --bin 10ns in.apc
	schedule long 3600000
	run -1 --separate-stderr gator-dump timeline --bin 1ms long.apc
	assert_equal "$output" ""
	assert_contains "$stderr" "3600000 bins"
}

@test "strips fit the terminal, in ASCII unless the locale is UTF-8" {
	schedule log 60
	run -0 on_terminal C 60
	assert_contains "$output" "|@@@@@@@@@@=     -@@@@@@@@|"
	assert_equal "$(LC_ALL=C grep -c '[^ -~]\|.\{61\}' <<<"$output")" 0
	assert_contains "$(on_terminal C.UTF-8 60)" "|██████████▄     ▃████████|"
	assert_lacks "$(LC_ALL=C.UTF-8 gator-dump timeline log.apc)" █
}

@test "a core's strips can be told apart on a narrow terminal" {
	schedule log 60
	assert_contains "$(COLUMNS=40 gator-dump timeline log.apc)" $'\nSystem [0]   |'
}

@test "diff of a capture with itself finds nothing" {
	run -0 gator-dump diff --fail-above 0 in.apc in.apc
	assert_equal "$(query 'map(.change) | unique | @csv' diff in.apc in.apc)" 0
}

@test "diff fails on running time that grew by more than the limit" {
	schedule before 55
	schedule after 65
	assert_equal "$(query '.[0] | [.name, .before, .after, .percent + 0] | @csv' diff before.apc after.apc)" \
		'"running",0.04,0.05,25'
	run -1 gator-dump diff --fail-above 24 before.apc after.apc
	assert_contains "$output" "running  <- regressed"
	run -0 gator-dump diff --fail-above 26 before.apc after.apc
	run -0 gator-dump diff --fail-above 0 after.apc before.apc
}

@test "diff fails on functions that grew, unless that could be noise" {
	cp -r in.apc less.apc
	truncate -s 245 less.apc/0000000000
	run -1 gator-dump diff --fail-above 5 less.apc in.apc
	assert_contains "$output" "blur  <- regressed"
	assert_contains "$output" "run_stage  <- total regressed"
	assert_contains "$output" $'read_sensor\n' # from 0 to 8
}

@test "diff scales samples to the first capture's rate" {
	cp -r in.apc fast.apc
	sed -i 's/sample_rate="1000"/sample_rate="2000"/' fast.apc/captured.xml
	assert_equal "$(query '.[1] | [.name, .before, .after] | @csv' diff in.apc fast.apc)" '"blur",105,52.5'
}

@test "with a sample rate of none, there are no samples and the rest works" {
	needs_perf
	gator-record -r none -o none -- demo 0.1
	assert_equal "$(query 'map(.samples) | unique | @csv' threads none.apc)" 0
	assert_equal "$(query length callpaths none.apc)" 0
	assert_equal "$(query 'map(.total) | unique | @csv' code blur none.apc)" 0
	assert_contains "$(gator-dump timeline none.apc)" filter
	assert_equal "$(query 'map(select(.name == "blur").after) | tojson' diff in.apc none.apc)" "[null]"
	assert_equal "$(gator-dump export --format folded none.apc)" ""
}

@test "no report changes the capture, or writes into it" {
	local before report
	before=$(find in.apc -printf '%p %s %T@ %C@\n')
	for report in summary threads functions callpaths "code blur" counters timeline log "diff in.apc" \
		frames check "export --format "{folded,pprof,trace-json}; do
		# shellcheck disable=SC2086 # some are several words
		gator-dump $report --high-resolution --parse-debug-info no -o out in.apc
	done
	run -1 gator-dump callpaths -o in.apc/out in.apc
	assert_equal "$(find in.apc -printf '%p %s %T@ %C@\n')" "$before"
}

@test "hostile names stay text in every report" {
	local report
	LC_ALL=C sed -i 's/stretch_contrast/=1+1,"\\\x1b[2J\xff\n\r;x/' in.apc/demo
	LC_ALL=C sed -i 's/filter/@\x1b[2J"/' in.apc/0000000000
	for report in callpaths timeline "diff in.apc" "code run_stage"; do
		# shellcheck disable=SC2086
		set -- $report in.apc
		gator-dump "$@" >>all.txt
		gator-dump "$@" --format json | jq empty
		gator-dump "$@" --format csv | python3 -c 'import csv, sys
rows = list(csv.reader(sys.stdin))
assert all(len(row) == len(rows[0]) and not cell.startswith(("=", "@")) for row in rows for cell in row)'
	done
	assert_contains "$(<all.txt)" '=1+1,"\\x1b[2J\xff\x0a\x0d;x'
	assert_equal "$(LC_ALL=C grep -c '[^ -~]' all.txt)" 0
}

@test "a strip's full scale joins its prefix to bytes" {
	gator-record -r none -d 0.3 -C Memory:Free -o memory -- sleep 1 >/dev/null 2>&1
	[[ $(gator-dump timeline memory.apc | grep '^Memory: Free') =~ \|\ +[0-9.]+\ [kMGT]B$ ]]
}
