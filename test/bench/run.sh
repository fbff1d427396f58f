#!/bin/bash
# Times each command beside its peer, in turn, and prints medians and ratios. Run it as
# "make bench". The arguments choose parts, and BENCH_RUNS the number of runs (default 3).
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
export PATH=$GATOR_BUILD:$GATOR_BUILD/test/workloads:$PATH LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck source=test/bench/report.bash
. "$here/report.bash"

parts=("$@")
((${#parts[@]})) || parts=(record disturb waits flight analyse convert html gate)

print_heading
for part in "${parts[@]}"; do
	mkdir "$scratch/$part"
	# shellcheck source=/dev/null
	(cd "$scratch/$part" && . "$here/$part.bash")
	rm -rf "${scratch:?}/$part"
done
