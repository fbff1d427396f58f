#!/usr/bin/env bats
# A function is named from the file that ran, or not at all, whatever has become of that file.
# Runs alone.
# shellcheck disable=SC2154 # run sets stderr

load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	needs_perf
}

# build OUTPUT FUNCTION [FLAG]...
build() {
	cc -O1 -pthread -DNAME="$2" "${@:3}" -o "$1" "$FIXTURES/busy.c"
}

NO_ID=-Wl,--build-id=none

# hottest [OPTION]... CAPTURE
hottest() {
	query '.[0] | "\(.image) \(.function)"' functions "$@" 2>/dev/null
}

await_ready() {
	for _ in {1..400}; do
		[[ -e ready ]] && return
		sleep 0.05
	done
	fail "the program never got ready"
}

needs_namespaces() {
	unshare --mount --pid --fork true 2>/dev/null || skip "may not make namespaces"
}

@test "a container's program is not named from the host's of the same path" {
	needs_namespaces
	local flag
	for flag in -Wl,--build-id "$NO_ID"; do
		build app on_host "$flag"
		build other inside "$flag"
		gator-record --force -o out -- unshare --mount sh -c 'mount --bind other app && ./app'
		assert_valid out.apc
		assert_equal "$(hottest out.apc)" "app inside"
		cmp other out.apc/app

		rm out.apc/app
		assert_contains "$(hottest out.apc)" "app app+0x"
	done
}

@test "two programs of one path in one recording keep their own names" {
	build app first
	build next second
	gator-record -o out -- sh -c './app && mv next app && ./app'
	assert_valid out.apc
	assert_equal "$(query '.[:2] | map("\(.image) \(.function)") | sort | join(", ")' functions out.apc)" \
		"app (2) second, app first"
}

@test "a program that is overwritten in place, after it ran, loses its names" {
	build app first "$NO_ID"
	build next second "$NO_ID"
	gator-record -o out -- sh -c './app && cp next app'
	assert_contains "$(hottest out.apc)" "app app+0x"
}

@test "a program that is deleted while it runs is kept in the capture" {
	build app doomed
	cp app original
	gator-record -o out -- ./app remove
	assert_equal "$(hottest out.apc)" "app doomed"
	cmp original out.apc/app
	assert_equal "$(find out.apc -name 'libc*')" ""
}

@test "the copy of a deleted program is not mistaken for its successor" {
	build app first
	build next second
	gator-record -o out -- sh -c './app remove && mv next app && ./app'
	run -0 --separate-stderr gator-dump functions out.apc
	assert_contains "$output" first
	assert_contains "$output" second
	assert_lacks "$stderr" "is not used"
}

@test "a program that was replaced before the recorder attached is reached through /proc" {
	build app old
	./app main-exits 3>&- &
	local pid=$!
	await_ready
	rm app
	build app new
	gator-record -o out -d 0.3 --pid $pid
	kill $pid
	assert_equal "$(hottest out.apc)" "app old"
}

@test "a program that is too large to keep is named in a warning" {
	build app doomed
	truncate -s 257M app
	run -0 --separate-stderr gator-record -o out -- ./app remove
	assert_contains "$stderr" "$PWD/app is no longer at that path, and is too large to keep"
	assert_contains "$(hottest out.apc)" "app app+0x"
}

@test "a program with no build id is refused once it is rebuilt, unless the user vouches for its code" {
	build app old "$NO_ID"
	gator-record -o out -- ./app
	assert_equal "$(hottest out.apc)" "app old"

	mkdir kept
	cp app kept
	build app new "$NO_ID"
	run -0 --separate-stderr gator-dump functions out.apc
	assert_contains "${lines[1]}" "app+0x"
	assert_contains "$stderr" "$PWD/app is not used: it has no build id, and has been written since"
	assert_equal "$(hottest --image kept/app out.apc)" "app old"

	build kept/app old "$NO_ID" -O0
	run -0 --separate-stderr gator-dump functions --image kept/app out.apc
	assert_contains "$stderr" "kept/app is not used: its code is not what was recorded"
}

@test "a stripped program with no build id takes its names from an unstripped copy" {
	mkdir full
	build full/app hidden "$NO_ID" -Wl,-z,noseparate-code
	strip -o app full/app
	gator-record -o out -- ./app
	assert_equal "$(hottest --image full/app out.apc)" "app hidden"
}

@test "a program that was gone before it could be identified takes no other's names" {
	build app first
	build next second
	# shellcheck disable=SC2016
	gator-record -o out -k yes -r 20 -- sh -c 'kill -STOP $PPID; ./app; mv next app; kill -CONT $PPID'
	run -0 --separate-stderr gator-dump functions out.apc
	assert_contains "${lines[1]}" "app+0x"
	assert_contains "$stderr" "$PWD/app was gone before the recorder could identify it"
}

@test "a runtime's map is found in its own /tmp, under its own pid" {
	needs_namespaces
	needs c++
	cc -shared -fPIC -o libspin.so "$FIXTURES/spin-library.c"
	c++ -O1 -o names "$FIXTURES/names.cc" -L. -lspin -Wl,-rpath,.
	mkdir private
	run -0 gator-record -o out -- unshare --mount --pid --fork sh -c \
		'mount --no-canonicalize --bind private /tmp && exec ./names generated 10'
	assert_contains "$output" /tmp/perf-1.map
	assert_contains "$(hottest out.apc)" "JS:*count down"
}

@test "a process whose first thread has exited is named, by pid or by name" {
	build lingerer work
	./lingerer main-exits 3>&- &
	local pid=$!
	await_ready
	gator-record -o by-pid -d 0.2 --pid $pid
	timeout 20 gator-record -o by-name -d 0.2 --wait-process lingerer
	kill $pid
	assert_equal "$(hottest by-pid.apc), $(hottest by-name.apc)" "lingerer work, lingerer work"
}

@test "a thread that calls exec goes on as one row, under its name" {
	build app work
	gator-record -o out -- ./app thread-exec
	assert_valid out.apc
	assert_equal "$(query 'map(select(.tid == .pid) | "\(.name) \(.samples > 200)") | join(", ")' threads out.apc)" \
		"app true"

	# Its former id has no exit record, but must not seem to sleep from then on.
	assert_equal "$(query 'sort_by(.tid != .pid) | .[1].life_ns < .[0].running_ns' threads out.apc)" true
}
