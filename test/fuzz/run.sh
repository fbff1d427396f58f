#!/bin/sh
# Usage: run.sh TARGET [SECONDS]
# Runs one fuzzer. Without a time it does a fixed amount of work, and starts from the seeds alone.
set -eu

target=$1
log=$GATOR_BUILD/$target.log
findings=${0%/*}/findings/$target
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
trap 'exit 1' HUP INT TERM

if [ $# -gt 1 ]; then
	corpus=$GATOR_BUILD/corpus/$target
	set -- -max_total_time="$2" -timeout=20
else
	corpus=$TMPDIR/corpus
	set -- -seed=1 -runs=3000 -timeout=300
fi
mkdir -p "$corpus"
set -- "$@" "$corpus" "$GATOR_BUILD/seeds/$target"
[ ! -d "$findings" ] || set -- "$@" "$findings"

if "$GATOR_BUILD/test/fuzz/$target" -close_fd_mask=3 -max_len=8192 -malloc_limit_mb=128 \
	-artifact_prefix="$GATOR_BUILD/$target-" "$@" >"$log" 2>&1; then
	echo "$target: $(tail -n 1 "$log")"
else
	grep -v '^#[0-9]' "$log" | tail -n 80
	exit 1
fi
