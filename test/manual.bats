#!/usr/bin/env bats
# The examples in the README and the man pages, run as they are written. Those that need a board, a
# probe or a log of their own are run beside the tests of those.
# Runs alone.

load helpers
load waits

# Prints the commands that follow a "$ " prompt. What follows "$ cat FILE" becomes that file.
examples_in() {
	sed -E 's/^\.Dl //; s/^ +\$ /$ /; s/\\e/\\/g; s/\\&//g; s/\\-/-/g' "$1" | awk '
		in_file && /^(\$ |\.Ed)/ { print "END"; in_file = 0 }
		in_file || continued     { print; continued = !in_file && /\\$/; next }
		here                     { print; here = $0 != "END"; next }
		/^\$ .*<<END$/           { here = 1 }
		/^\$ cat [^ ]+$/         { print "cat >" $3 " <<\"END\""; in_file = 1; next }
		/^\$ /                   { print substr($0, 3); continued = /\\$/ }'
}

# Stand-ins for what an example takes for granted, and shorter durations.
prelude() {
	cat <<-'END'
		sudo() { "$@"; }
		go() { gzip -t "${@: -1}"; }
		gator-record() {
			local words=("${@/#1234/$$}") i
			for i in "${!words[@]}"; do
				[[ ${words[i]} != -d ]] || words[i + 1]=0.3
			done
			command gator-record "${words[@]}"
		}
		gator-dump() {
			command gator-dump "$@" || [[ $? == 1 && $* == *--fail-above* ]]
		}
	END
}

furnish() {
	local program
	ln -s "$GATOR_BUILD" build
	for program in server build.sh; do
		cp "$(command -v sleep)" sleeper
		printf '#!/bin/sh\nexec ./sleeper 0.1\n' >"$program"
		chmod +x "$program"
	done
}

SPIKE='/^.Ss Find a latency spike/,/^.Ss/'

# run_examples PAGE [SED-SCRIPT]: the script chooses a part of the page.
run_examples() {
	examples_in <(sed "${2:-}" "$ROOT/$1") >examples.sh
	grep -q gator- examples.sh
	furnish
	bash -exc "$(prelude)"$'\n. ./examples.sh'
}

@test "README" {
	needs_perf system
	needs perf
	HOME=$PWD perf record -q known-counts spin 20
	run_examples README
}

@test "gator(7)" {
	needs_perf system
	run_examples man/gator.7 "$SPIKE d"
	assert_equal "$(query '.[] | select(.name == "sensor").running_ns' threads mylog.apc)" 40000000
}

# Debian's package of the server adds only this link, and a service that it would start.
@test "gator(7)'s latency spike" {
	needs_tracepoints
	needs redis-benchmark redis-check-rdb
	ln -s "$(command -v redis-check-rdb)" redis-server
	PATH=$PWD:$PATH run_examples man/gator.7 "$SPIKE !d"
	assert_between "$(query '.[] | select(.function == "keysCommand").total' functions --measure wall spike.apc)" 5e6 1e10
	assert_contains "$(query '.[].waker' wakeups --thread redis-benchmark spike.apc)" redis-server
}

@test "gator-record(1)" {
	needs_perf system
	run_examples man/gator-record.1
}

@test "gator-flight(7)" {
	needs_tracepoints
	run_examples man/gator-flight.7
	assert_equal "$(query '.[0].function' why night_001.apc)" take_lock
}

# systemd takes the words of a command as a shell does, at least for these.
@test "gator-flight(7)'s unit" {
	needs_perf system
	sed -n '/^\[Unit]/,/^WantedBy/{s/\\e/\\/; p}' "$ROOT/man/gator-flight.7" |
		sed "s|/usr/local/bin|$GATOR_BUILD|; s|/var/lib/gator-flight|$PWD|" >flight.service
	! command -v systemd-analyze >/dev/null || assert_equal "$(systemd-analyze verify ./flight.service 2>&1)" ""
	sh -c "$(sed -n '/^ExecStart=/,/[^\\]$/{s/^ExecStart=//; p}' flight.service) -d 0.3"
	assert_valid board_001.apc
}

@test "gator-events(1) and gator-events(5)" {
	needs_perf system
	run_examples man/gator-events.1
	mkdir second && cd second
	run_examples man/gator-events.5
}

@test "gator-mkconfig(1)" {
	needs_perf
	run_examples man/gator-mkconfig.1
}

@test "gator-metrics(7)" {
	needs_perf
	run_examples man/gator-metrics.7
}

@test "gator-perf(7)" {
	needs perf
	needs_perf
	export HOME=$PWD
	mkdir -p build rootfs
	cp "$(command -v known-counts)" build/app
	printf '#!/bin/sh\nexec build/app faults 2000 spin 50\n' >app
	chmod +x app
	: >kallsyms

	# A virtual machine may have no cycles to count, and then there is no IPC.
	examples_in "$ROOT/man/gator-perf.7" | sed 's/cycles,instructions/cpu-clock/; /--metric ipc/d' >examples.sh
	bash -ex examples.sh
}

@test "gator-dump(1)" {
	needs_perf
	printf 'time_ms,tid,marker\n0,1,\n5,1,start\n9,0,\n' | gator-convert -o mylog -
	gator-record -o short -- demo 0.2
	run_examples man/gator-dump.1
}

@test "every long option is in its command's man page" {
	local program option options
	for program in "$ROOT"/cmd/*; do
		mapfile -t options < <("${program##*/}" --help | sed '/ --help /,$d' | grep -oE -- '--[a-z][a-z-]+')
		assert_some "${options[@]}"
		for option in "${options[@]}"; do
			grep -qE -- "-${option#--}\b" "$ROOT/man/${program##*/}.1" || fail "${program##*/}.1 lacks $option"
		done
	done
}

@test "every page that the manual refers to exists" {
	local page pages
	mapfile -t pages < <(awk '/^\.Xr gator/ { print $2 "." $3 }' "$ROOT"/man/*.[157] | sort -u)
	assert_some "${pages[@]}"
	for page in "${pages[@]}"; do
		[[ -f $ROOT/man/$page ]] || fail "there is no page $page"
	done
}
