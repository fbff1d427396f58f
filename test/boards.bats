#!/usr/bin/env bats
# Boards that the emulator cannot show, from a made-up sysfs and procfs.
# Runs alone.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load board

A53=0x410fd034
A72=0x410fd082
CPU=/sys/devices/system/cpu

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	needs_perf
}

clusters() {
	gator-events counters | sed -n 's/_cnt0$//p' | xargs
}

# take_offline STILL-ONLINE CORE...: an offline core does not say what it is.
take_offline() {
	local core
	board_file $CPU/online "$1"
	for core in "${@:2}"; do
		rm -r "board$CPU/cpu$core/regs"
	done
}

needs_two_cores() {
	needs_perf system
	[[ $(<$CPU/online) == 0-* ]] || skip "needs two cores"
}

# counted_on CLUSTER: the cores on which its first counter has data.
counted_on() {
	query "map(select(.counter == \"ARM_Cortex-$1_cnt0\" and .total != null).core) | join(\" \")" \
		counters --per-core out.apc
}

# x86's msr PMU plays the part: its event 0 always counts, and it has no interrupt.
needs_stand_in() {
	[[ -r /sys/bus/event_source/devices/msr/type ]] || skip "no PMU can stand in for a cluster's"
	STAND_IN=$(</sys/bus/event_source/devices/msr/type)
}

@test "an offline core is taken to be like its neighbours, even core 0" {
	board_cores $A53 $A53 $A53 $A53
	take_offline 1,3 0 2
	board_pmu armv8_pmuv3 8
	assert_equal "$(clusters)" ARM_Cortex-A53
}

@test "a cluster that is all offline is known by its PMU's name" {
	board_cores $A53 $A53 $A72 $A72
	take_offline 0-1 2 3
	board_pmu armv8_cortex_a53 8 cpus 0-1
	board_pmu armv8_cortex_a72 9 cpus 2-3
	assert_equal "$(clusters)" "ARM_Cortex-A53 ARM_Cortex-A72"
}

@test "sparse core numbers are matched with /proc/cpuinfo's" {
	board_file $CPU/present 0,2,4-5
	board_file $CPU/online 2,5
	board_file /proc/cpuinfo $'processor\t: 2' $'CPU implementer\t: 0x41' $'CPU part\t: 0xc07' '' \
		$'processor\t: 5' $'CPU implementer\t: 0x41' $'CPU part\t: 0xc0f'
	board_pmu armv7_little 8 cpus 0,2
	board_pmu armv7_big 9 cpus 4-5
	assert_equal "$(clusters)" "ARM_Cortex-A7 ARM_Cortex-A15"
}

@test "where an old kernel lists no cores, each cluster still gets its own PMU" {
	needs_two_cores
	needs_stand_in
	local little
	for little in armv8_cortex_a53 armv8_pmuv3; do
		rm -rf board
		board_cores $A53 $A72
		board_pmu $little 9999
		board_pmu armv8_cortex_a72 "$STAND_IN"
		gator-record -o out --force -d 0.3 -C Software:Increment
		assert_equal "$(counted_on A53),$(counted_on A72)" ,1
	done
}

@test "a PMU that the kernel refuses costs its counters, and not the capture" {
	board_cores $A53
	board_pmu armv8_pmuv3 9999

	# What runs on a core that the board lacks is not seen.
	run -0 --separate-stderr taskset -c 0 gator-record -o out -C Clock:Cycles,Page-Faults:Faults -- true
	assert_valid out.apc
	assert_contains "$(query '.[] | select(.name == "Cycles").note' counters out.apc)" "the kernel refuses it"
	assert_equal "$(query 'any(.name == "Faults" and .total > 0)' counters out.apc)" true
}

@test "sampling on a PMU that cannot interrupt falls back to the timer" {
	needs_two_cores
	needs_stand_in
	board_cores $A53 $A53
	board_pmu armv8_pmuv3 "$STAND_IN"
	gator-mkconfig --sample Software:Increment=100000 >configuration.xml
	run -0 --separate-stderr gator-record -o out -S yes -- taskset -c 0 known-stacks 25 leaves
	assert_contains "$stderr" "sampling on the timer instead"
	assert_valid out.apc
	assert_equal "$(query '.sample_rate == 1000 and .samples > 0' out.apc)" true
}

@test "cores that are present and never come online are in the capture, and stay empty" {
	needs_two_cores
	local cores=$(($(getconf _NPROCESSORS_CONF) + 3))
	board_file $CPU/present "0-1,$((cores - 1))"
	board_file $CPU/online 0-1
	gator-record -o out -d 0.3
	assert_valid out.apc
	assert_equal "$(query '"\(.cores) \(.complete)"' out.apc)" "$cores true"
	assert_equal "$(query .samples --core $((cores - 1)) out.apc)" 0
}

@test "with no list of cores, or a damaged one, libc's count is used" {
	local list
	for list in '' 3-1 0-99999999999999999999 cores; do
		board_file $CPU/present "$list"
		board_file $CPU/online "$list"
		gator-record -o out --force -- true
		assert_equal "$(query .cores out.apc)" "$(getconf _NPROCESSORS_CONF)"
	done
}

@test "the target is named after the device tree's model" {
	mkdir -p board/sys/firmware/devicetree/base
	printf 'Pine64 RockPro64\0' >board/sys/firmware/devicetree/base/model
	GATOR_MACHINE_ROOT=$PWD/board gator-record -o out -- true
	assert_equal "$(query .target out.apc)" "Pine64 RockPro64"
}
