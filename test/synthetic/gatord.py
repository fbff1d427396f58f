#!/usr/bin/env python3
"""Usage: gatord.py DIRECTORY

Writes one schedule as gatord's releases would have recorded it, in perf frames: 5-system.apc,
6-application.apc, 9-system.apc and 9-application.apc. It lasts 100 ms:

    core 0    0 worker-a    30 worker-b    50 worker-a    70 idle
    core 1    0 idle    10 app    20 idle    60 worker-b    80 the child of app    90 idle

worker-a is preempted at 30, and worker-b waits for I/O at 50. Each core is sampled in the middle of
every millisecond. While it is busy, core 0 counts a million cycles in each, and core 1 two million.
Core 1 loses 7 records. 1000 bytes of memory are used until 40, and 6000 after.

9-half-switched.apc lacks the switches from 50 on, as when gatord stops tracing before it stops sampling.
6-unprivileged.apc has no perf frames, and so only the switches and the memory.
linux-RELEASE.apc is 9-system.apc under each kernel in kernels.py.

The program is /opt/app/known-stacks, of which fixtures/release-1.0.0-recorded.apc has a copy.
"""
import collections
import pathlib
import struct
import sys

from apc import (CALLCHAIN, EPOCH, IP, MS, PERIOD, RAW, READ, STAMPED, attribute, counted, pack, padded, pair,
                 perf_run, record, summary, trace_format, words, write)
from kernels import KERNELS

PROGRAM = b"/opt/app/known-stacks\0"
BUILD_ID = bytes.fromhex("3f6709a796154389bba10afc98ebd10376a3de1c")
TEXT_ADDRESS, TEXT_OFFSET, TEXT_SIZE = 0x401000, 0x1000, 0x1000

# Offsets in the program, from the leaf outwards. Callers are return addresses.
HEAVY = (0x11C4, 0x11E6, 0x1234)  # heavy, stage, worker
LIGHT = (0x11DA, 0x11EC, 0x1234)  # light, stage, worker
MAIN = (0x1534,)
CALLS = (0x125C, 0x127C, 0x1534)  # busy_caller, run_calls, main

KERNEL = 0xC0100000
KALLSYMS = [
    b"c0100000 T arch_cpu_idle\nc0100100 T vfs_read\n\0",
    b"c0100200 t radio_poll\t[radio]\nc0100300 T _etext\n\0",
]
IN_IDLE, IN_READ, IN_MODULE = KERNEL + 0x10, KERNEL + 0x110, KERNEL + 0x210

Thread = collections.namedtuple("Thread", "pid tid")
IDLE, CHILD = Thread(0, 0), Thread(200, 200)
APP, WORKER_A, WORKER_B = Thread(100, 100), Thread(100, 101), Thread(100, 102)

# How a run ends, as kernels.py names the states. app's sleep is of the kind that adds nothing to the load.
RUNNABLE, PREEMPTED, SLEEPS, WAITS_FOR_IO, IDLES, EXITS = "runnable preempted sleeps waits_for_io idles exits".split()

Run = collections.namedtuple("Run", "start end thread ending user_stack kernel_stack")
SCHEDULE = [
    [
        Run(0, 30, WORKER_A, PREEMPTED, HEAVY, ()),
        Run(30, 50, WORKER_B, WAITS_FOR_IO, HEAVY, ()),
        Run(50, 70, WORKER_A, SLEEPS, LIGHT, ()),
        Run(70, 100, IDLE, RUNNABLE, (), (IN_IDLE,)),
    ],
    [
        Run(0, 10, IDLE, RUNNABLE, (), (IN_IDLE,)),
        Run(10, 20, APP, IDLES, MAIN, (IN_READ,)),
        Run(20, 60, IDLE, RUNNABLE, (), (IN_IDLE,)),
        Run(60, 80, WORKER_B, SLEEPS, LIGHT, (IN_MODULE, IN_READ)),
        Run(80, 90, CHILD, EXITS, CALLS, ()),
        Run(90, 100, IDLE, RUNNABLE, (), (IN_IDLE,)),
    ],
]
MEMORY_USED = [(0, 1000), (40, 6000), (100, 6000)]

# From perf_event_open(2).
HARDWARE, SOFTWARE, TRACEPOINT = 0, 1, 2
LOST, COMM, EXIT, FORK, SAMPLE, MMAP2, SWITCH = 2, 3, 4, 7, 9, 10, 14
MISC_KERNEL, MISC_USER, MISC_EXEC, MISC_OUT, MISC_PREEMPT, MISC_BUILD_ID = 1, 2, 1 << 13, 1 << 13, 1 << 14, 1 << 14
CONTEXT_KERNEL, CONTEXT_USER = -128, -512

# Frames, and the messages of an attributes frame.
NAME_FRAME, BLOCK_COUNTER_FRAME, SCHEDULER_FRAME, ACTIVITY_FRAME = 3, 5, 7, 13
ATTRIBUTES_FRAME, DATA_FRAME, SYNC_FRAME = 11, 12, 15
IDS, MAPS, NAME, SYMBOLS, COUNTERS = 2, 4, 5, 9, 10

CYCLES_KEY, MEMORY_KEY, TIMER_KEY, SWITCH_KEY = 4, 6, 7, 8
SCHED_SWITCH = 70


def perf_id(key, core):
    return 1000 + 10 * key + core


def clock(ms):
    return EPOCH + round(ms * MS)


def cycles_until(core, ms):
    busy = sum(max(0, min(run.end, ms) - run.start) for run in SCHEDULE[core] if run.thread != IDLE)
    return round(busy * (core + 1) * 10**6)


class Recording:
    kind = "Perf"

    def __init__(self, release, system_wide, switches_until=100, kernel=KERNELS[-1]):
        self.kernel = kernel
        self.release, self.system_wide, self.switches_until = release, system_wide, switches_until
        self.is_32_bit = release == 5
        self.has_switch_records = release == 9 and not system_wide

    def side_record(self, kind, misc, core, ms, thread, body=b""):
        return record(kind, misc, padded(body) + pair(*thread) + words(clock(ms), perf_id(TIMER_KEY, core)))

    def group_reading(self, leader, core, ms):
        """Only in a capture of the system do counters ride on other events' samples."""
        if not self.system_wide:
            return b""
        return words(2, round(ms * MS), perf_id(leader, core), cycles_until(core, ms), perf_id(CYCLES_KEY, core))

    def timer_sample(self, core, ms, run):
        thumb_bit = int(self.is_32_bit)
        user = [TEXT_ADDRESS + offset - TEXT_OFFSET | thumb_bit for offset in run.user_stack]
        chain = [CONTEXT_KERNEL, *run.kernel_stack] if run.kernel_stack else []
        chain += [CONTEXT_USER, *user] if user else []
        head = words(perf_id(TIMER_KEY, core), chain[1]) + pair(*run.thread) + words(clock(ms))
        body = head + self.group_reading(TIMER_KEY, core, ms) + words(len(chain), *chain)
        return record(SAMPLE, MISC_KERNEL if run.kernel_stack else MISC_USER, body)

    def sched_switch(self, core, ms, leaving, state, arriving):
        head = words(perf_id(SWITCH_KEY, core)) + pair(*leaving) + words(clock(ms))
        fields = counted(struct.pack("<3i", leaving.tid, getattr(self.kernel, state), arriving.tid))
        return record(SAMPLE, MISC_KERNEL, head + self.group_reading(SWITCH_KEY, core, ms) + fields)

    def cycles_sample(self, core, run):
        period = cycles_until(core, run.end) - cycles_until(core, run.start)
        body = words(perf_id(CYCLES_KEY, core)) + pair(*run.thread) + words(clock(run.end), period)
        return record(SAMPLE, MISC_USER, body)

    def exit_record(self, core, run):
        ids = pair(run.thread.pid, APP.pid) + pair(run.thread.tid, APP.tid)
        return self.side_record(EXIT, 0, core, run.end, run.thread, ids + words(clock(run.end)))

    def start_of_application(self):
        """gatord 9 runs the program itself, so it sees the exec, and the build id of what is mapped."""
        identity = bytes([len(BUILD_ID), 0, 0, 0]) + BUILD_ID + pair(5, 2)
        mapping = pair(*APP) + words(TEXT_ADDRESS, TEXT_SIZE, TEXT_OFFSET) + identity + PROGRAM
        yield self.side_record(COMM, MISC_EXEC, 0, 0, APP, pair(*APP) + b"app\0")
        yield self.side_record(MMAP2, MISC_BUILD_ID, 0, 0, APP, mapping)
        for thread, name in (WORKER_A, b"worker-a\0"), (WORKER_B, b"worker-b\0"):
            yield self.fork(0, 0, thread)
            yield self.side_record(COMM, 0, 0, 0, thread, pair(*thread) + name)

    def fork(self, core, ms, thread):
        ids = pair(thread.pid, APP.pid) + pair(thread.tid, APP.tid)
        return self.side_record(FORK, 0, core, ms, APP, ids + words(clock(ms)))

    def during(self, core, run):
        for ms in range(run.start, run.end):
            yield self.timer_sample(core, ms + 0.5, run)
        if run.thread == APP:
            yield self.fork(core, run.end, CHILD)
            yield self.side_record(LOST, 0, core, run.end, APP, words(perf_id(TIMER_KEY, core), 7))

    def system_records(self, core):
        leaving, state = IDLE, RUNNABLE
        for run in SCHEDULE[core]:
            if run.start < self.switches_until:
                yield self.sched_switch(core, run.start, leaving, state, run.thread)
            yield from self.during(core, run)
            if run.ending == EXITS:
                yield self.exit_record(core, run)
            leaving, state = run.thread, run.ending

    def application_records(self, core):
        if self.has_switch_records and core == 0:
            yield from self.start_of_application()
        for run in SCHEDULE[core]:
            if run.thread == IDLE:
                continue
            if self.has_switch_records:
                yield self.side_record(SWITCH, 0, core, run.start, run.thread)
            yield from self.during(core, run)
            yield self.cycles_sample(core, run)
            if run.ending == EXITS:
                yield self.exit_record(core, run)
            elif self.has_switch_records:
                misc = MISC_OUT | (MISC_PREEMPT if run.ending == PREEMPTED else 0)
                yield self.side_record(SWITCH, misc, core, run.end, run.thread)
            else:
                yield self.sched_switch(core, run.end, run.thread, run.ending, IDLE)

    def data_frames(self):
        """All of core 1 comes before core 0, so a reader has to put them in order."""
        records_of = self.system_records if self.system_wide else self.application_records
        for core in (1, 0):
            records = list(records_of(core))
            for first in range(0, len(records), 40):
                yield counted(DATA_FRAME, perf_run(core, records[first:first + 40]))

    def event_descriptions(self):
        reading = READ if self.system_wide else 0
        keys = [TIMER_KEY, CYCLES_KEY]
        messages = [
            attribute(TIMER_KEY, SOFTWARE, 0, STAMPED | IP | CALLCHAIN | reading),
            attribute(CYCLES_KEY, HARDWARE, 0, STAMPED | PERIOD),
        ]
        if not self.has_switch_records:
            keys.append(SWITCH_KEY)
            messages.append(attribute(SWITCH_KEY, TRACEPOINT, SCHED_SWITCH, STAMPED | RAW | reading))
            messages.append(trace_format("sched_switch", SCHED_SWITCH, "prev_pid", "prev_state", "next_pid",
                                         printed=self.kernel.printed))
        ids = [pack(perf_id(key, core), key) for key in keys for core in (0, 1)]
        return counted(ATTRIBUTES_FRAME, 0, *messages, IDS, len(ids), *ids)

    def what_was_running(self):
        listing = f"{TEXT_ADDRESS:08x}-{TEXT_ADDRESS + TEXT_SIZE:08x} r-xp {TEXT_OFFSET:08x} b3:01 7    "
        yield counted(ATTRIBUTES_FRAME, 0, MAPS, *APP, listing.encode() + PROGRAM.replace(b"\0", b"\n\0"))
        for thread, name in (APP, b"app\0"), (WORKER_A, b"worker-a\0"), (WORKER_B, b"worker-b\0"):
            yield counted(ATTRIBUTES_FRAME, 0, NAME, *thread, PROGRAM, name)

    def memory_readings(self):
        for ms, used in MEMORY_USED:
            if self.release == 9:
                yield counted(ATTRIBUTES_FRAME, 0, COUNTERS, ms * MS, 0, MEMORY_KEY, used, -1)
            else:
                yield counted(BLOCK_COUNTER_FRAME, 0, 0, ms * MS, MEMORY_KEY, used)

    def frames(self):
        fourth_clock = [EPOCH + 300 * MS] if self.release == 9 else []
        scope = [] if self.release == 5 else ["perf.is_system_wide", str(int(self.system_wide))]
        machine = "armv7l" if self.is_32_bit else "aarch64"
        yield summary(*fourth_clock, "uname", f"Linux board {self.kernel.release} #1 SMP {machine} GNU/Linux", *scope)
        if not self.has_switch_records:
            yield from self.what_was_running()
        for piece in KALLSYMS:
            yield counted(ATTRIBUTES_FRAME, 0, SYMBOLS, piece)

        # Nothing promises that events are described before their samples.
        if self.release == 9:
            yield counted(SYNC_FRAME, 0)
            yield from self.data_frames()
            yield self.event_descriptions()
        else:
            yield self.event_descriptions()
            yield from self.data_frames()
        yield from self.memory_readings()

    def save(self, directory):
        protocol = {5: 23, 6: 690, 9: 950}[self.release]
        cluster = "ARMv7_Cortex_A9" if self.is_32_bit else "ARMv8_Cortex_A53"
        constant = '<counter key="0x9" counter="GPU_WIDTH" title="GPU" name="Width" class="constant"/>'
        write(directory / "0000000000", b"".join(self.frames()))
        write(directory / "captured.xml", f"""<?xml version="1.0" encoding="utf-8"?>
<captured version="1" type="{self.kind}" protocol="{protocol}" created="1000000000">
  <target name="board" sample_rate="1000" cores="2"/>
  <counters>
    <counter key="{CYCLES_KEY:#x}" type="{cluster}_ccnt" event="0x11"/>
    <counter key="{MEMORY_KEY:#x}" type="Linux_meminfo_memused2"/>
    {constant if self.release == 9 else ""}
  </counters>
</captured>
""".encode())
        write(directory / "events.xml", f"""<events>
  <counter_set name="{cluster}_cnt" count="6"/>
  <category name="Core" counter_set="{cluster}_cnt" per_cpu="yes">
    <event counter="{cluster}_ccnt" event="0x11" title="Cycles" name="Busy Cycles" display="hertz"/>
    <event event="0x01" title="Fetch" name="Miss"/>
  </category>
  <category name="Linux">
    <event counter="Linux_meminfo_memused2" title="Memory" name="Used" class="absolute" units="B"/>
  </category>
</events>
""".encode())
        if self.release == 5:
            write(directory / "session.xml", b'<session version="1" call_stack_unwinding="yes"/>\n')


class UnprivilegedRecording(Recording):
    kind = "Gator"

    def frames(self):
        link, thread_name, switch = 1, 2, 1
        yield summary("uname", "Linux board 6.1.0 #1 SMP aarch64 GNU/Linux", "nosync", "")
        for thread, name in (APP, "app"), (WORKER_A, "worker-a"), (WORKER_B, "worker-b"), (CHILD, "app"):
            yield counted(NAME_FRAME, 0, thread_name, 0, thread.tid, name)
            yield counted(ACTIVITY_FRAME, link, 0, 0, *thread)
        yield from self.memory_readings()
        for core, runs in enumerate(SCHEDULE):
            yield counted(SCHEDULER_FRAME, core, *(pack(switch, run.start * MS, run.thread.tid, 0) for run in runs))


def main(directory):
    for release, scope in (5, "system"), (6, "application"), (9, "system"), (9, "application"):
        Recording(release, scope == "system").save(directory / f"{release}-{scope}.apc")
    Recording(9, True, switches_until=50).save(directory / "9-half-switched.apc")
    UnprivilegedRecording(6, True).save(directory / "6-unprivileged.apc")
    for kernel in KERNELS:
        Recording(9, True, kernel=kernel).save(directory / f"linux-{kernel.release}.apc")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
