#!/usr/bin/env bats
# gatord's format without gatord: synthetic/gatord.py gives the schedule from which these figures
# are worked out. gatord.bats reads real captures, where those are at hand.
# shellcheck disable=SC2154 # run sets stderr

load helpers

PROGRAM=$FIXTURES/release-1.0.0-recorded.apc/known-stacks
OF_THE_SYSTEM=("$BATS_FILE_TMPDIR"/{5,9}-system.apc)
OF_THE_APPLICATION=("$BATS_FILE_TMPDIR"/{6,9}-application.apc)
ALL=("${OF_THE_SYSTEM[@]}" "${OF_THE_APPLICATION[@]}")
OLD=${OF_THE_SYSTEM[0]} SYSTEM=${OF_THE_SYSTEM[1]}
UNSWITCHED=${OF_THE_APPLICATION[0]} APPLICATION=${OF_THE_APPLICATION[1]}

setup_file() {
	"$ROOT/test/synthetic/gatord.py" "$BATS_FILE_TMPDIR"
}

# all_give EXPECTED JQ-FILTER 'REPORT [OPTION]...' CAPTURE...
all_give() {
	local capture
	assert_some "${@:4}"
	for capture in "${@:4}"; do
		# shellcheck disable=SC2086
		assert_equal "${capture##*/}: $(query "$2" $3 --image "$PROGRAM" --parse-debug-info no "$capture" | xargs)" \
			"${capture##*/}: $1"
	done
}

@test "gatord's format: what the helper writes is valid" {
	local capture
	for capture in "${ALL[@]}"; do
		assert_valid "$capture"
	done
}

@test "gatord's format: the second decoder finds the schedule in it" {
	[[ -x $SECOND_DECODER ]] || skip "no second decoder in GATOR_TESTDATA: assert_valid has only gator-dump check"
	local capture
	for capture in "$OLD" "$SYSTEM" "$APPLICATION"; do
		assert_equal "$("$SECOND_DECODER" --image "$PROGRAM" "$capture" | jq -c '[.lost, .self_samples.heavy,
			(.samples_by_thread, .running_ns_by_thread | .["worker-a"], .["worker-b"])]')" "[7,50,50,40,50000000,40000000]"
	done
}

@test "gatord's format: the summary, after three clocks or four" {
	local fields='.scope, .cores, .duration_ns / 1e6, .samples, .switches, .lost, .running_ns, .idle_ns, .complete'
	all_give "system 2 100 200 10 7 110000000 90000000 true" "$fields" summary "${OF_THE_SYSTEM[@]}"
	all_give "processes 2 100 110 12 7 110000000 null true" "$fields" summary "$APPLICATION"
	all_give "core 1 lost 7 records" '.warnings[]' summary "${OF_THE_SYSTEM[@]}" "$APPLICATION"
	assert_contains "$(gator-dump "$SYSTEM")" "Linux board 6.1.0 #1 SMP aarch64"
}

@test "gatord's format: times count from the third clock, whichever core is stored first" {
	all_give "worker-a=5 worker-b=5" '.[] | select(.tid > 0) | "\(.name)=\(.samples)"' \
		'threads --from 25ms --to 35ms' "${ALL[@]}"
	all_give "worker-b=20 app=10" '.[] | select(.tid > 0) | "\(.name)=\(.samples)"' \
		'threads --core 1 --from 20ms' "${ALL[@]}"
}

@test "gatord's format: running and waiting, from tracepoints and from switch records" {
	local threads='map(select(.tid > 0)) | sort_by(.tid)[]'
	all_give "100/100/app/10/0/1 100/101/worker-a/50/20/2 100/102/worker-b/40/0/2 200/200/app/10/0/1" \
		"$threads"' | [.pid, .tid, .name, .running_ns / 1e6, .runnable_ns / 1e6, .switches] | join("/")' \
		threads "${OF_THE_SYSTEM[@]}" "$APPLICATION"
	all_give "0 0 10000000 0" "$threads.io_wait_ns" threads "${OF_THE_SYSTEM[@]}"
	all_give "null null null null" "$threads.io_wait_ns" threads "$APPLICATION"
}

@test "gatord's format: each generation of Linux has its own numbers for why a thread stopped" {
	all_give "app/0/0 worker-a/20/0 worker-b/0/10 app/0/0" \
		'map(select(.tid > 0)) | sort_by(.tid)[] | [.name, .runnable_ns / 1e6, .io_wait_ns / 1e6] | join("/")' \
		threads "$BATS_FILE_TMPDIR"/linux-*.apc
}

@test "gatord's format: switch-outs alone give no running times, and a warning says so" {
	all_give "50/null 40/null 10/null 10/null" '.[] | "\(.samples)/\(.running_ns)"' threads "$UNSWITCHED"
	assert_contains "$(query '.warnings[]' "$UNSWITCHED")" "running times are unavailable"
}

@test "gatord's format: without perf, a later protocol has the frames of protocol 23" {
	local capture=$BATS_FILE_TMPDIR/6-unprivileged.apc
	all_give "690 0 10 110000000 4000" '.protocol, .samples, .switches, .running_ns, (.counters[] | select(.name == "Used").mean)' \
		summary "$capture"
	all_give "worker-a=50 worker-b=40 app=10 app=10" '.[] | select(.tid > 0) | "\(.name)=\(.running_ns / 1e6)"' threads "$capture"
	all_give "null/null" 'map("\(.runnable_ns)/\(.io_wait_ns)") | unique[]' threads "$capture"
}

@test "gatord's format: switches that end before the samples earn a warning" {
	assert_contains "$(query '.warnings[]' "$BATS_FILE_TMPDIR/9-half-switched.apc")" "switches end before its samples"
}

@test "gatord's format: after the last switch nothing is known, and nobody waits" {
	local capture=$BATS_FILE_TMPDIR/9-half-switched.apc

	# worker-a loses core 0 at 30, and the sample at 50.5 is the first that shows it back there.
	assert_equal "$(query '.[] | select(.name == "worker-a") | "\(.runnable_ns) \(.unknown_ns)"' threads "$capture")" \
		'20500000 49500000'
	assert_equal "$(query '.[0] | [.["CPU: Unknown [core 0]"], .["CPU: Unknown [core 1]"]] | map(. + 0) | tojson' \
		timeline --from 70ms --bin 30ms "$capture")" '[100,100]'
}

@test "gatord's format: call chains pass through the program, the kernel and a module, and survive a fork" {
	local capture
	for capture in "${ALL[@]}"; do
		diff - <(gator-dump export --format folded --image "$PROGRAM" --parse-debug-info no --pid 100,200 "$capture" |
			LC_ALL=C sort) <<-EOF
				app;main;run_calls;busy_caller 10
				app;main;vfs_read 10
				worker-a;worker;stage;heavy 30
				worker-a;worker;stage;light 20
				worker-b;worker;stage;heavy 20
				worker-b;worker;stage;light;vfs_read;radio_poll 20
			EOF
	done
	all_give "[radio]/radio_poll/20/20 [kernel]/vfs_read/10/30" \
		'.[] | select(.image | startswith("[")) | [.image, .function, .self, .total] | join("/")' \
		'functions --pid 100' "${ALL[@]}"
	all_give "arch_cpu_idle 90" '.[0] | .function, .self' functions "${OF_THE_SYSTEM[@]}"
}

@test "gatord's format: a 32-bit kernel's addresses lose their Thumb bit" {
	assert_contains "$(gator-dump functions "$OLD")" known-stacks+0x11c4
	assert_lacks "$(gator-dump functions "$OLD")" known-stacks+0x11c5
}

@test "gatord's format: group reads and periods count for each core and thread" {
	local cycles='.[] | select(.title == "Cycles")'
	all_give 150000000 "$cycles.total" counters "${ALL[@]}"
	all_give "0 70000000 1 80000000" "$cycles | .core, .total" 'counters --per-core' "${ALL[@]}"
	all_give "100 20 101 50 102 60 200 20" "$cycles | select(.total > 0) | .tid, .total / 1e6" \
		'counters --per-thread' "${ALL[@]}"
	all_give 150000000 'map(.["Cycles: Busy Cycles"]) | add / 100 | round' 'timeline --bin 10ms' "${ALL[@]}"
}

@test "gatord's format: an increase after readings that added nothing is not spread over those" {
	local cycles='.[] | select(.title == "Cycles")'
	all_give 0 "$cycles.total" 'counters --core 1 --from 25ms --to 55ms' "$SYSTEM"
	all_give 20000000 "$cycles.total" 'counters --core 1 --from 55ms --to 70ms' "$SYSTEM"
}

@test "gatord's format: a level comes in block frames or among the attributes" {
	all_give "B 1000 4000 6000" '.[] | select(.title == "Memory") | .units, .min, .mean, .max' counters "${ALL[@]}"
}

@test "gatord's format: one application has no idle time" {
	assert_contains "$(gator-dump timeline "$SYSTEM")" Idle
	assert_lacks "$(gator-dump timeline "$APPLICATION")" Idle
}

@test "gatord's format: a build id finds a renamed image and refuses a wrong one" {
	cp "$PROGRAM" renamed
	assert_equal "$(query '.[0].function' functions --parse-debug-info no --image renamed "$APPLICATION")" heavy
	cp "$FIXTURES/protocol-23-v1.apc/demo" known-stacks
	run -0 --separate-stderr gator-dump functions --image known-stacks "$APPLICATION"
	assert_contains "$stderr" "known-stacks is not used: its build id is 2d0a6f7d5d47"
	assert_contains "${lines[1]}" known-stacks+0x11c4
}

@test "gatord's format: with no build id, an image of another name is said to be unused" {
	cp "$PROGRAM" renamed
	run -0 --separate-stderr gator-dump functions --image renamed "$OLD"
	assert_contains "$stderr" "no symbols for /opt/app/known-stacks"
	assert_contains "$stderr" "renamed is not used"
}

@test "gatord's format: pprof's first mapping is the program, though the first sample is the kernel's" {
	gator-dump export --format pprof --core 1 -o out.pb.gz "$APPLICATION"
	assert_equal "$(python3 "$FIXTURES/read-pprof.py" <out.pb.gz | jq -r '.images[0]')" /opt/app/known-stacks
}

@test "gatord's format: unknown frames are skipped and counted, and a later protocol is refused" {
	cp -r "$APPLICATION" in.apc
	printf '\3\0\0\0\77ab\1\0\0\0\77' >>in.apc/0000000000
	assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "110 true"
	assert_equal "$(query '.warnings[] | select(test("unknown"))' in.apc | grep -c '\b2\b')" 1
	sed -i 's/protocol="950"/protocol="1000"/' in.apc/captured.xml
	run -1 gator-dump in.apc
	assert_contains "$output" "protocol 1000 is not supported"
}

@test "gatord's format: a capture is a target, described by its own events.xml" {
	assert_equal "$(gator-events show --format json --target "$SYSTEM" Cache:Instruction-refill |
		jq -r '.[] | "\(.spec) \(.counter) \(.event)"')" "Fetch:Miss ARMv8_Cortex_A53_cnt 0x01"
}
