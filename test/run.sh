#!/bin/sh
# Runs bats files, and ends with a line of totals.
set -eu

{ bats --formatter tap --print-output-on-failure "$@" || echo "@@ bats failed"; } | awk '
	/^@@ bats failed/ { broken = 1; next }
	/^ok .* # skip/   { skipped++ }
	/^ok /            { ok++ }
	/^not ok /        { failed++ }
	                  { print; fflush() }
	END {
		if (broken && !failed)
			failed = 1
		printf "%d passed, %d failed", ok - skipped, failed
		print skipped ? ", " skipped " skipped" : ""
		exit failed || !ok
	}'
