#!/usr/bin/env bats
# Code without symbols: PLT stubs, the unwind table's ranges, and .gnu_debugdata.
# shellcheck disable=SC2154,SC2016 # run sets stderr, and awk expands its own variables

load helpers
load names

# build PREFIX [FLAG]...: with the toolchain whose programs have that prefix.
build() {
	needs "$1gcc"
	export TOOLS=$1
	"$1gcc" -O1 -fno-builtin "${@:2}" -o app "$FIXTURES/stubs.c" 2>/dev/null
}

strip_app() {
	cp app whole
	"${TOOLS}strip" app
}

# Every instruction that objdump puts in a stub must be in that stub, and no other in any.
assert_stubs() {
	build "$@"
	instructions app -j .plt -j .plt.sec -j .plt.got -j .iplt | grep -vE ' (\*ABS\*|\.iplt )' >listed
	awk -v path="$PWD/app" '{ print 1, path ":" $1 }' listed | capture app
	assert_contains "$(<listed)" labs@plt
	diff <(awk '$3 ~ /@plt$/ { count[$3]++ } END { for (name in count) print name, count[name] }' listed | LC_ALL=C sort) \
		<(rows '.function, .self' app.apc | grep @plt)

	instructions app -j .plt -j .plt.sec -j .iplt |
		awk -v path="$PWD/app" '$3 ~ /^\*ABS|^\.iplt/ { print 1, path ":" $1 }' | capture indirect
	assert_equal "$(rows .function indirect.apc)" chosen@plt
}

# Each instruction must be named after the FDE that readelf says holds it.
assert_grouped() {
	build "$@"
	instructions app -j .text | grep -E ' (main|first|second) ' >listed
	strip_app
	awk -v path="$PWD/app" '{ print 1, path ":" $1 }' listed | capture app
	diff <(readelf --debug-dump=frames app | sed -n 's/.*FDE.*pc=\(.*\)\.\./\1 /p' | awk "$AWK_HEX"'
		NR == FNR { start[NR] = hex($1); end[NR] = hex($2); next }
		{ for (i in start) if (hex($2) >= start[i] && hex($2) < end[i]) count[start[i] - hex($2) + hex($1)]++ }
		END { for (at in count) printf "app+0x%x %d\n", at, count[at] }' - listed | LC_ALL=C sort) \
		<(rows '.function, .self' app.apc)
	assert_equal "$(query length functions app.apc)" 3
}

# assert_disassembled FUNCTION NAME: `code NAME` begins with the instructions of the function.
assert_disassembled() {
	instructions whole -j .text | awk -v name="$1" '$3 == name { print "0x" $2 }' >wanted
	[[ -s wanted ]]
	diff wanted <(query '.[] | select(.text).address' code "$2" app.apc | head -n "$(wc -l <wanted)")
}

offset_of() {
	instructions whole -j .text | awk -v name="$1" '$3 == name { print $1; exit }'
}

needs_x86() {
	[[ $(uname -m) == x86_64 ]] || skip "needs an x86-64 toolchain"
}

@test "PLT stubs are named on x86-64, with and without branch tracking" {
	needs_x86
	assert_stubs ''
	assert_contains "$(gator-dump code main app.apc)" "<labs@plt>"
	assert_contains "$(query '.[0].text' code labs@plt app.apc)" jmp
	assert_stubs '' -fcf-protection -Wl,-z,ibtplt
}

@test "PLT stubs are named on AArch64, with and without BTI and PAC" {
	assert_stubs aarch64-linux-gnu-
	build aarch64-linux-gnu- -no-pie -mbranch-protection=standard -Wl,-z,force-bti,-z,pac-plt
	instructions app -j .plt | awk -v path="$PWD/app" '$3 == "labs@plt" { print 1, path ":" $1 }' | capture app
	assert_equal "$(rows '.function, .self' app.apc)" "labs@plt 6"
}

@test "PLT stubs are named on 32-bit Arm, short and long" {
	assert_stubs arm-linux-gnueabihf-
	assert_stubs arm-linux-gnueabihf- -Wl,--long-plt
}

@test "stripped code has a row for each function, which can be disassembled" {
	assert_grouped ''
	assert_disassembled first "app+0x$(offset_of first)"
	run -0 gator-dump functions app.apc
	assert_contains "$output" "$PWD/app is stripped"
}

@test "so does AArch64 code at a fixed address, whose unwind table has no index" {
	assert_grouped aarch64-linux-gnu- -no-pie -Wl,--no-eh-frame-hdr
	assert_disassembled main "app+0x$(offset_of main)"
}

# sample_exidx MODE: the Arm and the Thumb code of first and second unwind differently.
sample_exidx() {
	build arm-linux-gnueabihf- "$1" -funwind-tables -fno-toplevel-reorder
	samples_in app 'first|second' | capture app
	strip_app
}

@test "an entry of .ARM.exidx that the linker may have merged is shown as a range" {
	sample_exidx -marm
	assert_lacks "$(readelf -u whole)" "<second>"
	local run
	run=app+0x$(offset_of first)..0x$(offset_of pick)
	assert_equal "$(rows .function app.apc)" "$run"
	assert_disassembled first "$run"
}

@test "one that points into .ARM.extab is one function" {
	sample_exidx -mthumb
	assert_contains "$(readelf -u whole)" "<second>: @"
	assert_equal "$(rows .function app.apc | xargs)" "app+0x$(offset_of first) app+0x$(offset_of second)"
	assert_disassembled second "app+0x$(offset_of second)"
}

@test "Arm code that cannot be unwound is not taken for one function" {
	build arm-linux-gnueabihf-
	samples_in app 'main|first|second' >samples
	strip_app
	capture app <samples
	assert_equal "$(query length functions app.apc)" "$(wc -l <samples)"
	assert_contains "$(gator-dump code "app+0x$(offset_of first)" app.apc)" \
		$'No disassembly available\n(no symbol or unwind table says where this function begins'
}

@test "a symbol without a size does not lend its name to the stripped function after it" {
	cat >lib.s <<-EOF
		.globl exported
		exported: .cfi_startproc; nop; .cfi_endproc
		hidden: .cfi_startproc; nop; .cfi_endproc
	EOF
	cc -shared -nostdlib -o whole lib.s
	strip -o app whole
	echo "1 $PWD/app:$(offset_of exported)"$'\n'"1 $PWD/app:$(offset_of hidden)" | capture app
	assert_equal "$(rows .function app.apc | xargs)" "app+0x$(offset_of hidden) exported"
}

@test "what a signal handler returns to is named, though its symbol begins after the call would" {
	cat >lib.s <<-EOF
		.cfi_startproc; .cfi_signal_frame; nop
		.type restore, %function
		restore: nop; .size restore, . - restore; .cfi_endproc
		.globl handler
		handler: nop; .size handler, . - handler
	EOF
	cc -shared -nostdlib -o whole lib.s
	echo "1 $PWD/whole:$(offset_of handler) $PWD/whole:$(offset_of restore)" | capture app
	assert_equal "$(gator-dump export --format folded app.apc 2>&1)" "app;restore;handler 1"
	strip whole
	assert_equal "$(gator-dump export --format folded app.apc 2>&1)" "app;<signal handler called>;handler 1"
}

@test "of a function's names, the current public one is shown" {
	cat >lib.c <<-EOF
		#define ALIAS(name, target, ...) void name(void) __attribute__((alias(#target), __VA_ARGS__));
		void __seek(void) {}
		ALIAS(seek, __seek, weak) ALIAS(seek64, __seek, weak) ALIAS(sk, __seek, symver("sk@OLD"))
		void strchr_(void) {}
		ALIAS(index_, strchr_, weak)
	EOF
	echo 'OLD { sk; }; NEW { global: *; } OLD;' >versions
	gcc -shared -fPIC -Wl,--version-script=versions -o whole lib.c
	printf '1 %s\n' "$PWD/whole:$(offset_of __seek)" "$PWD/whole:$(offset_of strchr_)" | capture app
	strip whole
	assert_equal "$(labels app.apc | xargs)" "seek strchr_"
}

@test ".gnu_debugdata names stripped functions, unless it is damaged" {
	needs xz
	build '' -g -fno-toplevel-reorder
	samples_in app 'first|second' | capture app
	strip_app
	objcopy --only-keep-debug whole debug
	objcopy --strip-all --keep-symbol first debug mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz app
	assert_equal "$(rows .function app.apc | xargs)" "app+0x$(offset_of second) first"

	truncate -s -40 mini.xz
	objcopy --update-section .gnu_debugdata=mini.xz app
	assert_equal "$(rows .function app.apc | xargs)" "app+0x$(offset_of first) app+0x$(offset_of second)"
}
