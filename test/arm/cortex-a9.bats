#!/usr/bin/env bats
# A 32-bit board. Its emulated PMU opens every event, and counts nothing.

load board

CC=arm-linux-gnueabihf-gcc

# A program whose .debug_frame is apart from it, as a debug package would install it.
split_debug_file() {
	local id
	id=$(readelf -n "$1" | awk '/Build ID/ { print $3 }')
	mkdir -p "debug/.build-id/${id:0:2}"
	"${CC%gcc}objcopy" --only-keep-debug "$1" "debug/.build-id/${id:0:2}/${id:2}.debug"
	"${CC%gcc}strip" --strip-debug "$1"
}

setup_file() {
	prepare_card armhf $CC
	compile frames $CC -O1 -marm -fno-omit-frame-pointer
	compile optimised $CC -O2 -marm -fno-omit-frame-pointer
	compile apcs $CC -O2 -marm -fno-omit-frame-pointer -mapcs-frame
	compile thumb $CC -O2 -mthumb -fomit-frame-pointer -g
	compile exidx $CC -O2 -mthumb -fomit-frame-pointer -funwind-tables
	compile bare $CC -O2 -mthumb -fomit-frame-pointer
	compile static $CC -O2 -static
	add_stripped bare $CC
	add_go arm
	add_wakers $CC
	cp exidx deep
	cp thumb stripped
	split_debug_file stripped
	add_reference reference-frames $CC -O1 -marm -fno-omit-frame-pointer
	add_reference reference-thumb $CC -O2 -mthumb -fomit-frame-pointer -g
	boot cortex-a9 cortex-a9.sh
}

@test "A9: every capture was made, and is valid" {
	assert_all_valid
}

@test "A9: list, choose and record a PMU event" {
	assert_equal "$(grep A9 counters.txt | xargs)" "$(echo ARM_Cortex-A9_{ccnt,cnt{0..5}})"
	assert_contains "$(<list.txt)" Instruction-refill
	assert_equal "$(query '.[] | select(.counter == "ARM_Cortex-A9_cnt0") | "\(.title) \(.total)"' \
		counters capture_001.apc)" "Cache 0"
	assert_equal "$(query .duration_ns capture_001.apc)" 6000000000
}

@test "A9: auto follows GCC's frame records, from leaves, prologues and epilogues" {
	local capture
	for capture in auto-frames auto-optimised; do
		check leaves $capture
		check calls $capture
	done
	assert_mostly_whole auto-frames.apc
}

@test "A9: auto crosses libc's Thumb code by its tables" {
	check stacks auto-optimised compare '.*qsort.*'
	check signal auto-optimised
}

@test "A9: stripped programs with neither tables nor frame pointers are whole with no options" {
	assert_stripped bare
}

@test "A9: a thread that has yet to run is not given its parent's callers" {
	assert_new_threads threads.apc ../bare
}

@test "A9: Go" {
	assert_go
}

@test "A9: a system call returns to the kernel's routine for that, and not the one before" {
	assert_contains "$(stacks auto-bare.apc ../bare)" 'ret_fast_syscall;'
	assert_equal "$(stacks auto-bare.apc ../bare | grep -c __idmap_text_end)" 0
}

@test "A9: a static program's whole stacks are not counted as cut" {
	check stacks auto-static 'heavy|light' 'start_thread;worker;stage'
	check library auto-static
	assert_between "$(percent_cut auto-static.apc)" 0 2
}

@test "A9: fp needs no tables, and knows APCS frames too" {
	local capture
	for capture in fp-optimised fp-apcs; do
		check leaves $capture
		check calls $capture
	done
}

@test "A9: nothing but a caller follows a frame record" {
	assert_contains "$(stacks fp-optimised.apc ../optimised)" ";compare "
	assert_equal "$(stacks fp-optimised.apc ../optimised | grep -E ';(main|compare)[; ]' |
		grep -vE '^optimised(;libc[^;]*)?;(main|compare)[; ]')" ""
}

@test "A9: tables unwinds Thumb by .debug_frame" {
	check leaves tables-thumb
	check calls tables-thumb
	check library tables-thumb
	check signal tables-thumb
	assert_mostly_whole tables-thumb.apc
}

@test "A9: tables unwinds Thumb by .ARM.exidx alone" {
	check leaves tables-exidx
	check library tables-exidx
	check signal tables-exidx
}

@test "A9: tables finds a debug file by its build id" {
	check leaves tables-stripped
}

@test "A9: what cannot be unwound is cut, counted and explained" {
	assert_contains "$(stacks tables-bare.apc ../bare)" ";heavy "
	assert_contains "$(stacks tables-deep.apc ../deep)" ";at_bottom "

	# At a function's first and last instruction, its caller is known with no table.
	assert_equal "$(stacks tables-bare.apc ../bare | grep heavy | grep -vE '^bare(;stage)?;heavy ')" ""
	assert_contains "$(<tables-bare.log)" "in bare, which has no unwind table there; compile it with -funwind-tables, or"
	assert_equal "$(stacks tables-deep.apc ../deep | grep at_bottom | grep -vE '^deep(;descend)+;at_bottom ')" ""
	assert_contains "$(<tables-deep.log)" "raise --stack-size"
}

@test "A9: no byte of the stack is stored" {
	run -1 grep -r hushhush auto-frames.apc tables-thumb.apc
}

@test "A9: the reference workload's stacks" {
	needs_testdata
	check reference auto-reference-frames
	check reference tables-reference-thumb
}

@test "A9: a core that goes offline, even briefly, is recorded when it is back" {
	assert_came_back plug-system.apc 1
	assert_came_back plug-command.apc 1
	assert_came_back plug-blink.apc 1
}

@test "A9: a core that is offline at the start is recorded when it comes" {
	assert_came_back late-system.apc 1
	assert_came_back late-command.apc 1
}

@test "A9: its PMU cannot leave out the kernel, so root counts that too and a user is told why not" {
	assert_contains "$(<auto-frames.log)" "armv7_cortex_a9 cannot leave out the kernel, so its counters include it"
	assert_equal "$(query '.[] | select(.name == "Cycles").total' counters auto-frames.apc)" 0
	assert_contains "$(query '.[] | select(.name == "Cycles").note' counters permitted.apc)" \
		"cannot leave out the kernel, which only root may count while kernel.perf_event_paranoid is 2"
}

@test "A9: an unprivileged user gets a capture and the remedy, and stacks once allowed" {
	assert_unprivileged
}

@test "A9: a stall is followed to a timer, and a deadlock is found" {
	assert_waits_explained
}

@test "A9: a stall, a request and a crash each leave a snapshot" {
	assert_snapshots
}
