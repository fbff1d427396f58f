#!/bin/bash
# Usage: run-file.sh LOG-DIRECTORY FILE
# Runs one bats file for run.sh, and prints its output in one piece.
set -u

log=$1/${2//\//-}.tap
TIMEFORMAT="# $2 took %1R s, and %1U + %1S s of CPU time"
{
	echo "# $2"
	time bats --formatter tap --timing --print-output-on-failure "$2" || echo "# bats failed"
} >"$log" 2>&1 </dev/null
flock "$1" cat "$log"
