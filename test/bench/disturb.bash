# How much being recorded slows a program, beside perf record with the same events; and whether
# anything is lost.

# The tracepoint is how gator-record learns of waits for I/O.
perf_record=(perf record -q -e cpu-clock/freq=1000/ -e sched:sched_switch --filter 'prev_state & 2'
	--switch-events -o perf.data)
ours=(gator-record --force -o ours.apc)
busy=(call-maze -n 10000)
creation=(taskset -c 0 unruly threads 4000)

# On one core, or else where the scheduler puts the two ends decides the result.
storm=(taskset -c 0 perf bench sched pipe -l 100000)

lost() {
	gator-dump --format json ours.apc 2>/dev/null | jq .lost
}

# take_turn NAME COMMAND...
# The program is timed from inside the recording, so a recorder's start and stop do not count.
take_turn() {
	local load=$1
	shift
	measure "alone.$load" "$@"
	"${ours[@]}" -- measure "ours.$load" "$@"
	lost >>"lost.$load"
	"${perf_record[@]}" --call-graph dwarf -- measure "peer.$load" "$@"
	"${ours[@]}" --unwind fp -- measure "ours.fp.$load" "$@"
	"${perf_record[@]}" -g -- measure "peer.fp.$load" "$@"
}

# The differences are small beside a machine's drift, so the turns are short and many.
for _ in $(runs 7); do
	take_turn busy "${busy[@]}"
	take_turn storm "${storm[@]}"
	take_turn creation "${creation[@]}"
	perf record -q -e cpu-clock/freq=1000/ --switch-events -g -o perf.data -- measure plain.creation "${creation[@]}"
	perf record -q -e cpu-clock/freq=1000/ --switch-events -g -o perf.data -- measure plain.storm "${storm[@]}"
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

section 'The time that a program takes while recorded, beside under perf record --call-graph dwarf'
compare 'CPU-bound (s)' ours.busy peer.busy "$WALL" 1
compare '200,000 switches through a pipe (s)' ours.storm peer.storm "$WALL" 1
compare 'creating 4,000 threads (s)' ours.creation peer.creation "$WALL" 1.1
limit 'most records lost in the switches' "$(sort -n lost.storm | tail -1)" 0
limit 'most records lost at 10 kHz' "$(sort -n lost.high | tail -1)" 0

section 'The same with --unwind fp, beside under perf record -g'
compare 'CPU-bound (s)' ours.fp.busy peer.fp.busy "$WALL" 1
compare '200,000 switches through a pipe (s)' ours.fp.storm peer.fp.storm "$WALL" 1

section 'The same with no options, beside under perf record -g without the tracepoint'
compare '200,000 switches through a pipe (s)' ours.storm plain.storm "$WALL"
compare 'creating 4,000 threads (s)' ours.creation plain.creation "$WALL" 1.1

section 'The same with no options, beside not being recorded'
compare 'CPU-bound (s)' ours.busy alone.busy "$WALL"
compare '200,000 switches through a pipe (s)' ours.storm alone.storm "$WALL"
compare 'creating 4,000 threads (s)' ours.creation alone.creation "$WALL"

section 'Recording while 50,000 processes come and go, beside 5,000'
compare 'peak memory (MB)' many few "$MEMORY" 1.25
