# The HTML report of a capture with a million samples and a million switches.

# The limit on CPU time keeps the samples between a million and the most that a page holds exactly.
gator-record -o large -r 25000 --high-resolution -- sh -c '
	taskset -c 0 perf bench sched pipe -l 520000 &
	(ulimit -t 40 && exec call-maze 600)
	wait' >record.out 2>&1
read -r samples switches < <(gator-dump --format json large.apc 2>/dev/null |
	jq -r '"\(.samples) \(.switches)"')

gator-dump html -o large.html large.apc 2>writing.err
for _ in $(runs); do
	node "$(dirname "${BASH_SOURCE[0]}")/../browser/timing.js" large.html >>browser
done

section "The HTML report of $samples samples and $switches switches, in headless Chromium"
((samples >= 1000000 && switches >= 1000000)) || echo '  MISSED: the capture is under a million of each'
grep 'bring the detail back' writing.err || true
limit 'size of the page (MB)' "$(megabytes large.html)" 25
limit 'until it is usable (ms)' "$(median browser 1)" 3000
limit 'redraw after a zoom or pan (ms)' "$(median browser 2)" 50
limit 'redraw for a new range: timeline (ms)' "$(median browser 3)" 50
limit '  call paths (ms)' "$(median browser 4)" 50
limit '  functions (ms)' "$(median browser 5)" 50
limit '  code (ms)' "$(median browser 6)" 50
