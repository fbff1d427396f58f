#!/usr/bin/env bats
# A run or a wait is a thing that can be pointed at, chosen and stepped from.

load helpers

@test "pointing at a run tells its thread, start and length, why it ended and who woke it" {
	relay_page
	browse pointAtRuns
}

@test "a click selects a run exactly, and keys step to the next and to its waker" {
	relay_page
	browse stepThroughRuns
}

@test "a run or a wait that the page cuts short is a lower bound" {
	make_relay
	page --core 0 --from 5ms --to 55ms relay.apc
	browse cutRuns
}

@test "a drag snaps to switches" {
	relay_page
	browse snapping
}

@test "a run of 400 ns in a converted log can be chosen" {
	printf '%s\n' time_ns,task 0,main 4250,isr 4650,main 10000,main >brief.csv
	gator-convert brief.csv
	page brief.apc
	browse briefRun
}

@test "a thread's row shows running, sleeping, and waiting for a core or for I/O" {
	relay_page
	browse states
}

@test "a gap is drawn as unknown, on its core and in the threads' rows" {
	relay_page '20 gap 0 10' '30 run 0 3'
	browse gaps
}

@test "an arrow leads from the waker to the chosen run" {
	relay_page
	browse arrow
}

@test "the stalls are listed, and each leads to its place with its story" {
	relay_page
	browse stalls
}

@test "threads that sit idle are left out of the stalls until they are asked for" {
	relay_page 'thread '{11..16}' spare'
	browse idlers
}
