#!/usr/bin/env bats
# The file that gator-dump html writes. What a browser makes of it is tested in browser/.
# shellcheck disable=SC2154 # run sets stderr

load helpers

CAPTURE=$FIXTURES/protocol-23-v1.apc

# described JQ-FILTER: from the JSON in report.html
described() {
	sed -n 's|^<script type="application/json" id="description">\(.*\)</script>$|\1|p' report.html |
		jq -r "$1"
}

@test "the page is one file that refers to no other" {
	gator-dump html -o report.html "$CAPTURE"
	assert_equal "$(ls)" report.html
	assert_equal "$(head -1 report.html)" '<!DOCTYPE html>'
	assert_contains "$(<report.html)" "default-src 'none'"
	assert_equal "$(grep -Eo '(src|href)="[^"]*"|https?://|url\(' report.html)" 'href="data:,"'
	sed -n 's|^<script type="application/gzip" id="bulk">\(.*\)</script>$|\1|p' report.html |
		base64 -d | gzip -t
}

@test "the same capture gives the same page, in a file or down a pipe" {
	gator-dump html -o report.html "$CAPTURE"
	gator-dump html "$CAPTURE" | cmp - report.html
}

@test "the page lists the functions and warnings of the text reports" {
	gator-dump html -o report.html "$CAPTURE"
	assert_equal "$(described '[.functions[].name | select(. != "")] | unique[]')" \
		"$(query '[.[].function] | unique[]' functions "$CAPTURE")"
	assert_equal "$(described '.doubts[]')" "$(query '.warnings[]' "$CAPTURE")"
	assert_equal "$(described '[.stride, .omissions] | tojson')" '[1,[]]'
}

@test "no name can close the script that holds it" {
	local name='</script><img src=x onerror=alert(1)>'
	printf '%s\n' time_us,tid,name "0,1,$name" 10,2,b 20,2,b >log.csv
	gator-convert log.csv
	gator-dump html -o report.html log.apc
	assert_equal "$(grep -c '<img' report.html)" 0
	assert_equal "$(described '.threads[1].name')" "$name"
}

@test "threads that are filtered out are not named" {
	printf '%s\n' time_us,task 0,public 10,confidential 20,public >log.csv
	gator-convert log.csv
	gator-dump html --thread public -o report.html log.apc
	assert_equal "$(described '[.isFiltered, (.threads[1:][].name | select(. != ""))] | @csv')" 'true,"public"'
}

@test "an empty range still makes a page" {
	run -0 --separate-stderr gator-dump html --from 1000 -o report.html "$CAPTURE"
	assert_contains "$stderr" 'past the end'
	assert_equal "$(described '.to - .from')" 0
}

@test "what does not fit is coarsened or left out, with a note" {
	awk 'BEGIN {
		print "time_us,tid,a,b,marker"
		for (i = 0; i < 600000; i++)
			printf "%d,%d,%d,%d,%s\n", i * 3000, 1 + i % 3, rand() * 1e9, rand() * 1e9, i % 10 ? "" : "tick"
	}' >long.csv
	gator-convert --counter a --counter b:delta long.csv
	run -0 --separate-stderr gator-dump html -o report.html long.apc
	assert_contains "$stderr" 'the counters are averaged over bins of'
	assert_contains "$stderr" 'annotations are left out; --from and --to bring the detail back'
	assert_equal "$(described '.omissions | length')" 2
	assert_between "$(stat -c %s report.html)" 1 25000000

	run -0 --separate-stderr gator-dump html --from 100 --to 200 -o report.html long.apc
	assert_equal "$stderr" ''
}

@test "a waker or a story does not name a thread that is filtered out" {
	"$ROOT/test/synthetic/waits.py" out.apc <<-EOF
		thread 1 public
		thread 2 confidential
		0 run 0 1
		0 run 1 2
		10 wait 0 1 main;await
		10 run 0 0
		40 wake 1 1 thread 2 main;secret
		40 run 0 1
		50 wait 0 1 main;receive
		50 run 0 0
		60 wake 1 1 softirq 2 main;secret_work;k:irq_exit;k:net_rx_action
		60 run 0 1
	EOF
	gator-dump html -o report.html out.apc
	assert_contains "$(described '.stories[].lines[].text')" 'confidential (tid 2) woke it from secret'
	gator-dump html --tid 1 -o report.html out.apc
	assert_equal "$(described '.wakers | map([.name, .tid]) | tojson')" '[[null,2],["interrupt",null]]'
	assert_equal "$(described . | grep -cE 'confidential|secret')" 0
}

@test "a filter by process keeps the hints to that process's programs" {
	needs_testdata
	run -0 gator-dump html --pid 123 -o report.html "$GATOR_TESTDATA/captures/gatord-9.7-cortex-a53/system.apc"
	assert_contains "$output" /mnt/workload
	assert_lacks "$output$(described .hints)" /mnt/gatord
}

# samples NAME COUNT
samples() {
	echo "$2 /gone/app:10" | python3 "$ROOT/test/synthetic/samples.py" "$1.apc"
}

@test "a baseline's verdict sets the exit status only with --fail-above" {
	samples before 4000
	samples other 2000
	samples after 5000
	run -0 gator-dump html --baseline before.apc -o report.html after.apc
	assert_equal "$(described '.baseline | [.verdict, .threshold, .steps[0][2:]] | tojson')" '["regressed",0.1,[4000,5000]]'
	run -0 gator-dump html --baseline before.apc --fail-above 50 -o report.html after.apc
	assert_equal "${lines[-1]}" 'verdict: pass'
	rm report.html
	run -1 gator-dump html --baseline before.apc --fail-above 5 -o report.html after.apc
	assert_equal "${lines[-1]}" 'verdict: regressed'
	assert_equal "$(described .baseline.threshold)" 0.05

	gator-dump html --baseline before.apc --baseline other.apc -o report.html after.apc
	assert_equal "$(described '.baseline.steps[0][2]')" 3000
}

@test "a baseline that is misplaced or missing is an error, and leaves the old page" {
	echo old >report.html
	run -2 gator-dump functions --baseline "$CAPTURE" "$CAPTURE"
	assert_contains "$output" '--baseline applies only to html'
	run -2 gator-dump html --fail-above 10 -o report.html "$CAPTURE"
	run -1 gator-dump html --baseline absent.apc -o report.html "$CAPTURE"
	assert_contains "$output" absent.apc
	assert_equal "$(<report.html)" old
}
