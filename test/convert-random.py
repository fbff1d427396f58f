#!/usr/bin/env python3
"""Usage: convert-random.py FIRST-SEED COUNT

For each seed, writes a random schedule in a random dialect, converts it, and compares the
running times that gator-dump gives with the schedule's own.
"""
import collections
import json
import random
import subprocess
import sys

Row = collections.namedtuple("Row", "ns core tid name")

NAMES = ["sensor", "Tmr Svc", "kworker/0:1", "net-rx", "ui", "log_writer", "Motor2", "main"]
UNITS = {"ns": 0, "us": 3, "ms": 6, "s": 9}


def make_schedule(rng, cores):
    """Each core has threads of its own, and each of those runs at least three times."""
    start = rng.choice([0, 5 * 10**9, 1700000000 * 10**9])
    tids = rng.sample(range(1, 30000), len(NAMES))
    rows = []
    for core in range(cores):
        threads = list(zip(tids, NAMES))[core::cores] + [(0, "IDLE")]
        turns = threads * rng.randint(3, 12)
        rng.shuffle(turns)
        ns = start
        for tid, name in turns:
            rows.append(Row(ns, core, tid, name))
            ns += 1000 * rng.choice([0, rng.randint(1, 999), rng.randint(1, 10**6)])
    return sorted(rows, key=lambda row: row.ns)


def running_times(rows, key):
    times = collections.Counter()
    ends = collections.defaultdict(lambda: rows[-1].ns)
    for row in reversed(rows):
        times[key(row)] += ends[row.core] - row.ns
        ends[row.core] = row.ns
    return +times


def spell_time(ns, unit, mark="."):
    whole, part = divmod(ns, 10 ** UNITS[unit])
    return f"{whole}{mark}{part:0{UNITS[unit]}}0" if UNITS[unit] > 3 else str(whole)


def fields_of(rng, has_cores, by_name, mark="."):
    """Returns pairs of a field's name and a function that spells it for a row."""
    unit = rng.choice(list(UNITS))
    time = rng.choice(["time", "ts", "Timestamp"]) + "_" + unit
    spell_id = rng.choice([str, hex, lambda tid: str(tid or "idle")])
    fields = [(time, lambda row: spell_time(row.ns, unit, mark))]
    if not by_name:
        fields.append((rng.choice(["tid", "TID", "thread_id"]), lambda row: spell_id(row.tid)))
    if by_name or rng.random() < 0.5:
        fields.append((rng.choice(["name", "task"]), lambda row: row.name))
    if has_cores or rng.random() < 0.3:
        fields.append((rng.choice(["cpu", "core"]), lambda row: str(row.core)))
    rng.shuffle(fields)
    return fields


def bare_columns(rng, rows, has_cores, by_name):
    form = rng.choice(["{} {}", "{}\t{}", "{},{}", "{}; {}", "({}, {})", "{} | {}"])
    unit = rng.choice(["ns", "s"])
    return [form.format(r.name if by_name else r.tid, spell_time(r.ns, unit)) for r in rows]


def headed_columns(rng, rows, has_cores, by_name):
    separator = rng.choice([",", ";", "\t", " | ", "  "])
    fields = fields_of(rng, has_cores, by_name, "," if separator == ";" else ".")
    cell = rng.choice(["{}", '"{}"'])
    lines = [[name for name, _ in fields]] + [[spell(r) for _, spell in fields] for r in rows]
    return [separator.join(map(cell.format, line)) for line in lines]


def pairs(rng, rows, has_cores, by_name):
    fields = fields_of(rng, has_cores, by_name)
    line = rng.choice(["{}", "I sched: {}", "\033[32m{}\033[0m"])
    pair, separator = rng.choice([("{}={}", " "), ("{}: {}", ", "), ('"{}": "{}"', ", ")])
    return [line.format(separator.join(pair.format(n, s(r)) for n, s in fields)) for r in rows]


def xml(rng, rows, has_cores, by_name):
    fields = fields_of(rng, has_cores, by_name)
    line, field = rng.choice([("<event {}/>", '{0}="{1}"'), ("<row>{}</row>", "<{0}>{1}</{0}>")])
    body = [line.format(" ".join(field.format(n, s(r)) for n, s in fields)) for r in rows]
    return ["<log>", *body, "</log>"]


def ftrace(rng, rows, has_cores, by_name):
    running, lines = {}, []
    for r in rows:
        name, tid = running.get(r.core, ("swapper", 0))
        running[r.core] = r.name, r.tid
        lines.append(
            f"{name}-{tid} [{r.core:03}] d..2. {spell_time(r.ns, 's')}: sched_switch: prev_comm={name} "
            f"prev_pid={tid} prev_prio=120 prev_state=S ==> next_comm={r.name} next_pid={r.tid} next_prio=1"
        )
    return lines


def write_log(rng, path):
    """Returns the field that tells threads apart, and the running times by it."""
    dialect = rng.choice([bare_columns, headed_columns, headed_columns, pairs, xml, ftrace])
    cores = 1 if dialect is bare_columns else rng.randint(1, 4)
    by_name = rng.random() < 0.3
    rows = make_schedule(rng, cores)
    lines = dialect(rng, rows, cores > 1, by_name)
    for _ in range(0 if dialect is xml else rng.randint(0, 3)):
        noise = rng.choice(["", "# a comment", "Scheduler log", "link is up"])
        lines.insert(rng.randint(0, len(lines)), noise)
    newline = rng.choice(["\n", "\r\n"])
    with open(path, "w", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]), newline=newline) as out:
        out.write("\n".join(lines) + "\n")
    if by_name:
        return "name", running_times(rows, lambda row: row.name if row.tid else "idle")
    return "tid", running_times(rows, lambda row: row.tid)


def check(seed):
    field, expected = write_log(random.Random(seed), "random.log")
    done = subprocess.run(["gator-convert", "--force", "random.log"], capture_output=True, text=True)
    if done.returncode or "warning" in done.stderr:
        sys.exit(f"seed {seed}: {done.stderr}")
    report = subprocess.check_output(["gator-dump", "threads", "--format", "json", "random.apc"])
    got = {thread[field]: thread["running_ns"] for thread in json.loads(report) if thread["running_ns"]}
    if got != expected:
        sys.exit(f"seed {seed}: {done.stderr}expected {dict(expected)}\n     got {got}")


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for number in range(first, first + count):
        check(number)
