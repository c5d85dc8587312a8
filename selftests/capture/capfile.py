# SPDX-License-Identifier: GPL-2.0
"""Captures as docs/capture-format.md describes them, with no code of the product's."""

import json
import struct
import subprocess
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

MAGIC = b"PMURING\x1a"
DESCRIPTION, RECORDS, REGION, END = 1, 2, 3, 4
BASELINE, SAMPLE, IDLE, PAUSE, STOP, BEGIN, LEAVE = range(1, 8)
NONE = 0xFFFFFFFF
T0 = 5_000_000_000
T0_REALTIME = 1_800_000_000_000_000_000

Block = tuple[int, bytes, bytes]


def describe(
    cpus: int = 1, names: Iterable[str] = ("cycles",), interval: int = 10_000, markers: bool = False
) -> dict[str, Any]:
    """A machine with one socket, on whose CPUs each of the names is an event."""
    columns = [{"name": name} for name in names]
    events = range(len(columns))
    slots = [{"event": i, "width": 48, "scale_num": 1, "scale_den": 1} for i in events]
    places = [(kind, cpu) for kind in ((0, 2) if markers else (0,)) for cpu in range(cpus)]
    shape = {"record_bytes": 32 + 8 * len(slots), "slots": slots}
    return {
        "host": "made-up",
        "interval_ns": interval,
        "t0_ns": T0,
        "t0_realtime_ns": T0_REALTIME,
        "columns": columns,
        "events": [{"box": NONE} for _ in events],
        "event_columns": [{"column": i} for i in events],
        "units": [{"name": "cpu", "flags": "0x1", "width": 48, "nr_boxes": cpus}],
        "cpus": [
            {"cpu": i, "online": 1, "thread": i, "core": i, "core_id": i} for i in range(cpus)
        ],
        "streams": [
            {"index": i, "kind": kind, "domain": cpu, "cpu": cpu, **shape}
            for i, (kind, cpu) in enumerate(places)
        ],
    }


def record(kind: int, time: int, tick: int, seq: int, totals: list[int], status: int = 0) -> bytes:
    return struct.pack(f"<HHIQQQ{len(totals)}Q", kind, status, 50, T0 + time, tick, seq, *totals)


def marker(kind: int, time: int, tid: int, region: int, totals: list[int]) -> bytes:
    return record(kind, time, tid | region << 32, 0, totals)


def steady(ticks: int, rates: list[int], interval: int = 10_000) -> list[bytes]:
    """A whole stream that counts each of the rates in a tick, and stops half a tick later."""
    records = [
        record(SAMPLE if k else BASELINE, k * interval, k, k, [k * rate for rate in rates])
        for k in range(ticks + 1)
    ]
    totals = [ticks * rate + rate // 2 for rate in rates]
    return [*records, record(STOP, ticks * interval + interval // 2, ticks, ticks, totals)]


def records_block(chunks: list[bytes]) -> Block:
    body, end = bytearray(), 0
    for chunk in chunks:
        end += len(chunk)
        body += struct.pack("<II", end, zlib.crc32(chunk))
    return RECORDS, bytes(body), b"".join(chunks)


def blocks(
    description: dict[str, Any],
    streams: list[list[bytes]],
    batch: int = 200,
    regions: Iterable[bytes] = (),
) -> Iterator[Block]:
    yield DESCRIPTION, json.dumps(description).encode(), b""
    for number, name in enumerate(regions):
        yield REGION, struct.pack("<I", number) + name, b""
    for at in range(0, max(map(len, streams)), batch):
        yield records_block([b"".join(stream[at : at + batch]) for stream in streams])
    yield END, b"{}", b""


def pack(parts: Iterable[Block], version: int = 1) -> Iterator[bytes]:
    """The preamble, and then each block."""
    head = MAGIC + struct.pack("<I", version)
    crc = zlib.crc32(head)
    yield head + struct.pack("<I", crc)
    for kind, body, data in parts:
        head = struct.pack("<IIII", kind, len(body), len(data), zlib.crc32(body))
        crc = zlib.crc32(head, crc)
        yield head + struct.pack("<I", crc) + body + data + b"\n"


def save(path: str, parts: Iterable[Block], version: int = 1) -> str:
    with open(path, "wb") as file:
        file.writelines(pack(parts, version))
    return path


def load(path: str) -> list[Block]:
    """The blocks of a whole capture, which must be the very bytes that the page asks for."""
    with open(path, "rb") as file:
        whole = file.read()
    parts, at = [], 16
    while at < len(whole):
        kind, body, data = struct.unpack_from("<III", whole, at)
        at += 20 + body
        parts.append((kind, whole[at - body : at], whole[at : at + data]))
        at += data + 1
    assert b"".join(pack(parts)) == whole and parts[-1][0] == END, f"{path} is not whole"
    return parts


def tool(*words: object, status: int | None = 0, **how: Any) -> subprocess.CompletedProcess[str]:
    """Runs pmuring, which must end with that status unless it is None."""
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
    done = subprocess.run(["pmuring", *map(str, words)], errors="surrogateescape", **how)
    assert status in (None, done.returncode), f"{words}: {done.returncode}: {done.stderr}"
    return done


def table(text: str) -> list[dict[str, Any]]:
    """CSV as rows, with whole numbers as numbers."""
    import csv

    rows = csv.DictReader(text.splitlines(keepends=True))
    return [{key: int(cell) if cell.isdigit() else cell for key, cell in r.items()} for r in rows]


def report(*words: object, status: int = 0) -> list[dict[str, Any]]:
    return table(tool("report", "--format", "csv", *words, status=status).stdout)
