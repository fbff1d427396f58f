#!/usr/bin/env bats
# A 64-bit board that runs 32-bit programs too. Its emulated PMU counts cycles.

load board

CC=aarch64-linux-gnu-gcc
CC32=arm-linux-gnueabihf-gcc

setup_file() {
	prepare_card arm64 $CC
	cp "$GATOR_BUILD/armhf/gator-record" record32
	compile frames $CC -O2 -fno-omit-frame-pointer
	compile omitted $CC -O2 -fomit-frame-pointer
	compile arm $CC32 -O2 -marm -fno-omit-frame-pointer
	compile thumb $CC32 -O2 -mthumb -fomit-frame-pointer -g
	compile bare $CC32 -O2
	add_stripped omitted $CC
	add_go arm64
	add_wakers $CC
	add_reference reference-frames $CC -O1 -fno-omit-frame-pointer
	add_reference reference-omitted $CC -O2 -fomit-frame-pointer
	boot cortex-a53 cortex-a53.sh
}

# with_cycles FIELD [OPTION]... CAPTURE
with_cycles() {
	query "map(select(.name == \"Cycles\" and .total > 1e7).$1) | unique | join(\" \")" counters "${@:2}"
}

@test "A53: every capture was made, and is valid" {
	assert_all_valid
}

@test "A53: cycles are counted for each core and each thread" {
	assert_equal "$(with_cycles core --per-core cycles.apc)" "0 1"
	assert_contains "$(with_cycles thread --per-thread --core 0 cycles.apc)" first
	assert_contains "$(with_cycles thread --per-thread --core 1 cycles.apc)" second
}

@test "A53: cycles trigger samples, in place of the timer" {
	assert_equal "$(query .sample_rate sampled.apc)" 0
	assert_leaves sampled.apc ../frames
}

@test "A53: auto, and fp with no tables, find the callers of frameless leaves" {
	local capture
	for capture in auto-frames fp-frames; do
		check leaves $capture
		check calls $capture
		check library $capture
	done
	check signal auto-frames
	assert_mostly_whole auto-frames.apc
}

@test "A53: tables needs no frame pointers, and passes through libc and signal handlers" {
	check leaves tables-omitted
	check calls tables-omitted
	check library tables-omitted
	check signal tables-omitted
	assert_mostly_whole tables-omitted.apc
}

@test "A53: stripped programs are whole with no options, through the PLT and the vDSO" {
	assert_stripped omitted
}

@test "A53: so is Go" {
	assert_go
}

@test "A53: so is a 32-bit program that has no tables, with its own vDSO" {
	check leaves auto-bare
	check library auto-bare
	check stacks auto-bare '[_a-z]*clock_gettime(64)?' 'main;run_clock'
	assert_between "$(percent_cut auto-bare.apc)" 0 2
}

@test "A53: a thread that has yet to run is not given its parent's callers" {
	assert_new_threads threads.apc ../omitted
}

@test "A53: 32-bit programs, and a 32-bit recorder" {
	check leaves auto-arm
	check calls auto-arm
	check leaves tables-thumb
	check library tables-thumb
	check signal tables-thumb
	check leaves record32-arm
}

@test "A53: the reference workload's stacks" {
	needs_testdata
	check reference auto-reference-frames
	check reference tables-reference-omitted
}

@test "A53: a core that goes offline, even briefly, is sampled and counted when it is back" {
	local capture
	for capture in plug-system.apc plug-command.apc plug-blink.apc; do
		assert_came_back $capture 1
		assert_contains "$(with_cycles thread --per-thread --core 1 $capture)" after
	done
}

@test "A53: a core that is offline at the start is sampled and counted when it comes" {
	local capture
	for capture in late-system.apc late-command.apc; do
		assert_came_back $capture 1
		assert_contains "$(with_cycles thread --per-thread --core 1 $capture)" after
	done
}

@test "A53: core 0 may be offline too" {
	assert_came_back plug-first.apc 0
	assert_came_back late-first.apc 0
	assert_equal "$(grep _ccnt counters.txt)" ARM_Cortex-A53_ccnt
}

@test "A53: an unprivileged user gets a capture and the remedy, and stacks once allowed" {
	assert_unprivileged
}

@test "A53: a stall is followed to a timer, and a deadlock is found" {
	assert_waits_explained
}

@test "A53: a stall, a request and a crash each leave a snapshot" {
	assert_snapshots
}

@test "A53: an ordinary user gets the stacks of waits, and wake-ups only when tracepoints are allowed" {
	local level
	for level in 1 0 -1; do
		assert_equal "$(longest_wait keeper .function "paranoid$level.apc" --image ../known-wakers)" dawdle
	done
	assert_equal "$(doubt waits text paranoid1.apc)" "wake-ups are not recorded, because kernel.perf_event_paranoid is 1"
	assert_contains "$(doubt waits text paranoid0.apc)" "does not let this user read tracepoints"
	assert_contains "$(doubt waits remedy paranoid0.apc)" "perf_event_paranoid=-1"
	assert_equal "$(doubt waits text paranoid-1.apc)" ""
	assert_equal "$(longest_wait seeker .waker paranoid-1.apc)" keeper
}
