#!/usr/bin/env bats
# Energy: from a simulated probe, a stand-in for caiman, a copied folder and a made-up board.
# Runs alone.
# shellcheck disable=SC2016,SC2154 # jq and sh expand their own variables; run sets stderr

load helpers
load board

# The annotation sockets belong to a network namespace, so each recorder gets its own.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	APART=(unshare --net)
	((EUID == 0)) || APART+=(--map-current-user)
	"${APART[@]}" true 2>/dev/null || APART=()
	RECORD=("${APART[@]}" gator-record -o out --force)
	((${#APART[@]})) || RECORD+=(--annotations no)
}

needs_namespace() {
	((${#APART[@]})) || skip "cannot make a network namespace"
}

# probe 'SETTING...' [OPTION]...
probe() {
	local settings
	read -ra settings <<<"$1"
	probe-sim tty "${settings[@]}" -- "${RECORD[@]}" --energy energy_probe --energy-device tty \
		--energy-channel 0:20 "${@:2}"
}

# daq [OPTION]...
# caiman refuses root, so root runs as though under sudo.
daq() {
	cp "$(command -v caiman-sim)" caiman
	((EUID != 0)) || chown 65534 .
	SUDO_UID=65534 SUDO_GID=65534 PATH=.:$PATH "${RECORD[@]}" --energy ni-daq --energy-channel 0:20 "$@"
}

# energy JQ-FILTER [OPTION]...
energy() {
	query "map($1) | join(\" \")" energy "${@:2}" out.apc
}

readings() {
	energy '.channel, .mean_watts, .mean_volts, .mean_amps'
}

# Milliseconds from the marker to the first row that differs from row 0.
step_after_marker() {
	local row
	row=$(od -An -v -td4 -w12 out.apc/energy/0000000000 | awk 'NR == 1 { first = $1 }
		$1 != first && !row { row = NR - 1 } END { print row }')
	query "$row / 10 - .[0].time_ns / 1e6" log out.apc
}

# A second of sensor for 300 ms, radio for 100 ms, and idle.
converted_capture() {
	printf '%s\n' tid,time,name 1,0.0,sensor 2,0.3,radio 0,0.4,idle 0,1.0,idle >log.csv
	gator-convert -o out log.csv
}

# rows COUNT SIZE VALUE...
rows() {
	local value byte row=
	for value in "${@:3}"; do
		for ((byte = 0; byte < $2; byte++)); do
			row+=$(printf '\\x%02x' $((value >> 8 * byte & 255)))
		done
	done
	for _ in $(seq "$1"); do printf %b "$row"; done
}

# 100 rows a second. Channel 2 is at 12 V, and draws 0.25 A for half a second and then 0.5 A.
copied_folder() {
	converted_capture
	mkdir out.apc/energy
	cat >out.apc/energy/captured.xml <<-EOF
		<?xml version="1.0" encoding='UTF-8'?>
		<captured version="922">
		  <target name="ARM Streamline Energy Probe" sample_rate="100" sources="3" size="${1:-4}"/>
		  <counters>
		    <counter source="0" channel="2" type="Power" resistance="50"/>
		    <counter source="2" channel="2" type="Current" resistance="50"/>
		    <counter source="1" channel="2" type="Voltage" resistance="50"/>
		  </counters>
		</captured>
	EOF
	{ rows 50 "${1:-4}" 3000 12000 250 && rows 50 "${1:-4}" 6000 12000 500; } >out.apc/energy/0000000000
}

# usb_tty NAME VENDOR PRODUCT
usb_tty() {
	board_file "/sys/devices/usb/$1/idVendor" "$2"
	board_file "/sys/devices/usb/$1/idProduct" "$3"
	mkdir -p "board/sys/devices/usb/$1/interface" "board/sys/class/tty/$1" board/dev
	ln -s "../../../devices/usb/$1/interface" "board/sys/class/tty/$1/device"
}

@test "probe: 5 W for 2 s is 10 J" {
	probe '' -d 2
	assert_valid out.apc
	assert_near "$(energy .joules --to 2)" 10 1
	assert_equal "$(readings) $(energy .peak_watts)" "0 5 5 1 5"
	assert_equal "$(od -An -tx1 -N12 out.apc/energy/0000000000)" " 88 13 00 00 88 13 00 00 e8 03 00 00"
	assert_equal "$(<probe.log)" "00 00 00 00 00 00 00 00 00 ff 01 03 05 07 00 07 07 01 00 07 02 00 09 0b "
	assert_contains "$(<out.apc/session.xml)" '<energy_capture version="1" type="energy_probe"'
	assert_lacks "$(gator-dump out.apc)" "recorded apart"
}

@test "probe: a step in power is within 5 ms of a marker for the same moment" {
	needs_namespace
	probe step=15000 -- sh -c 'annotator marker-at "$(cat step.ns)" step sleep 1700'
	assert_valid out.apc
	assert_between "$(step_after_marker)" -5 5
}

@test "probe: a stall as it starts does not shift its clock" {
	needs_namespace
	probe 'step=15000 stall=200' -- sh -c 'annotator marker-at "$(cat step.ns)" step sleep 1700'
	assert_between "$(step_after_marker)" -5 5
}

@test "probe: three channels, each scaled by its own shunt" {
	probe '' -d 0.2 --energy-channel 1:100 --energy-channel 2:5
	assert_equal "$(readings)" "0 5 5 1 1 2 5 0.4 2 60 5 12"
}

@test "probe: channels 0 and 2 from a session file, and again from the stored one" {
	cat >session.xml <<-EOF
		<session version="1" duration="0.2">
		  <energy_capture version="1" type="energy_probe" device="tty">
		    <channel id="2" resistance="20" power="yes"/>
		    <channel id="1" resistance="20" power="no" voltage="no" current="no"/>
		    <channel id="0" resistance="20" power="yes" voltage="yes" current="yes"/>
		  </energy_capture>
		</session>
	EOF
	for _ in given stored; do
		probe-sim tty -- "${RECORD[@]}" session.xml
		assert_equal "$(readings)" "0 5 5 1 2 15 5 3"
		assert_contains "$(<probe.log)" "07 00 07 07 01 00 07 02 07"
		cp out.apc/session.xml .
	done
}

@test "probe: harmless oddities change nothing" {
	local setting
	for setting in stale=300 zeros=5 vendor-size=79 piece=7 first=40000 first=300 first=64000; do
		echo "$setting"
		run -0 probe "$setting" -d 0.3
		assert_lacks "$output" gaps
		assert_equal "$(readings)" "0 5 5 1"
		assert_between "$(energy .measured_ns)" 2e8 1e9
	done
}

@test "probe: the port is made raw" {
	probe awkward -d 0.2
	assert_equal "$(readings)" "0 16.69 4.371 5.115"
}

@test "probe: a wrong answer is an error, and leaves no capture" {
	run -1 probe ack=0x55 -d 0.1
	assert_contains "$output" "version command with the byte 85"
	run -1 probe version=7 -d 0.1
	assert_contains "$output" "version 7, not 20110803"
	run -1 probe rate=5000 -d 0.1
	assert_contains "$output" "rate 5000, not 10000"
	run -1 probe vendor-size=200 -d 0.1
	assert_contains "$output" "rate command"
	[[ ! -e out.apc ]]
}

@test "probe: a gap is counted and filled" {
	run -0 probe 'gap=6000 gap-size=250' -d 0.9
	assert_contains "$output" "frames: 1 (25.000 ms in all)"
	assert_contains "$(gator-dump out.apc)" "frames: 1 (25.000 ms in all)"
	assert_near "$(energy .joules --to 0.8)" 4 0.1
}

@test "probe: one that never answers or never sends leaves a capture without energy" {
	local setting
	for setting in mute=0xff mute=0x09 silence=0; do
		run -0 probe "$setting" -d 0.1
		assert_contains "$output" "recording without energy"
		assert_valid out.apc
		assert_lacks "$(ls out.apc && cat out.apc/session.xml)" energy
	done
}

# ends_early SETTING DURATION MESSAGE
ends_early() {
	probe "$1" -d "$2" 2>messages
	assert_contains "$(<messages)" "the energy probe $3; its readings end at"
	assert_valid out.apc
	assert_equal "$(query '"\(.stop_reason) \(.complete)"' out.apc)" "duration true"
	assert_between "$(energy .measured_ns)" 1e8 7e8
	assert_near "$(energy .mean_watts)" 5 1
}

@test "probe: silence does not end the capture" {
	ends_early silence=7000 1 "fell silent"
	ends_early silence=7000 3 "fell silent"
}

@test "probe: nor does a hang-up within a frame" {
	ends_early unplug=7000 1.5 "was unplugged"
}

@test "probe: a lost byte ends the readings, and adds no false peak" {
	ends_early slip=7000 1.5 "lost part of a frame"
	assert_equal "$(energy .peak_watts)" 5
}

@test "probe: a buffered capture holds its rows back, and ends when they fill the buffer" {
	probe '' -b small -r none --energy-channel 1:20 --energy-channel 2:20 \
		-- sh -c 'sleep 0.7; wc -c <out.apc/energy/0000000000 >early; sleep 30'
	assert_valid out.apc
	assert_equal "$(<early) $(query .stop_reason out.apc)" "0 buffer-full"
	assert_equal "$(energy .mean_watts)" "5 10 15"
	assert_between "$(energy 'select(.channel == 0).measured_ns')" 2.8e9 5e9
}

@test "probe: it is found by its USB id" {
	local id
	for id in "0d28 0004" "1fc9 0003"; do
		rm -rf board
		usb_tty ttyACM0 0d28 0204
		usb_tty ttyACM1 "${id% *}" "${id#* }"
		probe-sim board/dev/ttyACM1 -- "${RECORD[@]}" -d 0.1 --energy energy_probe \
			--energy-device '' --energy-channel 0:20
		assert_equal "$(readings)" "0 5 5 1"
	done
}

@test "probe: one that is absent, no serial port, or in use is an error" {
	local options=(-d 0.1 --energy energy_probe --energy-channel 0:20)
	usb_tty ttyACM0 0d28 0204
	run -1 "${RECORD[@]}" "${options[@]}"
	assert_contains "$output" "no Arm Energy Probe is plugged in"
	touch plain
	run -1 "${RECORD[@]}" "${options[@]}" --energy-device plain
	assert_contains "$output" "not a serial port"
	run -1 probe-sim tty -- flock tty "${RECORD[@]}" "${options[@]}" --energy-device tty
	assert_contains "$output" "another recorder has it"
	[[ ! -e out.apc ]]
}

@test "options that make no sense are usage errors" {
	local options=(-d 0.1 --energy-device absent)
	run -2 "${RECORD[@]}" "${options[@]}" --energy solar
	run -2 "${RECORD[@]}" "${options[@]}" --energy energy_probe
	run -2 "${RECORD[@]}" "${options[@]}" --energy-channel 0:20
	for channel in 3:20 0:0 0 0:x -1:20; do
		run -2 "${RECORD[@]}" "${options[@]}" --energy energy_probe --energy-channel "$channel"
	done
}

@test "ni-daq: caiman is run from PATH as the user, and its rows are cut to the capture" {
	daq -d 1 --energy-device Dev1 --energy-channel 7:50
	assert_valid out.apc
	assert_equal "$(head -1 caiman.log)" "--daq -l -d Dev1 -r 0:20 -r 7:50 ./out.apc/energy/ "
	assert_equal "$(readings)" "0 5 5 1 7 40 5 8"
	assert_near "$(energy 'select(.channel == 0).joules' --to 1)" 5 1
	assert_near "$(wc -c <out.apc/energy/0000000000)" "$(query '.duration_ns / 1e5 * 24' out.apc)" 1
	assert_equal "$(ls -A out.apc/energy)" $'0000000000\ncaptured.xml'
	assert_equal "$(find out.apc -printf '%U\n' | sort -u)" "$(tail -1 caiman.log)"
	assert_contains "$(<out.apc/session.xml)" 'type="ni-daq"'
}

@test "ni-daq: a step is within 5 ms of its marker" {
	needs_namespace
	CAIMAN_STEP=9000 daq -- sh -c 'annotator marker-at "$(cat step.ns)" step sleep 900'
	assert_between "$(step_after_marker)" -5 5
}

@test "ni-daq: a caiman that is missing or fails is an error before the command runs" {
	run -1 daq --energy-command ./absent -- touch ran
	assert_contains "$output" "./absent cannot be run"
	CAIMAN_FAIL=0 run -1 daq -- touch ran
	assert_contains "$output" "the DAQ is not connected"
	assert_contains "$output" "caiman ended without measuring anything"
	assert_contains "$output" "--energy-device Dev1"
	[[ ! -e out.apc && ! -e ran ]]
}

@test "ni-daq: root without sudo is told why caiman refuses" {
	needs_root
	run -1 env -u SUDO_UID "${RECORD[@]}" -d 0.1 --energy ni-daq --energy-channel 0:20 --energy-command caiman-sim
	assert_contains "$output" "except under sudo"
}

@test "ni-daq: the capture outlives a caiman that dies" {
	CAIMAN_FAIL=9000 run -0 daq -d 1.5
	assert_contains "$output" "caiman stopped early"
	assert_valid out.apc
	assert_equal "$(query .stop_reason out.apc) $(readings)" "duration 0 5 5 1"
	assert_between "$(energy .measured_ns)" 1e8 9e8
}

@test "ni-daq: a caiman that will not stop is killed" {
	CAIMAN_DEAF=1 daq -d 0.2
	assert_equal "$(readings)" "0 5 5 1"
}

@test "a copied folder is read by source, not in the order listed" {
	local size
	for size in 4 2; do
		rm -rf out.apc
		copied_folder "$size"
		printf part >>out.apc/energy/0000000000
		assert_valid out.apc
		assert_equal "$(readings) $(energy '.joules, .peak_watts')" "2 4.5 12 0.375 4.5 6"
	done
	assert_contains "$(gator-dump out.apc)" "recorded apart"
}

@test "a copied folder's warnings are passed on, and rows past the capture's end are left out" {
	copied_folder
	echo '<warnings version="1"><warning text="leads reversed"/></warnings>' >out.apc/energy/warnings.xml
	rows 50 4 99000 1 1 >>out.apc/energy/0000000000
	assert_contains "$(gator-dump out.apc)" "caiman warned: leads reversed"
	assert_equal "$(energy '.joules, .peak_watts')" "4.5 6"
}

@test "any range of time, even within a row" {
	copied_folder
	assert_equal "$(energy '.joules, .mean_watts, .peak_watts' --to 0.5)" "1.5 3 3"
	assert_equal "$(energy '.joules, .mean_watts, .peak_watts' --from 0.75)" "1.5 6 6"
	assert_equal "$(energy '.joules, .mean_watts, .peak_watts' --from 0.4 --to 0.6)" "0.9 4.5 6"
	assert_equal "$(energy .joules --from 101ms --to 102ms)" 0.003
}

@test "each thread's share is by running time, and is called an estimate" {
	copied_folder
	assert_equal "$(energy '.name, .estimated_joules' --per-thread)" "sensor 3.375 radio 1.125"
	assert_equal "$(energy '.name, .estimated_joules' --per-thread --thread radio)" "radio 1.125"
	assert_equal "$(energy '.name, .estimated_joules' --per-thread --to 0.2)" "sensor 0.6"
	assert_equal "$(energy .name --per-thread --from 0.5)" ""
	assert_contains "$(gator-dump energy out.apc)" "An estimate"
}

@test "energy is in the counters, the timeline, the trace and the page" {
	copied_folder
	assert_equal "$(query 'map(.counter, .min, .max, .units) | join(" ")' counters out.apc)" \
		"energy_2_power 3 6 W energy_2_current 0.25 0.5 A energy_2_voltage 12 12 V"
	assert_equal "$(query 'map(.["Power: Channel 2"]) | join(" ")' timeline --bin 200ms out.apc)" "3 3 4.5 6 6"
	assert_equal "$(gator-dump export --format trace-json out.apc |
		jq -c '[.traceEvents[] | select(.name == "Power: Channel 2") | [.ts + 0, .args.W]]')" "[[0,3],[500000,6]]"
	gator-dump html -o out.html out.apc
	grep -q '"title":"Power","name":"Channel 2"' out.html
}

@test "check: a bad energy folder is a breach, and other reports do without it" {
	local edit
	copied_folder
	cp out.apc/energy/captured.xml good.xml
	for edit in 's/size="4"/size="3"/' 's/source="2"/source="3"/' 's/source="2"/source="1"/' s/Current/Power/ \
		s/Current/Heat/ 's/sample_rate="100"//' 's/"100"/"0"/' '/<counter /d' '/<target/d' '$d'; do
		sed "$edit" good.xml >out.apc/energy/captured.xml
		run -1 gator-dump check out.apc
		assert_contains "$output" energy/captured.xml
		run -0 gator-dump energy out.apc
		assert_contains "$output" "energy is ignored"
	done
	cp good.xml out.apc/energy/captured.xml
	rm out.apc/energy/0000000000
	run -1 gator-dump check out.apc
	assert_contains "$output" energy/0000000000
	rm out.apc/energy/captured.xml
	run -1 gator-dump check out.apc
	assert_contains "$output" "energy/captured.xml is missing"
}

@test "a capture without energy says how to get some" {
	converted_capture
	run -0 --separate-stderr gator-dump energy --format json out.apc
	assert_equal "$(jq length <<<"$output")" 0
	assert_contains "$stderr" "record with --energy"
}

@test "board: hwmon and powercap feed the report, across a wrap" {
	board_sensors
	board_file /sys/class/hwmon/hwmon0/energy1_input 1000000
	echo 500000 >wrapped
	echo 3000000 >risen
	"${RECORD[@]}" -C hwmon_ina226_power1,hwmon_ina226_energy1,Energy:package -- sh -c '
		mv wrapped board/sys/class/powercap/rapl:0/energy_uj
		mv risen board/sys/class/hwmon/hwmon0/energy1_input; sleep 0.3'
	assert_valid out.apc
	assert_near "$(energy 'select(.channel == "Energy: package").joules')" 1.5 0.1
	assert_near "$(energy 'select(.channel | test("Energy: ina226")).joules')" 2 0.1
	assert_near "$(energy 'select(.channel | test("Power")).mean_watts')" 1.275 0.1
}
