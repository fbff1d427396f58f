# Judging a capture of workloads/known-wakers.c, here or from a board.

# longest_wait THREAD JQ-FILTER CAPTURE [OPTION]...
longest_wait() {
	query ".[0] | $2" stalls --thread "$1" "${@:4}" "$3"
}

# assert_story CAPTURE [OPTION]...
assert_story() {
	local told='"\(.function) \(.waker) \(.waker_function)"' tid start
	assert_equal "$(longest_wait seeker "$told" "$@")" "take_lock keeper let_go"
	assert_equal "$(longest_wait listener "$told" "$@")" "collect keeper post"
	assert_equal "$(longest_wait keeper '"\(.function) \(.waker)"' "$@")" "dawdle timer"
	assert_contains "$(longest_wait seeker .stack "$@")" ";seeker;"

	read -r tid start < <(longest_wait seeker '"\(.tid) \(.start_ns + 100000000)"' "$@")
	assert_equal "$(query '.[0:2] | map(.function) | join(" ")' why --tid "$tid" --at "${start}ns" "${@:2}" "$1")" \
		"take_lock dawdle"
}

# assert_deadlock CAPTURE [OPTION]...
assert_deadlock() {
	assert_equal "$(query 'map("\(.thread) \(.function) \(.start_ns)") | sort | join(", ")' stalls "${@:2}" "$1")" \
		"known-wakers await_both 0, left cross_over 0, right cross_over 0"
	assert_contains "$(longest_wait left .stack "$@")" "lock_both;cross_over;"
}
