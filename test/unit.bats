#!/usr/bin/env bats
# The C programs in test/unit.

load helpers

@test "every unit test program passes" {
	local source name failed=
	assert_some "$ROOT"/test/unit/*.c
	for source in "$ROOT"/test/unit/*.c; do
		name=$(basename "$source" .c)
		"$GATOR_BUILD/test/unit/$name" || failed+=" $name"
	done
	[[ -z $failed ]] || fail "failed:$failed"
}
