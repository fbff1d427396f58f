# Analysing a million samples, beside perf report; and the same at ten times the length.

rate=25000
seconds=$((1000000 / rate / 2))

gator-record -o ours -r $rate -- call-maze $seconds >/dev/null 2>&1
perf record -q -e cpu-clock -F $rate -g --switch-events -o perf.data -- call-maze $seconds
gator-record -o long -r $rate -- call-maze $((10 * seconds)) >/dev/null 2>&1

for _ in $(runs); do
	timed ours.functions gator-dump functions ours.apc
	timed peer.functions perf report --stdio --children -g none
	timed ours.folded gator-dump export --format folded ours.apc
	timed peer.folded perf report --stdio --no-children -g folded
	timed long gator-dump functions long.apc
done

samples_in() {
	gator-dump --format json "$1" 2>/dev/null | jq .samples
}

section 'Analysing a million samples, beside perf report'
row 'samples (millions)' "$(samples_in ours.apc)e-6" \
	"$(perf report --stats | awk '/SAMPLE events/ { print $3; exit }')e-6"
compare 'self and total by function (s)' ours.functions peer.functions "$WALL" 0.0667
compare 'its peak memory (MB)' ours.functions peer.functions "$MEMORY" 0.2
compare 'folded stacks (s)' ours.folded peer.folded "$WALL" 0.125

section 'The same at ten times the length, beside ourselves'
row 'samples (millions)' "$(samples_in long.apc)e-6" "$(samples_in ours.apc)e-6"
compare 'self and total by function (s)' long ours.functions "$WALL" 10
compare 'its peak memory (MB)' long ours.functions "$MEMORY" 1.25
