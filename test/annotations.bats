#!/usr/bin/env bats
# A program's own text, markers and counters, and clients that misbehave.
# Runs alone.
# shellcheck disable=SC2016,SC2154 # jq and sh expand their own variables; run sets stderr

load helpers

# The sockets belong to a network namespace, so a client can reach only the test's own recorder.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	APART=(unshare --net)
	((EUID == 0)) || APART+=(--map-current-user)
	"${APART[@]}" true 2>/dev/null || skip "cannot make a network namespace"
}

record() {
	"${APART[@]}" gator-record -o out --force "$@" && assert_valid out.apc
}

# log JQ-FILTER [OPTION]...
log() {
	query "map($1) | join(\" \")" log "${@:2}" out.apc
}

# counter NAME JQ-FILTER [OPTION]...
counter() {
	query "map(select(.title == \"App\" and .name == \"$1\") | $2) | join(\" \")" counters "${@:3}" out.apc
}

# overwrite TEXT DISTANCE BYTES: changes the capture's data, that far from where the text is.
overwrite() {
	local at
	at=$(grep -abo "$1" out.apc/0000000000 | tail -1)
	printf %b "$3" | dd of=out.apc/0000000000 bs=1 seek=$((${at%%:*} + $2)) conv=notrunc status=none
}

@test "markers have the threads and the times that the program gave" {
	local zero tid time expected=()
	record -- sh -c 'annotator marker one sleep 20 marker two thread other marker three >sent'
	zero=$(gator-dump frames out.apc | sed -n 's/.* monotonic=\([0-9]*\).*/\1/p')
	while read -r tid time; do
		expected+=("$tid" $((time - zero)))
	done <sent
	assert_equal "$(log '.tid, .time_ns')" "${expected[*]}"
	assert_equal "$(log '.kind, .text')" "marker one marker two marker three"
	assert_equal "$(log .text --tid "${expected[4]}")" three
	assert_equal "$(log .text --from "${expected[3]}ns")" "two three"
}

@test "text is on its thread's channels and groups, whenever they are named" {
	record -- annotator group 1 Video text 2 early channel 2 1 Decoder tinted 2 "r$(printf '\303\251')d" \
		text 2 '' text 9 unnamed thread other text 2 elsewhere
	diff - <(query '.[] | [.kind, .group, .channel, .text] | join("|")' log out.apc) <<-EOF
		text|Video|Decoder|early
		text|Video|Decoder|réd
		marker|||réd
		text|Video|Decoder|
		text||9|unnamed
		text||2|elsewhere
	EOF
}

@test "counters: increments by thread, and scaled levels" {
	record -- annotator counter 1 increment 1 Frames frames counter 2 level 100 Depth m \
		value 1 5 value 2 -150 sleep 20 value 1 7 value 2 250 sleep 20 thread other value 1 30 sleep 20
	assert_equal "$(counter Frames '.counter, .total, .units')" "annotate_1 42 frames"
	assert_equal "$(counter Frames .total --per-thread | xargs -n1 | sort -n | xargs)" "12 30"
	assert_equal "$(counter Depth '.min, .max, .total == null')" "-1.5 2.5 true"
}

@test "counters: each process has its own, but one that describes none uses the first" {
	record -- sh -c 'annotator counter 1 increment 1 Frames "" value 1 5
		annotator counter 1 increment 1 Bytes "" value 1 70; annotator value 1 1'
	assert_equal "$(counter Frames '.counter, .total')" "annotate_1 6"
	assert_equal "$(counter Bytes '(.counter | test("^annotate_1_[0-9]+$")), .total')" "true 70"
}

@test "annotations are in the timeline, the trace and the page" {
	record -- annotator counter 1 increment 1 Frames '' value 1 5 channel 2 0 Decoder text 2 busy marker half sleep 20
	assert_near "$(query 'map(.["App: Frames"]) | add' timeline out.apc)" 5 0.001
	gator-dump export --format trace-json out.apc >trace.json
	assert_equal "$(jq -r '[.traceEvents[] | select(.ph == "i") | .cat, .name] | join(" ")' trace.json)" \
		"Decoder busy marker half"
	grep -q '"App: Frames' trace.json
	gator-dump html -o out.html out.apc
	grep -q '"channel":"Decoder","text":"busy"' out.html
	grep -q '"title":"App","name":"Frames"' out.html
}

@test "a waiting program is told to begin, and may send a byte at a time" {
	record -- annotator await pieces 1 marker one text 1 two
	assert_equal "$(log .text)" "one two"
}

@test "kinds that are not shown are skipped and counted" {
	run -0 record -- annotator image 100000 bytes '0d 1 0 0 0 0' value 8 1 image 3000000 marker after
	assert_contains "$output" "left out for being over 2 MiB: 1"
	assert_equal "$(log .text)" after
	assert_contains "$(gator-dump out.apc)" "not shown, skipped: 3"
}

@test "a buffered capture has annotations too" {
	record -b small -- annotator marker held
	assert_equal "$(log .text)" held
}

@test "clients that stall hold up nothing" {
	record -- sh -c 'annotator connect sleep 600000 & echo $! >>stalled
		annotator connect bytes "41 4e" sleep 600000 & echo $! >>stalled
		annotator marker before bytes "6 50 0 0 0 1" sleep 600000 & echo $! >>stalled
		until gator-dump log out.apc 2>&1 | grep -q "  before$"; do sleep 0.1; done
		annotator marker after' 3>&-

	# The recording has ended, and each client is still there to be stopped.
	xargs -n 1 kill <stalled
	assert_equal "$(log .text)" "before after"
}

@test "a client that floods is cut off, and leaves room for others" {
	local mode
	for mode in streaming small; do
		run -0 record -r low -b "$mode" -- sh -c 'annotator flood 1000; annotator marker after'
		assert_contains "$output" "cut off for sending too much: 1"
		assert_equal "$(log .text) $(query .stop_reason out.apc)" "after exit"
		assert_between "$(wc -c <out.apc/0000000000)" 0 25e6
	done
}

@test "rubbish is not stored, and what came before it is" {
	run -0 record -- sh -c 'annotator connect bytes "47 45 54 20 2f 0a"
		annotator marker one bytes "ff ff ff ff ff" marker lost
		annotator marker two bytes "6 1 0 0 0 80" marker lost
		annotator bytes "" greet bytes "8 2 0 0 0 1 0"
		annotator marker three bytes "6 ff ff ff ff 1 2 3"'
	assert_contains "$output" "cut off for sending something else: 4"
	assert_equal "$(log .text)" "one two three"
}

@test "times outside the capture do not stretch it" {
	record -- annotator marker-at 1 early marker-at 0x7000000000000000 late marker-at -0x7fffffffffffffff absurd
	assert_equal "$(log 'select(.text != "absurd") | .text, .time_ns')" "early 0"
	assert_between "$(query .duration_ns out.apc)" 0 6e10
}

@test "hundreds of connections at once" {
	local words=() i
	for ((i = 0; i < 300; i++)); do
		words+=(greet marker "$i")
	done
	record -- annotator "${words[@]}" >/dev/null
	assert_equal "$(log .text)" "$(seq -s ' ' 0 299)"
}

@test "a second recorder does without annotations, and says so" {
	run -0 record -- gator-record -o second -- annotator marker first
	assert_contains "$output" "recording without annotations: another recorder is taking them"
	assert_valid second.apc
	assert_equal "$(log .text) $(query length log second.apc)" "first 0"
	assert_contains "$(gator-dump second.apc)" "without annotations"
}

@test "--annotations no leaves the sockets to another recorder" {
	record --annotations no -- gator-record -o second -- annotator marker second
	assert_equal "$(query length log out.apc) $(query '.[].text' log second.apc)" "0 second"
}

@test "--mark drops a marker as from the script" {
	record -- sh -c 'echo $$ >pid; gator-record --mark "phase 1" && gator-record --mark="phase 2"; exit'
	assert_equal "$(log '.tid, .text')" "$(<pid) phase 1 $(<pid) phase 2"
	assert_equal "$(ls)" $'out.apc\npid'
}

@test "--mark needs a recorder, and one text" {
	run -1 "${APART[@]}" gator-record --mark alone
	assert_contains "$output" "no capture is taking annotations"
	run -2 "${APART[@]}" gator-record --mark one -d 1
	run -2 "${APART[@]}" gator-record --mark=one -d1
}

@test "check: a stream that is not annotations is a breach" {
	record -- annotator marker one
	overwrite ANNOTATE 0 X
	run -1 gator-dump check out.apc
	assert_contains "$output" "not annotations: 1"
}

@test "check: a message that does not decode is a breach, and the rest are read" {
	record -- annotator marker-at 1 QQ marker two
	overwrite QQ -1 '\x80\x80\x80'
	run -1 gator-dump check out.apc
	assert_contains "$output" "annotations that do not decode: 1"
	assert_equal "$(log .text)" two
}
