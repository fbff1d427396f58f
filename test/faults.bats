#!/usr/bin/env bats
# Faults that cut across the commands: failed writes, cut and damaged captures, hostile XML, and
# other users' links. The recorder's full disk and file size limit are in record-limits.bats.
# shellcheck disable=SC2030,SC2031 # run sets status and output, in helpers too

load helpers

PATH=$ROOT/test/fuzz:$PATH
SEEDS=$BATS_FILE_TMPDIR/captures
STORED=$FIXTURES/protocol-23-v1.apc
RECORD=(gator-record --annotations no)
REPORTS=(summary threads functions callpaths timeline processes counters log frames html
	'export --format '{folded,pprof,trace-json})

# The limit on CPU time, many times what is needed, only turns a hang into a failure.
# A sanitizer reserves terabytes of addresses, and has a limit of its own.
CAPPED=(prlimit --cpu=60 --as=$((256 << 20)))
[[ -z ${GATOR_SANITIZED:-} ]] ||
	CAPPED=(env "ASAN_OPTIONS=${ASAN_OPTIONS:-}:hard_rss_limit_mb=1024" prlimit --cpu=120)

setup_file() {
	seeds.py "$BATS_FILE_TMPDIR"
}

fresh_copy() {
	rm -rf in.apc
	cp -r "$1" in.apc
	chmod -R u+w in.apc
}

long_log() {
	seq 200000 | awk '{ print $1 % 7, $1 * 1000 }'
}

# Failed writes

into_full_device() {
	"$@" >/dev/full
}

without_stdout() {
	"$@" >&-
}

into_closed_pipe() {
	python3 -c 'import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
sys.exit(subprocess.run(sys.argv[1:], stdout=writer).returncode != 0)' "$@"
}

# fails_to_write COMMAND...
fails_to_write() {
	run -1 into_full_device "$@"
	assert_contains "$output" "$1: cannot write to standard output"
	run -1 without_stdout "$@"
	assert_contains "$output" "$1: cannot write to standard output"
	run -1 into_closed_pipe "$@"
}

@test "a failed write to stdout fails each report" {
	local report
	for report in "${REPORTS[@]}" check 'code blur' "diff $STORED"; do
		# shellcheck disable=SC2086
		fails_to_write gator-dump ${report/#log/summary --format json} "$STORED"
	done
	fails_to_write gator-dump log "$SEEDS/ours.apc"
}

@test "a failed write to stdout fails the other commands, and a capture is kept" {
	fails_to_write gator-events list --target Cortex-A9
	fails_to_write gator-events show --target Cortex-A9 Clock:Cycles
	fails_to_write gator-mkconfig --target Cortex-A9 --defaults
	fails_to_write "${RECORD[@]}" --force -o out -- true
	assert_valid out.apc
	printf '1 100\n2 200\n' >log
	fails_to_write gator-convert --force log
	assert_valid log.apc
}

@test "a conversion that meets a file size limit says so, and leaves the old capture" {
	printf '1 100\n2 200\n' | gator-convert -o out -
	cp -r out.apc before
	long_log >log
	run -1 prlimit --fsize=100000 gator-convert --force -o out log
	assert_contains "$output" "File too large"
	diff -r before out.apc
	assert_equal "$(echo out*)" out.apc
}

@test "a conversion that fills the disk says so, and leaves nothing" {
	needs_root
	mkdir disk
	unshare -m mount -t tmpfs tmpfs disk || skip "cannot mount a tmpfs"
	long_log >log
	# shellcheck disable=SC2016
	run -1 unshare -m sh -c 'mount -t tmpfs -o size=512k tmpfs disk &&
		gator-convert -o disk/out log; status=$?; ls -A disk >left; exit $status'
	assert_contains "$output" "No space left on device"
	[[ ! -s left ]]
}

# hang_up COMMAND...: closes the command's terminal once out.apc has data, and waits for its end.
hang_up() {
	python3 -c 'import os, pty, sys, time
pid, terminal = pty.fork()
if not pid:
    os.execvp(sys.argv[1], sys.argv[1:])
while not (os.path.exists("out.apc/0000000000") and os.path.getsize("out.apc/0000000000")):
    assert not os.waitpid(pid, os.WNOHANG)[0]
    time.sleep(0.02)
os.close(terminal)
sys.exit(os.WIFSIGNALED(os.waitpid(pid, 0)[1]))' "$@"
}

@test "a closed terminal ends the capture cleanly, whether or not SIGHUP arrives" {
	local hangup
	for hangup in --default-signal=HUP --ignore-signal=HUP; do
		rm -rf out.apc
		hang_up env $hangup "${RECORD[@]}" -o out -- sleep 100
		assert_valid out.apc
		assert_equal "$(query '"\(.complete) \(.stop_reason)"' out.apc)" "true signal"
	done
	assert_contains "$(query '.warnings[]' out.apc)" "terminal or pipe on standard output was closed"
}

# Cut and damaged captures

@test "our capture, cut at any byte, reads up to its last whole frame" {
	fresh_copy "$SEEDS/ours.apc"
	damage.py cut in.apc $((${GATOR_SANITIZED:-0} ? 7 : 1))
	fresh_copy "$STORED"
	damage.py cut in.apc 211
}

@test "perf frames, cut at any byte, read up to the last whole one" {
	fresh_copy "$SEEDS/perf-system.apc"
	damage.py cut in.apc $((${GATOR_SANITIZED:-0} ? 23 : 3))
}

# All read the frames that introduce threads. Other frames are read only by the reports that use them.
@test "every report gives the offset of damage that it meets" {
	local capture report offset
	for capture in ours perf-system; do
		fresh_copy "$SEEDS/$capture.apc"
		offset=$(stat -c %s in.apc/0000000000)
		printf '\3\0\0\0\15\1\200' >>in.apc/0000000000
		for report in "${REPORTS[@]}"; do
			# shellcheck disable=SC2086
			gator-dump $report in.apc >out 2>log || true
			assert_contains "$report: $(<log)" "damaged data at offset $((offset + 5))"
		done
	done
}

@test "random damage costs no report a crash, a hang or much memory" {
	local capture
	assert_some "$SEEDS"/*.apc
	for capture in "$SEEDS"/*.apc; do
		fresh_copy "$capture"
		damage.py spoil in.apc "${DAMAGE_ROUNDS:-8}" "${REPORTS[@]/#/${CAPPED[*]} gator-dump }"
	done
}

@test "a time that is decades out, and a core of 4095, cost no report much memory" {
	local report
	fresh_copy "$SEEDS/gatord-driver.apc"
	printf '\16\0\0\0\7\0\1\377\377\377\377\377\377\377\377\17\1\0' >>in.apc/0000000000
	printf '\7\0\0\0\7\377\37\1\1\1\0' >>in.apc/0000000000
	assert_equal "$(query '.duration_ns > 1e18 and .cores == 4096' in.apc)" true
	for report in "${REPORTS[@]}" 'timeline --format csv' 'counters --per-core'; do
		# shellcheck disable=SC2086
		"${CAPPED[@]}" gator-dump $report in.apc >out
	done
}

# XML

declare -gA REFUSALS=(
	[bomb]="entity declarations are not accepted"
	[external]="entity declarations are not accepted"
	[parameter]="entity declarations are not accepted"
	[defaults]="nor others in a DOCTYPE"
	[undeclared]="Entity 'e' not defined"
	[deep]="elements are nested"
	[wide]="more than 1000 attributes"
	[names]="more than 50000 different names"
	[attributes]="more than 400000 attributes"
	[hyphens]="Double hyphen"
	[oversized]="large"
)

# refuses_xml ROOT FILE STATUS COMMAND...: with each kind of hostile document in FILE.
refuses_xml() {
	local kind document
	echo '<secret' >private
	assert_some "${!REFUSALS[@]}"
	for kind in "${!REFUSALS[@]}"; do
		document=$BATS_FILE_TMPDIR/$kind.xml
		[[ -f $document ]] || hostile-xml.py "$kind" ROOT >"$document"
		sed "s/ROOT/$1/g" "$document" >"$2"
		run "${CAPPED[@]}" "${@:4}"
		assert_equal "$kind: $status" "$kind: $3"
		assert_contains "$output" "${2##*/}"
		assert_contains "$output" "${REFUSALS[$kind]}"
		assert_lacks "$output" secret
	done
}

@test "hostile XML: gator-record's session, configuration and events" {
	refuses_xml session bad.xml 1 "${RECORD[@]}" bad.xml -- true
	refuses_xml configurations bad.xml 1 "${RECORD[@]}" -c bad.xml -- true
	refuses_xml events bad.xml 1 "${RECORD[@]}" -E bad.xml -- true
}

@test "hostile XML: gator-events and gator-mkconfig" {
	refuses_xml events bad.xml 1 gator-events -e bad.xml
	refuses_xml counters counters.xml 1 gator-events --target counters.xml
	refuses_xml configurations bad.xml 1 gator-mkconfig --check bad.xml
}

@test "hostile XML: gator-dump needs captured.xml, and does without the rest" {
	fresh_copy "$SEEDS/ours.apc"
	refuses_xml events in.apc/events.xml 0 gator-dump threads in.apc
	rm in.apc/events.xml
	refuses_xml capture_info in.apc/capture-info.xml 0 gator-dump threads in.apc
	refuses_xml captured in.apc/captured.xml 1 gator-dump threads in.apc
}

@test "hostile XML: gator-convert, which streams and passes over a DTD" {
	unset 'REFUSALS[defaults]' 'REFUSALS[attributes]'
	REFUSALS[oversized]="longer than the limit of 10 MB"
	refuses_xml log bad.xml 1 gator-convert bad.xml
}

# As Windows saves it, and with Yes for yes.
untidy() {
	printf '\xef\xbb\xbf'
	sed 's/"yes"/"Yes"/g; s/"no"/"NO"/g; s/$/\r/' "$1"
}

@test "an events file with a BOM, CRLF and Yes reads as a clean one does" {
	local clean=$ROOT/common/catalogue/events/events-Linux.xml
	untidy "$clean" >events-Linux.xml
	grep -q '"Yes"' events-Linux.xml
	gator-events --all --format json -e "$clean" >expected
	gator-events --all --format json -e events-Linux.xml | diff expected -
}

@test "a configuration with a BOM and CRLF reads as a clean one does" {
	untidy "$FIXTURES/configuration-3.xml" >untidy.xml
	gator-mkconfig --target Cortex-A9 --from "$FIXTURES/configuration-3.xml" >expected
	gator-mkconfig --target Cortex-A9 --from untidy.xml | diff expected -
}

# Other users

needs_other_users() {
	needs_root
	mkdir -m 1777 shared
	mkdir precious
	ln -s ../precious shared/link
	chown -h 4001 shared/link || skip "cannot give a file to another user"
}

@test "root is not led by another user's link in a shared directory" {
	needs_other_users
	printf '1 100\n2 200\n' >log
	run -1 "${RECORD[@]}" -o shared/link/out -- true
	assert_contains "$output" "a symbolic link on the way is another user's"
	SUDO_UID=4002 run -1 "${RECORD[@]}" -o "$PWD/shared/link/./out_@N" -- true
	run -1 gator-convert -o shared/link/out log
	assert_equal "$(ls -A precious)" ""
}

@test "root follows its own link, the calling user's, and one that no stranger could have made" {
	needs_other_users
	SUDO_UID=4001 "${RECORD[@]}" -o shared/link/a -- true
	ln -s ../precious shared/own
	"${RECORD[@]}" -o shared/own/b -- true
	chmod 755 shared
	"${RECORD[@]}" -o shared/link/c -- true
	"${RECORD[@]}" -o shared/link/c --force -- true
	assert_equal "$(cd precious && echo *)" "a.apc b.apc c.apc"
}

@test "under sudo a converted capture is private to the calling user" {
	needs_other_users
	umask 0
	printf '1 100\n2 200\n' | SUDO_UID=4001 SUDO_GID=4002 gator-convert -o shared/out -
	assert_equal "$(stat -c '%u:%g %a' shared/out.apc{,/*} | sort -u | xargs)" "4001:4002 600 4001:4002 700"
}
