#!/usr/bin/env bats
# diff as a gate, on made-up captures whose every sample is known. How often it is right about real
# recordings is for bench/gate.bash to say.
# shellcheck disable=SC2154 # run sets stderr

load helpers

STORED=$FIXTURES/protocol-23-v1.apc

# Output that cannot be written. These reports end on a short write, on many, and on one long one.

WRITERS=(threads frames html 'export --format trace-json' "diff $STORED")

@test "a report to a full device names the cause, once" {
	local report
	for report in "${WRITERS[@]}"; do
		# shellcheck disable=SC2086 # some are several words
		run -1 gator-dump $report -o /dev/full "$STORED"
		assert_equal "$(grep cannot <<<"$output")" "gator-dump: cannot write to /dev/full: No space left on device"
		run -1 sh -c "gator-dump $report '$STORED' >/dev/full"
		assert_equal "$(grep cannot <<<"$output")" \
			"gator-dump: cannot write to standard output: No space left on device"
	done
}

# on_full_disk SHELL-COMMAND: disk/ holds one file, "report", and has no room. It is copied to kept/.
on_full_disk() {
	rm -rf kept
	unshare -m sh -c "mount -t tmpfs -o nr_blocks=1 tmpfs disk && echo precious >disk/report || exit 99
		$1; status=\$?; cp -r disk kept; exit \$status"
}

@test "a report to a full disk names the cause, and leaves the earlier one" {
	local report
	needs_root
	mkdir disk
	unshare -m mount -t tmpfs tmpfs disk || skip "cannot mount a tmpfs"
	for report in "${WRITERS[@]}"; do
		run -1 on_full_disk "gator-dump $report -o disk/report '$STORED'"
		assert_contains "$output" "cannot write to disk/report: No space left on device"
		assert_equal "$(ls kept) $(<kept/report)" "report precious"
		run -1 on_full_disk "gator-dump $report '$STORED' >disk/other"
		assert_contains "$output" "cannot write to standard output: No space left on device"
	done
}

@test "the cause is known even if nothing is left to write at the end" {
	seq 20000 | awk '{ print $1 % 7, $1 * 1000 }' | gator-convert -o long -
	run -1 sh -c 'gator-dump threads --format csv long.apc >/dev/full'
	assert_contains "$output" "No space left on device"
	run -1 sh -c 'gator-dump frames --format csv long.apc >/dev/full'
	assert_contains "$output" "No space left on device"
	run -1 prlimit --fsize=1000 gator-dump frames --format csv -o report long.apc
	assert_contains "$output" "cannot write to report: File too large"
}
