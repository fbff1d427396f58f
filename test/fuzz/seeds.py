#!/usr/bin/env python3
"""Usage: seeds.py DIRECTORY

Writes a folder of first inputs for each fuzzer, and the captures that some are made from, as
captures/NAME.apc. Between them those hold every kind of message, ours and gatord's.
"""
import pathlib
import struct
import sys

sys.path.insert(0, str(pathlib.Path(__file__).parent.parent / "synthetic"))
from apc import (CALLCHAIN, EPOCH, GROUP_WITH_IDS, IP, MS, PERIOD, RAW, READ, REGS_USER, STACK_USER,  # noqa: E402
                 STAMPED, attribute, counted, pack, padded, pair, perf_run, record, summary, trace_format, words, write)
from kernels import KERNELS  # noqa: E402
from recordings import recordings  # noqa: E402


def pieces(stream, size, before=b""):
    parts = [stream[at:at + size] for at in range(0, len(stream), size)]
    return b"".join(before + bytes([len(part) - 1]) + part for part in parts)


def annotation_stream():
    colour = b"\x1b\xff\0\0"
    style = [0, 2, 1, 1, 0, 0, 0, 0, 0, 1, 0, colour, b"busy\0", colour]
    messages = [
        (3, EPOCH, 1, 2, b"channel"),
        (4, EPOCH, 2, b"group"),
        (1, EPOCH + MS, 1, b"text"),
        (2, EPOCH + 2 * MS, 1, colour, b"red"),
        (6, EPOCH + 3 * MS, b"marker"),
        (7, EPOCH + 4 * MS, colour, b"red marker"),
        (8, 7, *style, b"Queue\0Depth\0items\0Waiting"),
        (9, EPOCH + 5 * MS, 0, 7, 42),
        (5, EPOCH, b"an image"),
    ]
    greeting = b"ANNOTATE 3\n" + struct.pack("<iib", 100, 100, 0)
    return greeting + b"".join(pack(code) + counted(*body) for code, *body in messages)


def captured_xml(attributes):
    return f"""<captured {attributes} created="1"><target sample_rate="1000" cores="2"/>
<counter key="3" type="a" title="A" class="delta" per_cpu="yes"/>
<counter key="4" type="b" title="B" class="absolute" multiplier="2"/>
<counter key="5" type="Linux_power_cpu_idle" title="C" class="absolute" per_cpu="yes"/>
</captured>""".encode()


def protocol_23():
    data = [
        summary("uname", "Linux"),
        counted(11, 0, 100, 100, "/absent/app", "app"),
        counted(3, 0, 1, 2, "/absent/app", 2, MS, 101, "worker"),
        counted(13, 1, MS, 2, 100, 101, 2, MS, 0, 3, 1, 101, 0, 3, 9 * MS, 101),
        counted(7, 0, 1, 0, 100, 0, 1, 3 * MS, 0, 2, 1, 6 * MS, 100, 0, 2, 10 * MS, 100),
        counted(7, 1, 1, MS, 101, 0, 1, 4 * MS, 0, 1, 1, 5 * MS, 101, 0),
        counted(2, 0, MS, 2, 100, 100, 0, -4096, 2, 4096, 1, 7 * MS, 2, 100, 100, -1, 80, 1),
        counted(2, 1, 2 * MS, 2, 100, 101, 2, 4200, 2, 4096, 1),
        counted(4, MS, 0, 4, 10, 5 * MS, 0, 4, 30),
        counted(5, 0, 0, MS, 3, 500, 1, 100, 3, 70, 0, 8 * MS, 2, 1, 3, 900),
        counted(9, 1, 3 * MS, 0, -1, 6 * MS, 0),
        counted(10, 0, annotation_stream()),
        counted(10, -1, 0),
    ]
    return b"".join(data)


def side_file(size):
    return f"""<capture_info scope="system" complete="yes" duration_ns="{10 * MS}" data_size="{size}">
<core id="0" lost="1"/><image path="/absent/app" build_id="ab"/><note text="n"/>
</capture_info>""".encode()


CLOCK_ID, COUNTER_ID, SWITCH_ID, IDLE_ID = 11, 12, 13, 14


def side_record(kind, misc, ms, tid, body=b""):
    stamp = pair(100, tid) + words(EPOCH + ms * MS, CLOCK_ID)
    return record(kind, misc, padded(body) + stamp)


def program_sample(ms, tid, rest=b""):
    head = words(CLOCK_ID, 0x401000) + pair(100, tid) + words(EPOCH + ms * MS)
    reading = words(2, ms, CLOCK_ID, 100 * ms, COUNTER_ID)
    return record(9, 2, head + reading + words(5, -128, -4096, -512, 0x401000, 0x402000) + rest)


def tracepoint(identifier, ms, *fields):
    head = words(identifier) + pair(100, 100) + words(EPOCH + ms * MS)
    return record(9, 1, head + counted(struct.pack(f"<{len(fields)}i", *fields)))


def perf_records(user_state=b""):
    mapping = pair(100, 101) + words(0x400000, 0x10000, 0)
    build_id = bytes([20, 0, 0, 0]) + bytes(range(20)) + pair(5, 2)
    return [
        side_record(7, 0, 1, 100, pair(100, 100) + pair(101, 100) + words(0)),  # fork
        side_record(7, 0, 1, 100, pair(102, 100) + pair(102, 100) + words(0)),
        side_record(3, 1 << 13, 1, 101, pair(100, 101) + b"worker\0"),  # exec
        side_record(10, 1 << 14, 1, 101, mapping + build_id + b"/absent/app\0"),  # mmap2
        side_record(1, 0, 1, 101, pair(100, 101) + words(0x402000, 4096, 0) + b"//anon\0"),
        side_record(14, 0, 2, 101),  # switch in
        program_sample(3, 101, user_state),
        program_sample(4, 101, user_state),
        side_record(15, 3 << 13, 5, 101, pair(100, 100)),  # preempted
        side_record(2, 0, 6, 100, words(CLOCK_ID, 3)),  # lost
        side_record(5, 0, 6, 100, words(0, 0, 0)),  # throttled
        side_record(4, 0, 7, 101, pair(100, 100) + pair(101, 100) + words(0)),  # exit
    ]


def gatord_perf(system_wide):
    switches = [tracepoint(SWITCH_ID, 1, 0, 100), tracepoint(SWITCH_ID, 8, 2, 0)]
    descriptions = [
        attribute(9, 1, 0, STAMPED | IP | READ | CALLCHAIN),
        attribute(3, 0, 0, STAMPED | PERIOD),
        attribute(10, 2, 70, STAMPED | RAW),
        attribute(11, 2, 71, STAMPED | RAW),
        pack(2, 4, CLOCK_ID, 9, COUNTER_ID, 3, SWITCH_ID, 10, IDLE_ID, 11),
        trace_format("sched_switch", 70, "prev_state", "next_pid", printed=KERNELS[-1].printed),
        trace_format("cpu_idle", 71, "state"),
    ]
    data = [
        summary(0, "uname", "Linux armv7l", "perf.is_system_wide", str(system_wide)),
        counted(11, 0, *descriptions),
        counted(11, 0, 4, 100, 100, b"400000-410000 r-xp 00000000 08:01 7 /absent/app\n\0"),
        counted(11, 0, 5, 100, 100, b"/absent/app\0app\0", 7, 0, 1),
        counted(11, 0, 9, b"ffffffffffffe000 T schedule\n\0", 10, MS, 0, 4, 25, -1),
        counted(12, perf_run(0, perf_records())),
        counted(12, perf_run(1, switches), perf_run(0, [tracepoint(IDLE_ID, 9, 1)])),
        counted(15, 0),
    ]
    return b"".join(data)


def captures():
    """Gives each one's name, captured.xml, capture-info.xml and data."""
    ours, perf = captured_xml('protocol="23"'), captured_xml('protocol="970" type="Perf"')
    data = protocol_23()
    yield "ours", ours, side_file(len(data)), data
    yield "gatord-driver", ours, b"", data
    yield "perf-system", perf, b"", gatord_perf(1)
    yield "perf-application", perf, b"", gatord_perf(0)


SWITCH = "prev_comm={old} prev_pid={was} prev_prio=1 prev_state=D ==> next_comm={name} next_pid={tid} next_prio=1"
LOGS = [
    ("", "{tid} {ms}000000", ""),
    ("", "({name}, 0.{ms:03}), ({name}, {ms}ms)", ""),
    ("# times in us", "0x8000{tid};{ms},5", "idle 80 90"),
    ("", '"{name}",2026-01-02T12:00:00.{ms:03}+01:00', ""),
    ("", "{ms},{tid},1,{name}", ""),
    ("", "{name}\t{ms}\t{ms}9", ""),
    ("sep=;\nNo.;Time/ms;Task;state", "{ms};{ms}e0;{name};running", ""),
    ("| tid | time | unit |\n|---|---|---|", "| {tid} | {ms} | ms |", ""),
    ("task,start,duration,pid\n,ms,ms,", "{name},{ms},5,7", ""),
    ("time_ms,cpu,tid,heap (B),bytes,marker", "{ms},1,{tid},2.5,-9,go", "CPU:1 [LOST 12 EVENTS]"),
    ("event,time_us,task", "SWITCHED_OUT,{ms},{old}\nSWITCHED_IN,{ms},{name}", ""),
    ("time_ms,event,task,by", "{ms},ready,{name},{old}\n{ms},in,{name}\n{ms},ready,{old}", "50,delete,radio"),
    ("U-Boot 2020", "\033[32mI sched: ts={ms}us from={old} to={name} heap=1\033[0m\r", ""),
    ("[", '{{"name": "{name}", "time": {ms}, "idle": false}},', "]"),
    ('<?xml version="1.0"?><log unit="ms">', '<run tid="{tid}" from="{ms}" to="{ms}9"/>', "</log>"),
    ("<log>", "<row><name>{name}</name><time>{ms}</time><!-- &amp; --></row>", "</log>"),
    ("", "5.{ms:03}000 [0001]  {old}[{was}/7]  0.000  0.000  1.000  S", ""),
    ("", "5.{ms:03}000 [0001]  {old}[{was}]  2.000  1.000  1.000\n5.{ms:03}000 [0001]  a[1]  awakened: b[{was}]", ""),
    ("#creator FreeRTOS", "{ms},Core_0,0,T,[0/{tid}]a,0,resume\n{ms},Core_0,0,STI,task,0,trigger,resume b[{was}]", ""),
    ("#timeScale us", "{ms},Core_0,0,T,{old},0,preempt\n{ms},Core_0,0,T,{name},0,resume", ""),
    ("cpus=2", "{old} {was} [001] 5.{ms:03}: sched:sched_switch: {old}:{was} [1] S ==> {name}:{tid} [1]", ""),
    (
        "# tracer: nop",
        "{old}-{was} (  7) [000] d..2. 5.{ms:03}000: sched_switch: " + SWITCH,
        "a-1 [000] d.h2. 5.9: sched_waking: comm=b pid=2 prio=1 target_cpu=000\n"
        "a-1 [000] 5.9: hrtimer_expire_exit: x\na-1 [000] 5.9: sched_wakeup_new: c:3 [1] success=1 CPU:000\n"
        "a-1 [000] 6.0: cpu_idle: state=1 cpu_id=0\na-1 [000] 6.1: cpu_frequency: state=9 cpu_id=0\n"
        "a-1 [000] 6.2: tracing_mark_write: C|1|heap|5\na-1 [000] 6.3: tracing_mark_write: hello",
    ),
]


def logs():
    """Each begins with the byte that chooses gator-convert's options."""
    turns = [(0, "IDLE", 0), (101, "sensor", 0), (102, "radio", 10), (0, "IDLE", 25), (101, "sensor", 40)]
    for head, row, tail in LOGS:
        rows = [
            row.format(was=was, old=old, tid=tid, name=name, ms=ms)
            for (was, old, _), (tid, name, ms) in zip(turns, turns[1:])
        ]
        text = "\n".join([head, *rows, tail, ""])
        yield b"\x00" + text.encode()
        yield b"\x98" + text.encode("utf-16" if head == "<log>" else "utf-8-sig")
    yield b"\x11" + b"101 0\nnoise\n0 40\n"
    yield b"\x22" + b"I [5] sensor-101/0 {in} ok\nI [9] sensor-101/0 {out}\n"
    yield b"\x33" + b"0,sensor,5,go\n9,radio,2,\n"


def probe_streams():
    for shunts in ([100, 0, 0], [20, 100, 1]):
        columns = 3 * sum(map(bool, shunts))
        numbers = [*range(20), *range(25, 40), 65535]
        frames = b"".join(struct.pack(f"<{1 + columns}H", n, *[500] * columns) for n in numbers)
        yield bytes([*shunts, 5]) + pieces(frames, 50, before=b"\x64")


def record_streams():
    layout = words(STAMPED | IP | READ | CALLCHAIN | RAW | REGS_USER | STACK_USER, GROUP_WITH_IDS, 3)
    user_state = counted(b"data") + words(2, 0x401000, 0x7000, 16, 1, 2, 8)
    return [bytes([options]) + layout + b"".join(perf_records(user_state)) for options in (0x44, 0x0F)]


def main(directory):
    names = ["captured.xml", "capture-info.xml", "0000000000"]
    stored = pathlib.Path(__file__).parent.parent / "fixtures/protocol-23-v1.apc"
    with_extras = [stored.with_name(f"extras-v1{kind}.apc") for kind in ("", "-charges", "-waits")]
    seeds = {
        "frames": [
            b"\0".join((stored / name).read_bytes() for name in names),
            *(b"\0".join((path / name).read_bytes() for name in names) + b"<extras>" + (path / "extras").read_bytes()
              for path in with_extras),
        ],
        "perf-frames": [],
        "perf-records": record_streams(),
        "perf-data": [contents for name, contents in recordings().items() if name != "bomb"],
        "logs": logs(),
        "annotations": [pieces(annotation_stream(), size) for size in (7, 256)],
        "probe": probe_streams(),
    }
    for capture, *files in captures():
        seeds["perf-frames" if capture.startswith("perf") else "frames"].append(b"\0".join(files))
        for name, contents in zip(names, files):
            if contents:
                write(directory / "captures" / f"{capture}.apc" / name, contents)
    for target, inputs in seeds.items():
        for number, contents in enumerate(inputs):
            write(directory / target / str(number), contents)


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
