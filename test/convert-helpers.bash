# Loaded by gator-convert's tests: one schedule, and ways to spell it and to check it.
# shellcheck disable=SC2154 # run sets stderr

# Thread 101 runs for 40 ms and 102 for 25 ms, and the core idles for 35 ms.
SCHEDULE='101 sensor 0  102 radio 10  0 IDLE 25  101 sensor 40  0 IDLE 70  102 radio 90  0 IDLE 100'

# A row of ftrace's text, for spell.
# shellcheck disable=SC2034
SWITCH='{pname}-{ptid} [000] 5.{mmm}000: sched_switch: {pname}:{ptid} [120] S ==> {name}:{tid} [120]'

# spell ROW [IDLE-ROW]
# Prints the schedule. In a row, \t and \n are as in C, and these words are replaced:
#   {tid} {name}       the thread, which is 0 and IDLE when idle; {id} is the tid or "idle"
#   {ptid} {pname}     the one before it
#   {ns} {us} {ms}     the time; {s} is in seconds with a point, {s,} with a comma
#   {mmm} {us,}        milliseconds in three digits, and microseconds with a thousands comma
#   {end} {len}        the next row's time and the distance to it, in milliseconds
#   {before}           the distance from the row before, in milliseconds
#   {flag} {row}       1 if idle, else 0; and the row's number
spell() {
	awk -v schedule="$SCHEDULE" -v busy="$1" -v idle="${2:-$1}" 'BEGIN {
		count = split(schedule, field)
		word["ptid"] = 0; word["pname"] = "IDLE"
		for (i = 1; i < count; i += 3) {
			tid = field[i]; ms = field[i + 2]
			word["tid"] = tid; word["id"] = tid ? tid : "idle"; word["name"] = field[i + 1]
			word["ns"] = ms * 1000000; word["us"] = ms * 1000; word["ms"] = ms
			word["mmm"] = sprintf("%03d", ms); word["us,"] = ms ? ms ",000" : 0
			word["s"] = "0." word["mmm"] "000"; word["s,"] = "0," word["mmm"] "000"
			word["end"] = i + 5 > count ? ms : field[i + 5]; word["len"] = word["end"] - ms
			word["before"] = i > 1 ? ms - field[i - 1] : 0
			word["flag"] = !tid; word["row"]++
			row = tid ? busy : idle
			for (key in word)
				gsub("[{]" key "[}]", word[key], row)
			print row
			word["ptid"] = tid; word["pname"] = word["name"]
		}
	}'
}

# table HEADER ROW [IDLE-ROW]
table() {
	printf '%b\n' "$1"
	spell "${@:2}"
}

# xml ROW [IDLE-ROW]
xml() {
	table '<log>' "$@"
	echo '</log>'
}

# converts [OPTION]... <LOG
# Writes log.apc, and leaves the messages in $stderr.
converts() {
	cat >log.txt
	run --separate-stderr gator-convert --force "$@" log.txt
	((status == 0)) || fail "$stderr" "$(head -n 20 log.txt)"
}

# reads [OPTION]... <LOG
# The log must give the schedule's times.
reads() {
	converts "$@"
	assert_equal "$(query '[.threads[].running_ns, .idle_ns] | @csv' log.apc)" 40000000,25000000,35000000 ||
		fail "$stderr" "$(cat log.txt)"
}

reads_quietly() {
	reads "$@"
	assert_lacks "$stderr" warning
}

# warns TEXT [OPTION]... <LOG
warns() {
	converts "${@:2}"
	assert_contains "$stderr" "warning: $1"
}

# refuses TEXT [OPTION]... <LOG
refuses() {
	rm -rf log.apc
	cat >log.txt
	run -1 --separate-stderr gator-convert "${@:2}" log.txt
	assert_contains "$stderr" "$1"
	((${#stderr_lines[@]} <= 2)) && [[ -z $output && ! -e log.apc ]]
}

# running FIELD CAPTURE
# Prints "FIELD=NANOSECONDS" for each thread that ran, sorted.
running() {
	query ".[] | select(.running_ns > 0) | \"\\(.$1)=\\(.running_ns)\"" threads "$2" | LC_ALL=C sort
}
