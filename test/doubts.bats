#!/usr/bin/env bats
# Doubts and gaps in reports, from logs and stored captures whose figures are worked out by hand.
# shellcheck disable=SC2154 # run sets stderr

load helpers

# switch CORE MS FROM STATE TO
switch() {
	printf 't%s-%s [%03d] d..2 1.%03d000: sched_switch: prev_comm=t%s prev_pid=%s prev_prio=120 prev_state=%s ==> next_comm=t%s next_pid=%s next_prio=120\n' \
		"$3" "$3" "$1" "$2" "$3" "$3" "$4" "$5" "$5"
}

# Core 0 is unknown from 30 to 70 ms. Thread 1 runs for 20 ms before that and 30 ms after, and thread 2
# for 10 ms. On core 1, thread 3 is preempted from 10 to 80 ms, but may have run on core 0 from 30.
convert_lossy_log() {
	{
		switch 0 0 0 R 1
		switch 1 0 0 R 3
		switch 1 10 3 R 4
		switch 0 20 1 S 2
		switch 0 30 2 R 1
		echo "CPU:0 [LOST 400 EVENTS]"
		switch 0 70 2 S 1
		switch 1 80 4 S 3
		switch 1 90 3 S 0
		switch 0 100 1 S 0
	} >lossy.txt
	gator-convert lossy.txt >/dev/null 2>&1
}

# in_ms JQ-FILTER REPORT [OPTION]... CAPTURE
in_ms() {
	query "[$1] | map(if . then . / 1e6 else . end) | tojson" "${@:2}"
}

@test "a log's lost events are a gap, which belongs to nobody" {
	convert_lossy_log
	assert_valid lossy.apc
	assert_equal "$(in_ms '.running_ns, .idle_ns, .unknown_ns' lossy.apc)" "[150,10,40]"
	assert_equal "$(in_ms 'sort_by(.tid)[1:][].running_ns' threads lossy.apc)" "[50,10,20,70]"
	assert_equal "$(in_ms 'sort_by(.tid)[1:][].runnable_ns' threads lossy.apc)" "[0,0,20,0]"
	assert_contains "$(gator-dump lossy.apc)" "Gaps     40.000 ms"
}

@test "a gap counts for a range and a core only if it is inside them" {
	convert_lossy_log
	local fields='"\(.lost) \(.unknown_ns / 1e6) \(.doubts | length)"'
	assert_equal "$(query "$fields" lossy.apc)" "400 40 2"
	assert_equal "$(query "$fields" --to 30ms lossy.apc)" "0 0 0"
	assert_equal "$(query "$fields" --from 70ms lossy.apc)" "0 0 0"
	assert_equal "$(query "$fields" --to 40ms lossy.apc)" "100 10 2"
	assert_equal "$(query "$fields" --from 40ms lossy.apc)" "300 30 2"
	assert_equal "$(query "$fields" --tid 1 lossy.apc)" "400 40 2"

	# Thread 3's wait on the other core is cut short by it.
	assert_equal "$(query "$fields" --core 1 lossy.apc) $(doubt_codes --core 1 lossy.apc)" "0 0 1 gap"
}

@test "a gap shows in the timeline and in a trace" {
	convert_lossy_log
	assert_equal "$(query 'map(.["CPU: Unknown [core 0]"] + 0) | tojson' timeline --bin 20ms lossy.apc)" "[0,50,100,50,0]"
	assert_contains "$(gator-dump timeline --bin 10ms lossy.apc)" "CPU: Unknown [core 0]       |   @@@@   |"
	assert_equal "$(gator-dump export --format trace-json lossy.apc |
		jq -c '.traceEvents[] | select(.name | startswith("Unknown")) | [.ts + 0, .dur + 0, .args.core]')" "[30000,40000,0]"
}

@test "a loss that names no core is a gap on all, and one at either end reaches that end" {
	printf '%s\n' time_ms,cpu,tid 0,0,1 0,1,2 10,0,3 '# 5 events lost' 30,0,1 50,1,2 60,0,3 >all.csv
	gator-convert all.csv
	assert_equal "$(query .lost all.apc) $(in_ms '.running_ns, .unknown_ns' all.apc)" "5 [60,60]"

	{
		switch 0 0 0 R 1
		echo "CPU:1 [LOST 7 EVENTS]"
		switch 1 25 0 R 2
		switch 0 40 1 S 3
		echo "CPU:0 [LOST 2 EVENTS]"
		switch 1 50 2 S 0
	} >ends.txt
	gator-convert ends.txt
	assert_equal "$(query .lost ends.apc) $(in_ms '.running_ns, .unknown_ns' ends.apc)" "9 [65,35]"

	printf '%s\n' '1 0' '# 2026 run: no events were lost' '2 10' '1 30' >none.txt
	gator-convert none.txt
	assert_equal "$(query '"\(.lost) \(.unknown_ns) \(.running_ns)"' none.apc)" "0 0 30"
}

@test "random logs that lose stretches of events never give more than the truth" {
	"$ROOT/test/lossy-logs.py" 1 15
}

@test "a doubt has a code, its sentence, a remedy and what it touches" {
	convert_lossy_log
	assert_equal "$(query '.doubts[0] | tojson' lossy.apc)" "$(jq -nc '{code: "loss", text: "core 0 lost 400 records",
		remedy: "give the tracer a larger buffer", touches: ["samples", "times", "counters"],
		from_ns: 30000000, to_ns: 70000000, core: 0, image: null, counter: null}')"
	assert_equal "$(query '.warnings == (.doubts | map(.text))' lossy.apc)" true
}

# reports_with SENTENCE CAPTURE
reports_with() {
	local report
	for report in summary threads functions callpaths timeline counters energy log frames check \
		'html -o page.html' 'export --format folded' 'export --format trace-json'; do
		# shellcheck disable=SC2086
		if gator-dump $report "$2" 2>&1 >stdout | grep -qF "$1" || grep -qF "$1" stdout; then
			echo "${report##* }"
		fi
	done | xargs
}

@test "every report prints the doubts that touch it, and no others" {
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	local code
	for code in stacks switches energy annotations recorder newer; do
		sed -i "s|</capture_info>|<note code='$code' text='about-$code'/>&|" in.apc/capture-info.xml
	done
	assert_equal "$(reports_with about-stacks in.apc)" "summary functions callpaths page.html folded trace-json"
	assert_equal "$(reports_with about-switches in.apc)" "summary threads timeline energy page.html trace-json"
	assert_equal "$(reports_with about-energy in.apc)" "summary timeline counters energy page.html trace-json"
	assert_equal "$(reports_with about-annotations in.apc)" "summary log page.html trace-json"
	assert_equal "$(reports_with about-recorder in.apc)" summary
	assert_equal "$(doubt note text in.apc)" about-newer
}

@test "every code of doubt is in the manual" {
	local codes code
	codes=$(grep -oP '\] = \{ \.name = "\K[^"]+' "$ROOT/common/capture/doubts.c")
	assert_some "$codes"
	for code in $codes; do
		grep -qx ".It Cm $code" "$ROOT/man/gator-doubts.7" || fail "gator-doubts.7 lacks $code"
	done
}

@test "without its side file a capture has no scope and no count of losses, and says which file" {
	convert_lossy_log
	cp -r "$FIXTURES/protocol-23-v1.apc" stored.apc
	local capture
	for capture in lossy.apc stored.apc; do
		rm $capture/capture-info.xml
		assert_equal "$(query '[.scope, .lost, .unknown_ns, .idle_ns, .cut_stacks] | tojson' $capture)" \
			'["unknown",null,null,null,null]'
		assert_contains "$(doubt missing-file text $capture)" "capture-info.xml is missing"
		assert_contains "$(gator-dump threads $capture 2>&1)" "capture-info.xml is missing"
		assert_lacks "$(gator-dump $capture)" "whole system"
	done
	assert_equal "$(in_ms .running_ns lossy.apc)" "[150]"
}

@test "without the file of gaps, the unknown time is itself unknown" {
	convert_lossy_log
	local size
	for size in 10 0; do
		truncate -s $size lossy.apc/extras
		assert_equal "$(query '"\(.lost) \(.unknown_ns) \(.running_ns / 1e6)"' lossy.apc)" "400 null 150"
		assert_contains "$(doubt missing-file text lossy.apc)" "the file extras"
	done
}

@test "frames of unknown types in the file of gaps are skipped" {
	convert_lossy_log
	{
		head -c 6 lossy.apc/extras
		printf '\3\0\0\0\77ab'
		tail -c +7 lossy.apc/extras
	} >longer
	mv longer lossy.apc/extras
	assert_equal "$(in_ms .unknown_ns lossy.apc) $(doubt_codes lossy.apc)" "[40] gap loss"
}

@test "gaps that overlap are a flaw, and count once" {
	convert_lossy_log
	tail -c +7 lossy.apc/extras >again
	cat again >>lossy.apc/extras
	assert_equal "$(in_ms .unknown_ns lossy.apc)" "[40]"
	run -1 gator-dump check lossy.apc
	assert_contains "$output" "gaps that overlap"
}

@test "an older capture's losses have no times, and it says so" {
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	sed -i '0,/lost="0"/s//lost="12"/' in.apc/capture-info.xml
	assert_equal "$(query '"\(.lost) \(.unknown_ns)"' --from 0.2 in.apc)" "12 null"
	assert_contains "$(doubt gap text in.apc)" "does not say when records were lost"
}

@test "an older capture is still judged for too few samples, and for user space only" {
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	assert_equal "$(doubt_codes in.apc)" ""
	sed -i 's/sample_rate="1000"/sample_rate="4000"/' in.apc/captured.xml
	sed -i "s|</capture_info>|<note text='recording only user space, because so'/>&|" in.apc/capture-info.xml
	assert_equal "$(doubt_codes in.apc)" "unsampled user-space"
	assert_contains "$(doubt unsampled text in.apc)" "only 42.250 ms of the 175.406 ms"
	assert_equal "$(query 'map(.["CPU: User [core 0]"]) | unique | tojson' timeline in.apc)" "[null]"
}

@test "a kallsyms that is cut short, anywhere, names nothing wrongly" {
	printf '%s\n' '1 kernel:1010' '2 kernel:2010' '4 kernel:3010' | "$ROOT/test/synthetic/samples.py" in.apc
	printf '%s\n' '1000 T first' '2000 T second' '3000 T third' >whole
	sed -i "s/<capture_info /&kallsyms_size='$(stat -c %s whole)' /" in.apc/capture-info.xml
	local named='map(select(.function | test("0x") | not) | "\(.function)=\(.self)") | sort | join(" ")' size
	for size in 0 8 13 20 27 37 39; do
		head -c $size whole >in.apc/kallsyms
		assert_equal "$size: $(query "$named" functions in.apc)" "$size: $( ((size < 27)) || echo first=1)"
		assert_contains "$(doubt symbols text in.apc)" "kallsyms is cut short"
	done
	cp whole in.apc/kallsyms
	assert_equal "$(query "$named" functions in.apc)$(doubt_codes in.apc)" "first=1 second=2 third=4"
}

@test "the recorder states the size of its kallsyms" {
	needs_perf system
	gator-record -o out -- unruly kernel 50
	[[ -f out.apc/kallsyms ]] || skip "the kernel's addresses are hidden"
	sed -i '$d' out.apc/kallsyms
	assert_contains "$(doubt symbols text out.apc)" "kallsyms is cut short"
}

@test "the machine's counters are labelled in every report on a command" {
	needs_perf
	gator-record -o out -C Disk-IO:Write,Memory:Used,Page-Faults:Faults -- unruly spin 120
	local wide='map(select(.note | test("machine-wide")).title) | join(",")'
	assert_equal "$(query "$wide" counters out.apc)" "Disk IO,Memory"
	assert_equal "$(query ".counters | $wide" out.apc)" "Disk IO,Memory"
	assert_equal "$(gator-dump timeline out.apc | sed '1,/machine-wide/d; s/ *|.*//' | xargs)" "Disk IO: Write Memory: Used"
	run -0 --separate-stderr gator-dump timeline --format csv out.apc
	assert_contains "$stderr" "these are machine-wide: Disk IO: Write, Memory: Used"
	assert_equal "$(gator-dump export --format trace-json out.apc | jq -r '.traceEvents |
		(.[] | select(.args.name == "Counters (machine-wide)").pid) as $pid |
		map(select(.ph == "C" and .pid == $pid).name) | unique | join(",")')" "Disk IO: Write,Memory: Used"
	assert_contains "$(gator-dump diff out.apc out.apc | grep Memory)" machine-wide

	# Older captures do not say, and their counters are known by name.
	sed -i '/<machine_wide/d' out.apc/capture-info.xml
	assert_equal "$(query "$wide" counters out.apc)" "Disk IO,Memory"
}

@test "in a capture of the whole system they are labelled once threads are chosen" {
	needs_perf system
	gator-record -o out -S yes -C Memory:Used -- unruly spin 20
	assert_equal "$(query '.[0].note' counters out.apc)" ""
	assert_equal "$(query '.[0].note' counters --thread unruly out.apc)" machine-wide
}

@test "a timeline with a column for each of many threads warns, and names -n" {
	seq 300 | awk '{ print $1, $1 * 1000000 }' >many.txt
	gator-convert many.txt
	run -0 --separate-stderr gator-dump timeline --format csv many.apc
	assert_contains "$stderr" "a column for each of 300 threads"
	assert_contains "$stderr" "-n 20"
	run -0 --separate-stderr gator-dump timeline --format csv -n 20 many.apc
	assert_equal "$stderr" ""
	run -0 --separate-stderr gator-dump timeline many.apc
	assert_equal "$stderr" ""
}
