# What --waits costs a program that only switches, beside perf with the scheduler's two tracepoints;
# and the reports on two million waits, beside perf sched timehist.

quick=(--no-buildid --no-buildid-cache --no-bpf-event -q)
perf_record=(perf record "${quick[@]}" -e sched:sched_switch -e sched:sched_waking -o perf.data)
ours=(gator-record --force -o ours.apc --waits)

# On one core, or else where the scheduler puts the threads decides the result.
storm=(taskset -c 0 perf bench sched pipe -l)

# run_under RECORDER: the program is timed from inside the recording.
run_under() {
	local timed=(measure "$1" "${storm[@]}" 100000)
	case $1 in
	alone) "${timed[@]}" ;;
	ours) "${ours[@]}" -- "${timed[@]}" ;;
	ours.fp) "${ours[@]}" --unwind fp -- "${timed[@]}" ;;
	ours.full) "${ours[@]}" --stack-size 8 -- "${timed[@]}" ;;
	peer) "${perf_record[@]}" --call-graph dwarf -- "${timed[@]}" ;;
	peer.fp) "${perf_record[@]}" -g -- "${timed[@]}" ;;
	esac
	case $1 in
	ours*) megabytes ours.apc >>"$1.size" && gator-dump --format json ours.apc | jq .lost >>lost ;;
	peer*) megabytes perf.data >>"$1.size" && rm perf.data ;;
	esac
}

for _ in $(runs 5); do
	for recorder in $(shuf -e alone ours ours.fp ours.full peer peer.fp); do
		run_under "$recorder"
	done
done >/dev/null 2>waits.err

section '200,000 switches under --waits, beside under perf with sched_switch and sched_waking'
compare_turns 'time, beside --call-graph dwarf (s)' ours peer 1
compare_turns "  keeping the kernel's frames (s)" ours.full peer
compare_turns 'time with --unwind fp, beside -g (s)' ours.fp peer.fp 1
compare_turns 'time, beside not being recorded (s)' ours alone
compare 'size, beside --call-graph dwarf (MB)' ours.size peer.size 1 0.3
compare 'size with --unwind fp, beside -g (MB)' ours.fp.size peer.fp.size 1 0.3
limit 'most records lost' "$(sort -n lost | tail -1)" 0

{
	gator-record -o short --waits -- "${storm[@]}" 100000
	"${ours[@]}" -- "${storm[@]}" 1000000
	"${perf_record[@]}" -g -m 64M -- "${storm[@]}" 1000000
} >/dev/null 2>>waits.err

read -r tid at < <(gator-dump stalls --thread sched-pipe --format json ours.apc 2>/dev/null |
	jq -r '.[0] | "\(.tid) \(.start_ns + .duration_ns / 2 | floor)"')

for _ in $(runs); do
	timed threads gator-dump threads ours.apc
	timed stalls gator-dump stalls ours.apc
	timed stalls.short gator-dump stalls short.apc
	timed why gator-dump why --tid "$tid" --at "${at}ns" ours.apc
	timed wakeups gator-dump wakeups ours.apc
	timed off-cpu gator-dump functions --measure off-cpu ours.apc
	timed timehist sh -c 'exec perf sched timehist -i perf.data >/dev/null'
done

section 'Reports on two million waits, beside perf sched timehist'
limit 'waits (millions)' \
	"$(gator-dump threads --format json ours.apc 2>/dev/null | jq 'map(.switches) | add / 1e6')" 3
for report in threads stalls why wakeups off-cpu; do
	compare "$report (s)" "$report" timehist "$WALL" 0.1
	compare '  its peak memory (MB)' "$report" timehist "$MEMORY"
done

section 'stalls on those waits, beside on a tenth as many'
compare 'peak memory (MB)' stalls stalls.short "$MEMORY" 1.25
