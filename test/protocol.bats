#!/usr/bin/env bats
# What we write as protocol 23's own producers do, although no report of ours needs it.

load helpers

# event COUNTER: its element in out.apc/events.xml.
event() {
	grep "counter=\"$1\"" out.apc/events.xml
}

# messages KIND FIELD
messages() {
	query "map(select(.message == \"$1\") | $2) | join(\" \")" frames out.apc
}

@test "events.xml says how to draw the built-in counters" {
	gator-record -o out -- true
	assert_contains "$(event Linux_cpu_user)" \
		'percentage="yes" average_cores="yes" average_selection="yes" rendering_type="bar"'
	assert_lacks "$(event Linux_meminfo_memused)" percentage
}

@test "events.xml keeps how a user's file draws a counter, in the protocol's spelling" {
	echo 5 >value
	cat >events-mine.xml <<-EOF
		<category name="Mine">
		  <event counter="filesystem_a" path="$PWD/value" title="A" name="a" percentage="True" average_cores="no"
		    rendering_type="Line" series_composition="log10" color="0x00DF4742"/>
		  <event counter="filesystem_b" path="$PWD/value" title="B" name="b" rendering_type="pie" color="red"/>
		</category>
	EOF
	gator-record -o out -E events-mine.xml -C filesystem_a,filesystem_b -- true
	assert_contains "$(event filesystem_a)" \
		'per_cpu="no" percentage="yes" rendering_type="line" series_composition="log10" color="0x00df4742" desc'
	assert_contains "$(event filesystem_b)" 'per_cpu="no" description'
}

@test "an image in session.xml is enabled, which the protocol does not assume" {
	echo text >notes
	gator-record -o out --image notes -- true
	assert_contains "$(<out.apc/session.xml)" 'notes" enabled="yes"'
}

@test "a converted log lists CPU activity, and names each process by a cookie" {
	printf '%s\n' time_ms,pid,tid,name 0,100,101,helper 10,100,100,server 30,200,200,client 60,0,0,idle >in.csv
	gator-convert -o out in.csv
	assert_valid out.apc
	assert_equal "$(grep -o 'Linux_[a-z_]*' out.apc/captured.xml | xargs)" "Linux_cpu_user Linux_cpu_system"
	assert_contains "$(event Linux_cpu_user)" 'derived="yes" percentage="yes"'
	assert_equal "$(messages link '"\(.tid):\(.detail)"')" \
		"0:pid=0 cookie=0 101:pid=100 cookie=2 100:pid=100 cookie=2 200:pid=200 cookie=3"
	assert_equal "$(messages cookie .detail)" "cookie=2 path=server cookie=3 path=client"
	assert_equal "$(query '.counters | length' out.apc)" 0
	assert_equal "$(query '.[] | select(.tid > 0) | "\(.name)=\(.running_ns / 1e6)"' threads out.apc | xargs)" \
		"client=30 server=20 helper=10"
}

@test "each exit is in the scheduler's frames too" {
	needs_perf
	gator-record -o out -- sh -c '/bin/true; /bin/true; :'
	assert_valid out.apc
	assert_equal "$(query 'map(select(.message == "exit")) | group_by(.tid) | map(map(.frame) | sort) | tojson' \
		frames out.apc)" "[[7,13],[7,13],[7,13]]"
}

# The kernel's own code stands in for a module's, since a test cannot load one.
@test "a sample in a kernel module has the module's cookie and offset, and keeps its name" {
	needs_perf system
	local start function offset
	start=$(awk '$3 == "_stext" && $1 !~ /^0+$/ { print $1; exit }' /proc/kallsyms)
	[[ -n $start ]] || skip "the kernel hides its addresses"
	mkdir -p board/proc
	printf '%s\n' 'hidden 4096 0 - Live 0x0000000000000000' "radio 268435456 1 a,b, Live 0x$start (OE)" >board/proc/modules
	GATOR_MACHINE_ROOT=$PWD/board gator-record -o out -- dd if=/dev/urandom of=/dev/null bs=1M count=64 status=none
	assert_valid out.apc
	assert_equal "$(grep '<module' out.apc/capture-info.xml | xargs)" "<module name=radio start=0x$start size=268435456/>"
	assert_contains "$(messages cookie .detail)" path=radio

	# Every kernel frame has a name.
	assert_lacks "$(gator-dump functions out.apc)" radio
	assert_lacks "$(gator-dump functions out.apc)" '[kernel]+0x'
	assert_equal "$(query 'max_by(.self).image' functions out.apc)" "[kernel]"

	# Without the side file there is only the offset, which leads to the function that was named.
	function=$(query 'max_by(.self).function' functions out.apc)
	rm out.apc/capture-info.xml
	for offset in $(query '.[] | select(.self > 0 and .image == "radio").function | ltrimstr("radio+")' functions out.apc); do
		printf '%x ~\n' $((0x$start + offset))
	done | LC_ALL=C sort - /proc/kallsyms | awk '$2 != "~" { name = $3 } $2 == "~" { print name }' >names
	grep -qxF "$function" names
}
