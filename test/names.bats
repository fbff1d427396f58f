#!/usr/bin/env bats
# Functions are told apart by what they are, and not by their names; and how those names are shown.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load names

# build_namesakes [COMPILER]
build_namesakes() {
	needs "${1:-g++}"
	"${1:-g++}" -O1 -g -o app "$FIXTURES/namesakes.cc"
	samples_in app '_Z.*' | capture app
}

# build_statics [FLAG]...: a.c and b.c each have a helper, and share an inline function.
build_statics() {
	mkdir -p lib
	echo 'extern volatile int sink; static inline void shared(void) { sink = 9; }' >shared.h
	cat >a.c <<-EOF
		#include "shared.h"${PADDING:-}
		__attribute__((noinline)) static void helper(void) { sink = 1; }
		volatile int sink; void (*escaped)(void) = shared; void b(void);
		int main(void) { helper(); shared(); b(); }
	EOF
	cat >lib/b.c <<-EOF
		#include "../shared.h"

		__attribute__((noinline)) static void helper(void) { sink = 2; }
		void b(void) { helper(); shared(); }
	EOF
	cc -O1 "$@" -o app a.c lib/b.c
}

# sample_helpers NAME COUNT-IN-A COUNT-IN-B: the linker keeps them in that order.
sample_helpers() {
	nm -n app | awk -v path="$PWD/app" -v counts="$2 $3" '
		BEGIN { split(counts, count) }
		$3 == "helper" && count[++found] { print count[found], path ":" $1 }' | capture "$1"
}

@test "static functions of one name are two, and say where they are" {
	build_statics -g
	sample_helpers app 5 3
	diff - <(rows '.function, .self, .file, .line, .inlined' app.apc) <<-EOF
		helper 3 $PWD/lib/b.c 3 false
		helper 5 $PWD/a.c 2 false
	EOF
	assert_equal "$(labels app.apc | xargs)" "helper (a.c) helper (b.c)"
	assert_equal "$(gator-dump export --format folded app.apc | xargs)" "app;helper (a.c) 5 app;helper (b.c) 3"
	assert_equal "$(gator-dump export --format pprof app.apc | python3 "$FIXTURES/read-pprof.py" |
		jq -r '.samples[] | "\(.stack[0]) \(.values[0])"' | xargs)" "helper (a.c) 5 helper (b.c) 3"
	assert_equal "$(query 'map(select(.kind == "function") | "\(.self):\(.line)") | join(" ")' callpaths app.apc)" "5:2 3:3"

	local lines_sampled='map(select(.kind == "line" and .self > 0) | "\(.self):\(.function_line)") | join(" ")'
	assert_equal "$(query "$lines_sampled" code helper app.apc)" "5:2 3:3"
	assert_equal "$(query "$lines_sampled" code 'helper (b.c)' app.apc)" "3:3"
}

@test "without debug information they are still two, and their lines are unknown" {
	build_statics
	sample_helpers app 5 3
	assert_equal "$(gator-dump functions --format csv app.apc | xargs)" \
		"function,image,self,total,file,line,inlined helper,app,5,5,a.c,,false helper,app,3,3,b.c,,false"
}

@test "a function that is inlined in two units and also stands alone is one" {
	build_statics -g
	samples_in app 'main|b|shared' >samples
	capture app <samples
	local count
	count=$(cut -d : -f 2 samples | addr2line -f -e app | grep -cx shared)
	assert_between "$count" 3 20
	assert_equal "$(rows '.function, .self, .line, .inlined' app.apc | grep shared)" "shared $count 1 false"
	assert_contains "$(labels app.apc)" "shared [partly inlined]"
	diff - <(query '.[] | select(.function == "shared") | "\(.depth) \(.inlined)"' callpaths app.apc | sort) <<-EOF
		2 false
		3 true
		3 true
	EOF
}

@test "a compiler's clones keep their own names, and those of two files stay apart" {
	local name
	for name in a b; do
		echo "extern volatile int sink; __attribute__((noinline)) static void helper(int n) { sink = n; }
			void $name(void) { helper('$name'); }" >$name.c
	done
	echo 'volatile int sink; int main(void) { return 0; }' >main.c
	gcc -O2 -g -o app a.c b.c main.c
	name=$(nm app | awk '/ helper\./ { print $3 }' | sort -u)
	samples_in app 'helper.*' | capture app
	assert_equal "$(labels app.apc | xargs)" "$name (a.c) $name (b.c)"
}

@test "the kernel's static functions are told apart by address, and generated code only by name" {
	capture app <<-EOF
		5 kernel:1004
		3 kernel:2004
		2 /tmp/perf-100.map:7004
		4 /tmp/perf-100.map:8004
	EOF
	printf '%s t show\n' 1000 2000 >app.apc/kallsyms
	printf '%s 20 JS:*spin a.js:1\n' 7000 8000 >app.apc/perf-100.map
	diff - <(gator-dump export --format folded app.apc) <<-EOF
		app;show (0x1000) 5
		app;show (0x2000) 3
		app;JS:*spin a.js:1 6
	EOF
	assert_equal "$(rows '.file, .line' app.apc | sort -u)" "null null"
}

@test "folded stacks name an image only where two would be alike" {
	echo 'void run(void) {} void only(void) {}' >plugin.c
	cc -shared -o one.so plugin.c
	cp one.so two.so
	{
		samples_in one.so run | head -n 1
		samples_in two.so run 2 | head -n 1
		samples_in two.so only 3 | head -n 1
	} | capture app
	assert_equal "$(gator-dump export --format folded app.apc | xargs)" "app;run (one.so) 1 app;run (two.so) 2 app;only 3"
}

@test "diff pairs namesakes across builds in which they have moved" {
	local changes='map(select(.kind == "function") | "\(.file | sub(".*/"; "")) \(.before) \(.after)") | sort | join(", ")'
	mkdir old new
	(cd old && build_statics -g && sample_helpers ../before 5 3)
	(cd new && PADDING=$'\nvoid added(void) { sink = 7; }' build_statics -g && sample_helpers ../after 5 40 &&
		sample_helpers ../only-b 0 4)
	assert_equal "$(query "$changes" diff before.apc after.apc)" "a.c 5 5, b.c 3 40"
	assert_equal "$(query "$changes" diff before.apc only-b.apc)" "a.c 5 0, b.c 3 4"
	run -1 gator-dump diff --fail-above 10 before.apc after.apc
	assert_contains "$output" "helper (b.c)  <- regressed"
	assert_lacks "$output" "helper (a.c)  <-"
}

@test "diff sums namesakes that it cannot pair, so that none seems to be new" {
	printf '50 kernel:%s\n' 1004 2004 | capture before
	printf '100 kernel:5004\n' | capture after
	printf '%s t show\n' 1000 2000 >before.apc/kallsyms
	printf '%s t show\n' 5000 >after.apc/kallsyms
	assert_equal "$(query '.[] | select(.kind == "function") | "\(.name) \(.before) \(.after)"' \
		diff --fail-above 1 before.apc after.apc)" "show 100 100"
}

@test "inlined lambdas and methods have qualified names, which are whole in JSON" {
	build_namesakes
	diff - <(rows '.function, .line, .inlined' app.apc) <<-'EOF'
		(anonymous namespace)::Parser::run 10 true
		(anonymous namespace)::Printer::run 13 true
		(anonymous namespace)::both(int) 15 false
		geometry::Box<char>::fill() 28 false
		geometry::Box<long>::fill() 28 false
		geometry::alone(char const*, long) 24 false
		geometry::area(double) 23 false
		geometry::area(int) 22 false
		int geometry::twice<int>(int) 25 false
		work() 34 false
		work()::{lambda(char const*)#2}::operator() 37 true
		work()::{lambda(int)#1}::operator() 36 true
	EOF
	assert_contains "$(gator-dump export --format folded app.apc)" "app;work();work()::{lambda(int)#1}::operator() 1"
}

@test "text has short names unless two would be alike, and --full-names restores them" {
	build_namesakes
	diff - <(labels app.apc) <<-'EOF'
		Parser::run [inlined]
		Printer::run [inlined]
		both [partly inlined]
		geometry::Box<char>::fill
		geometry::Box<long>::fill
		geometry::alone
		geometry::area(double)
		geometry::area(int)
		geometry::twice
		work
		work::{lambda#1}::operator() [inlined]
		work::{lambda#2}::operator() [inlined]
	EOF
	local report
	for report in summary functions callpaths 'diff app.apc' 'code alone'; do
		# shellcheck disable=SC2086 # some take an operand
		assert_lacks "$(gator-dump $report app.apc)" "alone(" &&
			assert_contains "$(gator-dump $report -n 20 --full-names app.apc)" "geometry::alone(char const*, long)"
	done
	assert_equal "$(query '.[0].function_line' code 'work::{lambda#2}::operator()' app.apc)" 37
	assert_equal "$(query '.[0].function_line' code Printer::run app.apc)" 13
	assert_equal "$(query 'map(.function) | unique | join(" ")' code work app.apc)" "work()"
}

@test "clang's functions are found at the same lines" {
	build_namesakes clang++
	assert_equal "$(query 'map(.line) | sort | join(" ")' functions app.apc)" "10 13 15 22 23 24 25 28 28 34 36 37"
}

@test "two Rust closures on one line are two" {
	needs rustc
	cat >lib.rs <<-'EOF'
		#![no_std]
		#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
		#[no_mangle] pub fn pick(n: u32) -> fn(u32) -> u32 { if n > 0 { |x| x ^ 5 } else { |x| x & 9 } }
	EOF
	rustc -g -C panic=abort --crate-type cdylib -o app lib.rs
	samples_in app '.*closure.*' | capture app
	assert_equal "$(rows '.function, .line' app.apc | grep -c '^lib::pick::{.*closure.* 3$')" 2
	assert_equal "$(labels app.apc | sort -u | wc -l)" 2
}

@test "generated code without a map earns the flag of its own process's runtime" {
	capture app <<-EOF
		process 200 /opt/bin/node
		1 /tmp/perf-200.map:7000
		process 300 /opt/bin/launcher
		1 /tmp/perf-300.map:7000
		1 /opt/jdk/libjvm.so:10
		process 400 /opt/bin/homemade
		1 /tmp/perf-400.map:7000
	EOF
	run -0 --separate-stderr gator-dump functions --pid 200 app.apc
	assert_equal "$stderr" "gator-dump: hint: generated code has no names; run node with --perf-basic-prof, and record again"
	run -0 --separate-stderr gator-dump functions --pid 300 app.apc
	assert_contains "$stderr" "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
	run -0 --separate-stderr gator-dump functions --pid 400 app.apc
	assert_contains "$stderr" "have the runtime write /tmp/perf-400.map"
}
