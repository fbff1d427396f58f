#!/usr/bin/env bats
# Every option and output field that 1.0.0 gave the commands other than gator-dump. What each does is
# tested with its command; here it must still be accepted, in each of its spellings.

load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	echo '<event counter="filesystem_up" path="/proc/uptime" regex="^([0-9]+)" title="Time" name="Up"/>' >my.xml
}

# accepts COMMAND OPTIONS...: each argument is an option with any value. They are read in order, so
# the command comes to --version, and succeeds, only if it has taken the option.
accepts() {
	local option
	for option in "${@:2}"; do
		# shellcheck disable=SC2086
		assert_contains "$option: $("$1" $option --version)" "$option: $1 "
	done
	run -2 "$1" --no-such-option --version
}

# assert_header FIELDS ACTION [OPTION]...
assert_header() {
	assert_contains "^$(gator-events --format csv "${@:2}" | sed -n 1p)," "^$1,"
	assert_contains "^$(gator-events --format json "${@:2}" | jq -r '.[0] | keys_unsorted | join(",")')," "^$1,"
}

@test "1.0.0: gator-record's options" {
	echo '<session/>' >session.xml
	accepts gator-record {-o,--output}' out' '--title t' --force '--image my.xml' {-w,--app-cwd}' .' \
		{-i,--pid}" $$" {-Q,--wait-process}' name' {-S,--system-wide,-k,--exclude-kernel}' '{yes,no} \
		{-s,--session-xml}' session.xml' {-d,--duration,-t,--max-duration}' '{6,0.5,1:05} \
		{-x,--stop-on-exit,-u,--call-stack-unwinding,--annotations,--parse-debug-info}' '{yes,no} \
		{-r,--sample-rate}' '{none,low,normal,high,250} {-b,--buffer-mode}' '{streaming,small,medium,large} \
		'--unwind '{auto,fp} '--stack-size 32' {-c,--config-xml}' my.xml' {-C,--counters}' Memory:Free' \
		{-e,--events-xml,-E,--append-events-xml}' my.xml' '--energy '{none,energy_probe,ni-daq} \
		'--energy-channel 0:20' '--energy-device tty' '--energy-command caiman' --high-resolution{,=yes,=no}
	! grep -q 'HAVE_UNWIND_TABLES = 1' "$GATOR_BUILD/config.mk" || accepts gator-record '--unwind tables'
}

# abbreviations OPTION OPTIONS...: each start of the first that is the start of no other.
abbreviations() {
	local length other
	for ((length = ${#1} - 1; length > 0; length--)); do
		for other in "${@:2}"; do
			[[ $other == "$1" || $other != "${1:0:length}"* ]] || return 0
		done
		echo "${1:0:length}"
	done
}

@test "1.0.0: every abbreviation of gator-record's options" {
	local name short tried=0
	local -A values=([output]=out [title]=t [force]='' [image]=my.xml [app-cwd]=. [pid]=$$ [wait-process]=name
		[system-wide]=no [exclude-kernel]=no [session-xml]=my.xml [duration]=1 [max-duration]=1 [stop-on-exit]=no
		[sample-rate]=low [buffer-mode]=small [call-stack-unwinding]=no [unwind]=fp [stack-size]=32
		[energy-channel]=0:20 [energy-device]=tty [energy-command]=caiman [annotations]=no [mark]=text
		[high-resolution]='' [parse-debug-info]=no [config-xml]=my.xml [counters]=Memory:Free
		[events-xml]=my.xml [append-events-xml]=my.xml)
	for name in "${!values[@]}"; do
		for short in $(abbreviations "$name" "${!values[@]}" app energy help version); do
			accepts gator-record "--$short ${values[$name]}"
			tried=$((tried + 1))
		done
	done
	assert_between $tried 200 300
	gator-record --t named --sa low --b small --max 0.1 --annotations no -o out -- sleep 9
	assert_contains "$(<out.apc/session.xml)" 'title="named"'
	assert_contains "$(gator-dump out.apc)" "100 Hz, call stacks, small buffer"
	assert_equal "$(query .stop_reason out.apc)" duration
}

@test "1.0.0: gator-record's options that take the rest of the line" {
	gator-record --annotations no -o short -A touch first
	gator-record --annotations no -o long --app touch second
	[[ -e first && -e second ]]
	run -2 gator-record --mark
	assert_contains "$output" "'--mark' requires an argument"
}

@test "1.0.0: gator-convert's options" {
	accepts gator-convert {-o,--output}' out' --force '--columns time,tid,cpu,name,-' '--unit '{s,ms,us,ns,ps} \
		'--tick-rate 32768' '--wrap 65536' '--decimal-mark '{point,comma} '--idle background' \
		'--counter '{heap,bytes:delta} --skip-bad
}

@test "1.0.0: gator-events' options" {
	accepts gator-events -a --all '--format '{text,csv,json} '--target Cortex-A9' \
		{-e,--events-xml,-E,--append-events-xml}' my.xml'
}

@test "1.0.0: gator-events' actions and their fields" {
	local listed=spec,counter,event,title,name,units,description
	assert_header $listed list --target Cortex-A9
	assert_header $listed,available,reason list --all --target Cortex-A9
	assert_header counter counters --target Cortex-A9
	assert_header spec,title,name,counter,event,slots,class,display,units,per_cpu,sampling,description,file,reason \
		show --target Cortex-A9 Clock:Cycles
	assert_header target,kind,counter_set,slots,events targets
	assert_header feature,allowed,reason,remedy check
}

@test "1.0.0: gator-mkconfig's options" {
	cp "$FIXTURES/configuration-3.xml" old.xml
	accepts gator-mkconfig {--from,--check}' old.xml' {-a,--add,-r,--remove}' Memory:Used' \
		'--sample Clock:Cycles=1000' --defaults {-o,--output}' out.xml' --modern-names '--target Cortex-A9' \
		{-e,--events-xml,-E,--append-events-xml}' my.xml'
}
