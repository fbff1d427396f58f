# How much being recorded slows a program, beside perf record; and whether anything is lost.

# The first three options only shorten perf's start and end.
perf_record=(perf record --no-buildid --no-buildid-cache --no-bpf-event -q -e cpu-clock/freq=1000/ --switch-events -o perf.data)

# This is how gator-record learns of waits for I/O.
tracepoint=(-e sched:sched_switch --filter 'prev_state & 2')

ours=(gator-record --force -o ours.apc)

lost() {
	gator-dump --format json ours.apc 2>/dev/null | jq .lost
}

# run_under RECORDER LOAD COMMAND...
# The program is timed from inside the recording, so a recorder's start and stop do not count.
run_under() {
	local timed=(measure "$1.$2" "${@:3}")
	case $1 in
	alone) "${timed[@]}" ;;
	ours) "${ours[@]}" -- "${timed[@]}" && lost >>"lost.$2" ;;
	ours.fp) "${ours[@]}" --unwind fp -- "${timed[@]}" ;;
	peer) "${perf_record[@]}" "${tracepoint[@]}" --call-graph dwarf -- "${timed[@]}" ;;
	peer.fp) "${perf_record[@]}" "${tracepoint[@]}" -g -- "${timed[@]}" ;;
	plain) "${perf_record[@]}" -g -- "${timed[@]}" ;;
	esac
}

# take_turn LOAD COMMAND...
take_turn() {
	local recorder
	for recorder in $(shuf -e alone ours ours.fp peer peer.fp plain); do
		run_under "$recorder" "$@"
	done
}

# The differences are small beside a machine's drift, so the turns are short and many. The last two
# are on one core, or else where the scheduler puts the threads decides the result.
for _ in $(runs 20); do
	take_turn busy call-maze -n 3000
	take_turn storm taskset -c 0 perf bench sched pipe -l 40000
	take_turn creation taskset -c 0 unruly threads 4000
done >/dev/null 2>disturb.err

for _ in $(runs); do
	gator-record --force -o ours.apc -r high -S yes -- call-maze 5
	lost >>lost.high
done >/dev/null 2>>disturb.err

churn() {
	# shellcheck disable=SC2016
	timed "$1" gator-record --force -o ours.apc -S yes -- sh -c 'for _ in $(seq $0); do /bin/true; done' "$2"
}

churn few 5000
churn many 50000

# compare_loads OURS PEER [HIGHEST-RATIO HIGHEST-RATIO-FOR-THREADS]
compare_loads() {
	compare_turns 'CPU-bound (s)' "$1.busy" "$2.busy" "${3:-}"
	compare_turns '80,000 switches through a pipe (s)' "$1.storm" "$2.storm" "${3:-}"
	compare_turns 'creating 4,000 threads (s)' "$1.creation" "$2.creation" "${4:-}"
}

section 'The time that a program takes while recorded, beside under perf record --call-graph dwarf'
compare_loads ours peer 1 1.1
limit 'most records lost in the switches' "$(sort -n lost.storm | tail -1)" 0
limit 'most records lost at 10 kHz' "$(sort -n lost.high | tail -1)" 0

section 'The same with --unwind fp, beside under perf record -g'
compare_loads ours.fp peer.fp 1 1.1

section 'The same with no options, beside under perf record -g without the tracepoint'
compare_loads ours plain 1.1 1.1

section 'The same with no options, beside not being recorded'
compare_loads ours alone

section 'Recording while 50,000 processes come and go, beside 5,000'
compare 'peak memory (MB)' many few "$MEMORY" 1.25
