#!/usr/bin/env bats
# Any measure in every view of stacks, metrics and memory as tracks, callers, and before and after.

load helpers
load ../names
load ../waits

# place PROGRAM FUNCTION: its first instruction, as the writers of captures take it.
place() {
	samples_in "$1" "$2" | awk 'NR == 1 { print $2 }'
}

# build_app FUNCTION...
build_app() {
	printf 'int %s(int x) { return x + 1; }\n' "$@" >app.c
	echo 'int main(void) { return 0; }' >>app.c
	cc -g -o app app.c
}

@test "off-cpu and wall time weigh the flame graph, the tree and the functions" {
	relay_page
	browse times
}

@test "a counter by function weighs the flame graph, the tree, the functions and the code" {
	build_app misses computes
	"$ROOT/test/synthetic/counts.py" out.apc <<-EOF
		<image path='$PWD/app' build_id='$(build_id app)'/>
		ARM_Cortex-A53_ccnt 0x11 10000
		ARM_Cortex-A53_cnt0 0x03 8000
		<charged counter="ARM_Cortex-A53_ccnt"/>
		<charged counter="ARM_Cortex-A53_cnt0"/>
		charge ARM_Cortex-A53_ccnt 1000 $(place app misses)
		charge ARM_Cortex-A53_ccnt 9000 $(place app computes)
		charge ARM_Cortex-A53_cnt0 3000 $(place app misses)
		charge ARM_Cortex-A53_cnt0 4000 $(place app misses)
		charge ARM_Cortex-A53_cnt0 1000 $(place app computes)
	EOF
	page --measure L1D_CACHE_REFILL out.apc
	browse charges L1D_CACHE_REFILL
}

@test "time off the cores is laid to the line that slept" {
	needs_tracepoints
	gator-record --waits -o demo -- demo 1
	page demo.apc
	browse codeOfWait
}

@test "a metric is a track, and is worked out afresh for a range" {
	"$ROOT/test/synthetic/counts.py" out.apc <<-EOF
		ARM_Cortex-A53_ccnt 0x11 1000 ms=500
		ARM_Cortex-A53_cnt0 0x08 2000 ms=500
		ARM_Cortex-A53_ccnt 0x11 3000
		ARM_Cortex-A53_cnt0 0x08 1000
	EOF
	page out.apc
	browse metrics
}

@test "each process's memory is a track" {
	local truths
	gator-record -o use -- sh -c 'known-use name=large grow=60 sleep=300 >truth; known-use name=small grow=25 sleep=300 >>truth'
	mapfile -t truths <truth
	assert_equal "${#truths[@]}" 2
	page use.apc
	browse memory "${truths[@]}"
}

@test "a function's callers and callees are by total, over all its threads and through recursion" {
	relay_page
	browse callers
}

# called_from_main PROGRAM [COUNT FUNCTION]...: lines for samples.py.
called_from_main() {
	local program=$1 main
	main=$(samples_in "$program" main | awk 'NR == 2 { print $2 }')
	while shift && (($#)); do
		echo "$1 $(place "$program" "$2") $main"
		shift
	done
}

@test "a baseline gives a verdict, a differential flame graph and a table" {
	build_app steady slower dropped
	mkdir old
	mv app old
	called_from_main old/app 4000 steady 1000 slower 600 dropped | capture before

	# Every function moves.
	build_app added extra slower steady
	called_from_main app 4000 steady 2500 slower 400 added | capture after
	page --baseline before.apc after.apc
	browse comparison
}

@test "missing code comes with the reason and the remedy" {
	build_app plain
	cc -o bare app.c
	cc -g -Dplain=moved -o elsewhere app.c
	cc -shared -s -Dplain=exported -o libstripped.so app.c
	{
		echo "1 $(place bare plain)" "1 $(place elsewhere moved)" "1 $(place libstripped.so 'exported(@@Base)?')" | xargs -n 2
		echo "1 kernel:ffff0010"
	} | capture app
	rm app.c
	page app.apc
	mapfile -t reasons < <(browse absences plain moved exported "$(query '.[] | select(.image == "[kernel]").function' functions app.apc)")
	assert_contains "${reasons[0]}" "No source available: $PWD/bare has no debug information; build it with -g"
	assert_contains "${reasons[1]}" "No source available: $PWD/app.c was not found; supply it with --source-dir"
	assert_contains "${reasons[2]}" "$PWD/libstripped.so has no debug information; build it with -g, or supply its debug file with --image"
	assert_contains "${reasons[3]}" "only the names of the kernel's functions are recorded; objdump -dS on its vmlinux"
}
