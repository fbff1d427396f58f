"""The pieces of a .apc data file and of perf's records, for the programs that make up captures."""
import struct

MS = 10**6
EPOCH = 5000 * MS  # the clock at time zero

# Bits of perf's sample_type and read_format.
IP, TID, TIME, READ, CALLCHAIN, PERIOD, STREAM_ID, RAW = 1, 2, 4, 16, 32, 256, 512, 1024
REGS_USER, STACK_USER, IDENTIFIER = 1 << 12, 1 << 13, 1 << 16
STAMPED = IDENTIFIER | TID | TIME
GROUP_WITH_IDS = 4 | 8


def pack(*values):
    """Numbers as signed LEB128, text as counted strings, and bytes as they are."""
    out = bytearray()
    for value in values:
        if isinstance(value, str):
            value = pack(len(value)) + value.encode()
        if isinstance(value, bytes):
            out += value
            continue
        while not -64 <= value <= 63:
            out.append(value & 0x7F | 0x80)
            value >>= 7
        out.append(value & 0x7F)
    return bytes(out)


def counted(*values):
    """A frame, or anything else that follows its length in four bytes."""
    body = pack(*values)
    return struct.pack("<I", len(body)) + body


def summary(*extra):
    """Extra are any fourth clock, then keys and values. The uptime is not the clock that perf uses."""
    return counted(1, 1, "1\n2\r\n3\r4\n\r5", 10**18, EPOCH + 700 * MS, EPOCH, *extra, "", 3, 0, 0xD03, "A53")


def words(*values):
    return b"".join(struct.pack("<Q", value % 2**64) for value in values)


def pair(low, high):
    return struct.pack("<ii", low, high)


def padded(body):
    return body + bytes(-len(body) % 8)


def record(kind, misc, body):
    body = padded(body)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def perf_run(core, records):
    """One core's records, as a perf data frame holds them."""
    body = b"".join(records)
    return pack(core) + counted(*struct.unpack(f"<{len(body) // 8}q", body))


def attribute(key, kind, config, sample_type, inherited=False):
    inherit, sample_id_all = 1 << 1, 1 << 18
    flags = sample_id_all | (inherit if inherited else 0)
    return pack(1, pair(kind, 48) + words(config, 1, sample_type, GROUP_WITH_IDS, flags), key)


def trace_format(name, number, *fields, printed=""):
    """Each field is an int."""
    lines = [f"\tfield:int {field};\toffset:{4 * i};\tsize:4;\tsigned:1;" for i, field in enumerate(fields)]
    lines = [f"name: {name}", f"ID: {number}", "format:", *lines, "", f"print fmt: {printed}", "\0"]
    return pack(3, "\n".join(lines).encode())


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)
