#!/usr/bin/env bats
# gator-dump's summary, threads, functions, frames and check, on a copy of the stored capture.
# shellcheck disable=SC2154 # run sets stderr

load helpers

DATA=in.apc/0000000000

# The last frame holds samples of core 1, and its length is at this offset.
LAST_FRAME=4803

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	fresh_copy
}

fresh_copy() {
	rm -rf in.apc
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
}

# overwrite OFFSET ESCAPED-BYTES
overwrite() {
	printf %b "$2" | dd of=$DATA bs=1 seek="$1" conv=notrunc status=none
}

squeezed() {
	gator-dump "$@" | tr -s ' '
}

samples_before_last_frame() {
	query "map(select(.message == \"backtrace\" and .offset < $LAST_FRAME)) | length" frames in.apc
}

@test "summary is the default report" {
	run -0 squeezed in.apc
	assert_contains "$output" "Target board, 2 cores"
	assert_contains "$output" "Scope a command: ./demo 0.25"
	assert_contains "$output" "Length 266.430 ms"
	assert_contains "$output" "169 samples, 120 switches, 0 lost"
	assert_contains "$output" "9517 9519 filter 115 117.650 ms 44.2%"
	assert_contains "$output" "105 62.1% 105 62.1% demo blur"
	assert_equal "$(gator-dump summary in.apc)" "$(LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo gator-dump in.apc)"
}

@test "summary as CSV is one row" {
	run -0 --separate-stderr gator-dump --format csv in.apc
	assert_equal "${#lines[@]}" 2
	local pairs pair
	pairs=" $(paste -d = <(tr , '\n' <<<"${lines[0]}") <(tr , '\n' <<<"${lines[1]}") | xargs) "
	for pair in protocol=23 cores=2 duration_ns=266429835 samples=169 switches=120 lost=0 idle_ns= \
		complete=true stop_reason=exit; do
		assert_contains "$pairs" " $pair "
	done
}

@test "threads, functions and frames as text" {
	assert_contains "$(squeezed threads in.apc)" "9517 9518 compress 46 46.632 ms 17.5%"
	assert_contains "$(squeezed functions in.apc)" "0 0.0% 161 95.3% demo run_stage"
	assert_contains "$(squeezed frames in.apc)" "245 3 thread-name 3219519 0 9519 name=filter"
}

@test "threads, functions and frames as CSV" {
	assert_contains "$(gator-dump threads --format csv in.apc)" $'\n9517,9520,sensor,8,9024561,'
	assert_contains "$(gator-dump functions --format csv in.apc)" $'\nchecksum,demo,45,45'
	assert_contains "$(gator-dump frames --format csv in.apc)" \
		'5567,2,backtrace,258376360,1,9518,"pid=9517 cookie=2 stack=2:0x13e6,2:0x14de,3:0x891f5"'
}

@test "CSV and JSON have the same names and number of rows" {
	local report
	for report in threads functions frames; do
		run -0 --separate-stderr gator-dump $report --format csv in.apc
		assert_equal "${lines[0]}" "$(query '.[0] | keys_unsorted | join(",")' $report in.apc)"
		assert_equal $((${#lines[@]} - 1)) "$(query length $report in.apc)"
	done
}

@test "check in each format" {
	assert_equal "$(gator-dump check --format csv in.apc)" offset,count,problem
	assert_equal "$(query length check in.apc)" 0
	rm in.apc/session.xml
	run -1 gator-dump check in.apc
	assert_contains "$output" "session.xml is missing"
	run -1 gator-dump check --format csv in.apc
	assert_equal "${lines[1]}" ",1,session.xml is missing"
	run -1 gator-dump check --format json in.apc
	assert_equal "$(jq -c . <<<"$output")" '[{"offset":null,"count":1,"problem":"session.xml is missing"}]'
}

@test "filters choose threads, cores and times" {
	assert_equal "$(query .samples --thread 'comp*' in.apc)" 46
	assert_equal "$(query .samples --tid 9519 --tid 9520 in.apc)" 123
	assert_equal "$(query .samples --pid 1 in.apc)" 0
	assert_equal "$(query 'map(.name) | join(" ")' threads -n 2 in.apc)" "filter compress"

	local on_core early
	on_core=$(query 'map(select(.message == "backtrace" and .core == 1)) | length' frames in.apc)
	early=$(query 'map(select(.message == "backtrace" and .time_ns < 1e8)) | length' frames in.apc)
	assert_equal "$(query .samples --core 1 in.apc)" "$on_core"
	assert_equal "$(query .samples --to 100ms in.apc)" "$early"
	assert_equal "$(query .samples --from 0.1 in.apc)" $((169 - early))
	assert_equal $(($(query .running_ns --to 0.1 in.apc) + $(query .running_ns --from 0.1 in.apc))) 175406092
}

@test "an image is found by --image, and refused if its build id differs" {
	mv in.apc/demo renamed
	assert_lacks "$(gator-dump functions in.apc)" blur
	assert_equal "$(query '.[0] | "\(.function) \(.self)"' functions --image renamed in.apc)" "blur 105"

	cp "$(command -v without-perf)" demo
	run -0 gator-dump functions --image demo in.apc
	assert_contains "$output" "demo is not used: its build id"
}

@test "a name cannot send controls to the terminal, or a formula to a spreadsheet" {
	overwrite "$(grep -abo filter $DATA | cut -d : -f 1)" '=\x1b[2J\xff'
	assert_contains "$(gator-dump threads in.apc)" '=\x1b[2J\xff'
	assert_lacks "$(gator-dump in.apc && gator-dump frames in.apc)" $'\e'
	assert_contains "$(gator-dump threads --format csv in.apc)" "9519,'="
	assert_equal "$(query '.[0].name | explode | @csv' threads in.apc)" 61,27,91,50,74,65533
}

@test "a capture cut short is read up to its last whole frame" {
	local expected size
	expected=$(samples_before_last_frame)
	for size in $((LAST_FRAME + 100)) $((LAST_FRAME + 2)) $LAST_FRAME; do
		truncate -s "$size" $DATA
		run -0 --separate-stderr gator-dump threads in.apc
		assert_contains "$stderr" "cut short after offset $LAST_FRAME"
		assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "$expected false"
		run -1 gator-dump check in.apc
	done
}

@test "an empty data file is an incomplete capture" {
	: >$DATA
	assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "0 false"
	run -1 gator-dump check in.apc
	assert_contains "$output" "no summary message"
}

@test "an impossible frame length ends the reading" {
	local expected
	expected=$(samples_before_last_frame)
	overwrite $LAST_FRAME '\xff\xff\xff\xff'
	assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "$expected false"
	run -1 gator-dump check --format csv in.apc
	assert_contains "$output" "$LAST_FRAME,1,a frame's length is impossible"
}

@test "damage inside a frame costs only that frame" {
	overwrite 397 '\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80'
	assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "169 false"
	assert_contains "$(query '.warnings[]' in.apc)" "damaged data at offset 397"
	run -1 gator-dump check in.apc
	assert_contains "$output" "a frame of type 7 does not decode"
}

@test "check notices a wrong canary and a core that is not declared" {
	overwrite 10 '\n'
	sed -i 's/cores="2"/cores="1"/' in.apc/captured.xml
	run -1 gator-dump check in.apc
	assert_contains "$output" "canary"
	assert_contains "$output" "a core is beyond the count"
}

@test "no report crashes on damaged bytes" {
	local round report bytes
	RANDOM=1
	for round in {1..12}; do
		fresh_copy
		for _ in 1 2 3; do
			printf -v bytes '\\x%02x\\x%02x' $((RANDOM % 256)) $((RANDOM % 256))
			overwrite $((RANDOM % (round * 460))) "$bytes"
		done
		for report in summary frames; do
			gator-dump $report --format json in.apc >>reports.json
		done
		run gator-dump check in.apc
		assert_between "$status" 0 1
		assert_lacks "$output" Sanitizer
		assert_lacks "$output" "runtime error"
	done
	jq empty reports.json
}

@test "data may be spread over several files" {
	tail -c +$((LAST_FRAME + 1)) $DATA >in.apc/0000000002
	head -c $LAST_FRAME $DATA >in.apc/0000000001
	rm $DATA
	assert_equal "$(query '"\(.samples) \(.complete)"' in.apc)" "169 true"
}

@test "the events are read when the side file is newer, broken or missing" {
	sed -i 's/_info version="1"/_info version="99"/' in.apc/capture-info.xml
	assert_contains "$(query '.warnings[]' in.apc)" "version 99 is newer"
	echo '<capture_info' >in.apc/capture-info.xml
	assert_equal "$(query .samples in.apc)" 169
	run -1 gator-dump check in.apc
	rm in.apc/capture-info.xml
	assert_equal "$(query '"\(.samples) \(.stop_reason)"' in.apc)" "169 unknown"
	gator-dump check in.apc
}

@test "what is not a capture is refused" {
	run -1 gator-dump absent.apc
	assert_contains "$output" "cannot read absent.apc"
	run -1 gator-dump .
	assert_contains "$output" "has no captured.xml"
	sed -i 's/protocol="23"/protocol="5"/' in.apc/captured.xml
	run -1 gator-dump in.apc
	assert_contains "$output" "captured.xml:2: protocol 5 is not supported"
}

@test "usage errors exit 2" {
	run -2 gator-dump
	run -2 gator-dump no-such-report in.apc
	run -2 gator-dump --format xml in.apc
	run -2 gator-dump --from 2 --to 1 in.apc
}

@test "a report that fails leaves an earlier -o file as it was" {
	mkdir kept
	echo precious >kept/report
	run -1 gator-dump diff -o kept/report typo.apc in.apc
	run -1 gator-dump code nosuch -o kept/report in.apc
	run ! gator-dump timeline --bin 1us -o kept/report in.apc
	run ! bash -c 'ulimit -f 1; gator-dump frames -o kept/report in.apc'
	assert_equal "$(ls kept) $(<kept/report)" "report precious"
	truncate -s -3 $DATA
	run -1 gator-dump check -o kept/report in.apc
	assert_equal "$(<kept/report)" "$(gator-dump check in.apc 2>/dev/null)"
}

@test "a report that is stopped by a signal leaves nothing beside its -o file" {
	local signal pid died
	mkdir kept
	echo precious >kept/report

	# With its stderr full, it waits at its first message.
	mkfifo full
	exec 8<>full
	run ! dd if=/dev/zero of=full oflag=nonblock
	for signal in TERM HUP; do
		env --default-signal gator-dump code nosuch -o kept/report in.apc 2>full &
		pid=$!
		until compgen -G 'kept/*.partial-*' && grep -q '^State:.S' /proc/$pid/status; do
			kill -0 $pid
			sleep 0.05
		done
		kill -s $signal $pid
		wait $pid || died=$?
		assert_equal "$(kill -l "$died") $(ls kept) $(<kept/report)" "$signal report precious"
	done
}

@test "an option of another report is pointed out" {
	run -2 gator-dump functions --fail-above 1 in.apc
	run -0 gator-dump functions --invert --bin 5 in.apc
	assert_contains "$output" "apply only to callpaths"
	assert_contains "$output" "applies only to timeline"
}

@test "an option that a report ignores earns a warning, and changes nothing" {
	local report option word
	while read -r report option word; do
		run -0 --separate-stderr gator-dump "$report" "$option" in.apc
		assert_contains "$(grep warning <<<"$stderr")" "$word"
		assert_equal "$output" "$(gator-dump "$report" in.apc)"
	done <<-END
		callpaths -n1 -n (--top) applies only to summary, threads, functions, stalls, wakeups, timeline, processes, energy, diff, top, not to callpaths
		functions --per-thread --per-thread applies only to counters, metrics, energy, top, not to functions
		threads --per-core --per-core applies only to timeline, counters
		threads --image=in.apc/demo --image applies only to
		counters --sysroot=. --sysroot applies only to
		log --parse-debug-info=no --parse-debug-info applies only to
		functions --source-dir=. --source-dir applies only to code, html
		summary --high-resolution --high-resolution applies only to timeline, html
		check --from=0.1 filters do not apply to check
	END
	run -0 gator-dump timeline -n1 --per-core --bin 10ms --high-resolution --format csv --to 0.1 in.apc
	assert_lacks "$output" warning
}

@test "-o writes the report to a file, and a failed write is a failure" {
	run -0 gator-dump threads -o report in.apc
	assert_equal "$output" ""
	assert_equal "$(<report)" "$(gator-dump threads in.apc)"
	run -1 sh -c 'gator-dump frames in.apc >/dev/full'
	assert_contains "$output" "cannot write"
	diff -r "$FIXTURES/protocol-23-v1.apc" in.apc
}
