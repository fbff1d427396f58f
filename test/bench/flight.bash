# A flight recording of the whole system beside a streaming one, while processes come and go. Both
# run at once, so that they have the same events. FLIGHT_SECONDS=1200 is the full test.

seconds=${FLIGHT_SECONDS:-120}

# About 200 processes a second.
churn() {
	for (( ; ; )); do
		unruly spin 100
		for _ in {1..30}; do
			unruly threads 4 | sort | wc
			ls /
			sleep 0.01
		done
	done >/dev/null
}

own_megabytes() {
	awk '$1 == "RssAnon:" { print $2 * 1024 / 1e6 }' "/proc/$1/status"
}

# run_fresh FIRST LAST: each is a file that is new, and is then deleted.
run_fresh() {
	local number
	for number in $(seq "$1" "$2"); do
		cp "$(command -v unruly)" "fresh-$number"
		"./fresh-$number" spin 2 >/dev/null
		rm "fresh-$number"
	done
}

# fly NAME SECONDS [OPTION]...: NAME.rss gets the flight recorder's own megabytes, 20 times.
# That leaves out the pages of the programs that it has mapped, which come and go with those.
fly() {
	local options=(--annotations no -d "$2" "${@:3}") flight streaming
	timed "$1.streaming" gator-record -o "$1-streaming" "${options[@]}" &
	streaming=$!
	timed "$1" sh -c 'echo $$ >pid && exec "$@"' - \
		gator-record -o "$1" --keep-last $(($2 / 20)) "${options[@]}" &
	flight=$!
	for _ in {1..20}; do
		sleep "$(($2 * 48))e-3"
		own_megabytes "$(<pid)" >>"$1.rss"
	done
	wait $streaming $flight
	rm -r "$1-streaming.apc"
	sed -n 6,10p "$1.rss" >"$1.early"
	sed -n 16,20p "$1.rss" >"$1.late"
}

churn &
load=$!
fly plain "$seconds"
fly waits $((seconds < 120 ? seconds : 120)) --waits
kill $load
wait $load || true

gator-record --annotations no -o fresh --keep-last 1 >/dev/null 2>fresh.err &
recorder=$!
run_fresh 1 2000
before=$(own_megabytes $recorder)
run_fresh 2001 6000
after=$(own_megabytes $recorder)
kill $recorder
wait $recorder

section "A flight recording of the system for $seconds s, beside a streaming one"
compare 'CPU time (s)' plain plain.streaming "$CPU" 1.1
compare 'own memory, 4th quarter beside 2nd (MB)' plain.late plain.early 1 1.05
compare 'peak memory (MB)' plain plain.streaming "$MEMORY"
compare 'CPU time with --waits, for up to 120 s (s)' waits waits.streaming "$CPU" 1.1
compare '  and its own memory, likewise (MB)' waits.late waits.early 1 1.05
limit 'kept for each distinct program (kB)' "$(awk "BEGIN { print ($after - $before) / 4 }")" 2
