#!/usr/bin/env bats
# The page's figures are gator-dump's, for each kind of capture and through every filter.

load helpers

# gatord_tour DIRECTORY CAPTURE FUNCTION
gatord_tour() {
	needs_testdata
	local directory=$GATOR_TESTDATA/captures/$1
	tour worker-a "$3" --image "$directory/workload" --source-dir "$GATOR_TESTDATA/workloads" \
		"$directory/$2"
}

@test "a recording of the demo" {
	needs_perf
	gator-record -o demo -- demo
	tour filter blur demo.apc
}

@test "a recording of known-profile" {
	needs_testdata
	needs_perf
	compile known-profile "$GATOR_TESTDATA/workloads/known-profile.c"
	gator-record -o known -- ./known-profile
	tour worker-a heavy known.apc
}

@test "a recording without samples" {
	needs_perf
	gator-record -r none -o demo -- demo
	tour filter - demo.apc
	assert_equal "$(browse outline)" 'Timeline, Threads, Stalls, Details'
}

@test "a recording without perf" {
	without-perf gator-record -o demo -- demo
	page demo.apc
	browse totals demo.apc
	assert_equal "$(browse outline)" 'Timeline, Threads, Details'
}

@test "a capture by gatord 5" {
	gatord_tour gatord-5.23-cortex-a9 system.apc heavy
}

@test "an unprivileged capture by gatord 6" {
	gatord_tour gatord-6.9-cortex-a53 unprivileged.apc -
}

@test "a capture of a command by gatord 9" {
	gatord_tour gatord-9.7-cortex-a53 app.apc heavy
}

@test "counters split by core" {
	needs_testdata
	local capture=$GATOR_TESTDATA/captures/gatord-9.7-cortex-a53/system.apc
	page "$capture"
	browse perCore "$capture"
}

@test "a capture in gatord's format, with counters split by core" {
	"$ROOT/test/synthetic/gatord.py" .
	tour worker-a - --image "$FIXTURES/release-1.0.0-recorded.apc/known-stacks" 9-system.apc
	browse perCore 9-system.apc
}

@test "a converted log with markers and counters" {
	convert_board_log
	tour sensor - board.apc
	assert_equal "$(browse outline)" 'Timeline, Threads, Stalls, Log, Details'
}

@test "a converted FreeRTOS trace" {
	needs_testdata
	gator-convert -o rtos "$GATOR_TESTDATA/logs/public/freertos-2cores.btf"
	tour Runner - rtos.apc
}

@test "a page of part of a capture" {
	convert_board_log
	page --from 0.2035 --to 0.61 --thread radio board.apc
	browse totals --from 0.2035 --to 0.61 --thread radio board.apc
}

@test "a page of nothing says so" {
	convert_board_log
	page --from 5 board.apc
	assert_equal "$(browse outline)" $'Details\nNothing was recorded in the times and threads asked for.'
}

@test "energy that ends before the capture does is not drawn past its end" {
	printf '%s\n' tid,time 1,0.0 2,0.3 0,1.0 >short.csv
	gator-convert short.csv
	mkdir short.apc/energy
	cat >short.apc/energy/captured.xml <<-END
		<captured version="922">
		  <target sample_rate="10" sources="1" size="1"/>
		  <counters><counter source="0" channel="0" type="Power" resistance="20"/></counters>
		</captured>
	END
	printf '\x0a\x5a' >short.apc/energy/0000000000
	assert_equal "$(query '.[0].mean' counters short.apc)" 0.05
	page short.apc
	browse totals short.apc
}
