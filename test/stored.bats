#!/usr/bin/env bats
# A capture from the first release must read the same for ever. Never record it again: add another.
# It is of test/workloads/demo on x86-64, and holds that program without its debug information.

load helpers

CAPTURE=$FIXTURES/protocol-23-v1.apc

@test "protocol 23, side file 1: it is valid" {
	assert_valid "$CAPTURE"
	assert_equal "$(gator-dump check "$CAPTURE")" "ok: 309 messages of protocol 23"
}

@test "protocol 23, side file 1: the summary" {
	assert_equal "$(query '[.protocol, .target, .cores, .scope, .sample_rate] | @csv' "$CAPTURE")" \
		'23,"board",2,"command",1000'
	assert_equal "$(query '[.duration_ns, .running_ns, .idle_ns] | tojson' "$CAPTURE")" \
		'[266429835,175406092,null]'
	assert_equal "$(query '[.samples, .switches, .lost, .complete, .stop_reason] | @csv' "$CAPTURE")" \
		'169,120,0,true,"exit"'
}

@test "protocol 23, side file 1: the threads" {
	diff - <(query '.[] | "\(.pid) \(.tid) \(.name) \(.samples) \(.running_ns) \(.switches)"' threads "$CAPTURE") <<-EOF
		9517 9519 filter 115 117649719 16
		9517 9518 compress 46 46631850 15
		9517 9520 sensor 8 9024561 14
		9517 9517 demo 0 2099962 15
	EOF
}

# libc's names depend on the machine that reads the capture.
@test "protocol 23, side file 1: the functions" {
	diff - <(query '.[] | select(.image == "demo") | "\(.function) \(.self) \(.total)"' functions "$CAPTURE") <<-EOF
		blur 105 105
		checksum 45 45
		stretch_contrast 10 10
		read_sensor 8 8
		count_runs 1 1
		run_stage 0 161
		filter_frame 0 105
	EOF
}

@test "protocol 23, side file 1: the messages" {
	assert_equal "$(query 'group_by(.message) | map("\(.[0].message)=\(length)") | join(" ")' frames "$CAPTURE")" \
		"backtrace=169 cookie=2 exit=4 link=6 summary=1 switch=120 thread-name=7"
}

# The same, for the file of gaps. It was converted from the log in doubts.bats.
@test "extras 1: the gap" {
	assert_valid "$FIXTURES/extras-v1.apc"
	assert_equal "$(query '[.lost, .unknown_ns, .running_ns, .doubts[0].from_ns] | @csv' "$FIXTURES/extras-v1.apc")" \
		400,40000000,150000000,30000000
}

# Of 16 million instructions in test/workloads/known-counts, on an emulated Cortex-A53.
@test "extras 1: the charges, and a metric of the user's" {
	local capture=$FIXTURES/extras-v1-charges.apc
	assert_valid "$capture"
	assert_equal "$(query '.[0].total' callpaths --measure INST_RETIRED "$capture")" 16218858
	assert_equal "$(query 'map("\(.metric)=\(.value)") | join(" ")' metrics "$capture")" "ipc=1 cpi=1"
}

# Of two rounds of test/workloads/known-wakers, on an emulated Cortex-A53, less the copy of its vDSO.
# By the kernel's count napper waited 17.68 ms for a core, and keeper 15.41 ms until just before it ended.
@test "extras 1: waits and wake-ups, and a process's own figures" {
	local capture=$FIXTURES/extras-v1-waits.apc
	assert_valid "$capture"
	assert_equal "$(query 'map("\(.name)=\(.runnable_ns / 1e4 | round)") | .[1:3] | join(" ")' threads "$capture")" \
		"napper=1766 keeper=1562"
	assert_equal "$(query 'map("\(.thread)<\(.waker) \(.duration_ns / 1e6 | floor)") | join(", ")' why --thread seeker "$capture")" \
		"seeker<keeper 202, keeper<timer 200"
	assert_contains "$(query '.[0].stack' stalls --thread keeper "$capture")" ";hrtimer_nanosleep;do_nanosleep;"
	assert_equal "$(query '.[] | [.name, .page_faults, .written_bytes] | @csv' processes "$capture")" '"known-wakers",64,105'
}

# Of test/workloads/known-wakers, on an emulated Cortex-A53, less the copy of its vDSO. keeper dawdles for
# 200 ms, and the second decoder has seeker running for 77,253,616 ns.
@test "side file 1: a snapshot" {
	local capture=$FIXTURES/snapshot-v1.apc
	assert_valid "$capture"
	assert_equal "$(query '[.trigger, .trigger_ns, .snapshot_start_ns, .stop_reason] | @csv' "$capture")" \
		'"stall:seeker>190ms",306631952,814712576,"snapshot"'
	assert_equal "$(query '.[0].running_ns' threads --thread seeker "$capture")" 77253616
	assert_equal "$(query '.[0].state' why --thread seeker --at 0 "$capture")" runnable
	assert_equal "$(query 'map("\(.thread)<\(.waker) \(.duration_ns / 1e6 | floor)") | join(", ")' why "$capture")" \
		"seeker<keeper 204, keeper<timer 200"
}

# Of a cipher in four modules, on an emulated Cortex-A53 whose first slot was given the cycle event.
# By the module's own symbols, 15 leaves are in 0x1180 to 0x224c and 2 in 0x2250 to 0x2278.
@test "side file 1: kernel modules" {
	local capture=$FIXTURES/modules-v1.apc
	assert_valid "$capture"
	assert_equal "$(query '.[] | select(.image == "[serpent_generic]") | "\(.function)=\(.self)"' functions "$capture" | xargs)" \
		"__serpent_decrypt=15 serpent_decrypt=2"
	assert_contains "$(gator-dump export --format folded "$capture")" \
		";sock_read_iter;skcipher_recvmsg;crypto_skcipher_decrypt;crypto_ecb_decrypt;crypto_ecb_crypt;__serpent_decrypt 15"
	assert_equal "$(query '.[] | "\(.counter) \(.name)"' counters "$capture")" "ARM_Cortex-A53_cnt0 Cycles"
}

# It was converted from the log in protocol.bats.
@test "side file 1: implied counters" {
	assert_valid "$FIXTURES/implied-v1.apc"
	assert_equal "$(query '[.running_ns, (.counters | length)] | @csv' "$FIXTURES/implied-v1.apc")" 60000000,0
}

@test "configuration.xml of revision 3, as the first release wrote it, is checked, kept and recorded" {
	local file=$FIXTURES/configuration-3.xml
	assert_equal "$(gator-mkconfig --check "$file")" "ok: 5 counters"
	gator-mkconfig --from "$file" | diff "$file" -
	gator-record -o out -c "$file" -- true
	assert_equal "$(query 'map("\(.title): \(.name)") | sort | join(", ")' counters out.apc)" \
		"Cache: Instruction refill, Clock: Cycles, L2 Cache: DRH, Memory: Used, Network: Receive"
}
