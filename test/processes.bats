#!/usr/bin/env bats
# Each process's own figures, against loads of a known size and what they say of themselves.
# Runs alone.
# shellcheck disable=SC2016,SC2154 # jq and sh expand their own variables; run sets stderr

load helpers
load limits
load board

MIB=1048576

# More than the C library and the loader need, of memory and of bytes moved.
SLACK=$((4 * MIB))

teardown() {
	local pids
	mapfile -t pids < <(jobs -p)
	kill "${pids[@]}" 2>/dev/null || true
}

needs_io_accounting() {
	[[ -e /proc/self/io ]] || skip "this kernel does not count processes' I/O"
}

# figure NAME FIELD [OPTION]...
figure() {
	query "map(select(.name == \"$1\").$2 | tostring) | join(\" \")" processes "${@:3}" out.apc
}

# assert_mib NAME FIELD MIB [OPTION]...
assert_mib() {
	assert_between "$(figure "$1" "$2" "${@:4}")" $(($3 * MIB)) $(($3 * MIB + SLACK))
}

# own_account NAME COLUMN: 2 is the peak and 3 the faults, as known-use printed them from getrusage().
own_account() {
	awk -v name="$1" -v column="$2" '$1 == name { print $column }' truth
}

await() {
	timeout 20 known-use "await=$1" >/dev/null
}

@test "a command that is over at once has all its figures" {
	needs_io_accounting
	gator-record -o out -- known-use name=brief grow=30 free write=5 read=3 >truth
	assert_valid out.apc
	assert_near "$(figure brief peak_rss_bytes)" "$(own_account brief 2)" 5
	assert_near "$(figure brief page_faults)" "$(own_account brief 3)" 5
	assert_mib brief read_bytes 3
	assert_equal "$(figure brief written_bytes)" $((5 * MIB + $(grep brief truth | wc -c)))
	assert_equal "$(figure brief lower_bounds)" ""
	assert_equal "$(figure brief running_ns)" "$(query 'map(.running_ns) | add' threads out.apc)"
}

@test "so it has for an ordinary user, and where perf is forbidden" {
	needs_io_accounting
	needs_user
	without-perf true || skip "cannot install a seccomp filter"
	cp "$GATOR_BUILD/test/workloads/known-use" .
	local way
	for way in env without-perf; do
		$way "${AS_USER[@]}" ./gator-record --force -o out -- ./known-use grow=30 free thread=write=5
		assert_valid out.apc
		assert_mib known-use peak_rss_bytes 30
		assert_mib known-use written_bytes 5
		assert_equal "$(figure known-use lower_bounds)" ""
	done
}

@test "a child's bytes and faults are its own, up to its exit, and not its parent's" {
	needs_perf
	needs_io_accounting
	gator-record -o out -- bash -c 'printf "%0100000d" 0 >own
		known-use name=child grow=30 free sleep=350 write=8 read=2; true' >truth
	assert_valid out.apc
	assert_mib child peak_rss_bytes 30
	assert_mib child written_bytes 8
	assert_mib child read_bytes 2
	assert_near "$(figure child page_faults)" "$(own_account child 3)" 1
	assert_equal "$(figure child lower_bounds)" peak_rss_bytes
	assert_equal "$(figure bash written_bytes)" 100000
	assert_between "$(figure bash page_faults)" 1 1000
	assert_between "$(figure bash peak_rss_bytes)" 1 $((10 * MIB))
	[[ $(gator-dump processes out.apc) =~ child\ .*\ \>=3[0-9.]+\ MB ]]
}

@test "a lone child that no poll saw has its bytes, and several have none made up" {
	needs_perf
	needs_io_accounting
	# The recorder is stopped while they run.
	gator-record -o out -- bash -c 'kill -STOP $PPID; dd if=/dev/zero of=data bs=1M count=4 status=none
		printf 12345 >own; kill -CONT $PPID'
	assert_equal "$(figure dd written_bytes) $(figure dd peak_rss_bytes)" "$((4 * MIB)) null"
	assert_equal "$(figure bash written_bytes)" 5

	gator-record --force -o out -- bash -c 'kill -STOP $PPID; known-use name=one write=1
		known-use name=two write=2; kill -CONT $PPID'
	assert_equal "$(figure one written_bytes) $(figure two written_bytes) $(figure bash written_bytes)" "null null 0"
	run -0 --separate-stderr gator-dump processes out.apc
	assert_contains "$stderr" "3 processes ran between polls"
}

@test "a process that was attached to counts from the start of the capture" {
	needs_perf
	needs_io_accounting
	known-use name=old grow=60 free grow=10 write=9 touch=ready await=go grow=20 write=3 touch=done \
		sleep=20000 &
	await ready
	gator-record -o out --pid $! -x no -d 1 -- known-use touch=go await=done
	assert_valid out.apc
	assert_mib old peak_rss_bytes 30
	assert_mib old rss_growth_bytes 20
	assert_equal "$(figure old written_bytes) $(figure old read_bytes)" "$((3 * MIB)) 0"
	assert_near "$(figure old page_faults)" $((20 * MIB / $(getconf PAGESIZE))) 2
	assert_equal "$(figure old lower_bounds)" ""
}

@test "the whole system: a small process that grows is found, and leads the timeline" {
	needs_perf system
	needs_io_accounting
	known-use name=grower touch=ready await=go grow=150 write=6 touch=done sleep=20000 &
	known-use name=idler grow=10 touch=idle sleep=20000 &
	await ready
	await idle
	gator-record -o out -S yes -- known-use touch=go await=done
	assert_valid out.apc
	assert_mib grower rss_growth_bytes 150
	assert_equal "$(figure grower written_bytes)" $((6 * MIB))
	assert_mib idler peak_rss_bytes 10
	assert_equal "$(figure idler rss_growth_bytes) $(figure idler written_bytes)" "0 0"
	run -0 gator-dump timeline out.apc
	[[ $output =~ grower\ [0-9]+:\ Memory ]]
	assert_equal "$(grep -c ': Memory *|' <<<"$output")" 3
}

@test "exec, threads that exit, and a first thread that exits before the others" {
	needs_perf
	needs_io_accounting
	gator-record -o out -x no -d 1.2 -- known-use write=1 exec thread=write=2 leave grow=40 sleep=350 write=3 \
		exec write=4 sleep=250
	assert_valid out.apc
	assert_mib known-use peak_rss_bytes 40
	assert_mib known-use written_bytes 10
	assert_equal "$(figure known-use lower_bounds)" ""
}

@test "a pid that is used again is another process" {
	needs_perf
	needs_io_accounting
	unshare --pid --fork --mount-proc sh -c 'echo 9 >/proc/sys/kernel/ns_last_pid' || skip "cannot choose pids"
	unshare --pid --fork --mount-proc gator-record -o out -- bash -c '
		for size in 6 2; do
			echo 499 >/proc/sys/kernel/ns_last_pid
			known-use name=wrote$size write=$size sleep=350
		done'
	assert_equal "$(figure wrote6 pid) $(figure wrote2 pid)" "500 500"
	assert_between "$(figure wrote6 written_bytes)" $((6 * MIB)) $((7 * MIB))
	assert_between "$(figure wrote2 written_bytes)" $((2 * MIB)) $((3 * MIB))
}

@test "ranges, filters and the timeline" {
	needs_perf
	needs_io_accounting
	gator-record -o out -- sh -c 'known-use name=other sleep=300 &
		exec known-use name=stages write=2 sleep=300 thread=name=helper grow=40 write=5 sleep=300 free sleep=300'
	local pid column middle end
	pid=$(figure stages pid)
	column="[stages $pid]"
	end=$(query .duration_ns out.apc)
	middle=$((end / 2))ns
	assert_equal $(($(figure stages written_bytes --to $middle) + $(figure stages written_bytes --from $middle))) \
		"$(figure stages written_bytes)"
	assert_mib stages peak_rss_bytes 0 --to 250ms
	assert_mib stages peak_rss_bytes 0 --from $((end - 50000000))ns
	assert_equal "$(figure other pid --from $((end - 50000000))ns)" ""
	assert_equal "$(query 'map(.name) | join(" ")' processes -n 1 out.apc)" stages
	assert_equal "$(query 'map(.name) | join(" ")' processes --pid "$(figure other pid)" out.apc)" other
	assert_mib stages written_bytes 7 --thread helper
	assert_equal "$(figure stages running_ns --thread helper)" "$(query '.[0].running_ns' threads --thread helper out.apc)"

	assert_equal "$(query "map(.[\"Memory: Resident per process $column\"]) | max" timeline out.apc)" \
		"$(figure stages peak_rss_bytes)"
	assert_near "$(query "map(.[\"Process: Written $column\"]) | add" timeline out.apc)" \
		"$(figure stages written_bytes)" 0.01
	assert_equal "$(query '.[-1] | to_entries | map(select(.key | test("Resident.*other")).value) | tojson' \
		timeline out.apc)" "[null]"
}

@test "the reports on counters have only those that were chosen" {
	gator-record -o out -C Memory:Free -- known-use grow=30
	assert_equal "$(query 'map(.counter) | join(" ")' counters --per-thread out.apc)" Linux_meminfo_memfree
	assert_equal "$(query '.counters | length' out.apc)" 1
	assert_lacks "$(gator-dump diff out.apc out.apc)" Resident
	assert_mib known-use peak_rss_bytes 30
}

@test "a kernel that does not count I/O" {
	board_file /proc/meminfo "MemFree: 1 kB"
	gator-record -o out -C Memory:Free -- known-use grow=30 write=1
	run -0 --separate-stderr gator-dump processes out.apc
	assert_contains "$stderr" CONFIG_TASK_IO_ACCOUNTING
	assert_equal "$(figure known-use written_bytes)" null
	assert_mib known-use peak_rss_bytes 30
}

@test "gator.ko's captures have memory, and older ones and logs only time" {
	local capture fields='"\(.name)/\(.running_ns)/\(.peak_rss_bytes)/\(.rss_growth_bytes)/\(.read_bytes)"'
	"$ROOT/test/synthetic/readings.py" .
	assert_equal "$(query ".[] | $fields" processes driver-sampled.apc | xargs)" \
		"writer/20000000/500/0/null reader/50000000/300/200/null other/10000000/null/null/null"
	for capture in "$FIXTURES"/release-1.0.0-{recorded,converted}.apc; do
		assert_equal "$(query 'map(.peak_rss_bytes, .page_faults, .written_bytes) | unique | tojson' \
			processes "$capture")" "[null]"
		assert_equal "$(query 'map(.running_ns) | add' processes "$capture")" "$(query .running_ns "$capture")"
	done
}
