#!/usr/bin/env python3
"""Usage: zips.py OUTPUT CAPTURE STYLE

Zips a capture as some program or person would. STYLE is the name of a function below.
"""
import io
import pathlib
import stat
import struct
import sys
import warnings
import zipfile

MIB = 1 << 20


def add(archive, name, data="", kind=stat.S_IFREG, system=3):
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = system, (kind | 0o644) << 16 if system else 0
    archive.writestr(entry, data, archive.compression)


def plain(archive, files, top="in.apc/"):
    for name, data in files.items():
        add(archive, top + name, data)


def bare(archive, files):
    plain(archive, files, "")


def dotted(archive, files):
    add(archive, "./", kind=stat.S_IFDIR)
    plain(archive, files, "./")


def nested(archive, files):
    add(archive, "bug 12/notes.txt", "It is slow.")
    plain(archive, files, "bug 12/Größe/测试/run/")


def macos(archive, files):
    add(archive, "in.apc/", kind=stat.S_IFDIR)
    add(archive, "in.apc/.DS_Store", "\0\0\0\1Bud1")
    plain(archive, files)
    plain(archive, {f"._{name}": b"\0\5\x16\7" for name in files if "/" not in name}, "__MACOSX/in.apc/")


def windows(archive, files):
    add(archive, "in.apc\\", system=0)
    for name, data in files.items():
        add(archive, f"in.apc/{name}".replace("/", "\\"), data, system=0)


def analysed(archive, files):
    """With what an analysis may leave in a capture."""
    plain(archive, {**files, "db/": "", "db/counters/0": "\0" * 100, "state.xml": "<state/>"})


def stored(archive, files):
    archive.compression = zipfile.ZIP_STORED
    plain(archive, files)


def large_format(archive, files):
    for name, data in files.items():
        with archive.open(f"in.apc/{name}", "w", force_zip64=True) as entry:
            entry.write(data)


def empty(archive, files):
    pass


def wrapped(archive, files):
    add(archive, "in.apc.zip", "PK")


def two(archive, files):
    plain(archive, files, "runs/before.apc/")
    plain(archive, files, "runs/after.apc/")


def with_entry(name, **details):
    return lambda archive, files: (plain(archive, files), add(archive, name, "/etc/passwd", **details))


parent = with_entry("in.apc/../../escaped")
windows_parent = with_entry("in.apc\\..\\..\\escaped", system=0)
absolute = with_entry(f"{pathlib.Path.cwd()}/escaped")
link = with_entry("in.apc/notes", kind=stat.S_IFLNK)
device = with_entry("in.apc/notes", kind=stat.S_IFCHR)
repeated = with_entry("in.apc/events.xml")
under_a_file = with_entry("in.apc/events.xml/notes")
long_name = with_entry("in.apc/" + "a/" * 600 + "notes")


def many(archive, files):
    archive.compression = zipfile.ZIP_STORED
    plain(archive, {**files, **{str(number): "" for number in range(100000)}})


def stating(size, real_size):
    """The last entry states one size, in both of its headers, and has another."""
    def style(archive, files):
        plain(archive, files)
        with archive.open("in.apc/zeros", "w", force_zip64=True) as entry:
            entry.write(bytes(real_size))
        last = archive.filelist[-1]
        last.file_size = size

        # Before Python 3.11.4, the short fields held the true sizes, and did not refer to the long ones.
        archive.fp.seek(last.header_offset + 18)
        archive.fp.write(b"\xff" * 8)
        archive.fp.seek(last.header_offset + 30 + len(last.filename) + 4)
        archive.fp.write(struct.pack("<Q", size))
    return style


huge = stating(17 << 30, 1)
dense = stating(257 * MIB, 1)
understated = stating(100, 8 * MIB)
overstated = stating(MIB, 100)


def main(output, capture, style):
    files = {str(path.relative_to(capture)): path.read_bytes() for path in sorted(capture.rglob("*")) if path.is_file()}
    contents = io.BytesIO()
    warnings.simplefilter("ignore")
    with zipfile.ZipFile(contents, "w", zipfile.ZIP_DEFLATED) as archive:
        globals()[style](archive, files)
    output.write_bytes(contents.getvalue())


main(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), sys.argv[3])
