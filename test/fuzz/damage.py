#!/usr/bin/env python3
"""Usage: damage.py cut CAPTURE STEP
       damage.py spoil CAPTURE ROUNDS COMMAND...

cut: shortens the data file STEP bytes at a time. The summary must be the one that the whole
frames before the cut give, and must say where they end.

spoil: overwrites a few bytes at random, and runs each COMMAND on the capture. It must come to an
orderly end. If 'gator-dump check' finds a frame that cannot be read, the first must give an offset.
"""
import functools
import json
import pathlib
import random
import shlex
import subprocess
import sys


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def frame_ends(data):
    ends = [0]
    while ends[-1] < len(data):
        ends.append(ends[-1] + 4 + int.from_bytes(data[ends[-1]:][:4], "little"))
    return ends


def summary(capture):
    done = run("gator-dump", "--format", "json", capture)
    if done.returncode:
        sys.exit(f"status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)


def figures(report):
    return {key: value for key, value in report.items() if key not in ("complete", "warnings", "doubts")}


def cut(capture, step):
    path = pathlib.Path(capture, "0000000000")
    data = path.read_bytes()
    ends = frame_ends(data)

    @functools.lru_cache
    def summary_at(size):
        path.write_bytes(data[:size])
        return summary(capture)

    sizes = sorted(set(range(1, len(data), int(step))) - set(ends))
    if not sizes:
        sys.exit(f"{path} has nowhere to cut")
    for size in sizes:
        whole = max(end for end in ends if end < size)
        report = summary_at(size)
        if figures(report) != figures(summary_at(whole)):
            sys.exit(f"cut at {size}: {report}\ncut at {whole}: {summary_at(whole)}")
        if report["complete"] or f"cut short after offset {whole}'" not in str(report["warnings"]):
            sys.exit(f"cut at {size}: {report['warnings']}")


def spoil(capture, rounds, *commands):
    path = pathlib.Path(capture, "0000000000")
    clean = path.read_bytes()
    if int(rounds) < 1 or not commands:
        sys.exit("there is nothing to run")
    for seed in range(int(rounds)):
        rng, data = random.Random(seed), bytearray(clean)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) - 12)
            junk = rng.choice([bytes([rng.randrange(256)]), b"\xff" * 7 + b"\x3f", b"\x80" * 11, bytes(4)])
            data[at:at + len(junk)] = junk
        path.write_bytes(data)
        verdict = run("gator-dump", "check", capture).stdout
        unreadable = any(word in verdict for word in ("does not decode", "impossible", "cut short"))
        for command in commands:
            done = run(*shlex.split(command), capture)
            strange = [line for line in done.stderr.splitlines() if not line.startswith("gator-dump: ")]
            if done.returncode not in (0, 1) or strange or "out of memory" in done.stderr:
                sys.exit(f"seed {seed}: {command}: status {done.returncode}: {done.stderr}")
            if unreadable and command == commands[0] and " offset " not in done.stderr:
                sys.exit(f"seed {seed}: {command} gives no offset for\n{verdict}{done.stderr}")


if __name__ == "__main__":
    {"cut": cut, "spoil": spoil}[sys.argv[1]](*sys.argv[2:])
