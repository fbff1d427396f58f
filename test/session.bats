#!/usr/bin/env bats
# session.xml, as gator-record reads it and stores it.
# Runs alone.

load helpers

# stored ATTRIBUTE... prints their values in out.apc/session.xml.
stored() {
	local name
	for name; do
		sed -n "s/^<session.* $name=\"\([^\"]*\)\".*/\1/p" out.apc/session.xml
	done | paste -s -d '|'
}

record() {
	gator-record --force -o out "$@" >/dev/null
}

# refused TEXT: session.xml is refused with that text, and nothing is left behind.
refused() {
	run -1 gator-record -d 0.01 -o out session.xml
	assert_contains "$output" "$1"
	[[ ! -e out.apc ]]
}

@test "an empty session gives the defaults" {
	echo '<session/>' >session.xml
	run -0 --separate-stderr gator-record -d 0.01 session.xml
	assert_equal "$output" capture_001.apc
	mv capture_001.apc out.apc
	assert_equal "$(stored sample_rate buffer_mode call_stack_unwinding stop_gator)" "normal|streaming|yes|yes"
	assert_equal "$(stored parse_debug_info high_resolution exclude_kernel_events)" "yes|no|no"
}

@test "attributes are read, and options override them wherever they stand" {
	cat >session.xml <<-'EOF'
		<session version="1" title="run" target_path="@F-@N" duration="0.02" sample_rate="low"
		  buffer_mode="large" call_stack_unwinding="no" parse_debug_info="no"
		  high_resolution="yes" exclude_kernel_events="yes" stop_gator="no"/>
	EOF
	gator-record session.xml
	mv run-001.apc out.apc
	assert_equal "$(query .duration_ns out.apc)" 20000000
	assert_equal "$(stored sample_rate buffer_mode call_stack_unwinding stop_gator)" "low|large|no|no"
	assert_equal "$(stored parse_debug_info high_resolution exclude_kernel_events)" "no|yes|yes"

	record -r 250 -s session.xml -b small -t 0.01 --parse-debug-info yes --high-resolution=no
	assert_equal "$(stored title exact_sample_rate buffer_mode exact_duration)" "run|250|small|0.01"
	assert_equal "$(stored parse_debug_info high_resolution)" "yes|no"
}

@test "the stored duration and rate are the protocol's, with the exact ones beside them" {
	local fields=(duration exact_duration sample_rate exact_sample_rate) case duration rate expected
	for case in '2.5 1 3|2.5|low|1' '0.25 316 1|0.25|low|316' '0.25 317 1|0.25|normal|317' '7 4000 7|high|4000' \
		'0 1000 0|normal' '1 0 1|none'; do
		read -r duration rate expected <<<"$case"
		record -d "$duration" -r "$rate" -- true
		assert_equal "$(stored "${fields[@]}")" "$expected"
	done
}

@test "a stored session repeats exactly, until its duration or rate is edited" {
	record -d 0.02 -r 250
	cp out.apc/session.xml .
	record session.xml
	assert_equal "$(query '"\(.duration_ns) \(.sample_rate)"' out.apc)" "20000000 250"
	sed -i 's/ duration="1"/ duration="2"/; s/ sample_rate="low"/ sample_rate="normal"/' session.xml
	record session.xml -- true
	assert_equal "$(stored duration exact_duration sample_rate exact_sample_rate)" "2|normal"
}

@test "version 2, blank values, and unknown attributes and elements are accepted" {
	echo '<session version="2" resolution_mode="high" duration="1:05" sample_rate="" colour="red"
		capture_command="true"><future title="no"/></session>' >session.xml
	record session.xml
	assert_equal "$(stored high_resolution duration sample_rate title)" "yes|65|normal|capture"
}

@test "values may be in any letter case, and padded" {
	echo '<session duration=" 0.01 " sample_rate="Low" buffer_mode="MEDIUM" high_resolution="Yes"
		call_stack_unwinding="False"/>' >session.xml
	record session.xml
	assert_equal "$(stored exact_duration sample_rate buffer_mode high_resolution call_stack_unwinding)" "0.01|low|normal|yes|no"
}

@test "a BOM, CRLF, a leading blank line, UTF-16 and Latin-1 change nothing" {
	local body="<session title='café' duration='0.01'"$'\n'"sample_rate='low'/>" file
	printf '\xef\xbb\xbf<?xml version="1.0"?>\n%s\n' "$body" >bom.xml
	sed 's/$/\r/' bom.xml >crlf.xml
	printf '\n  <?xml version="1.0"?>\n%s' "$body" >blank.xml
	iconv -f UTF-8 -t UTF-16LE crlf.xml >utf-16.xml
	printf '<?xml version="1.0" encoding="ISO-8859-1"?>%s' "$body" | iconv -f UTF-8 -t ISO-8859-1 >latin-1.xml
	for file in *.xml; do
		record "$file"
		assert_equal "$file $(stored title sample_rate)" "$file café|low"
	done
}

@test "the command is split into words and runs in its directory" {
	mkdir place
	echo "<session capture_command=\"touch 'a b' c\" capture_working_dir='place'/>" >session.xml
	record session.xml
	assert_equal "$(echo place/*)" "place/a b place/c"
}

@test "a stored session runs the same command again" {
	record -- touch "it's" 'a "b" <c>' '*'
	mkdir again
	cd again
	record ../out.apc/session.xml
	[[ -f "it's" && -f 'a "b" <c>' && -f '*' ]]
}

@test "the command may not substitute another, or redirect" {
	# shellcheck disable=SC2016
	echo '<session capture_command="echo $(touch ran)"/>' >session.xml
	refused "not a simple command"
	echo '<session capture_command="echo > ran"/>' >session.xml
	refused "sh -c"
	[[ ! -e ran ]]
}

@test "images are copied unless disabled, and a missing one is a warning" {
	echo one >one
	echo two >two
	echo '<session duration="0.01"><image path="one"/><image path="two" enabled="No"/>
		<image path="absent" enabled="yes"/></session>' >session.xml
	run -0 record session.xml
	assert_contains "$output" "warning: image absent is not copied"
	cmp one out.apc/one
	[[ ! -e out.apc/two ]]
}

@test "a session that asks for a host is recorded locally" {
	echo '<session output_path="x" duration="0.01"/>' >session.xml
	run -0 gator-record session.xml
	assert_contains "$output" "recording locally into capture_001.apc"
	assert_valid capture_001.apc
}

@test "an error gives the file, the line and the cause" {
	printf '<?xml version="1.0"?>\n<session duration=2/>\n' >session.xml
	refused "session.xml:2: attribute values need quotes"
	printf '<?xml version="1.0"?>\n\n<session sample_rate="fast"/>\n' >session.xml
	refused "session.xml:3: sample_rate: 'fast' is not"
	printf '<session>\n<image path="a" enabled="perhaps"/></session>' >session.xml
	refused "session.xml:2: "
	echo '<configurations/>' >session.xml
	refused "the root element is <configurations>, not <session>"
	printf '<session title="a"' >session.xml
	refused "session.xml:1: "
	: >session.xml
	refused "empty"
	rm session.xml
	refused "cannot read session.xml"
}

@test "an entity bomb is refused" {
	{
		echo '<!DOCTYPE session [<!ENTITY e0 "ha">'
		for i in {1..30}; do
			echo "<!ENTITY e$i \"&e$((i - 1));&e$((i - 1));\">"
		done
		echo ']><session title="&e30;"/>'
	} >session.xml
	refused "session.xml:1: entity declarations are not accepted"
}

@test "external entities and DTDs are not read" {
	echo '<image path="private"/>' >other.txt
	echo '<!DOCTYPE session [<!ENTITY e SYSTEM "other.txt">]><session>&e;</session>' >session.xml
	refused "entity declarations are not accepted"
	echo '<!DOCTYPE session [<!ENTITY % e SYSTEM "other.txt"> %e;]><session/>' >session.xml
	refused "entity declarations are not accepted"

	echo '<!ATTLIST session title CDATA "from-the-dtd">' >other.dtd
	echo '<!DOCTYPE session SYSTEM "other.dtd"><session duration="0.01"/>' >session.xml
	record session.xml
	assert_equal "$(stored title)" capture
}

# repeat COUNT TEXT
repeat() {
	awk -v count="$1" -v text="$2" 'BEGIN { while (count--) print text }'
}

@test "deep nesting, too many elements and an oversized file are refused" {
	{ repeat 50000 '<session>' && repeat 50000 '</session>'; } >session.xml
	refused "nested too deeply"
	{ echo '<session>' && repeat 200001 '<a/>' && echo '</session>'; } >session.xml
	refused "more than 200000 elements"
	truncate -s 17M session.xml
	refused "larger than the limit of 16 MiB"
	ln -sf /dev/zero session.xml
	refused "larger than the limit of 16 MiB"
}

@test "sessions that people wrote" {
	needs_testdata
	local sessions=$GATOR_TESTDATA/session-files
	gator-record -d 0.01 "$sessions/local-test.xml"
	gator-record -d 0.01 "$sessions/local-test.xml"
	assert_equal "$(echo ./*.apc)" "./local-test_001.apc ./local-test_002.apc"
	record "$sessions/local-test.xml" -- true
	assert_equal "$(stored duration)" 6

	record -d 0.05 "$sessions/from-streamline.xml"
	assert_equal "$(stored sample_rate buffer_mode)" "high|small"
	assert_valid out.apc

	run -1 gator-record "$sessions/quotes-eaten-by-the-shell.xml"
	assert_contains "$output" "quotes-eaten-by-the-shell.xml:1: attribute values need quotes"
}

@test "a session as a desktop tool saves it: an image on the host, no energy, and settings for a live view" {
	cat >session.xml <<-'EOF'
		<?xml version="1.0" encoding="US-ASCII" ?>
		<session version="2" sample_rate="low" buffer_mode="small" duration="0" target_address="" live_rate="50">
		  <image path="D:\work\firmware" enabled="yes"/>
		  <energy_capture version="1" type="none"><channel id="1" resistance="50" power="yes"/></energy_capture>
		</session>
	EOF
	run -0 record session.xml -- true
	assert_contains "$output" 'firmware is not copied'
	assert_equal "$(stored sample_rate buffer_mode)" "low|small"
	[[ ! -e out.apc/energy ]]
	assert_valid out.apc

	tr -d '"' <session.xml >unquoted.xml
	mv unquoted.xml session.xml
	rm -r out.apc
	refused "session.xml:1: attribute values need quotes"
}
