# What the parts of the benchmark share. A series is a file with one line for each run.

# The columns of a series that timed() writes.
export WALL=1 CPU=2 MEMORY=3

# runs [MULTIPLE]
runs() {
	seq $((${BENCH_RUNS:-3} * ${1:-1}))
}

# timed SERIES COMMAND...: the command's output is left in SERIES.out.
timed() {
	measure "$@" >"$1.out" 2>"$1.err" || {
		cat "$1.err" >&2
		return 1
	}
}

# median SERIES [COLUMN]
median() {
	cut -d' ' -f"${2:-1}" "$1" | sort -g | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}

# Prints a busy program's name. The project's own has stacks of the same number and depth as the
# reference one.
deep_load() {
	local source=$GATOR_TESTDATA/workloads/deep-stacks.c
	if [[ -f $source ]]; then
		cc -O1 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls -pthread -o deep-stacks "$source"
		echo ./deep-stacks
	else
		echo call-maze
	fi
}

megabytes() {
	du -sb "$1" | awk '{ print $1 / 1e6 }'
}

print_heading() {
	printf '%-46s %9s %9s %7s %7s\n' '' ours peer ratio target
}

section() {
	printf '\n%s\n' "$1"
}

# row LABEL OURS PEER [HIGHEST-RATIO [RATIO]]
row() {
	awk -v label="$1" -v ours="$2" -v peer="$3" -v target="${4:-}" -v ratio="${5:-}" 'BEGIN {
		if (ratio == "")
			ratio = peer ? ours / peer : 0
		printf "  %-44s %9.4g %9.4g %7.3f %7s%s\n", label, ours, peer, ratio, target,
			(target != "" && ratio > target + 0 ? "  MISSED" : "")
	}'
}

# compare LABEL OUR-SERIES PEER-SERIES COLUMN [HIGHEST-RATIO]
compare() {
	row "$1" "$(median "$2" "$4")" "$(median "$3" "$4")" "${5:-}"
}

# compare_turns LABEL OUR-SERIES PEER-SERIES [HIGHEST-RATIO]
# For wall times that were taken in turn. The ratio is the median of the turns' own, which drift spares.
compare_turns() {
	paste -d' ' "$2" "$3" | awk '{ print $1 / $4 }' >ratios
	row "$1" "$(median "$2")" "$(median "$3")" "${4:-}" "$(median ratios)"
}

# limit LABEL VALUE HIGHEST: for a figure that has no peer.
limit() {
	awk -v label="$1" -v value="$2" -v target="$3" 'BEGIN {
		printf "  %-44s %9.4g %9s %7s %7s%s\n", label, value, "", "", target,
			(value > target + 0 ? "  MISSED" : "")
	}'
}
