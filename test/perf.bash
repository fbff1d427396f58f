# Judging a converted recording by what perf itself reads in it.

# perf_selves < SCRIPT: from "perf script -G -F ip,sym,dso", each function of the program, and its samples.
perf_selves() {
	awk -v program="/$1)" 'index($NF, program) { n[$2]++ } END { for (f in n) print f, n[f] }' | LC_ALL=C sort
}

# our_selves PROGRAM [OPTION]... CAPTURE
our_selves() {
	query ".[] | select(.self > 0 and (.image | split(\"/\")[-1]) == \"$1\") | \"\(.function) \(.self)\"" \
		functions --top 100000 --parse-debug-info no "${@:2}" 2>/dev/null | LC_ALL=C sort
}

# assert_agrees SCRIPT PROGRAM [OPTION]... CAPTURE: on the number of samples, and on each function's.
# The two name the stubs for calls into libraries differently.
assert_agrees() {
	local theirs stubs='@plt|^_init |^\[unknown\]|[+]0x'
	theirs=$(perf_selves "$2" <"$1" | grep -Ev "$stubs")
	assert_some "$theirs"
	assert_equal "$(our_selves "${@:2}" | grep -Ev "$stubs")" "$theirs"
	assert_equal "$(query .samples "${@:3}")" "$(wc -l <"$1")"
}
