#!/usr/bin/env bats
# gator-convert on made-up perf.data files. synthetic/recordings.py says what is true of each.

load helpers

setup_file() {
	python3 "$ROOT/test/synthetic/recordings.py" "$BATS_FILE_TMPDIR"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export PERF_BUILDID_DIR=$PWD/cache
	MADE=$BATS_FILE_TMPDIR
}

# convert NAME [OPTION]...: into out.apc, with its messages in the file "told".
convert() {
	gator-convert --force -o out "${@:2}" "$MADE/$1.data" 2>told >/dev/null || fail "$(<told)"
	assert_valid out.apc
}

# selves [OPTION]...
selves() {
	query 'map(select(.self > 0) | "\(.function)=\(.self)") | sort | join(" ")' functions "$@" out.apc
}

# thread_ms FIELD
thread_ms() {
	query "map(select(.tid > 0 and .$1 > 0) | \"\(.name)=\(.$1 / 1e6 | round)\") | sort | join(\" \")" threads out.apc
}

needs_zstd() {
	grep -q 'HAVE_ZSTD = 1' "$GATOR_BUILD/config.mk" || skip "built without libzstd"
}

# assert_refused NAME MESSAGE
assert_refused() {
	run -1 gator-convert -o out "$MADE/$1.data"
	assert_contains "$output" "$1.data: $2"
	assert_equal "$(ls -A)" ""
}

@test "the rings are merged by time, so a sample belongs to what was mapped then" {
	convert rings
	assert_equal "$(selves)" "app+0x10=2 new+0x10=3"
	assert_equal "$(selves --core 1)" "app+0x10=1 new+0x10=1"
	assert_equal "$(selves --thread worker --from 5ms)" "new+0x10=1"
	assert_equal "$(query '"\(.target) \(.cores) \(.sample_rate) \(.duration_ns)"' out.apc)" "board 2 1000 10000001"
}

@test "a stream reads like a file, from a pipe or not, though it is not aligned" {
	convert stream
	assert_equal "$(selves)" "app+0x10=2 new+0x10=3"
	assert_contains "$(<told)" "5 samples of cpu-clock"
	for name in stream rings; do
		gator-convert --force -o out - < <(cat "$MADE/$name.data")
		assert_equal "$(selves)" "app+0x10=2 new+0x10=3"
	done
}

@test "a record may straddle two compressed pieces, of either kind" {
	needs_zstd
	convert compressed
	assert_equal "$(selves)" "app+0x10=2 new+0x10=3"
	assert_equal "$(query .complete out.apc)" true
}

@test "Ctrl-C is left to the perf that is writing to the pipe" {
	mkfifo pipe
	env --default-signal=INT gator-convert -o out - <pipe &
	exec 5>pipe
	head -c 8 "$MADE/stream.data" >&5

	# Until it has started, it is a background job of the shell, which ignores the signal too.
	until [[ $(<"/proc/$!/comm") == gator-convert ]] && grep -q '^SigIgn:.*[2367abef]$' "/proc/$!/status"; do
		sleep 0.01
	done
	kill -INT $!
	tail -c +9 "$MADE/stream.data" >&5
	exec 5>&-
	wait $!
	assert_equal "$(selves)" "app+0x10=2 new+0x10=3"
}

@test "what is unfinished or damaged is converted as far as it goes, and doubted" {
	convert unfinished
	assert_equal "$(selves)" "app+0x10=2 new+0x10=2"
	assert_contains "$(<told)" "never finished"
	assert_contains "$(doubt_codes out.apc)" incomplete
	run -1 gator-dump diff --fail-above 10 out.apc out.apc
	assert_contains "$output" "was cut short by an error"
	convert damaged
	assert_equal "$(selves)" "app+0x10=2 new+0x10=2"
	assert_contains "$(doubt damage text out.apc)" "its last 56 B could not be read"
}

@test "a file that is cut anywhere is converted or refused, and a refusal leaves nothing" {
	local size
	for size in $(seq 8 40 "$(stat -c %s "$MADE/rings.data")"); do
		head -c "$size" "$MADE/rings.data" >cut.data
		run gator-convert cut.data
		if ((status == 0)); then
			assert_contains "$output" "cut short"
			rm -r cut.apc
		fi
		assert_equal "$((status <= 1)) $(ls -A)" "1 cut.data"
	done
}

@test "another byte order, a hardware trace and a file with no samples are refused" {
	assert_refused big-endian "it is from a machine of the other byte order"
	assert_refused hardware-trace "it holds a hardware trace"
	assert_refused no-samples "it has no samples"
}

@test "a file that expands without end is refused" {
	needs_zstd
	assert_refused bomb "it expands to more than 4096 times its size"
}

@test "threads that run at once keep their own times, though the cores were not recorded" {
	convert without-cores
	assert_equal "$(thread_ms running_ns)" "app=40 worker=40"
	assert_equal "$(thread_ms runnable_ns)" "app=30"
	assert_contains "$(doubt cores remedy out.apc)" "--sample-cpu"
}

@test "a report on one core says that the cores were not recorded" {
	convert without-cores
	run -0 gator-dump functions out.apc
	assert_lacks "$output" "did not record the cores"
	run -0 gator-dump functions --core 1 out.apc
	assert_contains "$output" "did not record the cores"
}

@test "without switches, running times are unavailable and not zero" {
	convert rings
	assert_equal "$(query '"\(.switches) \(.running_ns)"' out.apc)" "0 null"
	assert_contains "$(doubt switches remedy out.apc)" "--switch-events"
}

@test "the tracepoint gives the schedule, its reasons and the names that perf did not" {
	convert traced
	assert_equal "$(thread_ms running_ns)" "app=20 radio=5 worker=40"
	assert_equal "$(thread_ms io_wait_ns)" "app=20"
	assert_equal "$(query '"\(.scope) \(.samples)"' out.apc)" "system 0"
	assert_lacks "$(doubt_codes out.apc)" switches
}

@test "the scheduler's tracepoints give wake-ups, wakers and the stacks of both ends" {
	convert woken
	assert_contains "$(<told)" "2 wake-ups"
	assert_equal "$(thread_ms runnable_ns)" "app=3 radio=6"
	assert_equal "$(query '.[] | "\(.waker)>\(.thread)"' wakeups out.apc | sort | xargs)" "app>radio interrupt>app"
	assert_equal "$(query '.[0] | "\(.duration_ns) \(.stack | split(";")[0])"' stalls --tid 100 out.apc)" "17000000 app+0x10"
	assert_contains "$(query 'map(.waker_stack | values) | join(" ")' stalls --tid 200 out.apc)" "app+0x20;"
	assert_lacks "$(doubt_codes out.apc)" waits
}

@test "wake-ups that may be relayed or missing are doubted" {
	convert woken-late
	assert_equal "$(thread_ms runnable_ns)" "app=3 radio=6"
	assert_equal "$(query '.[].waker' wakeups --tid 100 out.apc)" null
	assert_contains "$(doubt waits remedy out.apc)" sched_waking
	convert woken-at-times
	assert_equal "$(thread_ms runnable_ns)" ""
	assert_contains "$(doubt waits text out.apc)" "did not record every wake-up"
	convert woken-command
	assert_contains "$(doubt waits remedy out.apc)" --switch-events
}

@test "a missing switch is noticed" {
	convert traced-with-a-hole
	assert_contains "$(<told)" "1 of 4 switches stop a thread that was not seen to start"
}

@test "an event that each cluster counts is one measure, and metrics know it" {
	convert clusters
	assert_equal "$(selves) $(selves --measure cpu_cycles) $(selves --measure INST_RETIRED)" \
		"app+0x0=40 app+0x0=80000 app+0x0=60000"
	assert_equal "$(query '.[0].ipc' functions --metric ipc out.apc)" 0.75
	assert_equal "$(query 'map(.total) | join(" ")' counters --core 1 out.apc)" "60000 50000"
}

@test "samples of very different periods are doubted, and the advice weighs them" {
	convert uneven
	assert_equal "$(selves)" "app+0x10=9 app+0x20=1"
	assert_contains "$(doubt sampling remedy out.apc)" "--measure cycles "
	assert_equal "$(selves --measure cycles)" "app+0x10=9 app+0x20=991"
	run -0 gator-dump functions --measure cycles out.apc
	assert_lacks "$output" misleads
}

@test "a group's members are charged with what they counted since the last sample" {
	convert group
	assert_equal "$(selves)" "app+0x10=1 app+0x20=1 app+0x30=1"
	assert_equal "$(selves --measure page-faults)" "app+0x10=5 app+0x30=7"
}

@test "a loss is counted once, where it happened" {
	convert losses
	assert_equal "$(query .lost out.apc) $(query .lost --core 1 out.apc)" "9 7"
	assert_contains "$(doubt gap text out.apc)" "core 1 for 20.000 ms between 0.010 s and 0.030 s"
	assert_contains "$(doubt loss remedy out.apc)" "--mmap-pages"
}

@test "the kernel's names come from --kallsyms, from perf's cache or from simpleperf's own record" {
	local all="bpf_prog_filter=4 pcm_fill=3 vfs_read=1 vfs_write=2"
	local cached=$PERF_BUILDID_DIR/.build-id/00/0102030405060708090a0b0c0d0e0f10111213
	convert kernel
	assert_contains "$(<told)" "kernel functions have no names"
	convert kernel --kallsyms "$MADE/same-boot.txt"
	assert_equal "$(selves)" "$all"
	convert simpleperf
	assert_equal "$(selves)" "$all"
	mkdir -p "$cached"
	cp "$MADE/same-boot.txt" "$cached/kallsyms"
	convert kernel
	assert_equal "$(selves)" "$all"
}

@test "another boot's listing is moved to fit the kernel, and is not trusted for modules" {
	convert kernel --kallsyms "$MADE/other-boot.txt"
	assert_contains "$(selves)" "bpf_prog_filter=4 vfs_read=1 vfs_write=2"
	assert_lacks "$(selves)" pcm_fill
	sed 's/$/\r/' "$MADE/other-boot.txt" >serial.txt
	convert kernel --kallsyms serial.txt
	assert_contains "$(selves)" "bpf_prog_filter=4 vfs_read=1 vfs_write=2"
	sed 1d "$MADE/same-boot.txt" >cut.txt
	convert kernel --kallsyms cut.txt
	assert_contains "$(doubt symbols text out.apc)" "cut.txt lacks the symbol _text"
}

@test "a file that an option names must be there" {
	local option
	for option in --kallsyms --image --sysroot; do
		run -1 gator-convert -o out $option missing "$MADE/kernel.data"
		assert_contains "$output" "missing: No such file"
		assert_equal "$(ls -A)" ""
	done
}

@test "an old perf's short build id loses its padding" {
	convert short-build-id
	assert_contains "$(<out.apc/capture-info.xml)" 'path="/opt/app" build_id="0102030405060708"'
}

@test "a stack begins at the sample's own address, and a deferred one is doubted" {
	convert chains
	assert_equal "$(gator-dump export --format folded out.apc | LC_ALL=C sort)" \
		"app;[kernel]+0xffff800008000020 1
app;app+0x103;app+0x10 1
app;app+0x103;app+0x24;[kernel]+0xffff800008000010 1"
	assert_contains "$(doubt stacks text out.apc)" deferred
}

@test "a copied AArch64 stack is walked here, and its signature is taken off" {
	convert copied-stack
	assert_equal "$(gator-dump export --format folded out.apc)" "app;app+0x103;app+0x10 1"
}

@test "a dry run shows the first events and the warnings, and writes nothing" {
	run -0 gator-convert --dry-run - < <(cat "$MADE/losses.data")
	assert_equal "$(tr -s ' ' <<<"${lines[2]}")" "0.010000000 1 100 app a sample at app+0x0, 1 deep"
	assert_contains "$output" "perf lost 9 records"
	assert_equal "$(ls -A)" ""
}

@test "an option for the other kind of input is an error" {
	printf '1 0\n0 5\n' >log
	convert rings --format perf-data
	run -1 gator-convert --unit ms "$MADE/rings.data"
	assert_contains "$output" "--unit is for logs"
	run -1 gator-convert --format xml "$MADE/rings.data"
	assert_contains "$output" "is a recording by perf, and not XML"
	run -1 gator-convert --sysroot / log
	assert_contains "$output" "log is not a recording by perf, which --sysroot is for"
	run -1 gator-convert --format perf-data log
	assert_contains "$output" "log is not a recording by perf"
}

@test "files that differ only after .data get captures of their own, and a gzipped one gets advice" {
	cp "$MADE/rings.data" perf.data
	cp perf.data perf.data.2026
	assert_equal "$(gator-convert perf.data) $(gator-convert perf.data.2026)" "perf.apc perf.data.2026.apc"
	gzip perf.data
	run -1 gator-convert perf.data.gz
	assert_contains "$output" "zcat FILE | gator-convert"
}
