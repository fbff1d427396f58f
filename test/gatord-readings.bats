#!/usr/bin/env bats
# Counters that come in the less plain of gator's ways. synthetic/readings.py describes each capture,
# and these figures are worked out from that.

load helpers

INHERITED=$BATS_FILE_TMPDIR/inherited.apc
FIELDS=("$BATS_FILE_TMPDIR"/fields-{read,period}.apc)
DRIVER=("$BATS_FILE_TMPDIR"/driver-{sampled,unsampled}.apc)

setup_file() {
	"$ROOT/test/synthetic/readings.py" "$BATS_FILE_TMPDIR"
}

# rows TITLE FIELDS [OPTION]... CAPTURE
rows() {
	query ".[] | select(.title == \"$1\") | [$2] | $PLAIN_NUMBERS | join(\"/\")" counters "${@:3}" | xargs
}

@test "what the helper writes obeys the protocol" {
	local capture
	for capture in "$BATS_FILE_TMPDIR"/*.apc; do
		gator-dump check "$capture"
	done
}

@test "inherited events: each thread's count is its own, through a gap, an exec and a reused tid" {
	assert_equal "$(rows Cycles .total "$INHERITED")" 4742
	assert_equal "$(rows Cycles '.core, .total' --per-core "$INHERITED")" "0/4707 1/35"
	assert_equal "$(rows Cycles '.tid, .total' --per-thread "$INHERITED" | xargs -n1 | sort | xargs)" \
		"100/25 101/4000 102/110 103/600 103/7"
}

@test "inherited events: a count falls in the time that its thread ran" {
	assert_equal "$(rows Cycles .total --core 0 --from 20ms --to 40ms "$INHERITED")" 100
	assert_equal "$(query .samples "$INHERITED")" 6
}

@test "the clock frequency is the tracepoint's, in hertz, for the core that it names" {
	local capture
	for capture in "${FIELDS[@]}"; do
		assert_equal "$(rows Clock '.counter[-8:], .core, (.min, .mean, .max | . / 1e6)' --per-core "$capture")" \
			"A53_freq/0/400/700/800 A72_freq/1/1000/1500/2000"
	done
}

@test "an event with an arg sums that field, or holds it as a level" {
	local capture
	for capture in "${FIELDS[@]}"; do
		assert_equal "$(rows Kmem '.tid, .total' --per-thread "$capture")" "101/64 102/4096"
		assert_equal "$(rows Bus '.min, .mean, .max' "$capture")" 100/200/300
		assert_equal "$(rows Cycles .total "$capture")" 1000
	done
}

@test "a field that the capture does not describe has no values, and a warning says so" {
	local capture
	for capture in "${FIELDS[@]}"; do
		assert_equal "$(rows Other .total "$capture")" ""
		assert_equal "$(doubt counter counter "$capture")" ftrace_other
	done
}

@test "a slot with the cycle event counts cycles, which are not added to the cycle counter's" {
	assert_equal "$(rows Cycles '.name, .total' "$BATS_FILE_TMPDIR/slot.apc")" "CPU Cycles/1000 CPU Cycles (cnt0)/1000"
}

@test "gator.ko: waits are kept in spite of nosync, and a tid that was freed is a new thread's" {
	local capture
	for capture in "${DRIVER[@]}"; do
		assert_equal "$(query '.[] | select(.tid > 0) | [.name, (.running_ns, .runnable_ns, .io_wait_ns | . / 1e6)] | join("/")' \
			threads "$capture" | sort | xargs)" "other/10/0/0 reader/50/20/30 writer/20/0/0"
	done
}

@test "gator.ko: the machine's memory is apart from each process's" {
	local capture=${DRIVER[0]}
	assert_equal "$(query ".[] | select(.name == \"Used\") | [.min, .mean, .max] | $PLAIN_NUMBERS | @csv" counters "$capture")" \
		9000,10000,11000
	assert_equal "$(rows Memory 'select(.tid > 0) | .name, .tid, .min, .mean, .max' --per-thread "$capture")" \
		"Resident per process/101/100/200/300 Resident per process/102/500/500/500"
}
