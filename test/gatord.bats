#!/usr/bin/env bats
# Captures made by Arm's gatord, against what an independent decoder reads in them.
# shellcheck disable=SC2154 # run sets stderr

load helpers

setup() {
	needs_testdata
	cd "$BATS_TEST_TMPDIR" || return
	CAPTURES=$GATOR_TESTDATA/captures
	A9=$CAPTURES/gatord-5.23-cortex-a9
	A53=$CAPTURES/gatord-9.7-cortex-a53
}

# each_capture JQ-FILTER REPORT: the filter lists the differences from $totals.
each_capture() {
	local totals
	assert_some "$CAPTURES"/*/*.totals.json
	for totals in "$CAPTURES"/*/*.totals.json; do
		echo "$totals"
		gator-dump "$2" --format json --image "${totals%/*}/workload" "${totals%.totals.json}.apc" >report.json
		jq -c "input as \$totals | $1" report.json "$totals" >differences
		assert_equal "$(<differences)" ""
	done
}

copy_of() {
	cp -r "$1" in.apc
	chmod -R u+w in.apc
}

# shellcheck disable=SC2016 # jq's variables
@test "the numbers of samples, switches and cores agree" {
	each_capture '("protocol", "cores", "samples", "switches", "lost") as $key |
		select(.[$key] != $totals[$key] or (.complete | not)) | [$key, .[$key]]' summary
}

# shellcheck disable=SC2016
@test "each worker's samples agree, and its running time to 0.01%" {
	each_capture '("worker-a", "worker-b") as $name | map(select(.name == $name))[0] |
		select(.samples != ($totals.samples_by_thread[$name] // 0) or
			(.running_ns / $totals.running_ns_by_thread[$name] - 1 | fabs) > 1e-4)' threads
}

# shellcheck disable=SC2016
@test "self and total samples agree" {
	each_capture '("heavy", "light", "napper", "stage") as $name | map(select(.function == $name))[0] |
		select((.self // 0) != ($totals.self_samples[$name] // 0) or
			(.total // 0) != ($totals.total_samples[$name] // 0)) | [$name, .]' functions
}

# shellcheck disable=SC2016
@test "counters agree" {
	each_capture '($totals.counters | to_entries[]) as {$key, $value} | map(select(.counter == $key))[0] |
		select(. == null or if .total then .total != ($value.last_read // $value.sum)
			else .max != $value.max end) | [$key, .]' counters
}

# shellcheck disable=SC2016
@test "code puts heavy's samples on its line and in its loop, for Arm and AArch64" {
	local hottest='max_by(.self).line as $line | map(select(.self > 100) |
		[.kind, .self, .line == $line, .text // empty] | join(" ")) | join(", ")'
	assert_equal "$(query "$hottest" code heavy --image "$A9/workload" "$A9/system.apc")" \
		"line 762 true, instruction 761 true ldr     r3, [fp, #-8]"
	assert_equal "$(query "$hottest" code heavy --image "$A53/workload" "$A53/system.apc")" \
		"line 733 true, instruction 733 true ldr     w0, [sp, #0x1c]"
}

@test "sources that have moved are found by --source-dir" {
	run -0 gator-dump code heavy --image "$A9/workload" "$A9/system.apc"
	assert_contains "$output" "No source available for workload.c"
	mkdir src
	seq -f 'line %g' 99 >src/workload.c
	assert_equal "$(query '.[0].text' code heavy --image "$A9/workload" --source-dir src "$A9/system.apc")" "line 25"
}

@test "gatord 9's build ids find a renamed image and refuse a wrong one" {
	cp "$A53/workload" renamed
	assert_equal "$(query '.[0].function' functions --image renamed "$A53/app.apc")" heavy
	run -0 --separate-stderr gator-dump functions --image "$A9/workload" "$A53/app.apc"
	assert_contains "$stderr" "workload is not used: its build id is acbc492fd63f"
	assert_contains "${lines[1]}" "workload+0x9c8"
}

@test "with no build id, an image of another name is said to be unused" {
	cp "$A9/workload" renamed
	run -0 --separate-stderr gator-dump functions --image renamed "$A9/system.apc"
	assert_contains "$stderr" "no symbols for /mnt/workload"
	assert_contains "$stderr" "renamed is not used"
}

@test "kernel symbols come from the capture" {
	assert_equal "$(query '.[0] | "\(.image) \(.function)"' functions "$CAPTURES/gatord-6.9-cortex-a53/system.apc")" \
		"[kernel] arch_cpu_idle"
}

@test "a capture of one application has no idle time" {
	assert_equal "$(query '[.scope, .idle_ns] | tojson' "$A53/app.apc")" '["processes",null]'
	assert_lacks "$(gator-dump timeline "$A53/app.apc")" Idle
}

@test "switches that end before the samples earn a warning" {
	assert_contains "$(query '.warnings[]' "$A53/system.apc")" "switches end before its samples"
	assert_lacks "$(query '.warnings[]' "$A9/system.apc")" "switches end"
}

@test "a timeline's increments add up to the counter's total" {
	assert_equal "$(query 'map(.["Scheduler: Switch"]) | add | round' timeline "$A53/system.apc")" 4686
}

@test "an unknown frame is skipped and counted" {
	copy_of "$A53/app.apc"
	printf '\3\0\0\0\77ab\1\0\0\0\77' >>in.apc/0000000000
	assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "1028 true"
	assert_equal "$(query '.warnings[] | select(test("unknown"))' in.apc | grep -c '\b2\b')" 1
}

@test "a later protocol is refused by its number" {
	copy_of "$A53/app.apc"
	sed -i 's/protocol="950"/protocol="1000"/' in.apc/captured.xml
	run -1 gator-dump in.apc
	assert_contains "$output" "protocol 1000 is not supported"
}

@test "perf frames that are cut short are read up to the last whole one" {
	copy_of "$A9/system.apc"
	truncate -s -500000 in.apc/0000000000
	assert_equal "$(query .complete in.apc)" false
	assert_between "$(query .samples in.apc)" 1 11853
}

@test "gatord: too few samples are a doubt where the program's own clock agrees" {
	needs_testdata
	local captures=$GATOR_TESTDATA/captures
	assert_equal "$(query '.[] | select(.name == "worker-a").samples' threads "$captures/gatord-5.23-cortex-a9/system.apc")" 1066
	grep -qx 'worker-a 1.520' "$captures/gatord-5.23-cortex-a9/system.truth.txt"
	assert_contains "$(doubt_codes "$captures/gatord-5.23-cortex-a9/system.apc")" unsampled
	assert_lacks "$(doubt_codes "$captures/gatord-9.7-cortex-a53/system.apc")" unsampled
	assert_lacks "$(doubt_codes "$captures/gatord-9.7-cortex-a53/app.apc")" unsampled
}
