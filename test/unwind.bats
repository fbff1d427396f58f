#!/usr/bin/env bats
# Call stacks on this machine. test/arm has those of Arm.
# Runs alone.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load stacks

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	[[ $(uname -m) == x86_64 ]] || skip "not x86-64"
	needs_perf
}

needs_tables() {
	grep -q 'HAVE_UNWIND_TABLES = 1' "$GATOR_BUILD/config.mk" || skip "built without libdw"
}

# record 'OPTION...' SHAPE...
record() {
	# shellcheck disable=SC2086
	run -0 --separate-stderr gator-record -o out --force -k yes $1 -- ./program 30 "${@:2}"
	assert_valid out.apc
}

@test "fp follows frame pointers, however much stack lies between them" {
	compile program cc -O0 -fno-omit-frame-pointer
	record '--unwind fp' leaves deep
	assert_leaves out.apc program
	assert_stacks out.apc program at_bottom "main;run_deep$(printf ';descend%.0s' {1..40})"
	assert_lacks "$stderr" "cut short"
}

@test "auto finds the callers of frameless leaves, prologues and epilogues" {
	needs_tables
	compile program cc -O2 -fno-omit-frame-pointer -momit-leaf-frame-pointer
	record '' leaves calls signal
	assert_leaves out.apc program
	assert_calls out.apc program
	assert_stacks out.apc program in_handler on_signal
	assert_lacks "$stderr" "cut short"
}

@test "tables needs no frame pointers, and passes through libc and signal handlers" {
	needs_tables
	compile program cc -O2 -fomit-frame-pointer
	record '--unwind tables' leaves calls library signal
	assert_leaves out.apc program
	assert_calls out.apc program
	assert_library out.apc program
	assert_signal out.apc program
	assert_between "$(percent_cut out.apc)" 0 5
}

@test "tables passes through the vDSO" {
	needs_tables
	compile program cc -O2
	gator-record -o out -k yes --unwind tables -- ./program 30 clock
	assert_stacks out.apc program '[_a-z]*clock_gettime' 'main;run_clock'
}

@test ".debug_frame alone will do" {
	needs_tables
	compile program cc -O2 -g -fomit-frame-pointer -fno-asynchronous-unwind-tables
	assert_contains "$(readelf -S program)" .debug_frame
	record '--unwind tables' leaves library
	assert_leaves out.apc program
	assert_library out.apc program
}

@test "a stack deeper than the copy is cut, until --stack-size is raised" {
	needs_tables
	compile program cc -O2 -fomit-frame-pointer
	record '--unwind tables' deep
	assert_contains "$stderr" "raise --stack-size"
	assert_between "$(percent_cut out.apc)" 90 100
	assert_contains "$(stacks out.apc program)" ";at_bottom "
	assert_equal "$(stacks out.apc program | grep at_bottom | grep -vE '^program(;descend)+;at_bottom ')" ""

	record '--unwind tables --stack-size 60' deep
	assert_stacks out.apc program at_bottom 'main;run_deep(;descend)+'
	assert_between "$(percent_cut out.apc)" 0 10
}

@test "with no tables a stack ends at its leaf, and the summary names the flags" {
	needs_tables
	compile program cc -O2 -fomit-frame-pointer -fno-asynchronous-unwind-tables
	record '--unwind tables' leaves
	assert_contains "$(stacks out.apc program)" ";heavy "
	assert_equal "$(stacks out.apc program | grep heavy | grep -v '^program;heavy ')" ""
	assert_between "$(percent_cut out.apc)" 90 100
	assert_contains "$(query '.warnings[]' out.apc)" "cut short; compile with -g or -funwind-tables"
}

@test "with no frame pointers, fp advises them or tables" {
	compile program cc -O2 -fomit-frame-pointer
	record '--unwind fp' leaves
	assert_contains "$stderr" "-fno-omit-frame-pointer, or record with --unwind tables"
}

@test "only addresses are stored, and no byte of the stack" {
	needs_tables
	compile program cc -O2 -fomit-frame-pointer
	record '--unwind tables' leaves
	assert_leaves out.apc program
	run -1 grep -r hushhush out.apc
	assert_between $(($(stat -c %s out.apc/0000000000) / $(query .samples out.apc))) 1 400
}

@test "a bad method or size is refused" {
	run -2 gator-record --unwind dwarf -- true
	run -2 gator-record --stack-size 0 -- true
	run -2 gator-record --stack-size 64 -- true
}

@test "the reference workload's stacks, by both methods" {
	needs_testdata
	needs_tables
	local method
	for method in auto:-fno-omit-frame-pointer tables:-fomit-frame-pointer; do
		cc -O2 "${method#*:}" -pthread -o program "$GATOR_TESTDATA/workloads/known-profile.c"
		gator-record -o out --force --unwind "${method%:*}" -- ./program 50
		assert_valid out.apc
		assert_stacks out.apc program 'heavy|light' 'worker_a;stage'
	done
}
