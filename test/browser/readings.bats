#!/usr/bin/env bats
# Readings that would mislead if they were a little different.

load helpers
load ../names

@test "a core that is 0.4% busy is mostly idle" {
	printf '%s\n' time_ms,task 0,idle 500,sqlite3 504,idle 1000,a 1004,b 1007,c 1010,idle >quiet.csv
	gator-convert quiet.csv
	page quiet.apc
	diff - <(browse occupants 0-1 0.5-0.505 0.501-0.502 1-1.01) <<-EOF
		mostly idle
		mostly sqlite3
		sqlite3
		40.0% a
	EOF
}

@test "after gatord's switches end there is no data, and not idleness" {
	needs_testdata
	page "$GATOR_TESTDATA/captures/gatord-9.7-cortex-a53/system.apc"
	browse afterTheSwitches
}

@test "a counter that a filter by thread cannot narrow says so" {
	"$ROOT/test/synthetic/counts.py" out.apc <<-EOF
		Linux_block_rq_wr 0 57000000
		PERF_COUNT_SW_PAGE_FAULTS 2 30 tid=100
		PERF_COUNT_SW_PAGE_FAULTS 2 12 tid=101
		PERF_COUNT_SW_CONTEXT_SWITCHES 3 5
	EOF
	page out.apc
	assert_equal "$(browse filtered 101 Write)" 'Disk IO Write machine-wide: 57 MB total, 57 MB/s'
	assert_equal "$(browse filtered 101 Faults)" 'Page Faults Faults: 12 total, 12/s'
	assert_contains "$(browse filtered 101 Switch)" 'all threads: 5 total'
}

@test "a peak is the same in any window" {
	printf '%s\n' time_ms,tid,bytes 0,1,0 1000,1,0 1001,1,50 3000,1,0 >spike.csv
	gator-convert --counter bytes:delta spike.csv
	page spike.apc

	# The 50 fall in one of 300 parts of 10 ms.
	assert_equal "$(browse peaks bytes | uniq -c | xargs)" '4 peak 5000/s'
}

@test "a marker is named only when the pointer is near it" {
	board_page
	browse markers
}

@test "Escape clears a search, and its rows come back" {
	relay_page
	browse escapeFromSearch
}

@test "a double click opens the frame that was under it, however far the flame graph is scrolled" {
	deep_page
	browse doubleClickWhenScrolled
}

@test "a method that is indented by four spaces keeps its nesting" {
	needs g++
	cat >grid.cc <<-END
		namespace shapes {
		    struct Grid {
		        int sum(int n) {
		            int total = 0;
		            for (int y = 0; y < n; y++)
		                for (int x = 0; x < n; x++)
		                    total += x * y;
		            return total;
		        }
		    };
		}
		int main() { return shapes::Grid().sum(3); }
	END
	g++ -g -o app grid.cc
	samples_in app '_ZN6shapes.*' | capture app
	page app.apc
	assert_equal "$(browse indents shapes::Grid::sum)" '0 4 4 8 12 4 0'
}

@test "a search of the flame graph gives the share of a library, a process or a thread" {
	printf '%s\n' '30 /gone/libzip.so:10 /gone/tool:20' '70 /gone/tool:30' | capture libraries
	page libraries.apc
	diff - <(browse shares libzip app) <<-EOF
		Found in 30 samples (30.0%)
		Found in 100 samples (100.0%)
	EOF
	relay_page
	assert_equal "$(browse shares writer)" 'Found in 55 samples (33.7%)'
}

@test "a link to a function, a thread or a measure that is not there gets a message" {
	relay_page
	browse unknownLinks
}

@test "text that is never ended ends with its thread, and a channel's end is no row" {
	needs_perf
	gator-record -o text -- sh -c '
		annotator channel 1 0 Decoder text 1 closed sleep 100 text 1 "" text 1 open sleep 200 marker exiting
		annotator marker exited sleep 700'
	page text.apc
	browse unendedText
}
