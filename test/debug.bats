#!/usr/bin/env bats
# GATOR_DEBUG=1, the trace of what was opened, searched and refused.
# shellcheck disable=SC2154 # run sets stderr

load helpers

@test "gator-dump traces its search for an image, and its report is the same" {
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	mkdir wrong text
	cp "$(command -v sleep)" wrong/demo
	echo words >text/demo
	GATOR_DEBUG=1 run -0 --separate-stderr gator-dump functions --image wrong/demo --image text/demo in.apc
	assert_contains "$stderr" "gator-dump: debug: opened in.apc/captured.xml"
	assert_contains "$stderr" "debug: cannot open in.apc/kallsyms: No such file or directory"
	assert_contains "$stderr" "debug: searching for the image "
	assert_contains "$stderr" "debug: refused wrong/demo: its build id is "
	assert_contains "$stderr" "debug: refused text/demo: it is not an ELF file"
	assert_contains "$stderr" "debug: opened in.apc/demo"
	assert_equal "$output" "$(gator-dump functions in.apc)"
}

@test "there is no trace unless it is asked for" {
	local value
	for value in "" 0 no; do
		GATOR_DEBUG=$value run -0 gator-dump threads "$FIXTURES/protocol-23-v1.apc"
		assert_lacks "$output" debug:
	done
}

@test "the recorder traces the perf events that it is refused, and says nothing twice" {
	GATOR_DEBUG=1 run -0 --separate-stderr without-perf gator-record -o out -- sleep 0.3
	assert_contains "$stderr" "gator-record: debug: perf event of type 1, config 0x9, pid 0, core -1: Operation not permitted"
	assert_equal "$(sort <<<"$stderr" | uniq -d)" ""
}

@test "the other commands trace their files, whose names stay text" {
	printf '%s\n' tid,time 1,0 0,1 >$'log\e.csv'
	GATOR_DEBUG=1 run -0 gator-convert -o out $'log\e.csv'
	assert_contains "$output" 'gator-convert: debug: opened log\x1b.csv'
	assert_contains "$output" "debug: tried as comma-separated columns: 2 records and 0 bad lines"
	GATOR_DEBUG=1 run -0 gator-mkconfig --check "$FIXTURES/configuration-3.xml"
	assert_contains "$output" "gator-mkconfig: debug: opened $FIXTURES/configuration-3.xml"
	GATOR_DEBUG=1 run -0 gator-events list
	assert_contains "$output" "gator-events: debug: searched for /sys/"
}
