#!/bin/sh
# Debian's own perf records, and then says what it reads in each recording.
# shellcheck source=test/arm/guest/common.sh
. ./common.sh

# sample NAME OPTION...
sample() {
	name=$1
	shift
	LD_LIBRARY_PATH=/card/perf perf/perf record -q -o "out/$name.data" "$@" &&
		LD_LIBRARY_PATH=/card/perf perf/perf script -G -F ip,sym,dso -i "out/$name.data" >"out/$name.txt" ||
		echo "$name" >>out/failures
}

sample walked -F 250 -g -- ./frames 30 leaves
sample copied -F 250 -z -e cpu-clock --call-graph dwarf,4096 -- ./omitted 30 leaves library
sample thumb -F 250 -z -e cpu-clock --call-graph dwarf,4096 -- ./thumb 30 leaves library
busybox grep -E ' [tTwW] ' /proc/kallsyms >out/kallsyms
