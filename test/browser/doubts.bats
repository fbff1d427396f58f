#!/usr/bin/env bats
# The page shows gaps, doubts, and what is unknown or not the subject's own.

load helpers

@test "a gap is unknown time on its core, and a doubt below the views and ranges that it touches" {
	printf '%s\n' time_ms,tid 0,1 200,2 '# 40 events lost' 600,1 800,idle 1000,idle >lossy.csv
	gator-convert lossy.csv
	page lossy.apc
	diff - <(browse readings 'Core 0' 0-1 0.7-0.9) <<-EOF
		40.0% busy, 20.0% idle, 40.0% unknown
		50.0% busy, 50.0% idle
	EOF
	diff - <(browse doubts 0.1-0.3 0.7-0.9 | sed 's/ · .*//') <<-EOF
		0.1-0.3 Timeline: core 0 lost 40 records
		0.1-0.3 Threads: core 0 lost 40 records
		0.1-0.3 Stalls: core 0 lost 40 records
		0.1-0.3 Details: -
		0.7-0.9 Timeline: -
		0.7-0.9 Threads: -
		0.7-0.9 Stalls: -
		0.7-0.9 Details: -
	EOF
}

@test "without samples in the kernel a core is only busy, and the machine's counters are labelled" {
	needs_perf
	gator-record -k yes -C Memory:Used,Page-Faults:Faults -o out -- taskset -c 0 unruly spin 150
	page out.apc
	[[ $(browse readings 'Core 0' 0-0.1) =~ ^[0-9.]+%\ busy$ ]]
	assert_equal "$(browse labels | grep machine-wide)" MemoryUsedmachine-wide
}
