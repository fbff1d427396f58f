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

# samples_between FROM TO CORE TID STACK: lines for waits.py, one in each millisecond.
samples_between() {
	seq -f "%g sample $3 $4 $5" "$1" $(($2 - 1))
}

# Makes relay.apc, which lasts 100 ms. Any further lines for waits.py are its arguments.
#
#   core 0    0 reader    10 hog    50 reader    60 hog
#   core 1    0 writer    45 idle   70 writer    80 idle    92 reader
#
# The writer wakes the reader at 40, waits for I/O from 45, and exits at 80.
make_relay() {
	{
		printf '%s\n' 'set scope system' 'thread 1 reader' 'thread 2 writer' 'thread 3 hog' "$@" \
			'0 run 0 1' '0 run 1 2' \
			'10 wait 0 1 main;consume;await_data;k:futex_wait' '10 run 0 3' \
			'40 wake 1 1 thread 2 main;produce;publish;k:futex_wake' \
			'45 wait 1 2 main;produce;save;k:io_schedule io' '45 run 1 0 io' \
			'50 wait 0 3 main;spin preempted' '50 run 0 1 preempted' \
			'60 wait 0 1 main;consume;nap;k:nanosleep' '60 run 0 3' \
			'70 wake 1 2 interrupt 0 k:disk_irq' '70 run 1 2' '80 exit 2' '80 run 1 0' \
			'90 wake 1 1 timer 0 -' '92 run 1 1'
		samples_between 0 10 0 1 'main;consume;parse;copy'
		samples_between 50 60 0 1 'main;consume;parse'
		samples_between 92 100 1 1 'main;consume;parse;parse;scan'
		samples_between 0 25 1 2 'main;produce;encode;copy'
		samples_between 25 45 1 2 'main;produce;encode;parse;scan'
		samples_between 70 80 1 2 'main;produce;encode'
		samples_between 10 50 0 3 'main;spin'
		samples_between 60 100 0 3 'main;spin'
	} | "$ROOT/test/synthetic/waits.py" relay.apc
}

relay_page() {
	make_relay "$@"
	page relay.apc
}

# Most of 1,000 samples are in one stack, of the functions f0 to f59. Beside f10, "fork" has 100.
# Beside f30, "needle_a" has 3, and under f59 "needle_b" has 1.
deep_page() {
	local stack
	stack=$(printf 'f%s;' {0..59})
	{
		printf '%s\n' 'set duration_ns 1000000000' 'thread 1 diver' '0 run 0 1' "999 sample 0 1 ${stack}needle_b"
		samples_between 0 100 0 1 "${stack%%f10;*}fork"
		samples_between 100 103 0 1 "${stack%%f30;*}needle_a"
		samples_between 103 999 0 1 "${stack%;}"
	} | "$ROOT/test/synthetic/waits.py" deep.apc
	page deep.apc
}

board_page() {
	convert_board_log
	page "$@" board.apc
}

# compile PROGRAM SOURCE
compile() {
	cc -O1 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls -pthread -o "$1" "$2"
}
