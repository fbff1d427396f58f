#!/usr/bin/env python3
"""Usage: lossy-logs.py SEED COUNT

Writes ftrace logs of random schedules, drops stretches of each core's lines as a full buffer does,
and fails if any figure of the converted capture exceeds what the schedule adds up to.
"""
import collections
import json
import random
import subprocess
import sys

CORES, THREADS, STEPS = 3, 7, 300
STEP_NS = 100_000
FIELDS = {"running": "running_ns", "R": "runnable_ns", "D": "io_wait_ns"}

Switch = collections.namedtuple("Switch", "step core leaving state arriving")  # without a state, a wake-up


def invent(chance):
    """Returns the switches and wake-ups, and each thread's state during each step."""
    running, states = [0] * CORES, dict.fromkeys(range(1, THREADS + 1), "S")
    switches, history = [], []
    for step in range(STEPS + 1):
        free = [tid for tid in states if states[tid] != "running"]
        for tid in free:
            if states[tid] != "R" and step and chance.random() < 0.3:
                core = chance.randrange(CORES)
                switches.append(Switch(step, core, running[core], None, tid))
                states[tid] = "R"
        free = [tid for tid in free if states[tid] == "R" or not step]
        chance.shuffle(free)
        for core in range(CORES):
            if 0 < step < STEPS and chance.random() < 0.7:
                continue
            arriving = free.pop() if free and (not running[core] or chance.random() < 0.8) else 0
            switch = Switch(step, core, running[core], chance.choice("RRSD") if running[core] else "R", arriving)
            states.update({switch.leaving: switch.state, arriving: "running"})
            states.pop(0, None)
            running[core] = arriving
            switches.append(switch)
        history.append(dict(states))
    return switches, history


def write_log(chance, switches):
    """Returns how many lines were dropped, and the steps in which each core is unknown."""
    lost, is_full, latest = [0] * CORES, [False] * CORES, [0] * CORES
    dropped, unknown, gaps = 0, [], {}
    with open("lossy.txt", "w") as log:
        for step, core, leaving, state, arriving in switches:
            is_full[core] ^= chance.random() < (0.2 if is_full[core] else 0.04)
            if is_full[core] and 0 < step < STEPS:
                lost[core] += 1
                continue
            if lost[core]:
                print(f"CPU:{core} [LOST {lost[core]} EVENTS]", file=log)
                gaps.setdefault(core, latest[core])
            dropped += lost[core]
            lost[core], latest[core] = 0, step
            start = f"t{leaving}-{leaving} [{core:03}] d..2 {5 + step * STEP_NS / 1e9:.6f}:"
            if not state:
                print(f"{start} sched_waking: comm=t{arriving} pid={arriving} prio=120 target_cpu=000", file=log)
                continue
            unknown += range(gaps.pop(core, step), step)
            print(f"{start} sched_switch: "
                  f"prev_comm=t{leaving} prev_pid={leaving} prev_prio=120 prev_state={state} ==> "
                  f"next_comm=t{arriving} next_pid={arriving} next_prio=120", file=log)
    return dropped, unknown


def summary(steps):
    command = ["gator-dump", "--format", "json", f"--from={steps.start * STEP_NS}ns", f"--to={steps.stop * STEP_NS}ns"]
    return json.loads(subprocess.run([*command, "lossy.apc"], capture_output=True, check=True).stdout)


def require(holds, claim):
    if not holds:
        sys.exit(f"not true: {claim}")


def check_range(report, steps, history, unknown):
    require(report["unknown_ns"] == STEP_NS * sum(step in steps for step in unknown), "the gaps add up")
    require(report["running_ns"] + report["idle_ns"] + report["unknown_ns"] == CORES * len(steps) * STEP_NS,
            "all time is running, idle or unknown")
    for row in report["threads"]:
        for state, field in FIELDS.items():
            truth = STEP_NS * sum(history[step][row["tid"]] == state for step in steps)
            require(row[field] <= truth, f"{field} of {row} is at most {truth}")


def main(seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        switches, history = invent(chance)
        dropped, unknown = write_log(chance, switches)
        done = subprocess.run(["gator-convert", "--force", "lossy.txt"], capture_output=True, check=True)
        require(b"warning" not in done.stderr, "a loss that is told of makes no schedule impossible")
        whole = summary(range(STEPS))
        require(whole["lost"] == dropped > 0, "every dropped line is counted")
        check_range(whole, range(STEPS), history, unknown)
        for _ in range(3):
            steps = range(*sorted(chance.sample(range(STEPS), 2)))
            check_range(summary(steps), steps, history, unknown)


main(int(sys.argv[1]), int(sys.argv[2]))
