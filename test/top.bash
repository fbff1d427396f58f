# For the tests of gator-dump top: captures that a test writes piece by piece, as a recorder would.

teardown() {
	local job
	for job in $(jobs -p); do
		{ kill -KILL "$job" && wait "$job"; } 2>/dev/null || true
	done
	[[ ! ${JIT_MAP:-} ]] || rm -f "$JIT_MAP"
	[[ ! -S tmux ]] || tmux -S tmux kill-server 2>/dev/null || true
}

# eventually COMMAND...: the limit is only there so that a broken build does not hang the tests.
eventually() {
	local deadline=$((SECONDS + 60))
	until "$@" 2>/dev/null; do
		((SECONDS < deadline)) || fail "this never came true: $*" || return
		sleep 0.05
	done
}

# in_background COMMAND...: sets PID. The command does not get the lock.
in_background() {
	"$@" 3>&- 9<&- &
	# shellcheck disable=SC2034 # the tests use it
	PID=$!
}

# assert_exits STATUS PID
assert_exits() {
	local status=0
	eventually is_gone "$2"
	wait "$2" || status=$?
	assert_equal "$status" "$1"
}

is_gone() {
	! grep -qE '^State:\s+[^Z]' "/proc/$1/status"
}

# The start of in.apc, whose story growing.py tells. Its late thread runs in two_fifths().
begin_story() {
	local program
	program=$(command -v known-shares)
	"$ROOT/test/synthetic/growing.py" story in.apc "$program" \
		"$(objdump -dF "$program" | sed -nE 's/^[0-9a-f]+ <two_fifths> \(File Offset: (.*)\):/\1/p')"
}

take_lock() {
	exec 9<in.apc
	flock 9
}

drop_lock() {
	exec 9<&-
}

replace_side_file() {
	cp "in.apc.pieces/$1" in.apc/.partial
	mv in.apc/.partial in.apc/capture-info.xml
}

# append FIRST LAST: those batches.
append() {
	local n
	for ((n = $1; n <= $2; n++)); do
		[[ ! -f in.apc.pieces/$n.energy ]] || cat "in.apc.pieces/$n.energy" >>in.apc/energy/0000000000
		[[ ! -f in.apc.pieces/$n.extras ]] || cat "in.apc.pieces/$n.extras" >>in.apc/extras
		cat "in.apc.pieces/$n.data" >>in.apc/0000000000
		[[ ! -f in.apc.pieces/$n.info ]] || replace_side_file "$n.info"
	done
}

end_capture() {
	[[ ! -f in.apc.pieces/kallsyms ]] || cp in.apc.pieces/kallsyms in.apc
	replace_side_file end
	drop_lock
}

whole_story() {
	begin_story
	append 1 17
	end_capture
}
