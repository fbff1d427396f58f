#!/usr/bin/env bats
# Reports on part of a capture, against values worked out by hand.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load steady

RANGES=(0:1 0:0.05 0.25:0.45 0.29:0.31 0.32:0.38 0.301:0.304 0.95:1)

# in_range FROM:TO JQ-FILTER REPORT [OPTION]...
in_range() {
	query "$2" "${@:3}" --from "${1%:*}" --to "${1#*:}" steady.apc 2>/dev/null
}

@test "a steady counter reads 100 a second in every range, report and export" {
	local first range rates
	for first in 0 10; do
		convert_steady_log $first
		for range in "${RANGES[@]}"; do
			rates=$(
				in_range "$range" '.[0] | .min, .mean, .max' counters
				in_range "$range" '.counters[0].mean' summary
				in_range "$range" '.[].bytes * 1000' timeline --bin 1ms
				gator-dump export --format trace-json --from "${range%:*}" --to "${range#*:}" steady.apc |
					jq '[.traceEvents[] | select(.ph == "C").args["/s"]] | if . == [] then "none" else .[] end'
			)
			assert_equal "$range: $(sort -u <<<"$rates")" "$range: 100"
		done
	done
}

@test "totals are whole numbers, and those of adjacent ranges add up" {
	local range totals=()
	convert_steady_log
	for range in 0:0.004 0.004:0.007 0.007:0.29 0.29:0.31 0.31:0.333 0.333:0.9 0.9:2; do
		totals+=("$(in_range $range '.[0].total' counters)")
	done
	assert_equal "${totals[*]}" "0 1 28 2 2 57 10"
	assert_equal "$(in_range 0.32:0.38 '.[1] | [.name, .before, .after] | @csv' diff steady.apc)" '"bytes",6,6'
}

@test "a range shorter than the time between readings is said to give an estimate" {
	local report
	convert_steady_log
	assert_equal "$(in_range 0.32:0.38 '.[0].note' counters)" "rates per second; an estimate"
	assert_equal "$(in_range 0.32:0.42 '.[0].note' counters)" "rates per second"
	assert_contains "$(in_range 0.32:0.38 '.warnings[]' summary)" "estimates"
	for report in counters timeline "diff steady.apc" "export --format trace-json" "html -o page.html"; do
		# shellcheck disable=SC2086 # some are several words
		run -0 --separate-stderr gator-dump $report --from 0.32 --to 0.38 steady.apc
		assert_contains "$stderr" "its figures are estimates"
	done
	for report in threads functions energy "counters --to 0.5"; do
		# shellcheck disable=SC2086
		run -0 --separate-stderr gator-dump --from 0.32 --to 0.38 $report steady.apc
		assert_lacks "$stderr" estimates
	done
}

@test "a trace holds a level from the start of the range, once" {
	printf '%s\n' time_ms,tid,depth 0,1,5 100,1,7 200,1,9 300,1,2 400,0,2 >queue.csv
	gator-convert --counter depth queue.csv
	assert_equal "$(gator-dump export --format trace-json --from 0.25 --to 0.35 queue.apc |
		jq -c '[.traceEvents[] | select(.ph == "C") | [.ts, .args.value] | '"$PLAIN_NUMBERS]")" "[[250000,9],[300000,2]]"
}

@test "the page is written in one pass over the samples and switches" {
	assert_between "$(GATOR_DEBUG=1 gator-dump html -o page.html "$FIXTURES/protocol-23-v1.apc" 2>&1 |
		awk '/debug: pass/ { read += $(NF - 3); size = $(NF - 1) } END { print read / size }')" 0.9 1.1
}

@test "diff does not fail on a total that only rounding has raised" {
	printf '%s\n' time_ms,tid,events 0,1,0 100,1,10 >before.csv
	printf '%s\n' time_ms,tid,events 0,1,0 99,1,10 100,1, >after.csv
	gator-convert --counter events:delta before.csv
	gator-convert --counter events:delta after.csv
	assert_equal "$(query '.[1] | [.before, .after] | @csv' diff --to 4.99ms before.apc after.apc)" 0,1
	run -0 gator-dump diff --fail-above 50 --to 4.99ms before.apc after.apc
}

@test "one damaged time does not end a range early" {
	local offset
	cp -r "$FIXTURES/protocol-23-v1.apc" in.apc
	offset=$(query 'map(select(.message == "backtrace" and .time_ns > 10e6))[0].offset' frames in.apc)

	# The time has four bytes, and the greatest last one puts it at 133 ms.
	printf '\x3f' | dd of=in.apc/0000000000 bs=1 seek=$((offset + 3)) conv=notrunc status=none
	assert_equal "$(query .samples --to 0.1 in.apc)" $(($(query .samples --to 0.1 "$FIXTURES/protocol-23-v1.apc") - 1))
}
