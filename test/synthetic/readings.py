#!/usr/bin/env python3
"""Usage: readings.py DIRECTORY

Writes captures of 100 ms whose counters come in the less plain of gator's ways. Each function below
describes one, which is named after it.
"""
import pathlib
import struct
import sys

from apc import (EPOCH, IP, MS, PERIOD, RAW, READ, STAMPED, STREAM_ID, attribute, counted, pack, padded, pair, perf_run,
                 record, summary, trace_format, words, write)
from gatord import (ACTIVITY_FRAME, ATTRIBUTES_FRAME, BLOCK_COUNTER_FRAME, COUNTERS, DATA_FRAME, EXIT, FORK, HARDWARE,
                    IDS, LOST, MISC_OUT, MISC_USER, NAME_FRAME, SAMPLE, SCHEDULER_FRAME, SOFTWARE, SWITCH, TRACEPOINT,
                    clock, perf_id)

BACKTRACE_FRAME, LAST_READ = 2, 8
PID = 100
TIMER, SWITCHES, CYCLES, SLOT, LITTLE_CLOCK, BIG_CLOCK, KMALLOC, RATE, UNDESCRIBED, USED = range(3, 13)

EVENTS = b"""<events>
  <counter_set name="ARMv8_Cortex_A53_cnt" count="6"/>
  <category name="Cortex-A53" counter_set="ARMv8_Cortex_A53_cnt" per_cpu="yes">
    <event counter="ARMv8_Cortex_A53_ccnt" event="0x11" title="Cycles" name="CPU Cycles"/>
  </category>
  <category name="Linux">
    <event counter="ARMv8_Cortex_A53_freq" title="Clock" name="Frequency" per_cpu="yes" class="absolute" units="Hz"/>
    <event counter="ARMv8_Cortex_A72_freq" title="Clock" name="Frequency" per_cpu="yes" class="absolute" units="Hz"/>
    <event counter="ftrace_kmalloc" title="Kmem" name="Bytes" tracepoint="kmem/kmalloc" arg="bytes" class="incident"/>
    <event counter="ftrace_rate" title="Bus" name="Rate" tracepoint="power/clock_set_rate"
      arg="state" class="absolute"/>
    <event counter="ftrace_other" title="Other" name="Size" tracepoint="other/other" arg="size" class="incident"/>
    <event counter="Linux_meminfo_memused" title="Memory" name="Used" class="absolute" units="B" proc="yes"/>
  </category>
</events>
"""
COUNTER_NAMES = {
    CYCLES: '"ARMv8_Cortex_A53_ccnt" event="0x11"',
    SLOT: '"ARMv8_Cortex_A53_cnt0" event="0x11"',
    LITTLE_CLOCK: '"ARMv8_Cortex_A53_freq"',
    BIG_CLOCK: '"ARMv8_Cortex_A72_freq"',
    KMALLOC: '"ftrace_kmalloc"',
    RATE: '"ftrace_rate"',
    UNDESCRIBED: '"ftrace_other"',
    USED: '"Linux_meminfo_memused"',
}


def save(directory, root, keys, frames):
    counters = "".join(f'<counter key="{key:#x}" type={COUNTER_NAMES[key]}/>' for key in keys)
    write(directory / "0000000000", b"".join(frames))
    write(directory / "events.xml", EVENTS)
    write(directory / "session.xml", b'<session version="1"/>')
    write(directory / "captured.xml", f"""<captured version="1" {root} created="1">
<target name="board" sample_rate="1000" cores="2"/><counters>{counters}</counters></captured>""".encode())


def save_perf(directory, system_wide, keys, descriptions, records_by_core):
    ids = [pack(perf_id(key, core), key) for key in (TIMER, SWITCHES, *keys) for core in (0, 1)]
    frames = [summary(EPOCH, "perf.is_system_wide", str(int(system_wide))),
              counted(ATTRIBUTES_FRAME, 0, *descriptions, IDS, len(ids), *ids),
              *(counted(DATA_FRAME, perf_run(core, records)) for core, records in enumerate(records_by_core))]
    save(directory, 'type="Perf" protocol="950"', keys, frames)


def group(core, counts):
    return words(len(counts), *(word for key, count in counts.items() for word in (count, perf_id(key, core))))


def inherited(directory):
    """One application by gatord 9 on Linux 6.12. Each thread's cycles on each core count from 0.

    core 0    0 thread 101    20 thread 102    40 thread 101    60 thread 103    70 a new thread 103    80
    core 1    40 thread 102, which calls exec at 55 and so becomes 100    70

    The timer and the switch each read the whole group, under stream ids of their own.
    """
    def stream(key, core, thread):
        return perf_id(key, core) + 1000 * thread

    def side(kind, misc, core, ms, tid, body=b"", key=SWITCHES):
        return record(kind, misc, padded(body) + pair(PID, tid) + words(clock(ms), 0, perf_id(key, core)))

    def sample(key, core, ms, tid, cycles, thread=None):
        head = words(perf_id(key, core), 0x1000) + pair(PID, tid) + words(clock(ms), stream(key, core, thread or tid))
        return record(SAMPLE, MISC_USER, head + group(core, {SWITCHES: 1, TIMER: 1, CYCLES: cycles}))

    def task(kind, core, ms, tid):
        return side(kind, 0, core, ms, tid, pair(PID, PID) + pair(tid, PID) + words(clock(ms)))

    def arrives(core, ms, tid):
        return side(SWITCH, 0, core, ms, tid)

    def leaves(core, ms, tid, cycles):
        return sample(SWITCHES, core, ms, tid, cycles) + side(SWITCH, MISC_OUT, core, ms, tid)

    def exits(core, ms, tid, cycles):
        reading = pair(PID, tid) + group(core, {SWITCHES: 1, CYCLES: cycles})
        return task(EXIT, core, ms, tid) + side(LAST_READ, 0, core, ms, tid, reading, CYCLES)

    fields = STAMPED | STREAM_ID | READ
    descriptions = [attribute(SWITCHES, SOFTWARE, 3, fields | IP, True),
                    attribute(TIMER, SOFTWARE, 0, fields | IP, True),
                    attribute(CYCLES, HARDWARE, 0, fields, True)]
    save_perf(directory, False, [CYCLES], descriptions, [
        [arrives(0, 0, 101), sample(TIMER, 0, 10, 101, 1000), leaves(0, 20, 101, 2000),
         arrives(0, 20, 102), sample(TIMER, 0, 30, 102, 50), leaves(0, 40, 102, 100),
         arrives(0, 40, 101), sample(TIMER, 0, 50, 101, 3000), side(LOST, 0, 0, 55, 101, words(0, 5)),
         leaves(0, 60, 101, 4000),
         task(FORK, 0, 60, 103), arrives(0, 60, 103), exits(0, 65, 103, 7),
         task(FORK, 0, 70, 103), arrives(0, 70, 103), sample(TIMER, 0, 75, 103, 500, thread=104),
         exits(0, 80, 103, 600)],
        [arrives(1, 40, 102), sample(TIMER, 1, 50, 102, 10), sample(TIMER, 1, 60, 100, 30, thread=102),
         exits(1, 70, 100, 35), arrives(1, 100, 101)],
    ])


def fields(directory, reads_groups):
    """The system, with counters that are fields of tracepoints. Core 0 is little and core 1 big.

    Core 0 runs at 400 MHz, and from 25 at 800. Core 1 runs at 1000 MHz until core 0 sets it to 2000 at 50.
    kmalloc gives 64 and then 4096 bytes. The bus's rate is 100 from 20, and 300 from 60.
    gatord 9 has each sample read its group, in which the tracepoints count their hits. Before it they gave a period.
    """
    tracepoints = {LITTLE_CLOCK: 70, BIG_CLOCK: 70, KMALLOC: 71, RATE: 72, UNDESCRIBED: 73}

    def hit(key, core, ms, tid, *values):
        head = words(perf_id(key, core)) + pair(PID, tid) + words(clock(ms), 1)
        reading = group(core, {key: ms, CYCLES: 10 * ms}) if reads_groups else b""
        return record(SAMPLE, MISC_USER, head + reading + counted(struct.pack(f"<{len(values)}i", *values)))

    timer = record(SAMPLE, MISC_USER, words(perf_id(TIMER, 0), 0x1000) + pair(0, 0) + words(clock(100)) +
                   group(0, {CYCLES: 1000, LITTLE_CLOCK: 2}))
    descriptions = [
        attribute(TIMER, SOFTWARE, 0, STAMPED | IP | READ),
        *(attribute(key, TRACEPOINT, number, STAMPED | PERIOD | RAW | (READ if reads_groups else 0))
          for key, number in tracepoints.items()),
        trace_format("cpu_frequency", 70, "state", "cpu_id"),
        trace_format("kmalloc", 71, "call_site", "bytes_wanted", "bytes"),
        trace_format("clock_set_rate", 72, "name", "state"),
        pack(COUNTERS, 0, 0, LITTLE_CLOCK, 400 * 10**6, 1, BIG_CLOCK, 1000 * 10**6, -1),
    ]
    save_perf(directory, True, [CYCLES, *tracepoints], descriptions, [
        [hit(KMALLOC, 0, 10, 101, 9, 60, 64), hit(RATE, 0, 20, 101, 9, 100), hit(LITTLE_CLOCK, 0, 25, 101, 800000, 0),
         hit(KMALLOC, 0, 30, 102, 9, 4000, 4096), hit(UNDESCRIBED, 0, 40, 101, 9),
         hit(LITTLE_CLOCK, 0, 50, 102, 2000000, 1), hit(RATE, 0, 60, 102, 9, 300), timer],
        [],
    ])


def slot(directory):
    """The cycle counter and a slot both count 1000 cycles."""
    readings = counted(BLOCK_COUNTER_FRAME, 0, 0, 100 * MS, CYCLES, 1000, SLOT, 1000)
    save(directory, 'protocol="23"', [CYCLES, SLOT], [summary(), readings])


def driver(directory, is_sampled):
    """gator.ko on Linux 4.2 or later, whose summary says nosync.

    core 0    0 reader    30 writer    50 reader    70 idle    80 other, which has writer's tid    90 idle

    reader is preempted at 30, and waits for I/O from 70. writer ends at 50, and is freed at 55. The machine uses
    9000 bytes, and from 50 11000. writer has 500. reader has 100, and from 50 300, which is read on core 1.
    """
    link, thread_name, switch, freed, time, process = 1, 2, 1, 2, 0, 1
    frames = [summary("nosync", ""), counted(NAME_FRAME, 0, 1, 2, "/bin/app")]
    for ms, tid, name in (0, 101, "reader"), (0, 102, "writer"), (75, 102, "other"):
        frames += [counted(ACTIVITY_FRAME, link, ms * MS, 2, tid, tid),
                   counted(NAME_FRAME, 0, thread_name, ms * MS, tid, name)]
    frames.append(counted(SCHEDULER_FRAME, 0, switch, 0, 101, 1, switch, 30 * MS, 102, 1, switch, 50 * MS, 101, 0,
                          freed, 55 * MS, 102, switch, 70 * MS, 0, 2, switch, 80 * MS, 102, 1, switch, 90 * MS, 0, 0))
    for core, ms, pid, used in ((0, 0, -1, 9000), (0, 0, 101, 100), (0, 30, 102, 500), (0, 50, -1, 11000),
                                (1, 50, 101, 300), (0, 100, -1, 11000)):
        frames.append(counted(BLOCK_COUNTER_FRAME, core, time, ms * MS, process, pid, USED, used, process, 0))
    if is_sampled:
        frames.append(counted(BACKTRACE_FRAME, 0, 10 * MS, 2, 101, 101, 2, 0x1000, 1))
    root = 'protocol="23"' if is_sampled else 'protocol="690" type="Gator" backtrace_processing="none"'
    save(directory, root, [USED], frames)


def main(directory):
    inherited(directory / "inherited.apc")
    fields(directory / "fields-read.apc", True)
    fields(directory / "fields-period.apc", False)
    slot(directory / "slot.apc")
    driver(directory / "driver-sampled.apc", True)
    driver(directory / "driver-unsampled.apc", False)


main(pathlib.Path(sys.argv[1]))
