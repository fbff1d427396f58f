#!/usr/bin/env bats
# gator-record with little privilege, little room, or someone else's files in the way.
# Runs alone.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load limits

teardown() {
	local pids
	mapfile -t pids < <(jobs -p)
	kill "${pids[@]}" 2>/dev/null || true
}

needs_seccomp() {
	without-perf true || skip "cannot install a seccomp filter"
}

wait_for_data() {
	for _ in {1..400}; do
		[[ -s $1/0000000000 ]] && return
		sleep 0.05
	done
	fail "$1 never started"
}

@test "unprivileged: a command is recorded in user space, and two lines say why" {
	needs_user_space_only
	run -0 --separate-stderr noting_steal "${AS_USER[@]}" ./gator-record -o out -- ./demo 0.2
	assert_contains "${stderr_lines[0]}" "only user space, because kernel.perf_event_paranoid is 2"
	assert_contains "${stderr_lines[1]}" "sudo sysctl kernel.perf_event_paranoid="

	# What a hypervisor takes is running time without samples, which the recorder is right to doubt.
	local said=$stderr
	(($(<stolen) < 20000000)) || said=$(sed '/the samples account for only/,+1d' <<<"$said")
	assert_equal "$(wc -l <<<"$said")" 2
	assert_valid out.apc
	assert_equal "$(query 'any(.function == "blur") and all(.image != "[kernel]")' functions out.apc)" true
	assert_equal "$(query '.switches > 0' out.apc)" true
}

@test "unprivileged: the whole system becomes the user's own processes" {
	needs_user_space_only
	"${AS_USER[@]}" ./demo 20 >/dev/null 3>&- &
	until grep -qs filter /proc/$!/task/*/comm; do kill -0 $! && sleep 0.02; done
	run -0 "${AS_USER[@]}" ./gator-record -o out -d 0.3
	assert_contains "$output" "recording only your own processes"
	assert_valid out.apc
	assert_equal "$(query '"\(.scope) \(.idle_ns)"' out.apc)" "user null"
	assert_equal "$(query 'map(.process) | unique - ["gator-record"] | join(" ")' threads out.apc)" demo
}

@test "unprivileged: another user's process and directory are refused" {
	needs_user_space_only
	run -1 "${AS_USER[@]}" ./gator-record -o out -d 0.1 --pid $$
	assert_contains "$output" "not allowed to record pid $$"
	mkdir -m 755 theirs
	run -1 "${AS_USER[@]}" ./gator-record -o theirs/out -- touch ran
	assert_contains "$output" "cannot create theirs/out.apc: Permission denied"
	[[ ! -e out.apc && ! -e ran ]]
}

@test "at the mlock limit the rings shrink, and with no room at all /proc is used" {
	needs_user_space_only
	(($(</proc/sys/kernel/perf_event_mlock_kb) == 516 && $(getconf PAGESIZE) == 4096)) ||
		skip "the mlock allowance is not the usual one"
	local record=("${AS_USER[@]}" ./gator-record -k yes)

	# This one uses up the allowance, and leaves the others only their ulimit -l.
	"${record[@]}" -o first -- sleep 30 >/dev/null 3>&- &
	wait_for_data first.apc

	run -0 prlimit --memlock=$((68 * 1024 * $(getconf _NPROCESSORS_ONLN))) "${record[@]}" -o small -- ./demo 0.1
	assert_contains "$output" "the rings are only 64 KiB"
	assert_contains "$output" "kernel.perf_event_mlock_kb"
	assert_equal "$(query '.samples > 0' small.apc)" true

	run -0 prlimit --memlock=0 "${record[@]}" -o none -- ./demo 0.1
	assert_contains "$output" "only CPU activity from /proc"
	assert_contains "$output" "the mlock limit is reached"
	assert_valid none.apc
	kill $!
	wait $!
}

@test "under a seccomp filter a command's CPU time comes from /proc" {
	needs_seccomp
	run -0 --separate-stderr without-perf gator-record -o out -- demo 0.5
	assert_contains "${stderr_lines[0]}" "only CPU activity from /proc"
	assert_contains "${stderr_lines[0]}" "seccomp"
	assert_lacks "$stderr" paranoid
	assert_equal "${#stderr_lines[@]}" 2
	assert_valid out.apc
	assert_equal "$(query '"\(.samples) \(.switches) \(.complete)"' out.apc)" "0 0 true"

	# A thread's time after the last poll is never seen.
	local truth
	truth=$(awk '$1 == "filter" { printf "%.0f", $2 * 1e9 }' <<<"$output")
	assert_between "$(query '.[] | select(.name == "filter").running_ns' threads out.apc)" \
		$((truth / 4)) $((truth + 20000000))
}

@test "under a seccomp filter the whole system's idle time is still known" {
	needs_seccomp
	without-perf gator-record -o out -d 0.2
	assert_valid out.apc
	assert_equal "$(query .scope out.apc)" system
	assert_between "$(query .idle_ns out.apc)" 0 $((2000000000 * $(getconf _NPROCESSORS_ONLN)))
}

@test "records that the kernel drops are counted" {
	needs_perf
	# The command stops the recorder while it makes more switches than the rings hold.
	# shellcheck disable=SC2016
	run -0 gator-record -o out -- sh -c 'kill -STOP $PPID
		core=$(awk "/^Cpus_allowed_list/ { print \$2 + 0 }" /proc/self/status)
		mkfifo there back
		taskset -c $core cat <there >back &
		taskset -c $core sh -c "for i in \$(seq 30000); do echo; read -r _; done" >there <back
		kill -CONT $PPID'
	assert_contains "$output" "lost $(query .lost out.apc) records"
	assert_equal "$(query '.lost > 1000 and .complete' out.apc)" true
	assert_valid out.apc
}

# on_small_disk SIZE COMMAND...: "disk" is that small, and what lands on it is copied to "kept".
on_small_disk() {
	mkdir disk
	# shellcheck disable=SC2016
	unshare -m sh -c 'mount -t tmpfs -o "size=$0" tmpfs disk || exit
		"$@"; status=$?; cp -r disk kept; exit $status' "$@"
}

needs_small_disk() {
	needs_root
	unshare -m mount -t tmpfs tmpfs . || skip "cannot mount a tmpfs"
	(($(getconf PAGESIZE) == 4096)) || skip "the sizes assume 4 KiB pages"
}

@test "a disk that fills ends the capture, which says why and can be read" {
	needs_perf
	needs_small_disk
	run -1 on_small_disk 300k gator-record -r high -o disk/out -- \
		sh -c 'until grep -qs "stop_reason=.erro[r]" disk/out.apc/capture-info.xml; do demo 0.1; done >/dev/null; sleep 0.3; touch ended'
	assert_contains "$output" "No space left on device"
	[[ -e ended ]] || fail "the command was not left to finish"
	assert_valid kept/out.apc
	assert_between "$(stat -c %s kept/out.apc/0000000000)" 240000 307200
	assert_equal "$(query '.samples > 2000 and (.functions | any(.function == "blur"))' kept/out.apc)" true
	assert_equal "$(query '"\(.complete) \(.stop_reason) \(.samples > 0)"' kept/out.apc)" "false error true"
	assert_contains "$(query '.warnings[]' kept/out.apc)" "No space left on device"
}

@test "after the disk has filled, the duration still ends the command" {
	needs_perf
	needs_small_disk
	run -1 on_small_disk 60k gator-record -r high -d 2 -o disk/out -- sh -c 'demo 60; touch ended'
	assert_contains "$output" "recording has stopped"
	[[ ! -e ended ]]
}

@test "a disk with no room to start on is left as it was" {
	needs_small_disk
	run -1 on_small_disk 8k gator-record -o disk/out -- touch ran
	assert_contains "$output" "No space left on device"
	assert_equal "$(ls -A kept)" ""
	[[ ! -e ran ]]
}

@test "a file size limit is an error, not a signal, and only whole frames are kept" {
	needs_perf
	local mode
	for mode in streaming small; do
		run -1 prlimit --fsize=20000 gator-record -b $mode -r high -o $mode -- known-stacks 50 deep
		assert_contains "$output" "File too large"
		assert_between "$(stat -c %s $mode.apc/0000000000)" 18000 20000
		assert_valid $mode.apc
		assert_equal "$(query '"\(.complete) \(.stop_reason)"' $mode.apc)" "false error"
	done
}

@test "a closed pipe on stdout stops the recording and leaves a complete capture" {
	gator-record -o out -d 30 2>log | true
	assert_contains "$(<log)" "standard output was closed"
	assert_valid out.apc
	assert_equal "$(query '"\(.complete) \(.stop_reason)"' out.apc)" "true signal"
}

@test "a symbolic link at the output's name is never followed" {
	gator-record -o precious -- true
	cp -r precious.apc before
	ln -s precious.apc link.apc
	ln -s nowhere dangling.apc
	run -1 gator-record --force -o link -- true
	run -1 gator-record --force -o dangling -- true
	ln -s nowhere capture_001.apc
	run -0 --separate-stderr gator-record -- true
	assert_equal "$output" capture_002.apc
	[[ ! -e nowhere ]]
	diff -r before precious.apc
}

@test "--force removes a link inside a capture, and not what it points to" {
	mkdir precious
	echo kept >precious/file
	gator-record -o out -- true
	ln -s ../precious out.apc/link
	gator-record --force -o out -- true
	[[ ! -L out.apc/link ]]
	assert_equal "$(<precious/file)" kept
}

@test "links that appear in the capture while it is recorded are not written through" {
	echo kept >precious
	# shellcheck disable=SC2016
	run gator-record -o out -- sh -c 'cd out.apc &&
		for name in captured.xml capture-info.xml kallsyms .partial; do ln -sf ../precious $name; done'
	assert_between "$status" 0 1
	assert_equal "$(<precious)" kept
}

@test "an image cannot take the place of one of the capture's own files" {
	echo junk | tee captured.xml >./0000000001
	run -0 gator-record -o out --image captured.xml --image 0000000001 -- true
	assert_contains "$output" "image captured.xml is not copied"
	assert_contains "$output" "image 0000000001 is not copied"
	assert_valid out.apc
}

@test "a capture is private, whatever the umask" {
	umask 0
	gator-record -o out --image "$(command -v demo)" -- true
	assert_equal "$(stat -c %a out.apc)" 700
	assert_equal "$(stat -c %a out.apc/* | sort -u)" 600
}

@test "under sudo the capture belongs to the calling user" {
	needs_user
	SUDO_UID=$USER_ID SUDO_GID=4321 gator-record -o out --image demo -d 0.05
	assert_equal "$(stat -c %u:%g out.apc out.apc/* | sort -u)" "$USER_ID:4321"
	SUDO_UID=junk gator-record -o plain -- true
	assert_equal "$(stat -c %u plain.apc)" 0
}
