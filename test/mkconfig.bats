#!/usr/bin/env bats
# gator-mkconfig.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load board

THREE=(--add Disk-IO:Read --add Clock:Cycles --add Cache:Instruction-refill)
SIX=(--add=Cortex-A9:{1..6})

a9() {
	gator-mkconfig --target Cortex-A9 "$@"
}

# Reads a configuration, and prints COUNTER or COUNTER=CODE for each entry.
entries() {
	sed -nE 's/.* counter="([^"]*)"( event="([^"]*)")?.*/\1=\3/p' | sed 's/=$//' | xargs
}

# configuration ATTRIBUTES...
configuration() {
	echo '<configurations revision="3">'
	printf '<configuration %s/>\n' "$@"
	echo '</configurations>'
}

three_entries() {
	cat <<-EOF
		<?xml version="1.0" encoding="UTF-8"?>
		<configurations revision="3">
		  <configuration counter="Linux_block_rq_rd" title="Disk IO" name="Read"/>
		  <configuration counter="ARM_Cortex-A9_ccnt" event="0xff" title="Clock" name="Cycles"/>
		  <configuration counter="ARM_Cortex-A9_cnt0" event="0x01" title="Cache" name="Instruction refill"/>
		</configurations>
	EOF
}

@test "a kernel counter, the cycle counter and a slot, in the order asked" {
	diff <(three_entries) <(a9 "${THREE[@]}")
}

@test "a board's listing gives the same, with our catalogue and with gator 5.16's" {
	needs_testdata
	local board=(--target "$GATOR_TESTDATA/targets/cortex-a9.txt")
	diff <(three_entries) <(gator-mkconfig "${board[@]}" "${THREE[@]}")
	diff <(three_entries) <(gator-mkconfig "${board[@]}" -e "$GATOR_TESTDATA/gator/5.16" "${THREE[@]}")
}

@test "every spelling of an event means it, and it takes one slot" {
	assert_equal "$(a9 -a Cache:Instruction-refill -a 'cache: instruction_REFILL' -a ARM_Cortex-A9_cnt:0x01 \
		-a ARMv7_Cortex_A9_cnt:1 | entries)" ARM_Cortex-A9_cnt0=0x01
	assert_equal "$(a9 -a Linux_meminfo_memused2 -a Memory:Used -a ARMv7_Cortex_A9_switch | entries)" \
		"Linux_meminfo_memused Linux_sched_switch"
}

@test "a named slot is used, and a code that no file describes earns a warning" {
	run -0 --separate-stderr a9 -a ARM_Cortex-A9_cnt4:0xee -a Cache:Data-access -o out.xml
	assert_contains "$stderr" "no events file describes ARM_Cortex-A9_cnt4:0xee"
	assert_equal "$(entries <out.xml)" "ARM_Cortex-A9_cnt4=0xee ARM_Cortex-A9_cnt0=0x04"
	assert_equal "$(a9 --check out.xml)" "ok: 2 counters"
}

@test "a seventh event is refused, naming the six holders; the cycle counter still fits" {
	run -1 --separate-stderr a9 "${SIX[@]}" -a Branch:Mispredicted
	assert_equal "$output" ""
	assert_contains "$stderr" "no free slot on Cortex-A9 for Branch: Mispredicted (cnt0 is Cache: Instruction refill, cnt1 is Cache: Inst TLB refill, cnt2 is Cache: Data refill, cnt3 is Cache: Data access, cnt4 is Cache: Data TLB refill, cnt5 is Instruction: Memory read)"
	assert_contains "$(a9 "${SIX[@]}" -a Clock:Cycles | entries)" "cnt5=0x06 ARM_Cortex-A9_ccnt=0xff"
}

@test "--from keeps its entries, and a hole left by --remove is filled" {
	a9 "${SIX[@]}" -o configuration.xml
	a9 --from configuration.xml --add Branch:Mispredicted --remove Cache:Data-refill -o configuration.xml
	assert_equal "$(entries <configuration.xml | sed s/ARM_Cortex-A9_//g)" \
		"cnt0=0x01 cnt1=0x02 cnt3=0x04 cnt4=0x05 cnt5=0x06 cnt2=0x10"
}

@test "--from keeps spellings, attributes and counters that are strange to us" {
	configuration 'counter="ARMv7_Cortex_A9_cnt0" event="0x4"' 'counter="GPU_busy" cores="2"' 'counter="GPU_idle"' >old.xml
	run -0 a9 --from old.xml -a Cache:Data-access -a Cache:Data-refill -r GPU_idle
	assert_equal "$(entries <<<"$output")" "ARMv7_Cortex_A9_cnt0=0x4 GPU_busy ARM_Cortex-A9_cnt1=0x03"
	assert_contains "$output" '<configuration counter="GPU_busy" cores="2"/>'
}

@test "a typo gets suggestions, and an ambiguous name its rivals" {
	run -1 --separate-stderr a9 -a Cache:Instuction-refil
	assert_equal "$output" ""
	assert_contains "$stderr" "the nearest are Cache:Instruction-refill,"
	printf '<event counter="filesystem_%s" path="/a" title="Queue" name="Depth"/>\n' a b >my.xml
	run -1 a9 -E my.xml -a Queue:Depth
	assert_contains "$output" "name one of filesystem_a, filesystem_b"
}

@test "only slots that the target has are used, and what it lacks is refused" {
	echo ARM_Cortex-A9_cnt2 ARM_Cortex-A9_cnt5 mmaped_cnt0 >board.txt
	assert_equal "$(gator-mkconfig --target board.txt -a Cache:Data-access -a Cache:Data-refill -a mmaped_cnt0 | entries)" \
		"ARM_Cortex-A9_cnt2=0x04 ARM_Cortex-A9_cnt5=0x03 mmaped_cnt0"
	run -1 gator-mkconfig --target board.txt -a Network:Receive
	assert_contains "$output" "cannot add Network:Receive: the target does not offer it"
}

@test "one --add serves each cluster, and a full cluster refuses it for all" {
	local board=(--target Cortex-A7 --target Cortex-A15)
	assert_equal "$(gator-mkconfig "${board[@]}" -a Cortex-A15:0x04 -a Cache:Instruction-refill | entries)" \
		"ARM_Cortex-A15_cnt0=0x04 ARM_Cortex-A7_cnt0=0x01 ARM_Cortex-A15_cnt1=0x01"
	run -1 gator-mkconfig "${board[@]}" --add=Cortex-A7:{2..5} -a Cache:Instruction-refill
	assert_contains "$output" "no free slot on Cortex-A7"
}

@test "this machine's clusters are the default target" {
	needs_perf
	board_cores 0x410fd034 0x410fd082
	board_pmu armv8_cortex_a53 8 cpus 0
	board_pmu armv8_cortex_a72 9 cpus 1
	assert_equal "$(gator-mkconfig -a Cache:Instruction-refill | entries)" "ARM_Cortex-A53_cnt0=0x01 ARM_Cortex-A72_cnt0=0x01"
}

@test "an RK3399: a slot on both clusters, and its own configuration is accepted" {
	needs_testdata
	local rk3399=$GATOR_TESTDATA/targets/rk3399
	assert_equal "$(gator-mkconfig --target "$rk3399" -a Cache:Instruction-refill | entries)" \
		"ARMv8_Cortex_A53_cnt0=0x01 ARMv8_Cortex_A72_cnt0=0x01"
	assert_equal "$(gator-mkconfig --target "$rk3399" --check "$rk3399/configuration.xml" 2>&1)" "ok: 25 counters"
	assert_equal "$(gator-mkconfig --target "$rk3399/counters.xml" --check "$rk3399/configuration.xml" 2>&1)" "ok: 25 counters"
}

@test "with no PMU and no target, the file serves every CPU that has the event" {
	run -0 --separate-stderr without-perf gator-mkconfig --add Cache:Instruction-refill -o configuration.xml
	assert_contains "$stderr" "written for every CPU in the catalogue"
	assert_contains "$(entries <configuration.xml)" "ARM_Cortex-A9_cnt0=0x01"
	assert_contains "$(entries <configuration.xml)" "ARM_Neoverse-V1_cnt0=0x01"
	assert_equal "$(gator-mkconfig --check configuration.xml)" "ok: $(grep -c ' counter=' configuration.xml) counters"
}

@test "--modern-names spells counters as later gatords do" {
	assert_equal "$(a9 --modern-names "${THREE[@]}" -a Scheduler:Switch -a Memory:Used | entries)" \
		"Linux_block_rq_rd ARMv7_Cortex_A9_ccnt=0xff ARMv7_Cortex_A9_cnt0=0x01 ARMv7_Cortex_A9_switch Linux_meminfo_memused2"
}

@test "--defaults adds the usual counters that the target has" {
	echo ARM_Cortex-A53_ccnt ARM_Cortex-A53_cnt0 Linux_net_rx Linux_irq_irq >board.txt
	assert_equal "$(gator-mkconfig --target board.txt --defaults | entries)" \
		"ARM_Cortex-A53_ccnt=0x11 ARM_Cortex-A53_cnt0=0x08 Linux_net_rx"
}

@test "--sample sets the one count, taking it from any other entry" {
	a9 --sample Clock:Cycles=1000000 -o old.xml
	assert_contains "$(<old.xml)" 'name="Cycles" count="1000000"/>'
	run -0 --separate-stderr a9 --from old.xml --sample Cache:Data-refill=500
	assert_equal "$(grep -o 'name="[^"]*" count=.*' <<<"$output")" 'name="Data refill" count="500"/>'
	assert_contains "$stderr" "ARM_Cortex-A9_ccnt is no longer sampled"
	run -1 a9 --sample Network:Receive=5
	assert_contains "$output" "does not support event-based sampling"
	run -2 a9 --sample Clock:Cycles=0
	run -2 a9 --sample Clock:Cycles=5 --sample Cache:Data-refill=5
}

@test "--check gives each fault with its line" {
	local second message
	while IFS='|' read -r second message; do
		configuration 'counter="ARM_Cortex-A9_cnt0" event="0x01" count="10"' "$second" >bad.xml
		run -1 --separate-stderr a9 --check bad.xml
		assert_equal "$output" ""
		assert_contains "$stderr" "bad.xml:3: $message"
	done <<-'EOF'
		counter="ARMv7_Cortex_A9_cnt0" event="0x03"|the slot ARMv7_Cortex_A9_cnt0 is used twice
		counter="Linux_net_rz"|unknown counter Linux_net_rz
		counter="ARM_Cortex-A9_cnt6" event="0x03"|unknown counter ARM_Cortex-A9_cnt6: Cortex-A9 has 6 slots
		counter="ARM_Cortex-A9_cnt1" event="0xee"|unknown event 0xee
		counter="ARM_Cortex-A9_cnt1"|ARM_Cortex-A9_cnt1 needs an event attribute
		counter="ARM_Cortex-A9_ccnt" count="10"|ARM_Cortex-A9_ccnt has a count and so does ARM_Cortex-A9_cnt0
		event="0x03"|<configuration> needs a counter attribute
	EOF
}

@test "--check only warns of another board's counter" {
	configuration 'counter="ARM_Cortex-A53_cnt0" event="0x01"' >other.xml
	run -0 --separate-stderr a9 --check other.xml
	assert_equal "$output" "ok: 1 counter"
	assert_contains "$stderr" "the target lacks ARM_Cortex-A53_cnt0"
}

@test "revision 2 is read and revision 1 is not" {
	configuration 'counter="Linux_net_rx"' | sed s/3/2/ >old.xml
	assert_contains "$(a9 --from old.xml)" '<configurations revision="3">'
	sed -i s/2/1/ old.xml
	run -1 a9 --from old.xml
	assert_contains "$output" "revision 1 is too old"
}

@test "./configuration.xml is not read unasked, and a failure leaves -o's file alone" {
	a9 -a Network:Receive -o configuration.xml
	assert_equal "$(a9 -a Network:Transmit | entries)" Linux_net_tx
	run -1 a9 --from configuration.xml --remove Network:Transmit -o configuration.xml
	assert_contains "$output" "the configuration does not have it"
	assert_equal "$(entries <configuration.xml) $(echo *.xml*)" "Linux_net_rx configuration.xml"
}

@test "a file that the shell has emptied is explained" {
	: >configuration.xml
	run -1 a9 --from configuration.xml -a Network:Receive
	assert_contains "$output" "the shell empties a file before '>' writes it"
}

# A board's files as a later gatord leaves them, with counters that only its events.xml describes.
two_cluster_board() {
	local cluster
	mkdir board
	{
		echo '<counters>'
		printf '<counter name="%s"/>\n' ARMv8_Cortex_A{53,72}_{ccnt,cnt{0..5},freq} Linux_meminfo_memused2 Vendor_load
		echo '</counters>'
	} >board/counters.xml
	{
		echo '<events>'
		for cluster in ARMv8_Cortex_A{53,72}; do
			echo "<counter_set name='${cluster}_cnt' count='6'/><category name='$cluster' counter_set='${cluster}_cnt'>
				<event counter='${cluster}_ccnt' event='0x11' title='Cycles' name='Busy'/>
				<event event='0x01' title='Fetch' name='Miss'/><event event='0x04' title='Data' name='Access'/>
				<event counter='${cluster}_freq' title='Clock' name='Frequency' class='absolute'/></category>"
		done
		echo '<category name="Other"><event counter="Linux_meminfo_memused2" title="Memory" name="Used"/>
			<event counter="Vendor_load" title="Vendor" name="Load"/></category></events>'
	} >board/events.xml
}

@test "a board's own files: a slot on both clusters in its spelling, and its configuration is accepted" {
	two_cluster_board
	assert_equal "$(gator-mkconfig --target board -a Cache:Instruction-refill -a Vendor:Load | entries)" \
		"ARMv8_Cortex_A53_cnt0=0x01 ARMv8_Cortex_A72_cnt0=0x01 Vendor_load"
	configuration 'counter="ARMv8_Cortex_A72_cnt4" event="0x4"' counter=\"{ARMv8_Cortex_A53_freq,Linux_meminfo_memused2}\" >own.xml
	assert_equal "$(gator-mkconfig --target board --check own.xml 2>&1)" "ok: 3 counters"
	assert_equal "$(gator-mkconfig --target board/counters.xml --check own.xml 2>&1)" "ok: 3 counters"
}

@test "a board's listing and a directory of fragments in the oldest style give the same as our catalogue" {
	mkdir fragments
	cat >fragments/events-core.xml <<-EOF
		<counter_set name="ARM_Cortex-A9_cnt" count="6"/>
		<category name="Cortex-A9" counter_set="ARM_Cortex-A9_cnt" per_cpu="yes">
		  <event counter="ARM_Cortex-A9_ccnt" event="0xff" title="Clock" name="Cycles" display="hertz"/>
		  <event event="0x01" title="Cache" name="Instruction refill"/>
		</category>
	EOF
	echo '<category name="Linux"><event counter="Linux_block_rq_rd" title="Disk IO" name="Read"/></category>' \
		>fragments/events-kernel.xml
	echo ARM_Cortex-A9_{ccnt,cnt{0..5}} Linux_block_rq_{rd,wr} | xargs -n 3 >board.txt
	diff <(three_entries) <(gator-mkconfig --target board.txt "${THREE[@]}")
	diff <(three_entries) <(gator-mkconfig --target board.txt -e fragments "${THREE[@]}")
}

@test "--from keeps the root's other attributes, and their namespaces" {
	echo '<configurations Revision="2" board="a &amp; b" xmlns:lab="urn:lab" lab:rack="7">
		<configuration counter="Linux_net_rx" lab:note="x"/></configurations>' >in.xml
	diff - <(a9 --from in.xml) <<-EOF
		<?xml version="1.0" encoding="UTF-8"?>
		<configurations xmlns:lab="urn:lab" revision="3" board="a &amp; b" lab:rack="7">
		  <configuration counter="Linux_net_rx" lab:note="x"/>
		</configurations>
	EOF
}

@test "a slot with the cycle event counts cycles" {
	configuration 'counter="ARMv8_Cortex_A53_cnt0" event="0x11"' 'counter="ARMv8_Cortex_A53_cnt1" event="0x08"' >in.xml
	local a53=(gator-mkconfig --target Cortex-A53)
	assert_equal "$("${a53[@]}" --check in.xml)" "ok: 2 counters"
	assert_equal "$("${a53[@]}" --from in.xml --add Clock:Cycles | entries)" \
		"ARMv8_Cortex_A53_cnt0=0x11 ARMv8_Cortex_A53_cnt1=0x08"
	assert_equal "$("${a53[@]}" --from in.xml --remove Clock:Cycles | entries)" ARMv8_Cortex_A53_cnt1=0x08

	configuration 'counter="ARMv7_Cortex_A9_cnt0" event="0x11"' 'counter="ARMv7_Cortex_A9_cnt1" event="0xff"' >in.xml
	assert_equal "$(a9 --check in.xml)" "ok: 2 counters"
	configuration 'counter="ARMv8_Cortex_A53_cnt6" event="0x11"' 'counter="ARMv8_Cortex_A53_cnt0" event="0xff"' >in.xml
	run -1 "${a53[@]}" --check in.xml
	assert_contains "$output" "Cortex-A53 has 6 slots"
	assert_contains "$output" "unknown event 0xff"
}
