# Each file boots its board once, to make every capture. Its tests then read them in $CARD/out.
# A capture of stacks is called METHOD-PROGRAM.

load ../helpers
load ../stacks
load ../wakers

export CARD=$BATS_FILE_TMPDIR/card

setup() {
	cd "$CARD/out" || return
}

# prepare_card ARCHITECTURE COMPILER
prepare_card() {
	mkdir "$CARD" && cd "$CARD" || return
	cp "$GATOR_BUILD/$1"/gator-{record,events,mkconfig} "$ROOT/test/arm/guest/common.sh" .
	"$2" -D_GNU_SOURCE -o run-as "$ROOT/test/workloads/run-as.c"
}

# add_reference OUTPUT COMPILER [FLAG]...
add_reference() {
	local source=$GATOR_TESTDATA/workloads/known-profile.c
	[[ ! -f $source ]] || "${@:2}" -pthread -o "$1" "$source"
}

# add_wakers COMPILER
add_wakers() {
	"$1" -D_GNU_SOURCE -O2 -g -pthread -o known-wakers "$ROOT/test/workloads/known-wakers.c"
}

# add_go ARCHITECTURE: in Go's name for it.
add_go() {
	! command -v go >/dev/null ||
		GOARCH=$1 GOCACHE=$BATS_FILE_TMPDIR/go go build -o nested "$FIXTURES/runtimes/nested.go"
}

# add_stripped PROGRAM COMPILER
add_stripped() {
	"${2%gcc}strip" -o "$1-stripped" "$1"
}

# boot BOARD SCRIPT: boot.sh lists the boards.
boot() {
	cp "$ROOT/test/arm/guest/$2" run.sh
	"$ROOT/test/arm/boot.sh" "$1" "$CARD"
}

# check ASSERTION METHOD-PROGRAM [ARGUMENT]...
check() {
	"assert_$1" "$2.apc" "../${2#*-}" "${@:3}"
}

assert_all_valid() {
	local capture
	assert_equal "$(cat failures 2>/dev/null)" ""
	assert_some ./*.apc
	for capture in *.apc; do
		assert_valid "$capture"
	done
}

assert_reference() {
	assert_stacks "$1" "$2" 'heavy|light' 'worker_a;stage'
}

# assert_sampled CAPTURE THREAD CORE
assert_sampled() {
	(($(query 'map(.samples) | add // 0' threads --thread "$2" --core "$3" "$1") >= 10)) ||
		fail "$1 has too few samples of $2 on core $3"
}

# assert_came_back CAPTURE CORE
assert_came_back() {
	assert_sampled "$1" during $((1 - $2))
	assert_sampled "$1" after "$2"
	assert_contains "$(query '.warnings[]' "$1")" "core $2 came online"
}

assert_unprivileged() {
	assert_contains "$(<unprivileged.log)" "kernel.perf_event_paranoid is 3"
	assert_contains "$(<unprivileged.log)" "sudo sysctl kernel.perf_event_paranoid="
	assert_equal "$(query '"\(.complete) \(.samples) \(.running_ns > 0)"' unprivileged.apc)" "true 0 true"
	assert_leaves permitted.apc ../frames
	local capture
	for capture in unprivileged permitted; do
		assert_equal "$(query 'map("\(.name) \(.peak_rss_bytes > 0) \(.read_bytes > 0) \(.lower_bounds)") | .[]' \
			processes $capture.apc)" "frames true true "
	done
}

# A short run under emulation spends much of its time in the loader, which has few tables.
assert_mostly_whole() {
	assert_between "$(percent_cut "$1")" 0 40
}

assert_go() {
	needs go
	local callers='runtime[.]goexit[.a-z0-9]*;runtime[.]main;main[.]main;main[.]outer'
	assert_stacks auto-nested.apc ../nested 'main[.]inner' "$callers"

	# Not all: the runtime preempts other functions too, and its handler runs on another stack.
	assert_stacks auto-nested.apc ../nested 'runtime[.]asyncPreempt([.]abi0)?' "$callers;main[.]inner" 50
	assert_equal "$(stacks auto-nested.apc ../nested | grep '^nested;runtime\.sysmon;')" ""
}

# assert_stripped PROGRAM: the unstripped copy gives the names.
assert_stripped() {
	check leaves "auto-$1"
	check calls "auto-$1"
	check library "auto-$1"
	check signal "auto-$1"
	check stacks "auto-$1" '[_a-z]*clock_gettime(64)?' 'main;run_clock'
	assert_between "$(percent_cut "auto-$1.apc")" 0 2
	assert_between "$(percent_cut busybox.apc)" 0 2
}

assert_waits_explained() {
	assert_story story.apc --image ../known-wakers
	assert_story story-system.apc --image ../known-wakers
	assert_deadlock deadlock.apc --image ../known-wakers
}

# The board may be so slow that another of seeker's waits is the first to pass the limit.
assert_snapshots() {
	assert_equal "$(query '"\(.trigger) \(.snapshot_start_ns > 0)"' flight_001.apc)" "stall:seeker>190ms true"
	assert_equal "$(query '.[0].thread' why flight_001.apc)" seeker
	assert_contains "$(query '.[0].stack' why --image ../known-wakers flight_001.apc)" ";seeker;"
	assert_equal "$(query '"\(.trigger) \(.duration_ns >= 1e9)"' asked_001.apc)" "request true"
	assert_between "$(query '.[] | select(.pid == 1).peak_rss_bytes' processes asked_001.apc)" 1e4 1e7
	assert_equal "$(query .exit_signal asked_002.apc)" SIGSEGV
}
