# Loaded by the browser's tests.

# shellcheck source=test/helpers.bash
. "${BASH_SOURCE[0]%/browser/*}/helpers.bash"

# page [OPTION]... CAPTURE
page() {
	gator-dump html -o report.html "$@"
}

# browse SCENARIO [ARGUMENT]...
browse() {
	node "$ROOT/test/browser/scenarios.js" "$1" report.html "${@:2}"
}

# tour THREAD FUNCTION [OPTION]... CAPTURE
tour() {
	page "${@:3}"
	browse tour "$@"
}

# Makes board.apc, which lasts 1 s. In every 10 ms, sensor runs for 4 and then radio for 2.5.
convert_board_log() {
	awk 'BEGIN {
		print "time_us,task,queue,bytes,marker"
		for (i = 0; i < 100; i++) {
			printf "%d,sensor,%d,%d,%s\n", i * 10000, i, 7 * i, i % 10 ? "" : "frame " i / 10
			printf "%d,radio,%d,3,\n", i * 10000 + 4000, i
			printf "%d,idle,%d,0,\n", i * 10000 + 6500, i
		}
		print "1000000,idle,0,0,"
	}' >board.csv
	gator-convert --counter queue --counter bytes:delta board.csv
}

# compile PROGRAM SOURCE
compile() {
	cc -O1 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls -pthread -o "$1" "$2"
}
