# Converting a two-column log, beside mawk adding up one of its columns.

make_log() {
	mawk -v lines="$1" 'BEGIN {
		srand(1)
		for (i = 0; i < lines; i++)
			printf "%d %.0f\n", (rand() < 0.2 ? 0 : 100 + int(rand() * 40)), time += 1000 + int(rand() * 99000)
	}'
}

make_log 5000000 >log.txt
for _ in $(runs); do
	timed ours gator-convert --force log.txt
	# shellcheck disable=SC2016
	timed peer mawk '{s+=$2} END{print s}' log.txt
done
make_log 50000000 | timed ours.long gator-convert --force -o log -
make_log 2000000 |
	mawk 'BEGIN { print "<log>" } { print "<event tid=\"" $1 "\" time=\"" $2 "\"/>" } END { print "</log>" }' |
	timed ours.xml gator-convert --force -o log -

section 'Converting a two-column log of 5 million lines, beside mawk'
compare 'time (s)' ours peer "$WALL" 1
limit 'peak memory (MB)' "$(median ours "$MEMORY")" 32
limit 'peak memory, 50 million lines (MB)' "$(median ours.long "$MEMORY")" 32
limit 'peak memory, 2 million XML elements (MB)' "$(median ours.xml "$MEMORY")" 32
