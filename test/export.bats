#!/usr/bin/env bats
# gator-dump's exports: folded stacks, pprof and Trace Event JSON.
# shellcheck disable=SC2154 # run sets stderr

load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
}

folded_samples() {
	gator-dump export --format folded "$@" | awk '{ n += $NF } END { print n + 0 }'
}

# pprof JQ-FILTER [OPTION]... CAPTURE
pprof() {
	gator-dump export --format pprof -o out.pb.gz "${@:2}" &&
		python3 "$FIXTURES/read-pprof.py" <out.pb.gz | jq -r "$1"
}

# trace JQ-FILTER [OPTION]... CAPTURE
trace() {
	gator-dump export --format trace-json -o out.json "${@:2}" && jq -r ".traceEvents | $1" out.json
}

convert_log() {
	printf '%s\n' tid,time_ms,name,depth,marker 101,0,sensor,3, 102,10,radio,5,sent 0,25,idle,, \
		101,40,sensor,2, 0,60,idle,, >log.csv
	gator-convert --counter depth log.csv
}

@test "export needs one of its own formats" {
	run -2 gator-dump export in.apc
	assert_contains "$output" "folded, pprof or trace-json"
	run -2 gator-dump export --format csv in.apc
}

@test "folded stacks run from the thread to the leaf" {
	gator-dump export --format folded -o out in.apc
	grep -x 'filter;[^;]*;run_stage;filter_frame;blur 105' out
	assert_equal "$(sed 's/ [0-9]*$//' out | sort | uniq -d)" ""
	assert_equal "$(folded_samples in.apc)" 169
}

@test "pprof has the samples, their time and their threads" {
	assert_equal "$(pprof '[.types[], .images[0], .duration_ns] | join(" ")' in.apc)" \
		"samples/count cpu/nanoseconds /tmp/demo/demo 266429835"
	assert_equal "$(pprof '[.samples[].values] | transpose | map(add) | @csv' in.apc)" 169,169000000
	assert_equal "$(pprof '.samples | map(select(.stack[:3] == ["blur", "filter_frame", "run_stage"])) |
		[(map(.values[0]) | add), .[0].labels[]] | @csv' in.apc)" '105,"filter","demo",9517,9519'
}

@test "pprof's first mapping is the program, though the first sample is the kernel's" {
	needs_testdata
	assert_equal "$(pprof '.images[0] | test("^/(bin/busybox|mnt/workload)$")' \
		"$GATOR_TESTDATA/captures/gatord-9.7-cortex-a53/app.apc")" true
}

@test "pprof is not written to a terminal" {
	run -2 script -qec "gator-dump export --format pprof in.apc" /dev/null </dev/null
	assert_contains "$output" "name a file with -o"
}

@test "a trace has tracks for cores, threads and counters, and the markers" {
	convert_log
	assert_equal "$(trace 'map(select(.ph == "M").args.name) | unique | join(",")' log.apc)" \
		"Core 0,Cores,Counters,radio,sensor"
	assert_equal "$(trace 'map(select(.ph == "X" and .pid > 1e9) | [.name, .ts + 0, .dur + 0]) | tojson' log.apc)" \
		'[["sensor",0,10000],["radio",10000,15000],["sensor",40000,20000]]'
	assert_equal "$(trace 'map(select(.name == "Running" and .tid == 101).dur) | add' log.apc)" 30000
	assert_equal "$(trace 'map(select(.ph == "C") | [.ts + 0, .args[]]) | tojson' log.apc)" \
		"[[0,3],[10000,5],[40000,2]]"
	assert_equal "$(trace 'map(select(.ph == "i") | [.name, .ts + 0]) | tojson' log.apc)" '[["sent",10000]]'
}

@test "a track's slices do not overlap, even in floating point" {
	assert_between "$(trace 'map(select(.ph == "X")) | length' in.apc)" 100 1000
	# shellcheck disable=SC2016 # jq's variables
	assert_equal "$(trace 'map(select(.ph == "X")) | group_by(.tid) | map(sort_by(.ts) | . as $track |
		range(1; length) | select($track[. - 1].ts + $track[. - 1].dur > $track[.].ts)) | length' in.apc)" 0
}

@test "every export heeds every filter" {
	local filter samples
	for filter in --from=0.1 --to=0.1 --core=1 --tid=9518 --thread=filter --pid=1; do
		samples=$(query .samples "$filter" in.apc)
		assert_equal "$(folded_samples "$filter" in.apc)" "$samples"
		assert_equal "$(pprof '[.samples[].values[0]] | add // 0' "$filter" in.apc)" "$samples"
		assert_equal "$(trace 'map(select(.name == "Running").dur * 1000 | round) | add // 0' "$filter" in.apc)" \
			"$(query .running_ns "$filter" in.apc)"
	done
}

@test "hostile names break no export" {
	LC_ALL=C sed -i 's/stretch_contrast/=1+1,"\\\x1b[2J\xff\n\r;x/' in.apc/demo
	LC_ALL=C sed -i 's/filter/";\x1b\n\\\xff/' in.apc/0000000000
	run -0 --separate-stderr gator-dump export --format folded in.apc
	assert_equal "$(LC_ALL=C grep -cvx '[ -~]* [0-9]\+' <<<"$output")" 0
	assert_contains "$output" ';run_stage;=1+1,"\\x1b[2J\xff\x0a\x0d:x 10'
	assert_contains "$(pprof '.samples[].stack[0]' in.apc)" '\x1b[2J\xff'
	assert_equal "$(trace 'map(select(.name == "thread_name" and .tid == 9519))[0].args.name | explode | @csv' in.apc)" \
		34,59,27,10,92,65533
}
