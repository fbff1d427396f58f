# Recording as an ordinary user.

# An id of this run's own, so that no one else's processes or locked memory count.
USER_ID=$((40000 + $$ % 20000))
AS_USER=(setpriv --reuid "$USER_ID" --regid "$USER_ID" --clear-groups)

# The user may not be able to reach the build directory.
needs_user() {
	needs_root
	"${AS_USER[@]}" true || skip "cannot change user"
	cp "$GATOR_BUILD"/{gator-record,test/workloads/{demo,unruly}} .
	chmod 777 . gator-record demo unruly
}

needs_user_space_only() {
	needs_perf
	needs_user
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "perf_event_paranoid is not 2"
}
