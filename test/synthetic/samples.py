#!/usr/bin/env python3
"""Usage: samples.py DIRECTORY

Writes a capture with exactly the samples that standard input lists, so that names can be tested at
any instruction of any machine's program. Each line is

    COUNT PATH:OFFSET...

with the leaf first and the offsets in hexadecimal. The path of the kernel is "kernel". A line
"process PID PATH" says whose the later samples are. Files that exist have their build ids recorded.
"""
import pathlib
import re
import subprocess
import sys

from apc import MS, counted, summary, write

BACKTRACE_FRAME, NAME_FRAME, ACTIVITY_FRAME = 2, 3, 13
COOKIE, THREAD_NAME, LINK = 1, 2, 1
END_OF_STACK = 1


def describe_image(path):
    notes = subprocess.run(["readelf", "-n", path], capture_output=True, text=True).stdout
    found = re.search(r"Build ID: (\w+)", notes)
    return f'<image path="{path}" build_id="{found[1]}"/>' if found else ""


def main(directory):
    cookies, frames, time = {}, [summary()], 0

    def cookie_of(path):
        if path == "kernel":
            return 0
        if path not in cookies:
            cookies[path] = len(cookies) + 2
            frames.append(counted(NAME_FRAME, 0, COOKIE, cookies[path], path))
        return cookies[path]

    for count, *places in map(str.split, ["process 100 /bin/program", *sys.stdin]):
        if count == "process":
            pid, program = int(places[0]), cookie_of(places[1])
            frames.append(counted(ACTIVITY_FRAME, LINK, time, program, pid, pid))
            frames.append(counted(NAME_FRAME, 0, THREAD_NAME, time, pid, "app"))
            continue
        stack = []
        for path, offset in (place.rsplit(":", 1) for place in places):
            stack += [cookie_of(path), int(offset, 16)]
        for _ in range(int(count)):
            time += MS
            frames.append(counted(BACKTRACE_FRAME, 0, time, program, pid, pid, *stack, END_OF_STACK))

    data = b"".join(frames)
    images = "".join(describe_image(path) for path in cookies if pathlib.Path(path).is_file())
    write(directory / "0000000000", data)
    (directory / "captured.xml").write_text(
        '<captured version="1" protocol="23" created="1"><target name="board" sample_rate="1000" cores="1"/>'
        '<counters/></captured>')
    (directory / "capture-info.xml").write_text(
        f'<capture_info version="1" scope="command" no_switches="yes" complete="yes" duration_ns="{time + MS}" '
        f'data_size="{len(data)}">{images}</capture_info>')


main(pathlib.Path(sys.argv[1]))
