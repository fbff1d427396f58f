"""Writes perf.data files that perf cannot be made to write here, and whose truth is worked out by hand.

Usage: recordings.py DIRECTORY

In all of them the process 100, "app", has /opt/app mapped at APP, and time starts at EPOCH.
"""
import pathlib
import struct
import sys

from apc import (CALLCHAIN, EPOCH, IDENTIFIER, IP, MS, PERIOD, RAW, READ, REGS_USER, STACK_USER, TID, TIME, padded,
                 pair, record, words, write)

ID, CPU = 64, 128
HARDWARE, SOFTWARE, TRACEPOINT = 0, 1, 2
MMAP, LOST, COMM, SAMPLE, LOST_SAMPLES, SWITCH, KERNEL_SYMBOL = 1, 2, 3, 9, 13, 14, 17
KERNEL, USER, SWITCH_OUT, PREEMPT = 1, 2, 1 << 13, 1 << 14
IN_KERNEL, IN_USER = -128, -512
APP, TEXT, MODULE = 0x400000, 0xFFFF800008000000, 0xFFFF800001000000
USUAL = IP | TID | TIME | PERIOD
KERNEL_ID = bytes(range(20))


class Event:
    def __init__(self, name, kind, config, ids, fields=USUAL, period=None, reads=0, registers=0):
        self.name, self.ids, self.fields = name, ids, fields
        frequency, sample_id_all = 1 << 10, 1 << 18
        flags = sample_id_all | (0 if period else frequency)
        self.attr = (pair(kind, 96) + words(config, period or 1000, fields, reads, flags, 0, 0, 0, 0, registers, 0))

    def stamp(self, ms, tid, core):
        parts = {TID: pair(100 if tid > 0 else 0, tid), TIME: words(0 if ms is None else EPOCH + int(ms * MS)),
                 ID: words(self.ids[core % len(self.ids)]), CPU: pair(core, 0)}
        return b"".join(part for field, part in parts.items() if self.fields & field)

    def identifier(self, core):
        return words(self.ids[core % len(self.ids)]) if self.fields & IDENTIFIER else b""

    def other(self, kind, ms, body=b"", tid=100, core=0, misc=USER):
        return record(kind, misc, padded(body) + self.stamp(ms, tid, core) + self.identifier(core))

    def sample(self, ms, ip, tid=100, core=0, period=1, rest=b""):
        return record(SAMPLE, KERNEL if ip >> 63 else USER, self.identifier(core) + words(ip)
                      + self.stamp(ms, tid, core) + (words(period) if self.fields & PERIOD else b"") + rest)

    def name_thread(self, tid, name, pid=100):
        return self.other(COMM, None, pair(pid, tid) + name.encode() + b"\0")

    def map(self, path, start, offset=0, ms=None, misc=USER):
        return self.other(MMAP, ms, pair(100, 100) + words(start, 0x10000, offset) + path.encode() + b"\0", misc=misc)

    def app(self):
        return [self.name_thread(100, "app"), self.name_thread(101, "worker"), self.map("/opt/app", APP)]

    def kernel(self):
        return [self.map("[kernel.kallsyms]_text", TEXT, TEXT, misc=KERNEL),
                self.map("/lib/modules/6.1.0/snd-pcm.ko.xz", MODULE, misc=KERNEL)]


def string(text):
    body = padded(text.encode() + b"\0")
    return struct.pack("<I", len(body)) + body


def build_id(path, digits):
    return record(0, USER, struct.pack("<i", -1) + digits.ljust(24, b"\0") + path.encode() + b"\0")


def features_of(events, more):
    names = b"".join(e.attr + struct.pack("<I", len(e.ids)) + string(e.name) + words(*e.ids) for e in events)
    return dict(sorted({3: string("board"), 4: string("6.1.0"), 6: string("aarch64"), 7: pair(2, 2),
                        12: pair(len(events), len(events[0].attr)) + names, **more}.items()))


def as_file(events, records, more=None):
    features, data = features_of(events, more or {}), b"".join(records)
    ids, entries = b"", b""
    for event in events:
        entries += event.attr + words(104 + len(ids), 8 * len(event.ids))
        ids += words(*event.ids)
    start = 104 + len(ids) + len(entries)
    table, sections = b"", b""
    for section in features.values():
        table += words(start + len(data) + 16 * len(features) + len(sections), len(section))
        sections += section
    header = words(104, len(entries) // len(events), 104 + len(ids), len(entries), start, len(data), 0, 0,
                   sum(1 << bit for bit in features), 0, 0, 0)
    return b"PERFILE2" + header + ids + entries + data + table + sections


def unpadded(kind, body):
    return struct.pack("<IHH", kind, 0, 8 + len(body)) + body


def as_stream(events, records):
    """The names come first, and with them the rest is no longer aligned, as with perf 4.16."""
    return (b"PERFILE2" + words(16)
            + b"".join(unpadded(80, words(bit) + section) for bit, section in features_of(events, {}).items())
            + b"".join(record(64, 0, event.attr + words(*event.ids)) for event in events) + b"".join(records))


def compressed(records):
    """One zstd frame of blocks that are only stored, in pieces that end in the middle of records."""
    data = b"".join(records)
    blocks = [struct.pack("<I", len(data[at:at + 100]) << 3)[:3] + data[at:at + 100] for at in range(0, len(data), 100)]
    blocks[0] = bytes.fromhex("28b52ffd0000") + blocks[0]
    return [record(83, 0, words(len(block)) + block) if number % 2 else unpadded(81, block) + record(68, 0, b"")
            for number, block in enumerate(blocks)]


def bomb():
    block = struct.pack("<I", 128 << 10 << 3 | 2)[:3] + b"\0"
    return [unpadded(81, bytes.fromhex("28b52ffd0058") + block * 1000)]


CLOCK = Event("cpu-clock", SOFTWARE, 0, [1], USUAL | CPU)


def rings():
    """Core 0's ring comes first in the file, but core 1 maps /opt/new over /opt/app at 5 ms.

    So 2 samples are of app and 3 of new."""
    return [*CLOCK.app(), *(CLOCK.sample(ms, APP + 16) for ms in (0, 6, 8)), record(68, 0, b""),
            CLOCK.sample(4, APP + 16, 101, 1), CLOCK.map("/opt/new", APP, ms=5), CLOCK.sample(10, APP + 16, 101, 1)]


def without_cores():
    """app runs from 0 to 30 ms and from 60 to 70 ms; it is preempted between. worker runs from 10 to 50 ms."""
    clock = Event("cpu-clock", SOFTWARE, 0, [1])
    turns = [(0, 100, 0), (10, 101, 0), (30, 100, SWITCH_OUT | PREEMPT), (50, 101, SWITCH_OUT), (60, 100, 0),
             (70, 100, SWITCH_OUT)]
    return as_file([clock], [*clock.app(), clock.sample(20, APP),
                             *(clock.other(SWITCH, ms, tid=tid, misc=misc) for ms, tid, misc in turns)])


def clusters():
    """Each cluster has its own cycles and instructions: 1000 + 3000 and 500 + 2500, 20 times over.

    So the IPC is 0.75."""
    fields = USUAL | ID | CPU
    events = [Event(f"armv8_cortex_{core}/{name}/u", kind, code, [10 * kind + number], fields)
              for kind, core in ((8, "a53"), (9, "a72"))
              for number, (name, code) in enumerate((("cpu_cycles", 0x11), ("inst_retired", 0x08)))]
    pmus = struct.pack("<II", 2, 8) + string("armv8_cortex_a53") + struct.pack("<I", 9) + string("armv8_cortex_a72")
    samples = [event.sample(number, APP, core=number // 2, period=period)
               for number, (event, period) in enumerate(zip(events, (1000, 500, 3000, 2500)))]
    return as_file(events, [*events[0].app(), *samples * 20], {16: pmus})


def uneven():
    """Nine samples at 0x10 stand for 9 cycles, and one at 0x20 for 991."""
    cycles = Event("cycles:P", HARDWARE, 0, [1])
    return as_file([cycles], [*cycles.app(), *(cycles.sample(ms, APP + 0x10) for ms in range(9)),
                              cycles.sample(9, APP + 0x20, period=991)])


def group():
    """The faults read 5, 5 and 12, so 5 go to 0x10, none to 0x20 and 7 to 0x30."""
    clock = Event("cpu-clock", SOFTWARE, 0, [1], USUAL | ID | READ, reads=4 | 8)
    faults = Event("page-faults", SOFTWARE, 2, [2], USUAL | ID | READ, reads=4 | 8)
    return as_file([clock, faults], [*clock.app(), *(
        clock.sample(n, APP + 0x10 * n, rest=words(2, n * MS, 1, count, 2)) for n, count in ((1, 5), (2, 5), (3, 12)))])


def losses():
    """Core 1 loses 7 records between 10 and 30 ms, and perf's final count is 9.

    As in the kernel's rings, the record that follows the report has an earlier time."""
    return as_file([CLOCK], [*CLOCK.app(), CLOCK.sample(0, APP), CLOCK.sample(10, APP, core=1),
                             CLOCK.other(LOST, 30, words(1, 7), core=1), CLOCK.sample(29.99, APP, core=1),
                             CLOCK.sample(40, APP),
                             CLOCK.other(LOST_SAMPLES, None, words(9))])


SWITCH_FORMAT = """name: sched_switch
ID: 300
format:
\tfield:char prev_comm[16];\toffset:0;\tsize:16;\tsigned:0;
\tfield:pid_t prev_pid;\toffset:16;\tsize:4;\tsigned:1;
\tfield:int prev_state;\toffset:20;\tsize:4;\tsigned:1;
\tfield:char next_comm[16];\toffset:24;\tsize:16;\tsigned:0;
\tfield:pid_t next_pid;\toffset:40;\tsize:4;\tsigned:1;

print fmt: __print_flags(REC->prev_state & 3, "|", { 1, "S" }, { 2, "D" })
"""


def traced(skipped=None):
    """On core 0, app runs for 10 ms, waits 20 for I/O and runs 10 more, and radio runs for 5.

    Core 1 never switches, and only a sample shows that worker has it for all 40 ms."""
    fields = USUAL | CPU | IDENTIFIER
    switch = Event("sched:sched_switch", TRACEPOINT, 300, [1, 2], fields | RAW, period=1)
    waking = Event("sched:sched_waking", TRACEPOINT, 301, [3, 4], fields, period=1)
    names = {0: b"swapper", 100: b"app", 200: b"radio"}
    turns = [(0, 0, 0, 100), (10, 100, 2, 200), (15, 200, 1, 0), (30, 0, 0, 100), (40, 100, 1, 0)]
    raw = struct.Struct("<I16sii16si")
    samples = [switch.sample(ms, TEXT, old, rest=raw.pack(44, names[old], old, state, names[new], new))
               for ms, old, state, new in turns if ms != skipped]
    return as_file([switch, waking], [*switch.app(), switch.name_thread(2, "kthreadd", 2), *samples,
                                      waking.sample(30, TEXT, 101, 1)], {1: b"tracing" + SWITCH_FORMAT.encode()})


WAKING_FORMAT = """name: {}
ID: 301
format:
\tfield:unsigned char common_flags;\toffset:0;\tsize:1;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;
\tfield:char comm[16];\toffset:8;\tsize:12;\tsigned:0;
\tfield:pid_t pid;\toffset:20;\tsize:4;\tsigned:1;
\tfield:int target_cpu;\toffset:24;\tsize:4;\tsigned:1;

print fmt: ""
"""


def woken(name="sched_waking", period=1, everywhere=True):
    """On core 0, app runs until 10 ms, radio until 15, and app again from 30 to 40.

    app wakes radio at 4 ms from APP + 0x20, and sleeps at APP + 0x10. An interrupt wakes it at 27."""
    fields = USUAL | CPU | IDENTIFIER | CALLCHAIN | RAW
    switch = Event("sched:sched_switch", TRACEPOINT, 300, [1, 2], fields, period=1)
    waking = Event(f"sched:{name}", TRACEPOINT, 301, [3, 4], fields, period=period)
    names = {0: b"swapper", 100: b"app", 200: b"radio"}

    def chain(tid, offset):
        return words(4, IN_KERNEL, TEXT, IN_USER, APP + offset) if tid == 100 else words(2, IN_KERNEL, TEXT)

    def turn(ms, old, new):
        raw = struct.pack("<I16sii16si", 44, names[old], old, old != 0, names[new], new)
        return switch.sample(ms, TEXT, old, rest=chain(old, 0x10) + raw)

    def wake(ms, flags, current, tid):
        raw = struct.pack("<IIi12sii", 28, flags, current, names[tid], tid, 0)
        return waking.sample(ms, TEXT, current, rest=chain(current, 0x20) + raw)

    others = [switch.name_thread(2, "kthreadd", 2), switch.name_thread(200, "radio", 200)] if everywhere else []
    records = [*switch.app(), *others, turn(0, 0, 100), wake(4, 0, 100, 200), turn(10, 100, 200), turn(15, 200, 0),
               wake(27, 8, 0, 100), turn(30, 0, 100), turn(40, 100, 0)]
    return as_file([switch, waking], records, {1: (SWITCH_FORMAT + WAKING_FORMAT.format(name)).encode()})


def listing(text, module):
    return (f"{text:x} T _text\n{text + 0x100:x} T vfs_read\n{text + 0x200:x} T vfs_write\n"
            f"{module + 0x40:x} t pcm_fill\t[snd_pcm]\n").encode()


def in_kernel():
    """1 sample is in vfs_read, 2 in vfs_write, 3 in the module's pcm_fill and 4 in a BPF program."""
    bpf = MODULE + 0x100000
    places = [TEXT + 0x110] + 2 * [TEXT + 0x210] + 3 * [MODULE + 0x50] + 4 * [bpf + 8]
    return [*CLOCK.kernel(), *CLOCK.app(), *(CLOCK.sample(ms, ip) for ms, ip in enumerate(places)),
            CLOCK.other(KERNEL_SYMBOL, None, struct.pack("<QIHH", bpf, 64, 1, 0) + b"bpf_prog_filter\0")]


def simpleperf():
    """It keeps the kernel's symbols in a record of its own, which it cuts into pieces."""
    text = listing(TEXT, MODULE)
    whole = record(32769, 0, struct.pack("<I", len(text)) + text)
    return as_file([CLOCK], [unpadded(32772, whole[:40]), unpadded(32772, whole[40:]), unpadded(32773, b""),
                             *in_kernel()])


def chains():
    """The first chain begins after its ip, the second leaves out the kernel, and the third is deferred."""
    clock = Event("cpu-clock", SOFTWARE, 0, [1], USUAL | CALLCHAIN)
    found = [(APP + 0x10, [IN_USER, APP + 0x18, APP + 0x104]), (TEXT + 0x10, [IN_USER, APP + 0x24, APP + 0x104]),
             (TEXT + 0x20, [IN_KERNEL, TEXT + 0x20, -640, 77])]
    return as_file([clock], [*clock.app(), clock.other(22, 9, words(77, 1, APP)), *(
        clock.sample(ms, ip, rest=words(len(chain), *chain)) for ms, (ip, chain) in enumerate(found))])


def copied_stack():
    """The frame record at the top of the stack holds 0x104, signed in a 39-bit address space."""
    clock = Event("cpu-clock", SOFTWARE, 0, [1], USUAL | CALLCHAIN | REGS_USER | STACK_USER, registers=15 << 29)
    top, signature = 0x7FFFFF0000, 0x002A5580 << 32
    state = words(0, 2, top, 0, top, APP + 0x10, 16, 0, signature + APP + 0x104, 16)
    return as_file([clock], [*clock.app(), clock.map("[vdso]", 0x7FFFF00000), clock.sample(0, APP + 0x10, rest=state)])


def recordings():
    plain = as_file([CLOCK], rings())
    return {
        "rings": plain,
        "stream": as_stream([CLOCK], rings()),
        "compressed": as_file([CLOCK], compressed(rings())),
        "unfinished": plain[:48] + words(0) + plain[56:plain.index(rings()[-1]) + 20],
        "damaged": as_file([CLOCK], [*rings()[:-1], words(9), rings()[-1]]),
        "without-cores": without_cores(),
        "clusters": clusters(),
        "uneven": uneven(),
        "group": group(),
        "losses": losses(),
        "traced": traced(),
        "traced-with-a-hole": traced(skipped=15),
        "woken": woken(),
        "woken-late": woken("sched_wakeup"),
        "woken-at-times": woken(period=2),
        "woken-command": woken(everywhere=False),
        "kernel": as_file([CLOCK], in_kernel(), {2: build_id("[kernel.kallsyms]", KERNEL_ID)}),
        "simpleperf": simpleperf(),
        "short-build-id": as_file([CLOCK], rings(), {2: build_id("/opt/app", bytes(range(1, 9)))}),
        "chains": chains(),
        "copied-stack": copied_stack(),
        "big-endian": plain[7::-1] + plain[8:],
        "hardware-trace": as_file([CLOCK], [record(70, 0, words(4)), *rings()]),
        "no-samples": as_file([CLOCK], CLOCK.app()),
        "bomb": as_file([CLOCK], bomb()),
    }


if __name__ == "__main__":
    directory = pathlib.Path(sys.argv[1])
    for name, contents in recordings().items():
        write(directory / f"{name}.data", contents)
    write(directory / "same-boot.txt", listing(TEXT, MODULE))
    write(directory / "other-boot.txt", listing(TEXT + 0x7000000, MODULE))
