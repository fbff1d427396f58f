# What the recorder itself costs, beside perf record with the same events.

perf_record=(perf record -q -e cpu-clock -F 1000 -g --switch-events)
program=$(deep_load)

for _ in $(runs); do
	"$program" 60 &
	load=$!
	sleep 0.2
	timed ours gator-record --force -o ours.apc -d 10 --pid $load
	timed fp gator-record --force -o fp.apc --unwind fp -d 10 --pid $load
	timed fp.user gator-record --force -o fp.apc --unwind fp -k yes -d 10 --pid $load
	timed peer "${perf_record[@]}" -o perf.data -p $load -- sleep 10
	kill $load
	wait $load || true
	megabytes ours.apc >>ours.size
	megabytes perf.data >>peer.size

	timed ours.true gator-record --force -o ours.apc -- true
	timed peer.true "${perf_record[@]}" -o perf.data -- true
done

section 'Recording for 10 s at 1 kHz with stacks and switches, beside perf record'
compare 'CPU time (s)' ours peer "$CPU" 0.4
compare 'peak memory (MB)' ours peer "$MEMORY" 0.3
compare 'size of the capture (MB)' ours.size peer.size 1 0.45
compare 'CPU time with --unwind fp (s)' fp peer "$CPU" 0.25
compare '  and -k yes, which needs no kallsyms (s)' fp.user peer "$CPU"
compare 'start and stop around true (s)' ours.true peer.true "$WALL" 0.1
