#!/usr/bin/env bats
# A capture too large for the page is coarsened. Its totals hold, and the page says what it did.

load helpers

@test "a long log's counters are averaged over bins, until --from and --to narrow it" {
	awk 'BEGIN {
		print "time_us,tid,level,noise,rare,bytes"
		for (i = 0; i < 600000; i++)
			printf "%d,%d,%d,%d,%d,%d\n", i * 700, 1 + i % 3, i % 4 == 0, rand() * 1e9, i % 97 == 0, rand() * 1e9
	}' >long.csv
	gator-convert --counter level --counter noise --counter rare:delta --counter bytes:delta long.csv
	page long.apc
	assert_contains "$(browse outline)" 'This capture is large, so the counters are averaged over bins of'
	browse totals long.apc

	page --from 10 --to 20 long.apc
	assert_equal "$(browse outline)" 'Timeline, Threads, Stalls, Details'
	browse totals --from 10 --to 20 long.apc
}

@test "too many runs are averaged over bins, and the longest stall is still told" {
	# Two threads take turns for 10 us each. Once, the first keeps the core for 7 ms.
	awk 'BEGIN {
		print "time_us,tid"
		for (i = 0; i <= 3600000; i++)
			printf "%d,%d\n", i * 10 + (i > 1000 ? 6990 : 0), 1 + i % 2
	}' >busy.csv
	gator-convert busy.csv
	page busy.apc
	browse withoutRuns
}

@test "too many different stacks are thinned, and each thread keeps its count" {
	needs_perf
	cat >tangle.c <<-'END'
		#include <stdlib.h>
		#include <time.h>

		__attribute__((noinline)) static int descend(int depth)
		{
			for (volatile int i = 0; !depth && i < 20000; i++)
				;
			if (!depth)
				return 0;
			return rand() & 64 ? descend(depth - 1) + 1 : descend(depth - 1) * 3;
		}

		int main(void)
		{
			while (clock() < 4 * CLOCKS_PER_SEC)
				descend(120);
		}
	END
	compile tangle tangle.c
	gator-record -r high -o tangle -- ./tangle
	(($(query .samples tangle.apc) > 30000)) || skip "the kernel allows too low a sample rate"
	page tangle.apc
	assert_contains "$(browse outline)" 'is kept, so counts by function or range are estimates'
	browse totals tangle.apc
}
