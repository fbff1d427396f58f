#!/usr/bin/env bats
# Software that was not built for us, recorded with no options. A stack counts as whole here by the
# names of its outermost frames, and not only by the recorder's own word.
# Runs alone.

load helpers
load stacks

SOURCES=$FIXTURES/runtimes

# The C library's own start of a thread has a name only where its debug file is installed.
C_ENTRY='__libc_start_main|start_thread|libc\\.so\\.6\\+0x[0-9a-f]+;libc\\.so\\.6\\+0x[0-9a-f]+'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	needs_perf
	needs_tables
}

teardown() {
	local map
	for map in "$BATS_TEST_TMPDIR"/out.apc/perf-*.map; do
		rm -f "/tmp/${map##*/}"
	done
}

# assert_whole PERCENT ENTRIES COMMAND...
assert_whole() {
	gator-record -o out --force -- "${@:3}" >/dev/null
	assert_between "$(percent_under out.apc "$(command -v "$3")" "$2")" "$1" 100
	assert_between "$(percent_cut out.apc)" 0 $((100 - $1))
}

@test "Debian's stripped programs" {
	needs sqlite3 perl
	assert_whole 98 "$C_ENTRY" sqlite3 :memory: 'with recursive c(x) as
		(select 1 union all select x + 1 from c where x < 700000) select count(distinct hex(x)) from c'
	# shellcheck disable=SC2016
	assert_whole 98 "$C_ENTRY" perl -e '$h{$_ % 5000} .= "x$_" =~ s/1+/2/r while times < 0.4 and $_++ < 1e9'
}

@test "Go, whose stacks appear once, with symbols and stripped" {
	needs go
	local flags
	for flags in '' '-s -w'; do
		GOCACHE=$PWD/cache go build -ldflags="$flags" -o program "$SOURCES/nested.go"
		assert_whole 98 'runtime\\.(goexit|mstart|rt0_go|mcall|morestack)[.a-z0-9]*' ./program
		assert_equal "$(stacks out.apc program | grep -E ';main\.inner [0-9]+$' | sed 's/\.abi0//; s/ .*//')" \
			'program;runtime.goexit;runtime.main;main.main;main.outer;main.inner'
	done
	assert_contains "$(gator-dump code main.inner out.apc)" "link it without -s and -w"
}

@test "Rust" {
	needs rustc
	rustc -O -o program "$SOURCES/nested.rs"
	assert_whole 98 "$C_ENTRY" ./program
	assert_stacks out.apc program 'nested::inner' 'nested::outer'
}

@test "node" {
	needs node
	assert_whole 95 "$C_ENTRY" node "$SOURCES/nested.js"
}

@test "Java, whose compiled code keeps no frame pointer" {
	needs javac java
	javac -d . "$SOURCES/Nested.java"
	assert_whole 95 "$C_ENTRY" java Nested

	# These give names and keep outer apart, and leave the frames as they are.
	assert_whole 95 "$C_ENTRY" java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit \
		-XX:CompileCommand=dontinline,Nested::outer Nested
	assert_stacks out.apc Nested.class 'int Nested.fibonacci.int.' \
		'(Interpreter|void Nested.main[^;]*);(Interpreter|int Nested.outer..)'
}
