# How often diff --fail-above 10 is right about real recordings. GATE_PAIRS is the number of pairs.

pairs=${GATE_PAIRS:-100}

# record NAME [OPTION]... -- COMMAND...
record() {
	gator-record -o "$@" >/dev/null 2>record.err || {
		cat record.err >&2
		return 1
	}
}

# judge SERIES CAPTURE...: adds a line of the verdict and the running time's growth in percent. The
# reasons are left in SERIES.err.
judge() {
	gator-dump diff --fail-above 10 --format csv "${@:2}" >"$1.out" 2>"$1.err" || true
	echo "$(sed -n '$s/^verdict: //p' "$1.err") $(awk -F, '$1 == "time" { print $7 }' "$1.out")" >>"$1"
}

# judge_groups SERIES SIZE BEFORE AFTER: BEFORE-1.apc and so on, so many a side, each used once.
judge_groups() {
	local first before after
	for ((first = 1; ; first += $2)); do
		[[ -d $4-$((first + $2 - 1)).apc ]] || break
		mapfile -t before < <(seq -f "$3-%g.apc" $first $((first + $2 - 1)))
		mapfile -t after < <(seq -f "$4-%g.apc" $first $((first + $2 - 1)))
		judge "$1" "${before[@]}" vs "${after[@]}"
	done
}

verdicts_heading() {
	section "$1"
	printf '  %-40s %5s %5s %9s %12s %7s\n' '' tries pass regressed inconclusive invalid
}

# verdicts LABEL SIZE BEFORE AFTER
verdicts() {
	local series=$3.$4.$2
	: >"$series"
	judge_groups "$series" "${@:2}"
	awk -v label="$1" '{ n[$1]++ } END {
		printf "  %-40s %5d %5d %9d %12d %7d\n", label, NR, n["pass"], n["regressed"], n["inconclusive"], n["invalid"]
	}' "$series"
}

# drift LABEL SERIES: how far the running time moved within each pair, either way.
drift() {
	cut -d' ' -f2 "$2" | tr -d - | sort -g | awk -v label="$1" '{ v[NR] = $1 } END {
		printf "  %-40s %8.1f %8.1f %8.1f\n", label, v[int((NR + 1) / 2)], v[int(NR * 0.9 + 0.5)], v[NR]
	}'
}

# The gate is asked what it needs, on a second's work at the default rate.
record probe -- known-shares 1000
judge probe probe.apc probe.apc
rate=$(sed -n 's/.*record with -r \([0-9]*\).*/\1/p' probe.err)
times=$(sed -n 's/.* \([0-9.]*\) times as much work.*/\1/p' probe.err)
rounds=$(awk -v times="${times:-1}" 'BEGIN { printf "%d", 1000 * times }')

for i in $(seq "$pairs"); do
	record "again-$i" -r "$rate" -- known-shares "$rounds"
	record "base-$i" -r "$rate" -- known-shares "$rounds"
	record "fifth-$i" -r "$rate" -- known-shares "$rounds" fifth 20
	((i > pairs / 5)) || record "all-$i" -r "$rate" -- known-shares "$rounds" all 20
	record "brief-$i" -- known-shares 100
	record "brief.again-$i" -- known-shares 100
done

verdicts_heading "known-shares $rounds at $rate Hz, as the gate advised"
verdicts 'the same work' 1 base again
verdicts 'a fifth of it grown by 20%' 1 base fifth
verdicts 'all of it grown by 20%' 1 base all
for size in 2 3 5; do
	verdicts "the same work, $size a side" $size base again
	verdicts "a fifth grown by 20%, $size a side" $size base fifth
done
verdicts '100 rounds of the same at 1000 Hz' 1 brief brief.again

section 'The targets, in 100 pairs'
limit 'false alarms' "$(awk '/regressed|invalid/ { n++ } END { print 100 * n / NR }' base.again.1)" 1
limit 'growths of a fifth that were missed' "$(awk '!/regressed/ { n++ } END { print 100 * n / NR }' base.fifth.1)" 5

# Programs that were not built for this. Most of gzip is one function.
seq 250000 >numbers
cat numbers{,,,,} >gzip.in
cat gzip.in numbers >gzip.more
cat >python3.in <<'END'
import json, re
rows = [{"key": i, "text": f"x{i}" * 3, "list": list(range(i % 20))} for i in range(20000)]
for _ in range(4):
    text = json.dumps(rows)
    re.findall(r"x\d+", text)
    sorted(json.loads(text), key=lambda row: row["text"])
END
cat >sqlite3.in <<'END'
create table t(a, b);
with recursive c(x) as (select 1 union all select x + 1 from c where x < 300000)
insert into t select x * 7919 % 100003, hex(x * x) from c;
create index i on t(b);
select count(*), sum(length(b)) from t group by a % 7;
END

programs=()
for program in gzip python3 sqlite3; do
	! command -v $program >/dev/null || programs+=("$program")
done
for i in $(seq $((pairs / 4))); do
	for program in "${programs[@]}"; do
		record "$program-$i" -r "$rate" -- "$program" <"$program.in"
		record "$program.again-$i" -r "$rate" -- "$program" <"$program.in"
	done
	record "gzip.more-$i" -r "$rate" -- gzip <gzip.more
done

verdicts_heading "Other programs at $rate Hz"
verdicts 'gzip, with 20% more input' 1 gzip gzip.more
for program in "${programs[@]}"; do
	verdicts "$program, the same work" 1 "$program" "$program.again"
	verdicts "$program, the same work, 5 a side" 5 "$program" "$program.again"
done

section 'How far the running time moved between two runs of the same work (%)'
printf '  %-40s %8s %8s %8s\n' '' median 90th most
drift known-shares base.again.1
for program in "${programs[@]}"; do
	drift "$program" "$program.$program.again.1"
done
