#!/usr/bin/env bats
# What all the commands have in common.
# shellcheck disable=SC2154,SC2030,SC2031 # run sets stderr and output

load helpers

# for_each_program FUNCTION
for_each_program() {
	local path found=0
	for path in "$GATOR_BUILD"/gator-*; do
		[[ -f $path && -x $path ]] || continue
		echo "${path##*/}"
		"$1" "${path##*/}"
		found=$((found + 1))
	done
	((found > 0))
}

check_help() {
	run -0 --separate-stderr "$1" --help
	assert_equal "$stderr" ""
	assert_contains "${lines[0]}" "Usage: $1 "
	assert_contains "$output" "Examples:"
	assert_contains "${lines[-1]}" "$1(1)"
	assert_equal "$(awk 'length > 80' <<<"$output")" ""
	assert_equal "$("$1" -h)" "$output"
}

@test "--help goes to stdout, fits a terminal, and gives examples and the man page" {
	for_each_program check_help
}

check_version() {
	run -0 --separate-stderr "$1" --version
	assert_equal "$stderr" ""
	[[ $output =~ ^$1\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
	assert_equal "${output#* }" "$(gator-record -V | cut -d ' ' -f 2)"
}

@test "--version gives the name and one version" {
	for_each_program check_version
}

check_bad_option() {
	run -2 --separate-stderr "$1" --no-such-option
	assert_equal "$output" ""
	assert_contains "${stderr_lines[0]}" "$1: "
	assert_contains "${stderr_lines[0]}" "--no-such-option"
	assert_contains "${stderr_lines[1]}" "$1 --help"
	assert_equal "${#stderr_lines[@]}" 2
}

@test "a bad option earns two lines on stderr and status 2" {
	for_each_program check_bad_option
}

into_full_device() {
	"$@" >/dev/full
}

check_failed_write() {
	run -1 into_full_device "$1" --help
	assert_contains "$output" "$1: cannot write to standard output"
	run -1 into_full_device "$1" --version
}

@test "a failed write to stdout is a failure" {
	for_each_program check_failed_write
}
