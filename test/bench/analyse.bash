# Analysing a million samples, beside perf report; and the same at ten times the length.

rate=25000
seconds=$((1000000 / rate / 2))

load=$(deep_load)

gator-record -o ours -r $rate -- "$load" $seconds >/dev/null 2>&1
perf record -q -e cpu-clock -F $rate -g --switch-events -o perf.data -- "$load" $seconds
gator-record -o long -r $rate -- "$load" $((10 * seconds)) >/dev/null 2>&1

for _ in $(runs); do
	timed ours.functions gator-dump functions ours.apc
	timed ours.second gator-dump functions --from $((seconds / 2)) --to $((seconds / 2 + 1)) ours.apc
	timed peer.functions perf report -i perf.data --stdio --children -g none
	timed ours.converted sh -c 'gator-convert --force perf.data && gator-dump functions perf.apc'
	timed ours.folded gator-dump export --format folded ours.apc
	timed peer.folded perf report -i perf.data --stdio --no-children -g folded
	timed ours.page gator-dump html ours.apc
	timed long gator-dump functions long.apc
done

samples_in() {
	gator-dump --format json "$1" 2>/dev/null | jq .samples
}

# How many times over a report reads the capture's data.
passes_of() {
	GATOR_DEBUG=1 gator-dump "$@" 2>&1 >/dev/null |
		awk '/debug: pass/ { read += $(NF - 3); size = $(NF - 1) } END { print read / size }'
}

section "Analysing a million samples of ${load#./}, beside perf report"
row 'samples (millions)' "$(samples_in ours.apc)e-6" \
	"$(perf report -i perf.data --stats | awk '/SAMPLE events/ { print $3; exit }')e-6"
compare 'self and total by function (s)' ours.functions peer.functions "$WALL" 0.0333
compare 'its peak memory (MB)' ours.functions peer.functions "$MEMORY" 0.15
compare 'the same for one second of them (s)' ours.second peer.functions "$WALL" 0.01
compare "the same from perf's recording (s)" ours.converted peer.functions "$WALL" 0.1
compare 'folded stacks (s)' ours.folded peer.folded "$WALL" 0.0667

section 'Writing the page, beside our report by function'
compare 'time (s)' ours.page ours.functions "$WALL"
limit 'passes over the capture' "$(passes_of html ours.apc)" 2

section 'The report by function at ten times the length, beside ourselves'
row 'samples (millions)' "$(samples_in long.apc)e-6" "$(samples_in ours.apc)e-6"
compare 'time (s)' long ours.functions "$WALL" 10
compare 'peak memory (MB)' long ours.functions "$MEMORY" 1.25
