# What the recorder itself costs, beside perf record with the same events.

perf_record=(perf record -q -e cpu-clock -F 1000 -g --switch-events)

for _ in $(runs); do
	call-maze 60 &
	load=$!
	sleep 0.2
	timed ours gator-record --force -o ours.apc -d 10 --pid $load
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
compare 'peak memory (MB)' ours peer "$MEMORY" 0.4
compare 'size of the capture (MB)' ours.size peer.size 1 0.45
compare 'start and stop around true (s)' ours.true peer.true "$WALL" 0.1
