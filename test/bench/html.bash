# The HTML report of a capture with over a million samples and two million switches.

# The limit on CPU time keeps the samples between a million and the most that a page holds exactly.
gator-record -o large -r 25000 --high-resolution -- sh -c '
	taskset -c 0 perf bench sched pipe -l 520000 &
	(ulimit -t 49 && exec call-maze 600)
	wait' >record.out 2>&1
read -r samples switches < <(gator-dump --format json large.apc 2>/dev/null |
	jq -r '"\(.samples) \(.switches)"')

for _ in $(runs); do
	timed writing gator-dump html -o large.html large.apc
	timed functions gator-dump functions large.apc
	node "$(dirname "${BASH_SOURCE[0]}")/../browser/timing.js" large.html >>browser
done

section "The HTML report of $samples samples and $switches switches, in headless Chromium"
((samples >= 1300000 && switches >= 2000000)) || echo '  MISSED: the capture is too small'
grep 'bring the detail back' writing.err || true
compare 'writing it, beside functions (s)' writing functions "$WALL"
limit 'size of the page (MB)' "$(megabytes large.html)" 14
limit 'until it is usable (ms)' "$(median browser 1)" 1500
limit 'redraw after a zoom or pan (ms)' "$(median browser 2)" 30
column=3
for view in timeline threads stalls 'call paths' functions callers code; do
	limit "redraw for a new range: $view (ms)" "$(median browser "$column")" 30
	column=$((column + 1))
done
