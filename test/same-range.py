#!/usr/bin/env python3
"""Prints how the reports on snapshot.apc differ from those on whole.apc from START nanoseconds on.

Usage: same-range.py START

They may differ only in what they say of the time before the start, which a snapshot does not have,
and by the switch with which any capture says who had each core as it began.
"""
import collections
import json
import math
import re
import subprocess
import sys

START = int(sys.argv[1])
REPORTS = ["summary", "threads", "functions", "callpaths", "callpaths --measure faults", "counters --per-core",
           "counters --per-thread", "processes", "log", "timeline --bin 0.25"]
WAIT_REPORTS = ["stalls --with-idle --top 1000", "wakeups"]

TIMES = {"time_ns", "start_ns", "from_ns", "to_ns"}
OF_SNAPSHOTS = {"trigger", "trigger_cause", "trigger_ns", "snapshot_start_ns", "cut_by_size"}
WAKE_UP = re.compile("waker|delay")


def run(words, is_snapshot):
    capture = ["snapshot.apc"] if is_snapshot else [f"--from={START}ns", "whole.apc"]
    return subprocess.run(["gator-dump", *words.split(), *capture], capture_output=True, check=True, text=True).stdout


def opening_switches():
    frames = json.loads(run("frames --format json", True))
    first = {}
    for frame in frames:
        if frame["message"] == "switch":
            first.setdefault(frame["core"], frame)
    return [frame for frame in first.values() if frame["time_ns"] == 0]


OPENING = opening_switches()


def report(words, is_snapshot):
    def settle(row):
        for key in TIMES & row.keys():
            if row[key] is not None and not is_snapshot:
                row[key] -= START
        if is_snapshot and "switches" in row:
            cores = [0] if "--core" in words else range(4096)
            row["switches"] -= sum(row.get("tid", frame["tid"]) == frame["tid"] and frame["core"] in cores
                                   for frame in OPENING)
        if row.get("state") == "runnable" and row.get("start_ns") == 0:
            row = {key: value for key, value in row.items() if not WAKE_UP.match(key)}
        if row.get("peak_rss_bytes", 0) is None:
            row.pop("page_faults")  # of a process that had ended, but was still leaving its core
        if "doubts" in row:
            row["doubts"] = [doubt for doubt in row["doubts"] if doubt["code"] != "estimate"]
        if row.get("note"):
            row["note"] = row["note"].replace("; an estimate", "")
        if row.get("code") == "gap":
            del row["text"]
        return {key: value for key, value in row.items() if key not in OF_SNAPSHOTS | {"warnings"}}

    return json.loads(run(words + " --format json", is_snapshot), object_hook=settle)


def stacks(measure, is_snapshot):
    """A wait that has no stack is labelled by why it has none."""
    weights = collections.Counter()
    for line in run(f"export --format folded --with-idle --measure {measure}", is_snapshot).splitlines():
        stack, weight = line.rsplit(" ", 1)
        weights[re.sub(r"\[(since before the capture|new thread)]", "[no stack]", stack)] += int(weight)
    return weights


def differences(ours, theirs, path):
    """An increment that is divided at the start is rounded, which shows a little in rates."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted(ours.keys() | theirs.keys()):
            yield from differences(ours.get(key), theirs.get(key), f"{path}.{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for i, pair in enumerate(zip(ours, theirs)):
            yield from differences(*pair, f"{path}[{i}]")
    elif ours != theirs:
        is_rate = re.search(r"^timeline|\.(min|mean|max)$", path) and None not in (ours, theirs)
        if not (is_rate and not isinstance(ours, list) and math.isclose(ours, theirs, rel_tol=1e-6)):
            yield f"{path}: the snapshot has {str(ours)[:200]}, and the range {str(theirs)[:200]}"


def main():
    with open("whole.apc/capture-info.xml") as file:
        facts = file.read()
    has_waits, has_gaps = 'wakeups="yes"' in facts, re.search('lost="[1-9]', facts)
    for words in REPORTS + WAIT_REPORTS * has_waits + ["threads --core 0"] * (not has_gaps):
        yield from differences(report(words, True), report(words, False), words)
    for measure in ["off-cpu", "wall"] * has_waits:
        yield from differences(stacks(measure, True), stacks(measure, False), measure)


for difference in main():
    print(difference)
