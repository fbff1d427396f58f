#!/usr/bin/env python3
"""Usage: amend.py DIRECTORY [NAME=VALUE]...

Changes a capture that samples.py wrote. running_ms adds switches, so that its thread runs for that
long. lost says how many records its core lost, and gap_ms for how long at the end nothing is known of
it. Any other name is an attribute of capture-info.xml.
"""
import pathlib
import sys
import xml.etree.ElementTree as xml

from apc import MS, counted

SCHEDULER_FRAME, SWITCH, THREAD, IDLE, SLEEPS = 7, 1, 100, 0, 0
VERSION_FRAME, LOSS_FRAME = 32, 33


def add_switches(directory, info, end):
    data = directory / "0000000000"
    switches = counted(SCHEDULER_FRAME, 0, SWITCH, 0, THREAD, SLEEPS, SWITCH, end, IDLE, SLEEPS)
    data.write_bytes(data.read_bytes() + switches)
    info.set("no_switches", "no")
    info.set("data_size", str(data.stat().st_size))
    info.set("duration_ns", str(max(int(info.get("duration_ns")), end)))


def add_gap(directory, info, length):
    start = int(info.get("duration_ns")) - length
    extras = counted(VERSION_FRAME, 1) + counted(LOSS_FRAME, start, length, 0, 1, 0)
    (directory / "extras").write_bytes(extras)
    info.set("extras_size", str(len(extras)))
    xml.SubElement(info, "core", id="0", lost="1")


def main(directory, settings):
    tree = xml.parse(directory / "capture-info.xml")
    info = tree.getroot()
    for name, value in (setting.split("=") for setting in settings):
        if name == "running_ms":
            add_switches(directory, info, int(value) * MS)
        elif name == "gap_ms":
            add_gap(directory, info, int(value) * MS)
        elif name == "lost":
            xml.SubElement(info, "core", id="0", lost=value)
        else:
            info.set(name, value)
    tree.write(directory / "capture-info.xml")


main(pathlib.Path(sys.argv[1]), sys.argv[2:])
