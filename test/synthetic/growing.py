#!/usr/bin/env python3
"""Usage: growing.py story CAPTURE PROGRAM OFFSET
       growing.py busy CAPTURE BATCHES

Writes the start of a capture, and in CAPTURE.pieces what a recorder would add twice a second: for
each batch N, N.data, and perhaps N.extras, N.energy and N.info. The file "end" is the last side file,
and "kallsyms" comes with it.

"story" is 17 batches of a whole system of two cores, sampled every 100 ms:

    0      spinner takes core 0 for good, in kernel_loop. starved takes core 1. Heap:Used is 4096.
    0.1    starved is preempted by disk.
    0.2    disk waits for I/O, and core 1 goes idle.
    2.5    An annotation sets Queue:Depth to 7.
    4.5    The power goes from 2 W to 4 W.
    5.25   Thread 20 is created, and runs on core 1 for 0.5 s, at the OFFSET of the PROGRAM.
    5.4    It takes the name in LATE_NAME.
    6.5    Heap:Used is 8192.
    7.2    Core 1 loses 40 records in 0.5 s, which is written only when that is over.
    8.25   The end.

Net:Sent grows by 500 bytes a second, and is read 1 ms after every tenth of a second.

"busy" already has so many batches of 2**29 ns, with 16 more to come. In each, worker and helper take
turns on core 0, with 500 samples of 20 frames, and 10 threads are born, run and exit on core 1.
"""
import collections
import pathlib
import re
import struct
import subprocess
import sys

from apc import EPOCH, MS, counted, pack, summary, write

BACKTRACE, NAME, COUNTERS, SCHEDULER, EXTERNAL, PROC, ACTIVITY = 2, 3, 5, 7, 10, 11, 13
VERSION_FRAME, LOSS_FRAME = 32, 33
COOKIE, THREAD_NAME, LINK, EXIT, SWITCH, END_OF_STACK, PREEMPTED, IO = 1, 2, 1, 3, 1, 1, 1, 2
KERNEL, PROGRAM, KERNEL_LOOP, HEAP, SENT = 0, 2, 0x1008, 3, 4
LATE_NAME = "late\033[31m\N{CJK UNIFIED IDEOGRAPH-754C}".encode()

# The frames of a batch, as the recorder orders them.
STREAMS = [(NAME, 0), (PROC, 0), (ACTIVITY,), (SCHEDULER, 0), (BACKTRACE, 0), (SCHEDULER, 1), (BACKTRACE, 1),
           (COUNTERS, 0), (EXTERNAL, 0)]


def frames(batch):
    return b"".join(counted(*stream, batch[stream]) for stream in STREAMS if batch.get(stream))


def side_file(attributes='complete="no"', children=""):
    return f'<capture_info version="1" scope="system" {attributes}>{children}</capture_info>'.encode()


def begin(capture, rate):
    write(capture / "0000000000", summary())
    write(capture / "capture-info.xml", side_file())
    write(capture / "session.xml", b'<session call_stack_unwinding="yes"/>')
    write(capture / "events.xml", b"""<events><category name="Made up">
        <event counter="heap" title="Heap" name="Used" class="absolute" units="B"/>
        <event counter="sent" title="Net" name="Sent" class="delta" units="B"/></category></events>""")
    write(capture / "captured.xml", f"""<captured version="1" protocol="23" created="1">
        <target name="board" sample_rate="{rate}" cores="2"/><counters>
        <counter key="{HEAP}" type="heap"/><counter key="{SENT}" type="sent"/></counters></captured>""".encode())


def queue_depth(time, value):
    """An annotation stream that describes a level, and sets it."""
    described = counted(1, 0, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, bytes(4), b"Queue\0Depth\0\0")
    return b"ANNOTATE 3\n" + struct.pack("<iib", 10, 10, 0) + b"\x08" + described + b"\x09" + counted(
        EPOCH + time, 0, 1, value)


def story_messages(program, offset):
    """Each is the millisecond at which it is written, its stream and its fields."""
    for tid, name in (10, "spinner"), (11, "starved"), (12, "disk"):
        yield 0, (PROC, 0), (tid, tid, "/bin/old", name)
    for ms, core, tid, reason in (0, 0, 10, 0), (0, 1, 11, 0), (100, 1, 12, PREEMPTED), (200, 1, 0, IO), (
            5250, 1, 20, 0), (5750, 1, 0, 0):
        yield ms, (SCHEDULER, core), (SWITCH, ms * MS, tid, reason)
    yield 7700, (SCHEDULER, 1), (SWITCH, 7200 * MS, 0, 0, SWITCH, 7700 * MS, 0, 0)
    yield 5250, (NAME, 0), (COOKIE, PROGRAM, program, THREAD_NAME, 5250 * MS, 20, "newborn")
    yield 5250, (ACTIVITY,), (LINK, 5250 * MS, PROGRAM, 20, 20)
    yield 5400, (NAME, 0), (THREAD_NAME, 5400 * MS, 20, len(LATE_NAME), LATE_NAME)
    for ms in range(50, 8250, 100):
        yield ms, (BACKTRACE, 0), (ms * MS, KERNEL, 10, 10, KERNEL, KERNEL_LOOP, END_OF_STACK)
    for ms in range(5300, 5750, 100):
        yield ms, (BACKTRACE, 1), (ms * MS, PROGRAM, 20, 20, PROGRAM, offset, END_OF_STACK)
    for ms in range(1, 8250, 100):
        yield ms, (COUNTERS, 0), (0, ms * MS, SENT, 50 * (ms > 1))
    for ms, value in (0, 4096), (6500, 8192):
        yield ms, (COUNTERS, 0), (0, ms * MS, HEAP, value)
    yield 2600, (EXTERNAL, 0), (queue_depth(2500 * MS, 7),)


def story(capture, pieces, program, offset):
    batches = collections.defaultdict(lambda: collections.defaultdict(bytes))
    for ms, stream, fields in sorted(story_messages(program, int(offset, 16)), key=lambda message: message[0]):
        batches[max((ms + 498) // 500, 1)][stream] += pack(*fields)
    begin(capture, 10)
    write(pieces / "kallsyms", f"{KERNEL_LOOP - 8:016x} T kernel_loop\n{KERNEL_LOOP + 8:016x} T next\n".encode())
    write(capture / "energy/0000000000", b"")
    write(capture / "energy/captured.xml", b"""<captured version="240">
        <target name="probe" sample_rate="1000" sources="1" size="4"/>
        <counters><counter source="0" channel="0" type="Power" resistance="20"/></counters></captured>""")
    for number, batch in batches.items():
        write(pieces / f"{number}.data", frames(batch))
        write(pieces / f"{number}.energy", struct.pack("<i", 2000 if number <= 9 else 4000) * 500)
    write(pieces / "16.extras", counted(VERSION_FRAME, 1) + counted(LOSS_FRAME, 7200 * MS, 500 * MS, 1, 40, 0))

    notes = subprocess.run(["readelf", "-n", program], capture_output=True, text=True).stdout
    found = re.search(r"Build ID: (\w+)", notes)
    image = f'<image path="{program}" build_id="{found[1]}"/>' if found else ""
    write(pieces / "11.info", side_file(children=image))
    write(pieces / "end", side_file(f'complete="yes" duration_ns="{8250 * MS}"', image + '<core id="1" lost="40"/>'))


# A time is spelt in seven bytes, of which the last three are the same for half a batch.
UPPER_BYTES = [b"\xfe\xfd\xfc", b"\xfe\xfd\xfb"]


def spelt(number, count):
    return bytes(number >> 7 * i & 0x7F | 0x80 for i in range(count))


def templated(ns):
    return spelt(ns, 4) + UPPER_BYTES[ns >> 28]


def busy(capture, pieces, history):
    stack = [word for depth in range(20) for word in (KERNEL, KERNEL_LOOP + 0x100000 * depth)]
    turns = [(i * 2**29 // 500, 10 + i % 2) for i in range(500)]
    template = frames({
        (SCHEDULER, 0): b"".join(pack(SWITCH, templated(ns), tid, PREEMPTED) for ns, tid in turns),
        (BACKTRACE, 0): b"".join(pack(templated(ns + 9), KERNEL, 10, tid, *stack, END_OF_STACK) for ns, tid in turns)})

    def batch(number):
        start, core_0, others = number << 29, template, collections.defaultdict(bytes)
        for half, marker in enumerate(UPPER_BYTES):
            core_0 = core_0.replace(marker, spelt(2 * number + half, 2) + bytes([number >> 13]))
        for i in range(10):
            tid, born = 100 + 10 * number + i, start + i * 50 * MS
            others[NAME, 0] += pack(THREAD_NAME, born, tid, f"brief-{tid}")
            others[ACTIVITY,] += pack(LINK, born, KERNEL, tid, tid, EXIT, born + MS, tid)
            others[SCHEDULER, 1] += pack(SWITCH, born, tid, 0, SWITCH, born + MS, 0, 0)
        others[COUNTERS, 0] = pack(0, start + 2**29 - 1, SENT, 50)
        return core_0 + frames(others)

    begin(capture, 0)
    with open(capture / "0000000000", "ab") as data:
        data.write(frames({(PROC, 0): pack(10, 10, "/bin/old", "worker", 10, 11, "/bin/old", "helper"),
                           (COUNTERS, 0): pack(0, 0, HEAP, 4096)}))
        data.writelines(map(batch, range(int(history))))
    for number in range(16):
        write(pieces / f"{number + 1}.data", batch(int(history) + number))
    write(pieces / "end", side_file(f'complete="yes" duration_ns="{int(history) + 16 << 29}"'))


{"story": story, "busy": busy}[sys.argv[1]](pathlib.Path(sys.argv[2]), pathlib.Path(sys.argv[2] + ".pieces"),
                                            *sys.argv[3:])
