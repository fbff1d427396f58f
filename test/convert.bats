#!/usr/bin/env bats
# gator-convert: reference logs, time, faults, limits and the man page.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load convert-helpers

@test "the reference schedule gives the same times in every spelling" {
	needs_testdata
	local log
	assert_some "$GATOR_TESTDATA"/logs/one-schedule/*
	for log in "$GATOR_TESTDATA"/logs/one-schedule/*; do
		if [[ $log == */ticks-* ]]; then
			converts --tick-rate 32768 --wrap 65536 <"$log"
			assert_equal "$(query '[.threads[].running_ns, .idle_ns | . / 1e5 | round] | @csv' log.apc)" 400,250,350
		else
			reads <"$log"
		fi
		assert_lacks "$stderr" warning
		assert_valid log.apc
	done
}

# Both of these print "TID=NANOSECONDS" for each thread that ran, then "switches=COUNT".
TOTALS='
	function start(core, tid) {
		if (core in running)
			total[running[core]] += now - since[core]
		running[core] = tid; since[core] = now; switches++
	}
	END {
		now = last
		print "switches=" switches
		for (core in running)
			total[running[core]] += now - since[core]
		for (tid in total)
			if (total[tid])
				printf "%d=%.0f\n", tid, total[tid] * 1000
	}'

ftrace_totals() {
	awk '$3 ~ /^[0-9.]+:$/ && !/prev_pid=[0-9]+$/ {
		gsub(/[.:]/, "", $3); now = $3 + 0
		if (now > last) last = now
		if ($4 == "sched_switch:") { tid = $(NF - 1); sub(/.*[=:]/, "", tid); start($2, tid) }
	}'"$TOTALS" "$1"
}

# A task's preempt is a switch to idle, unless another task resumes in the same microsecond.
btf_totals() {
	awk -F , '!/^#/ { last = now = $1 }
	$4 == "T" && $8 !~ /^create/ {
		core = substr($5, 2, 1); tid = $5 ~ /IDLE/ ? 0 : substr($5, 4, 4) + 0
		if ($7 == "resume") { switches -= stopped[core] == now; start(core, tid) }
		else if (tid && (core in running) && running[core] == tid) { start(core, 0); stopped[core] = now }
	}'"$TOTALS" "$1"
}

@test "public traces give the switches and running times that awk finds in them" {
	needs_testdata
	local log totals
	assert_some "$GATOR_TESTDATA"/logs/public/*
	for log in "$GATOR_TESTDATA"/logs/public/*; do
		[[ $log == *.btf ]] && totals=btf_totals || totals=ftrace_totals
		converts <"$log"
		assert_valid log.apc
		diff <("$totals" "$log" | LC_ALL=C sort) <(running tid log.apc && query '"switches=\(.switches)"' log.apc)
	done
}

# Core 0: sensor from 10 to 50 and from 80 to 100, and radio between. Core 1: radio from 20 to 45.
@test "FreeRTOS's BTF names the core in the task, and calls a creation and every stop a preempt" {
	converts <<-EOF
		#version 2.2.0
		#creator FreeRTOS on a desk
		#timeScale ms
		0,Core_0,0,C,Core_0,0,set_frequency,1000
		0,Core_0,0,T,[0/0007]sensor,0,preempt,create pri:1
		0,Core_0,0,T,[0/0008]radio,0,preempt,create pri:1
		10,[0/0000],0,T,[0/0007]sensor,0,resume,
		20,[1/0003]IDLE1,0,T,[1/0008]radio,0,resume,
		30,Core_1,0,STI,queue,0,trigger,send
		45,Core_1,0,T,[1/0008]radio,0,preempt,
		45,[1/0008]radio,0,T,[1/0003]IDLE1,0,resume,
		50,Core_0,0,T,[0/0007]sensor,0,preempt,
		50,[0/0007]sensor,0,T,[0/0008]radio,0,resume,
		80,Core_0,0,T,[0/0008]radio,0,preempt,
		80,[0/0008]radio,0,T,[0/0007]sensor,0,resume,
		100,Core_0,0,T,[0/0007]sensor,0,preempt,
	EOF
	assert_valid log.apc
	assert_equal "$(query '.[] | select(.tid > 0) | "\(.tid) \(.name) \(.running_ns / 1e6) \(.runnable_ns)"' threads log.apc | xargs)" \
		"7 sensor 60 null 8 radio 55 null"
	assert_equal "$(query '.[] | select(.tid > 0).running_ns' threads --core 1 log.apc)" 25000000
	assert_equal "$(query '.[].text' log log.apc)" "queue send"
}

# Core 0: sensor from 0 to 30. Core 1: radio from 10 to 20, and sensor from 35 to the last event at 50.
@test "a trace of two cores keeps its times among other events, and gives their idle states and frequencies" {
	converts <<-EOF
		version = 6
		cpus=2
		  <idle>-0   [000]  7.000000: sched_switch:  swapper/0:0 [120] R ==> sensor:101 [120]
		  <idle>-0   [001]  7.009000: cpu_idle:      state=4294967295 cpu_id=1
		  sensor-101 [000]  7.009500: sched_wakeup:  radio:102 [120] success=1 CPU:001
		  <idle>-0   [001]  7.010000: sched_switch:  swapper/1:0 [120] R ==> radio:102 [120]
		   radio-102 [001]  7.020000: sched_switch:  radio:102 [120] S ==> swapper/1:0 [120]
		  sensor-101 [000]  7.015000: cpu_frequency: state=800000 cpu_id=0
		  <idle>-0   [001]  7.021000: cpu_idle:      state=1 cpu_id=1
		  sensor-101 [000]  7.030000: sched_switch:  sensor:101 [120] R ==> swapper/0:0 [120]
		  <idle>-0   [001]  7.035000: sched_switch:  swapper/1:0 [120] R ==> sensor:101 [120]
		  sensor-101 [001]  7.050000: cpu_frequency: state=600000 cpu_id=1
	EOF
	assert_valid log.apc
	assert_equal "$(query '.[] | select(.tid > 0) | "\(.name) \(.running_ns / 1e6) \(.runnable_ns / 1e6)"' threads log.apc | xargs)" \
		"sensor 45 5 radio 10 0.5"
	assert_equal "$(query '.[] | select(.name == "Frequency" and .core == 0).max' counters --per-core log.apc)" 800000000
	assert_equal "$(query 'map(select(.message == "idle").core) | @csv' frames log.apc)" 1,1
}

@test "a random schedule in a random dialect keeps its running times" {
	python3 "$ROOT/test/convert-random.py" 1 100
}

# Prints a script that makes each file that the man page shows, and runs each command.
man_page_script() {
	sed -n '/^\.Bd/,/^\.Ed/{/^\./d;s/\\e/\\/;p}' "$ROOT/man/gator-convert.1" | awk '
		/^\$ cat /           { print "cat >" $3 " <<\"EOF\""; next }
		/^\$ gator-convert / { print "EOF"; sub(/^\$ /, "path=$("); is_command = 1 }
		/^[a-z]+\.apc$/      { print "test \"$path\" = " $0; next }
		is_command && !/\\$/ { $0 = $0 ")"; is_command = 0 }
		{ print }'
}

@test "each example in the man page works, and gives a thread 40 ms" {
	man_page_script >examples.sh
	run -0 sh -e examples.sh
	assert_lacks "$output" warning
	local capture captures=(*.apc)
	assert_some "${captures[@]}"
	assert_equal "${#captures[@]}" "$(grep -c '^\$ gator-convert' "$ROOT/man/gator-convert.1")"
	for capture in "${captures[@]}"; do
		assert_equal "$capture $(query '.threads[0].running_ns' "$capture")" "$capture 40000000"
		assert_valid "$capture"
	done
}

@test "the path goes to stdout, and how the log was read to stderr" {
	mkdir logs
	table '# a comment' '{id} {ns}' >logs/mylog.txt
	run -0 --separate-stderr gator-convert logs/mylog.txt
	assert_equal "$output" mylog.apc
	assert_contains "${stderr_lines[0]}" "columns (tid, time), with times in nanoseconds"
	assert_contains "${stderr_lines[1]}" "7 events, 2 threads, 1 core, 100.000 ms, 1 line skipped"
	assert_equal "$(query .protocol mylog.apc)" 23
	assert_equal "$(spell '{id} {ns}' | gator-convert -o 'piped_@N' -)" piped_001.apc
}

@test "a capture is replaced only with --force, and only by a conversion that succeeds" {
	reads < <(spell '{id} {ns}')
	run -1 gator-convert log.txt
	assert_contains "$output" --force
	printf '1 0\n2 x\n3 5\n' >log.txt
	run -1 gator-convert --force log.txt
	assert_equal "$(query .switches log.apc)" 7
}

@test "options that make no sense are usage errors" {
	local options
	for options in '' 'a b' '--unit furlongs a' '--unit ms --tick-rate 5 a' '--tick-rate 0 a' '--wrap 1 a' \
		'--columns tid,name a' '--columns time,colour a' '--decimal-mark x a'; do
		# shellcheck disable=SC2086
		run -2 gator-convert $options
	done
}

@test "timestamps are exact where a double is not" {
	converts <<<$'1 1700000000.000000001\n2 1700000000.000000004\nidle 1700000000.000000005'
	assert_equal "$(running tid log.apc | xargs)" "1=3 2=1"
}

@test "rows out of order are sorted and counted, and tied ones keep their order" {
	reads < <(spell '{id} {ns}' | sed '2{h;d};3G')
	assert_contains "$stderr" "1 row out of order"
	converts < <(spell '7 {ns}\n{id} {ns}')
	assert_equal "$(running tid log.apc | xargs)" "0=35000000 101=40000000 102=25000000"
}

@test "a wrap or a reset is an error that suggests --wrap" {
	spell '{id} {ms}' | awk '{ print $1, ($2 + 200) % 256 }' >wrapped
	refuses "--wrap MODULUS (perhaps 256)" <wrapped
	assert_contains "$stderr" "log.txt:5: "
	reads --unit ms --wrap 256 <wrapped
	refuses "beyond the modulus" --wrap 128 <wrapped
}

@test "a log that can be read two ways names the option that settles it" {
	refuses "--columns time,tid" < <(spell '{ns} {tid}')
	refuses "--columns time,tid" < <(spell '{s} {name}')
	refuses "--columns time,tid" < <(spell '[{s}] {tid}')
	reads --columns time,tid < <(spell '[{s}] {name}')
	refuses "--columns" < <(spell '{id} {ns} 3 120')
	refuses "--tick-rate" < <(table 'tid,ticks' '{id},{ms}')
	refuses "--unit" < <(spell '{id} {ns}' | sed '3s/$/ms/')
}

@test "a bad record is an error with its line, unless it is the last or --skip-bad is given" {
	spell '{id} {ns}' | sed '3a 102 3x000' >damaged
	refuses "log.txt:4: " <damaged
	reads --skip-bad <damaged
	reads < <(spell '{id} {ns}' && printf 102)
	assert_contains "$stderr" "log.txt:8: "
	reads < <(spell '{id} {ns}' && printf '102 11')
	assert_contains "$stderr" "the last line is left out"
	reads < <(table '<log>' '<e tid="{id}" time="{ns}"/>' && printf '<e tid="1')
	assert_contains "$stderr" "cut short"
}

@test "what is no log is refused" {
	refuses "no line has both a thread and a timestamp" </dev/null
	refuses "no line has both a thread and a timestamp" <<<'tid,time'
	refuses "well-formed XML" < <(xml '<e tid="{id}" time="{ns}"/>' | sed '3s/"\//\//')
	refuses "entity declarations" < <(echo '<!DOCTYPE log [<!ENTITY a "1">]>' && xml '<e tid="{id}" time="{ns}"/>')
	run -1 gator-convert missing.txt
	assert_contains "$output" "cannot read missing.txt"
}

@test "cores, counters, markers and losses reach the reports" {
	converts --counter temp --counter bytes:delta <<-EOF
		time_ms,cpu,tid,Temp (C),bytes,marker
		0,0,1,20.5,100,
		0,1,2,,,go
		CPU:1 [LOST 12 EVENTS]
		10,1,0,22.25,50,
		30,0,0,,,
	EOF
	assert_valid log.apc
	assert_equal "$(query '[.cores, .lost, .idle_ns] | @csv' log.apc)" 2,12,20000000
	assert_equal "$(query '[.[0].max, .[1].total] | @csv' counters log.apc)" 22.25,150
	assert_equal "$(query '.[] | "\(.tid) \(.text)"' log log.apc)" "2 go"
	refuses "no column or key named volts" --counter volts < <(spell '{id} {ns}')
}

# Long enough to cross blocks of input, and to be sorted through the temporary file.
@test "a long log gives the same times by the short cut, by the long way and one core after another" {
	awk 'BEGIN { for (i = 0; i <= 150000; i++) print i % 3, i * 1000 }' >long
	converts <long
	assert_equal "$(running tid log.apc | xargs)" "0=50000000 1=50000000 2=50000000"
	converts < <(sed 's/.*/"&",\"a\nb"/; s/ /","/; 1i tid,time,other' long)
	assert_equal "$(running tid log.apc | xargs)" "0=50000000 1=50000000 2=50000000"
	converts --columns tid,time,cpu < <(sed 's/$/ 0/' long && sed 's/^/1/; s/$/ 1/' long)
	assert_equal "$(running tid log.apc | grep -c =50000000)" 6
	assert_valid log.apc
	refuses "log.txt:140000: " < <(sed '140000s/$/x/' long)
}

@test "limits on line length, cores, threads and depth are named" {
	refuses "log.txt:2: the line is longer than the limit of 1 MiB" < <(echo 1 0 && head -c 3M /dev/zero | tr '\0' 7)
	converts <<<$'tid,time,cpu\n1,0,0\n1,5,4095'
	refuses "limit of 4096 cores" <<<$'tid,time,cpu\n1,0,0\n1,5,4096'
	refuses "limit of 1000000 threads" < <(seq 1000001 | sed 's/.*/& &/')
	refuses "limit of 62" < <(printf '<a>%.0s' {1..63} && echo '</a>')
	refuses "73 years" <<<$'1 0.5\n2 3000000000.5'
}

@test "a slow conversion shows progress on a terminal, and only there" {
	command -v script >/dev/null || skip "needs script(1)"
	awk 'BEGIN { for (i = 0; i < 100000; i++) print i % 3, i * 1000 }' >long
	local slow='{ head -n 90000 long; sleep 0.3; tail -n 10000 long; } | gator-convert --force -'
	run -0 env TERM=xterm script -qec "$slow" /dev/null </dev/null
	assert_contains "$output" "reading: "
	run -0 sh -c "$slow"
	assert_lacks "$output" "reading: "
}
