#!/usr/bin/env bats
# Debian's perf records on a Cortex-A53, and this machine converts what it wrote.

load board
load ../perf

CC=aarch64-linux-gnu-gcc

# add_with_libraries FILE: from the unpacked packages, but for those that every board has.
add_with_libraries() {
	local library
	cp -L "$1" perf
	for library in $(readelf -d "$1" | awk -F '[][]' '/NEEDED/ { print $2 }'); do
		[[ -e perf/$library || $library == @(libc|libm|libgcc_s|ld-*).so.* ]] ||
			add_with_libraries "$(find "$UNPACKED/perf" -name "$library" -print -quit)"
	done
}

setup_file() {
	local name
	prepare_card arm64 $CC
	mkdir perf
	add_with_libraries "$UNPACKED/perf/usr/bin/perf"
	compile frames $CC -O2 -fno-omit-frame-pointer
	compile omitted $CC -O2 -fomit-frame-pointer
	compile thumb arm-linux-gnueabihf-gcc -O2 -mthumb
	boot cortex-a53 perf.sh

	# As a user would, who has the board's programs in one folder and its libraries in a sysroot.
	cd "$CARD/out" || return
	for name in walked copied thumb; do
		gator-convert --kallsyms kallsyms --sysroot / --image ../frames --image ../omitted --image ../thumb \
			$name.data 2>$name.log
	done
}

@test "perf on an A53: every recording was made, and its capture is valid" {
	assert_all_valid
	assert_contains "$(gator-dump walked.apc)" aarch64
}

@test "perf on an A53: each function has the samples that perf gives it" {
	assert_agrees walked.txt frames walked.apc
	assert_agrees copied.txt omitted copied.apc
	assert_agrees thumb.txt thumb thumb.apc
}

@test "perf on an A53: the kernel's samples have names" {
	assert_equal "$(our_selves '[kernel]' walked.apc | awk '!/[+]0x/ { n += $2 } END { print n }')" \
		"$(grep -c kernel.kallsyms walked.txt)"
}

@test "perf on an A53: cycles are the default event, and a measure" {
	assert_contains "$(<walked.log)" "samples of cycles"
	assert_equal "$(query '.[0].function' functions --measure cycles walked.apc)" heavy
}

@test "perf on an A53: the link register gives a leaf its caller" {
	assert_leaves walked.apc ../frames
}

@test "perf on an A53: copied stacks of AArch64 and Thumb code are unwound here" {
	assert_leaves copied.apc ../omitted
	assert_library copied.apc ../omitted
	assert_leaves thumb.apc ../thumb
	assert_library thumb.apc ../thumb
}
