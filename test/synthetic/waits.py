#!/usr/bin/env python3
"""Usage: waits.py DIRECTORY

Writes a capture on two cores, of 100 ms unless that is set, from the schedule on standard input. Each line is one of

    thread TID NAME [MS]                   it exists at the start, or is created then
    set ATTRIBUTE VALUE                    of capture-info.xml
    MS run CORE TID [io|preempted]         the last word says why the thread before it left
    MS sample CORE TID STACK
    MS wait CORE TID STACK [io|preempted]
    MS wake CORE TID KIND WAKER STACK [NAME]    a name makes the waker a stranger
    MS stranger CORE TID NAME
    MS gap CORE LENGTH
    MS exit TID

A stack reads "main;lock;k:futex_wait", where "k:" marks the kernel's functions. "-" is none.
"""
import pathlib
import sys

from apc import MS, counted, pack, summary, write

BACKTRACE_FRAME, NAME_FRAME, SCHEDULER_FRAME, PROC_FRAME, ACTIVITY_FRAME = 2, 3, 7, 11, 13
VERSION_FRAME, LOSS_FRAME, WAITS_FRAME = 32, 33, 35
COOKIE, THREAD_NAME, LINK, EXIT, SWITCH, END_OF_STACK = 1, 2, 1, 3, 1, 1
STRANGER, WAIT, WAKEUP, STRANGERS_WAKEUP = 0, 8, 16, 24
KERNEL, PROGRAM, PID, MAP = 0, 2, 1, "perf-1.map"
REASONS = {"": 0, "preempted": 1, "io": 2}
KINDS = ["unknown", "thread", "softirq", "interrupt", "timer"]
FUNCTION_SIZE, WAITS_IN_FRAME = 0x100, 8


class Capture:
    def __init__(self):
        self.info = {"scope": "command", "wakeups": "yes", "wait_stacks": "yes", "complete": "yes",
                     "duration_ns": 100 * MS}
        self.addresses, self.stacks, self.names = {}, {}, {}
        self.frames, self.extras, self.waits, self.latest, self.lost = [], [], [], 0, 0

    def pairs(self, stack):
        for function in reversed(stack.split(";")):
            start = self.addresses.setdefault(function, (len(self.addresses) + 1) * FUNCTION_SIZE)
            yield from (KERNEL if function.startswith("k:") else PROGRAM, start + 8)
        yield END_OF_STACK

    @staticmethod
    def numbered(known, key, spelling):
        is_new = key not in known
        return pack(known.setdefault(key, len(known) + 1), *(spelling if is_new else []))

    def stack_number(self, stack):
        return pack(0) if stack == "-" else self.numbered(self.stacks, stack, self.pairs(stack))

    def add_to_waits(self, time, *fields):
        self.waits.append(pack(time - self.latest, *fields))
        self.latest = time
        if len(self.waits) == WAITS_IN_FRAME:
            self.end_frame_of_waits()

    def end_frame_of_waits(self):
        self.extras.append(counted(WAITS_FRAME, *self.waits))
        self.stacks, self.names, self.waits, self.latest = {}, {}, [], 0

    def thread(self, tid, name, ms=None):
        if ms is None:
            self.frames.append(counted(PROC_FRAME, 0, PID, tid, "/tmp/" + MAP, name))
        else:
            self.frames.append(counted(ACTIVITY_FRAME, LINK, ms * MS, PROGRAM, PID, tid))
            self.frames.append(counted(NAME_FRAME, 0, THREAD_NAME, ms * MS, tid, name))

    def set(self, attribute, value):
        self.info[attribute] = value

    def run(self, time, core, tid, reason=""):
        self.frames.append(counted(SCHEDULER_FRAME, core, SWITCH, time, tid, REASONS[reason]))

    def sample(self, time, core, tid, stack):
        self.frames.append(counted(BACKTRACE_FRAME, core, time, PROGRAM, PID, tid, *self.pairs(stack)))

    def wait(self, time, core, tid, stack, reason=""):
        self.add_to_waits(time, WAIT + REASONS[reason], core, tid, self.stack_number(stack))

    def wake(self, time, core, tid, kind, waker, stack, name=None):
        stranger = self.numbered(self.names, name, [name]) if name else b""
        code = (STRANGERS_WAKEUP if name else WAKEUP) + KINDS.index(kind)
        self.add_to_waits(time, code, core, tid, waker, stranger, self.stack_number(stack))

    def stranger(self, time, core, tid, name):
        self.add_to_waits(time, STRANGER, core, tid, self.numbered(self.names, name, [name]))

    def gap(self, time, core, length):
        self.run(time, core, 0)
        self.extras.append(counted(LOSS_FRAME, time, length * MS, core, 1, 0))
        self.lost += 1

    def exit(self, time, tid):
        self.frames.append(counted(ACTIVITY_FRAME, EXIT, time, tid))

    def save(self, directory):
        first = [summary(), counted(NAME_FRAME, 0, COOKIE, PROGRAM, "/tmp/" + MAP),
                 counted(ACTIVITY_FRAME, LINK, 0, KERNEL, 0, 0)]
        self.end_frame_of_waits()
        extras = counted(VERSION_FRAME, 1) + b"".join(self.extras)
        places = self.addresses.items()
        self.info.update(version=1, extras_size=len(extras))
        attributes = " ".join(f'{key}="{value}"' for key, value in self.info.items())
        write(directory / "0000000000", b"".join(first + self.frames))
        write(directory / "extras", extras)
        (directory / MAP).write_text("".join(f"{at:x} {FUNCTION_SIZE:x} {name}\n" for name, at in places))
        (directory / "kallsyms").write_text("".join(f"{at:016x} T {name[2:]}\n" for name, at in places))
        (directory / "session.xml").write_text('<session call_stack_unwinding="yes"/>')
        (directory / "events.xml").write_text("<events/>")
        (directory / "captured.xml").write_text(
            '<captured version="1" protocol="23" created="1"><target name="board" sample_rate="1000" cores="2"/>'
            "</captured>")
        (directory / "capture-info.xml").write_text(
            f'<capture_info {attributes}><core id="0" lost="{self.lost}"/></capture_info>')


def main(directory):
    capture = Capture()
    lines = [[int(word) if word.isdigit() else word for word in line.split()] for line in sys.stdin if line.strip()]
    for first, *rest in sorted(lines, key=lambda words: words[0] if isinstance(words[0], int) else -1):
        if isinstance(first, int):
            getattr(capture, rest[0])(first * MS, *rest[1:])
        else:
            getattr(capture, first)(*rest)
    capture.save(directory)


main(pathlib.Path(sys.argv[1]))
