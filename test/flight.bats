#!/usr/bin/env bats
# gator-record --keep-last, judged by programs that time themselves and by the kernel.
# Runs alone.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq and sh expand their own variables; run sets the rest

load helpers
load limits
load waits
load wakers

setup() {
	needs_perf
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	local pids
	mapfile -t pids < <(jobs -p)
	kill -KILL "${pids[@]}" 2>/dev/null || true
}

# await COMMAND...
await() {
	for _ in {1..1000}; do
		! "$@" || return 0
		sleep 0.02
	done
	fail "never true: $*"
}

is_listening() {
	grep -q "@gator-record-snapshot-$RECORDER\$" /proc/"$RECORDER"/net/unix
}

has_printed() {
	(($(wc -l <paths) >= $1))
}

# take_off OPTION...: its output goes to the files "paths" and "messages".
take_off() {
	"${AS[@]}" gator-record "$@" >paths 2>messages 3>&- &
	RECORDER=$!
	await is_listening
}

land() {
	kill -TERM "$RECORDER"
	wait "$RECORDER"
}

# fields CAPTURE FIELD...
fields() {
	local list
	printf -v list '.%s, ' "${@:2}"
	query "[${list%, }] | map(tostring) | join(\" \")" "$1"
}

texts() {
	query 'map(.text) | join(", ")' log "$1"
}

# time_zero CAPTURE: on the capture's clock, as the second decoder would have it too.
time_zero() {
	gator-dump frames "$1" | grep -m1 -oP 'monotonic=\K[0-9]+'
}

@test "nothing is written until SIGUSR2, which takes the last seconds" {
	mkdir out
	take_off --keep-last 1 -o out/night.apc -- unruly spin 60000
	sleep 2.5
	assert_equal "$(ls -A out)" ""
	assert_equal "$(find /proc/"$RECORDER"/fd -perm -u=w -lname "$PWD/*" -printf '%l\n' | sort | xargs)" \
		"$PWD/messages $PWD/paths"

	kill -USR2 "$RECORDER"
	await has_printed 1
	assert_equal "$(<paths)" out/night_001.apc
	assert_valid out/night_001.apc
	assert_equal "$(fields out/night_001.apc trigger complete stop_reason cut_by_size)" "signal true snapshot false"
	assert_between "$(query .duration_ns out/night_001.apc)" 1e9 2e9
	assert_between "$(query .trigger_ns out/night_001.apc)" 1e9 1.3e9
	assert_equal "$(query '.threads[0].name' out/night_001.apc)" unruly
	assert_equal "$(query '.[0] | "\(.time_ns) \(.text)"' log out/night_001.apc)" \
		"$(query .trigger_ns out/night_001.apc) snapshot: pid $BASHPID sent SIGUSR2"
	assert_contains "$(gator-dump out/night_001.apc)" "Trigger  signal at 1."

	land
	assert_equal "$(xargs <paths)" "out/night_001.apc out/night_002.apc"
	assert_equal "$(fields out/night_002.apc trigger stop_reason)" "stop signal"
	assert_equal "$(<messages)" ""
}

@test "a snapshot has the names, states and levels from long before it" {
	needs_tracepoints
	gator-record --keep-last 0.5 --waits -o out -- sh -c 'known-wakers deadlock &
		known-use name=hoarder grow=40 sleep=9000 &
		annotator group 1 Engine channel 2 1 Fuel counter 7 level 1 Heap B value 7 4242 marker early \
			sleep 2500 text 2 late sleep 100
		kill $(pgrep -P $$)'
	assert_valid out_001.apc
	assert_between "$(query .snapshot_start_ns out_001.apc)" 1.5e9 9e9
	assert_equal "$(longest_wait left '"\(.function) \(.start_ns)"' out_001.apc)" "cross_over 0"
	assert_between "$(query '.[] | select(.name == "hoarder").peak_rss_bytes' processes out_001.apc)" 41.9e6 46e6
	assert_equal "$(query '.[] | select(.name == "Heap") | "\(.min) \(.max)"' counters out_001.apc)" "4242 4242"
	assert_equal "$(query '.[0] | "\(.thread) \(.group) \(.channel) \(.text)"' log out_001.apc)" \
		"annotator Engine Fuel late"
	assert_lacks "$(texts out_001.apc)" early
}

@test "a program that has exited and been deleted keeps its names, and is let go once it is out of reach" {
	cp "$(command -v unruly)" brief
	take_off --keep-last 2 -x no -o out -- sh -c 'sleep 1; ./brief spin 300; rm brief; touch gone'
	await test -e gone
	gator-record --snapshot="$RECORDER"
	assert_equal "$(query '.[0].image' functions --thread brief out_001.apc)" brief
	assert_contains "$(gator-dump functions --thread brief out_001.apc)" " main"

	holds_it() { grep -q /brief /proc/"$RECORDER"/maps || find /proc/"$RECORDER"/fd -lname '*/brief*' | grep -q .; }
	has_let_go() { ! holds_it; }
	holds_it
	await has_let_go
	land
	assert_lacks "$(cat out_002.apc/capture-info.xml; ls out_002.apc)" 'path="'"$PWD/brief"
}

@test "a program that hung long before, and was then deleted and killed, keeps its names" {
	needs_tracepoints
	cp "$(command -v known-wakers)" hung
	gator-record --keep-last 3.5 --waits -o out -- sh -c './hung deadlock & sleep 4; rm hung; kill $!; sleep 3.2'
	assert_equal "$(longest_wait left .function out_001.apc)" cross_over
}

@test "snapshots that are written at once each have a whole copy of a deleted program" {
	{ cat "$(command -v unruly)" && head -c 60M /dev/zero; } >large
	chmod +x large
	cp large original
	take_off --keep-last 5 -o out -- ./large spin 60000
	sleep 0.3
	rm large
	for _ in 1 2 3; do
		kill -USR2 "$RECORDER"
		sleep 0.11
	done
	land
	assert_between "$(wc -l <paths)" 2 4
	while read -r path; do
		cmp original "$path/large"
	done <paths
}

@test "a hang that begins in a hold-off gets its snapshot afterwards" {
	needs_tracepoints
	gator-record --keep-last 1 --hold-off 2 -d 3 --waits --trigger marker:first --trigger 'stall:left>100ms' -- \
		sh -c 'gator-record --mark first; known-wakers deadlock'
	assert_equal "$(query .trigger capture_001.apc) $(query .trigger capture_002.apc)" "marker:first stall:left>100ms"
	assert_between "$(query '.snapshot_start_ns + .trigger_ns' capture_002.apc)" 2e9 3e9
}

@test "a trigger that is still waiting at a crash shares the last snapshot" {
	run -139 gator-record --keep-last 1 --after 60 --trigger marker:oops -- \
		sh -c 'sleep 1.2; gator-record --mark oops; sleep 1; kill -SEGV $$'
	assert_equal "$(ls)" capture_001.apc
	assert_equal "$(fields capture_001.apc trigger exit_signal cut_by_size)" "marker:oops SIGSEGV false"
	assert_between "$(query .duration_ns capture_001.apc)" 2e9 3e9
}

@test "a program may annotate without end, and another user's cannot push the past out" {
	needs_user
	local many
	read -ra many <<<"$(printf 'image 100000 %.0s' {1..400})"
	gator-record --keep-last 1 --trigger marker:last -o chatty -- annotator "${many[@]}" marker last sleep 500
	assert_equal "$(query .trigger chatty_001.apc)" marker:last

	cp "$(command -v annotator)" .
	take_off --keep-last 60 -o out -- sleep 60
	sleep 0.5
	run -0 "${AS_USER[@]}" ./annotator flood 1000
	assert_contains "$output" "cut off"
	land
	assert_equal "$(fields out_001.apc snapshot_start_ns cut_by_size)" "0 false"
	assert_contains "$(doubt annotations text out_001.apc)" "other users' programs were left out"
}

@test "a stall sets one off, and why explains that stall" {
	needs_tracepoints
	run -0 --separate-stderr gator-record --keep-last 1 --waits --trigger 'stall:seeker>150ms' -- known-wakers story 300
	assert_equal "$(grep -c '^capture_00[12].apc$' <<<"$output")" 2
	assert_contains "$stderr" "stall:seeker>150ms: seeker (tid "
	assert_valid capture_001.apc
	assert_story capture_001.apc
	assert_between "$(longest_wait seeker .duration_ns capture_001.apc)" 2e8 3e8
	assert_equal "$(query '.[0:2] | map(.function) | join(" ")' why capture_001.apc)" "take_lock dawdle"
	assert_equal "$(query '.[0].thread' log capture_001.apc)" seeker
	assert_equal "$(fields capture_002.apc trigger exit_status)" "stop 0"
}

@test "a wait that never ends sets one off too" {
	needs_tracepoints
	gator-record --keep-last 1 -d 2 --waits --trigger 'stall:l?ft>200ms' --trigger 'stall:nobody>1' -- \
		known-wakers deadlock 2>messages
	assert_contains "$(query .trigger_cause capture_001.apc)" "was still waiting"
	assert_equal "$(query '.[0] | "\(.thread) \(.function)"' why capture_001.apc)" "left cross_over"
	assert_contains "$(<messages)" "no recorded thread was called nobody"
	[[ -d capture_002.apc && ! -d capture_003.apc ]]
}

@test "a program's name means its first thread, which may have hung before the recording began" {
	needs_tracepoints
	needs python3
	python3 -c 'import threading, time
threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
open("ready", "w")
time.sleep(60)' &
	await test -e ready
	sleep 0.2
	local name
	name=$(</proc/$!/comm)
	gator-record --keep-last 0.4 -d 1.5 --hold-off 0 --waits --trigger "stall:${name^^}>100ms" -o first --pid $!
	assert_equal "$(cat first_*.apc/0000000000 | grep -aoP 'tid \K[0-9]+(?=\) was still)' | sort -u)" $!
	gator-record --keep-last 0.4 -d 1.5 --hold-off 0 --waits --trigger "stall:$name*>100ms" -o all --pid $!
	assert_equal "$(texts all_001.apc | grep -o 'was still waiting' | wc -l)" 2
}

@test "top waits for a snapshot, and finds it whole" {
	gator-record --keep-last 0.3 -d 1 -o out -- unruly spin 9000 &
	run -0 gator-dump top --format json out_001.apc
	assert_contains "$output" '"complete": true'
}

@test "SIGUSR2 does no harm to an ordinary recording" {
	run -0 gator-record -o out -- sh -c 'kill -USR2 $PPID; sleep 0.2'
	assert_contains "$output" "ignoring SIGUSR2"
	assert_equal "$(fields out.apc complete stop_reason)" "true exit"
}

@test "a crash leaves the last second, with the signal" {
	run -139 gator-record --keep-last 1 -- sh -c 'unruly spin 1500; kill -SEGV $$'
	assert_valid capture_001.apc
	assert_equal "$(fields capture_001.apc trigger exit_signal trigger_cause)" \
		"stop SIGSEGV the command was killed by SIGSEGV"
	assert_equal "$(query '.threads[0].name' capture_001.apc)" unruly
	assert_between "$(query .duration_ns capture_001.apc)" 1e9 2e9
}

@test "a marker sets one off at its own time, and --after keeps what follows" {
	gator-record --keep-last 0.5 --after 0.8 --trigger marker:TimeOut -- annotator marker old sleep 1000 \
		marker before sleep 100 marker 'read timeout' sleep 600 marker after sleep 900 marker later >truth
	assert_equal "$(texts capture_001.apc | sed 's/tid [0-9]*/it/')" \
		'before, read timeout, snapshot: it sent "read timeout", after'
	assert_equal $(($(time_zero capture_001.apc) + $(query .trigger_ns capture_001.apc))) \
		"$(grep -v apc truth | awk 'NR == 3 { print $2 }')"
	assert_between "$(query .duration_ns capture_001.apc)" 1.3e9 2.3e9
}

@test "a level, a rate and a process's memory set one off as they pass their limits" {
	echo 20 >heat
	echo '<event counter="filesystem_heat" path="'"$PWD"'/heat" title="Board" name="Heat" units="°C" class="absolute"/>' >my.xml
	gator-record --keep-last 1 -E my.xml --trigger 'counter:Board:Heat > 80C' -o heat -- \
		sh -c 'sleep 0.5; echo 80 >new; mv new heat; sleep 0.5; echo 85 >new; mv new heat; sleep 0.5'
	assert_equal "$(query .trigger_cause heat_001.apc)" "Board: Heat was 85 °C"

	gator-record --keep-last 1 --trigger 'counter:Process:Written>20MB/s' -o written -- \
		known-use write=10 sleep=1500 write=30 sleep=500
	assert_between "$(query '.snapshot_start_ns + .trigger_ns' written_001.apc)" 1.5e9 9e9
	assert_contains "$(query .trigger_cause written_001.apc)" "Process: Written grew by"

	gator-record --keep-last 1 --trigger 'counter:memory:resident-per-process>50mb' -o big -- \
		known-use grow=30 sleep=500 grow=30 sleep=500
	assert_between "$(query '.snapshot_start_ns + .trigger_ns' big_001.apc)" 0.5e9 9e9
	assert_equal "$(query '.[0].thread' log big_001.apc)" known-use

	gator-record --keep-last 1 --trigger 'counter:Clock:Task-Clock<100ms' -o quiet -- sh -c 'unruly spin 1200; sleep 1.5'
	assert_between "$(query '.snapshot_start_ns + .trigger_ns' quiet_001.apc)" 2e9 9e9
	assert_contains "$(query .trigger_cause quiet_001.apc)" "Clock: Task Clock grew by 0"
}

@test "one core never seems to have more than a second in a second" {
	mkdir out
	gator-record --keep-last 1 --trigger 'counter:Clock:Task-Clock>1.02' -o out/ -- \
		taskset -c 0 known-wakers rally 300000
	assert_equal "$(ls out) $(query .trigger out/capture_001.apc)" "capture_001.apc stop"
}

@test "a trigger that never stops is held off, and then ignored" {
	run -0 --separate-stderr gator-record --keep-last 0.2 -d 2.6 --trigger 'counter:Memory:Free>1' -o held -- sleep 9
	assert_equal "$(xargs <<<"$output")" "$(echo held_00{1..4}.apc)"

	take_off --keep-last 0.2 --hold-off 0.3 --max-snapshots 2 --trigger 'counter:Memory:Free>1' -o few -- sleep 60
	await grep -q 'triggers are now ignored' messages
	await has_printed 2
	sleep 0.5
	assert_equal "$(gator-record --snapshot="$RECORDER")" "$PWD/few_003.apc"
	land
	assert_equal "$(xargs <paths)" "$(echo few_00{1..4}.apc)"
}

@test "ten is the most by default" {
	take_off --keep-last 0.1 --hold-off 0.3 --trigger 'counter:Memory:Free>1' -r none -- sleep 60
	await has_printed 10
	sleep 1
	land
	assert_equal "$(wc -l <paths)" 11
}

@test "a snapshot says that the size decided its length" {
	gator-record --keep-last 30 --keep-size 64k -r high -d 2 -- call-maze 60 2>messages
	assert_valid capture_001.apc
	assert_equal "$(query .cut_by_size capture_001.apc)" true
	assert_between "$(query .duration_ns capture_001.apc)" 1e6 1e9
	assert_contains "$(doubt recorder text capture_001.apc)" "because no more fitted into 64.0 kB"
	assert_contains "$(<messages)" "64.0 kB holds only the last"
}

# stop_a_writer: sets WRITER. One may have finished by the time that the signal comes.
stop_a_writer() {
	for _ in {1..20}; do
		kill -USR2 "$RECORDER"
		for _ in {1..2000}; do
			read -r _ WRITER _ </proc/"$RECORDER"/task/"$RECORDER"/children || true
			[[ -z $WRITER ]] || break
			sleep 0.0001
		done
		kill -STOP "$WRITER" 2>/dev/null && sleep 0.1 && grep -qs '^State:.T' /proc/"$WRITER"/status && return
	done
	fail "no writer was caught"
}

@test "a writer that is killed is reported" {
	take_off --keep-last 1 -o out -- unruly spin 60000
	sleep 0.3
	stop_a_writer
	kill -KILL "$WRITER"
	await grep -q 'the snapshot is lost: the process that was writing it was killed by SIGKILL' messages
	land
	assert_valid "$(tail -1 paths)"
}

@test "recording goes on with no gap while a snapshot is held up" {
	take_off --keep-last 30 -o out -- unruly spin 60000
	sleep 0.5
	stop_a_writer
	sleep 1.5
	kill -CONT "$WRITER"
	gator-record --snapshot="$RECORDER" >last
	land
	assert_equal "$(fields "$(<last)" lost unknown_ns)" "0 0"
	assert_near "$(query '.samples * 1e6' "$(<last)")" "$(query .running_ns "$(<last)")" 10
	assert_between "$(query .running_ns "$(<last)")" 1.5e9 60e9
}

@test "a full disk is reported, leaves nothing, and recording goes on" {
	needs_root
	mkdir disk
	unshare --mount true || skip "cannot make a mount namespace"
	AS=(unshare --mount sh -c 'mount -t tmpfs -o size=4m none disk && exec "$@"' -)
	take_off --keep-last 1 -o disk/out -- unruly spin 60000
	local disk=/proc/$RECORDER/cwd/disk
	run cp /dev/zero "$disk/filler"
	run -1 gator-record --snapshot="$RECORDER"
	assert_contains "$output" "No space left on device"
	assert_contains "$(<messages)" "the snapshot is lost: cannot write disk/out_001.apc"
	assert_equal "$(ls -A "$disk")" filler

	rm "$disk/filler"
	assert_equal "$(gator-record --snapshot="$RECORDER")" "$PWD/disk/out_001.apc"
	assert_valid "$disk/out_001.apc"
	run cp /dev/zero "$disk/filler"
	status=0
	land || status=$?
	assert_equal "$status $(grep -c "No space left" messages)" "1 2"
}

@test "only who may read a capture may set one off" {
	needs_user
	needs_perf system
	take_off --keep-last 1 --trigger marker:now -o out
	run -1 "${AS_USER[@]}" ./gator-record --snapshot="$RECORDER"
	assert_contains "$output" "only those who may read a capture may trigger one"
	"${AS_USER[@]}" ./gator-record --mark now
	await grep -q "ignoring a trigger from pid .*, whose user $USER_ID may not read" messages
	gator-record --mark now
	await has_printed 1
	land
	assert_equal "$(wc -l <paths)" 2
	assert_equal "$(texts out_001.apc | grep -o 'snapshot: ' | wc -l)" 1
}

@test "so may the user of sudo, and the program that is recorded" {
	needs_user
	SUDO_UID=$USER_ID SUDO_GID=$USER_ID take_off --keep-last 1 -o sudo -- sleep 60
	assert_equal "$("${AS_USER[@]}" ./gator-record --snapshot="$RECORDER")" "$PWD/sudo_001.apc"
	assert_equal "$(stat -c '%u %a' sudo_001.apc)" "$USER_ID 700"
	land

	gator-record --keep-last 1 --trigger marker:now -o own -- "${AS_USER[@]}" sh -c './gator-record --mark now; sleep 0.5'
	assert_equal "$(query .trigger own_001.apc)" marker:now
}

# In its network namespace, so that no other recorder on this machine is asked.
beside_recorder() {
	nsenter --net --target "$RECORDER" "$@"
}

@test "--snapshot finds the recorder, and does not take another user's for one's own" {
	needs_user
	unshare --net true || skip "cannot make a network namespace"
	run -1 unshare --net gator-record --snapshot
	assert_contains "$output" "no flight recorder is running"
	run -1 gator-record --snapshot=1
	assert_contains "$output" "process 1 is not a flight recorder"

	AS=(unshare --net)
	take_off --keep-last 1 -o ours -- sleep 60
	assert_equal "$(cd / && beside_recorder gator-record --snapshot)" "$PWD/ours_001.apc"
	assert_equal "$(query .trigger ours_001.apc)" request
	land

	AS=(unshare --net "${AS_USER[@]}" env PATH=.:"$PATH")
	take_off --keep-last 1 -o theirs -- sleep 60
	run -1 beside_recorder gator-record --snapshot
	assert_contains "$output" "root may ask it with --snapshot=$RECORDER"
	assert_equal "$(beside_recorder gator-record --snapshot="$RECORDER")" "$PWD/theirs_001.apc"
	land
}

# step_error CAPTURE: the milliseconds from when the load doubled to the first row that shows it.
step_error() {
	od -An -v -td4 -w12 "$1"/energy/0000000000 | awk -v at=$(($(<step.ns) - $(time_zero "$1"))) \
		'NR == 1 { first = $1 } $1 != first && !row { row = NR - 1 } END { print row / 10 - at / 1e6 }'
}

@test "a probe's readings keep their place in time" {
	probe-sim tty step=25000 -- gator-record --keep-last 1 -d 3 --energy energy_probe --energy-device tty \
		--energy-channel 0:20 -- sleep 9
	assert_valid capture_001.apc
	assert_between "$(step_error capture_001.apc)" -2 2
	assert_near "$(($(stat -c %s capture_001.apc/energy/0000000000) * 100000 / 12))" \
		"$(query .duration_ns capture_001.apc)" 0.1
}

@test "so do a DAQ's, which wait in memory" {
	cp "$(command -v caiman-sim)" caiman
	((EUID != 0)) || chown 65534 .
	local before
	before=$(find /dev/shm -name 'gator-record-daq-*')
	CAIMAN_STEP=25000 SUDO_UID=65534 SUDO_GID=65534 PATH=.:$PATH gator-record --keep-last 1 -d 3 --energy ni-daq \
		--energy-channel 0:20 -- sleep 9
	assert_between "$(step_error capture_001.apc)" -5 5
	assert_equal "$(find /dev/shm -name 'gator-record-daq-*')" "$before"
}

@test "without perf, a snapshot has the time that /proc gave" {
	without-perf gator-record --keep-last 1 -d 2.5 -- unruly spin 9000 2>/dev/null
	assert_valid capture_001.apc
	assert_near "$(query '.threads[0].running_ns' capture_001.apc)" "$(query .duration_ns capture_001.apc)" 25
}

@test "a snapshot of part of a command is no run to gate on" {
	gator-record --keep-last 0.2 -o part -- unruly spin 800
	run -1 gator-dump diff --fail-above 10 part_001.apc part_001.apc
	assert_contains "$output" "is a snapshot of only part of its command's run"
}

# refuses STATUS MESSAGE OPTION...
refuses() {
	run "-$1" gator-record "${@:3}" -- true
	assert_contains "$output" "$2"
	assert_equal "$(ls)" ""
}

@test "what could never work is refused at the start" {
	refuses 2 "--trigger needs --keep-last" --trigger marker:x
	refuses 2 "more than 0" --keep-last 0
	refuses 2 "is not a size" --keep-last 1 --keep-size 16
	refuses 2 "is not marker:TEXT, stall:" --keep-last 1 --trigger overrun
	refuses 2 "with the quotes" --keep-last 1 --waits --trigger stall:locker
	refuses 2 "once for each" --keep-last 1 --trigger marker:a,marker:b
	refuses 2 "needs --waits" --keep-last 1 --trigger 'stall:locker>50ms'
	refuses 2 "--buffer-mode streaming" --keep-last 1 -b small
	refuses 2 "--annotations no" --keep-last 1 --trigger marker:x --annotations no
	refuses 2 "--snapshot takes nothing else" --snapshot
	refuses 1 "Memory:Free" --keep-last 1 --trigger 'counter:Memory:Fre>1'
	refuses 1 "has no readings" --keep-last 1 --trigger 'counter:CPU-Activity:User>90'
	refuses 1 "is measured in B, and not in 'Hz'" --keep-last 1 --trigger 'counter:Memory:Free<1kHz'
	refuses 1 "cannot create missing/out_001.apc" --keep-last 1 -o missing/out
	refuses 1 "cannot create capture/out_001.apc" --keep-last 1 -o @F/out
}
