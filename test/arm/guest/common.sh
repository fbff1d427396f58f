#!/bin/sh
# Sourced on both boards. Work is counted in ticks of the board's clock, so that a busy host gives
# no fewer samples.

# record NAME [OPTION]...
record() {
	name=$1
	shift
	$as gator-record -o "out/$name" "$@" >"out/$name.log" 2>&1 ||
		{ echo "$name:" && cat "out/$name.log"; } >>out/failures
}
as=

# record_stacks METHOD PROGRAM SHAPE...
record_stacks() {
	method=$1 program=$2
	shift 2
	record "$method-$program" -k yes --unwind "$method" -- "./$program" 30 "$@"
}

# With no options: a program as a distribution builds it, Debian's own busybox, and Go.
record_stripped() {
	record auto-"$1" -- "./$1-stripped" 30 leaves calls library signal clock

	# Stacks are cut during an exec. With fixed work, its share does not depend on the host's load.
	# shellcheck disable=SC2016
	record busybox -- sh -c 'n=0; while [ $n -lt 25000 ]; do n=$((n + 1)); done'
	[ ! -f nested ] || record auto-nested -- ./nested 1000
}

is_recorder_asleep() {
	read -r _ _ state _ <"/proc/$PPID/stat" && [ "$state" = S ]
}

# has_workers PID
has_workers() {
	set -- "/proc/$1/task/"*
	[ $# -eq 3 ]
}

# A recorder that has fallen behind can miss all of a short run, and one that sleeps has caught up.
run_reference() {
	"./$1" 1000000 200000 &
	seen=0
	for _ in $(seq 600); do
		usleep 100000
		has_workers $! && is_recorder_asleep && seen=$((seen + 1))
		[ $seen -lt 5 ] || break
	done
	kill $!
}

# record_reference METHOD PROGRAM
record_reference() {
	[ ! -f "$2" ] || record "$1-$2" --unwind "$1" -- sh -c ". ./common.sh; run_reference $2"
}

# set_online CORE 0|1
set_online() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}

# work CORE THREAD-NAME
work() {
	ln -sf frames "$2"
	run-as core "$1" "./$2" 30 leaves
}

# is_watched CORE: the recorder holds this file of each core that it knows to be online.
is_watched() {
	for fd in "/proc/$PPID/fd/"*; do
		# shellcheck disable=SC3013 # busybox has -ef, and readlink would cost a process for each
		[ "$fd" -ef "/sys/devices/system/cpu/cpu$1/topology/core_id" ] && return
	done
	return 1
}

# come_back CORE
come_back() {
	work $((1 - $1)) during
	set_online "$1" 1

	# The recorder opens the file first, and before it sleeps again has joined the core or closed it.
	for _ in $(seq 600); do
		is_watched "$1" && is_recorder_asleep && is_watched "$1" && break
		usleep 100000
	done
	work "$1" after
}

# go_and_come_back CORE
go_and_come_back() {
	set_online "$1" 0
	come_back "$1"
}

# blink CORE: it is usually back before the recorder next looks.
blink() {
	set_online "$1" 0
	set_online "$1" 1
	come_back "$1"
}

# record_plugging NAME SYSTEM-WIDE ACTION CORE
record_plugging() {
	record "$1" -r 250 -S "$2" -C Clock:Cycles -- sh -c ". ./common.sh; $3 $4"
}

record_hotplug() {
	record_plugging plug-system yes go_and_come_back 1
	record_plugging plug-command no go_and_come_back 1
	record_plugging plug-blink yes blink 1
	set_online 1 0
	record_plugging late-system yes come_back 1
	set_online 1 0
	record_plugging late-command no come_back 1
}

is_deadlocked() {
	set -- "/proc/$1/task/"*
	[ $# -eq 3 ] || return
	for task; do
		read -r _ name state _ <"$task/stat" && [ "$state" = S ] || return
	done
	[ "$name" = '(right)' ]
}

record_waits() {
	busybox ip link set lo up
	record story --waits -r low -- run-as core 1 ./known-wakers story 10
	record story-system --min-wait 100ms -r low -S yes -- run-as core 1 ./known-wakers story 10
	./known-wakers deadlock &
	for _ in $(seq 60); do
		busybox sleep 1
		! is_deadlocked $! || break
	done
	record deadlock --waits -d 0.1 --pid $!
	kill $!
}

record_flight() {
	record flight --keep-last 2 --waits -r low --trigger 'stall:seeker>190ms' --max-snapshots 1 -- \
		sh -c 'busybox sleep 3; run-as core 1 ./known-wakers story 10; busybox sleep 1'
	# shellcheck disable=SC2016
	gator-record -o out/asked --keep-last 1 -r low -S yes -- \
		sh -c 'busybox sleep 2; gator-record --snapshot; kill -SEGV $$' >out/asked.log 2>&1
}

# The last setting is enough for everything, once tracefs is open too.
record_users_waits() {
	mkdir /tmp/tracing
	mount -t tracefs -o mode=755,gid=1000 tracefs /tmp/tracing
	as='run-as user 1000'
	for level in 1 0 -1; do
		echo $level >/proc/sys/kernel/perf_event_paranoid
		record "paranoid$level" --waits -r low -- ./known-wakers story 2
	done
	as=
}

record_unprivileged() {
	as='run-as user 1000'
	record unprivileged -- ./frames 30 leaves
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	record permitted -- ./frames 30 leaves
	as=
}
