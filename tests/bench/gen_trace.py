#!/usr/bin/env python3
"""Writes an ESMF trace of a coupled model on 560 PETs, and its 14 nodes' recordings, read every 100 ms.

usage: gen_trace.py FOLDER [STEPS]

With the default of 100 steps that is 1,000 s, 4 million events and 120 MB. Every PET has 270 regions.
"""

import json
import struct
import sys
from itertools import accumulate
from pathlib import Path

NODES, PETS_ON_NODE, STEPS = 14, 40, 100
EPOCH_US = 1_780_000_000_000_000
RANGE = 262_143_328_850
SECOND = 10**9
PACKET_BYTES, HEADER_BYTES, CHUNK_ROWS = 4096, 56, 500
START_UP_REGIONS, SHORT_CALLS = 260, 9
# The phases of a step of 10 s: the name, the seconds, and the watts of one socket.
PHASES = [("[ATM] RunPhase1", 6, 180), ("[OCN] RunPhase1", 3, 140), ("history", 1, 60)]
IDLE_WATTS, DRAM_WATTS = 50, 15
UUID = bytes.fromhex("21c4e078a5c711e8852934f39aeaad30")


class Pet:
    """The events of one PET. Each is padded to eight bytes, where the next begins."""

    def __init__(self) -> None:
        self.events: list[tuple[int, bytes]] = []
        self.ids: dict[tuple[int, str], int] = {}
        self.totals: dict[int, list[int]] = {}

    def add(self, kind: int, time: int, fields: bytes) -> None:
        time += EPOCH_US * 1000
        self.events.append((time, struct.pack("<B7xQ", kind, time) + fields))

    def enter(self, parent: int, name: str, time: int) -> int:
        if (parent, name) not in self.ids:
            self.ids[parent, name] = len(self.ids) + 2
            self.add(6, time, struct.pack("<HBxHHBB", self.ids[parent, name], 1, 0, 0, 0, 0) + name.encode() + b"\0")
        region = self.ids[parent, name]
        self.add(7, time, struct.pack("<H", region))
        self.totals.setdefault(region, [parent, 0, 0])[1] -= time
        return region

    def leave(self, region: int, time: int) -> None:
        self.add(8, time, struct.pack("<H", region))
        self.totals[region][1] += time
        self.totals[region][2] += 1

    def packets(self) -> list[tuple[int, int, bytes]]:
        """The first time, the last time and the events of each."""
        packets, first, last, body = [], self.events[0][0], 0, b""
        for time, event in self.events:
            padded = body + bytes(-len(body) % 8)
            if HEADER_BYTES + len(padded) + len(event) > PACKET_BYTES:
                packets.append((first, last, body))
                first, padded = time, b""
            last, body = time, padded + event
        return [*packets, (first, last, body)]


def run(steps: int, lag: int) -> Pet:
    """A PET that is `lag` nanoseconds behind the first."""
    pet, now = Pet(), SECOND // 2 + lag
    top = pet.enter(1, "[ESMF]", now)
    for index in range(START_UP_REGIONS):
        pet.leave(pet.enter(top, f"[ensemble] Init {index}", now + index * 10**6), now + (index + 1) * 10**6)
    now = SECOND + 30 * 10**6 + lag
    for _ in range(steps):
        for name, seconds, _watts in PHASES:
            phase = pet.enter(top, name, now)
            for call in range(SHORT_CALLS + seconds // 2):
                start = now + call * SECOND * seconds // 13
                pet.leave(pet.enter(phase, ("halo", "reduce")[call % 2], start), start + 10**6)
            now += seconds * SECOND
            pet.leave(phase, now)
    pet.leave(top, now)
    for region, (parent, total, calls) in pet.totals.items():
        pet.add(13, now, struct.pack("<HH4xQQI4xQQdd", region, parent, total, 0, calls, 0, 0, 0, 0))
    return pet


def stream(packets: list[tuple[int, int, bytes]], host: str, pet: int) -> bytes:
    parts = []
    for first, last, body in packets:
        used = HEADER_BYTES + len(body)
        header = struct.pack("<I16s4xQQII4sI", 0xC1FC1FC1, UUID, first, last, PACKET_BYTES * 8, used * 8, host.encode(), pet)
        parts += [header, body, bytes(PACKET_BYTES - used)]
    return b"".join(parts)


def readings(steps: int) -> list[dict[str, object]]:
    """Two sockets, each with its memory, and the system's counters."""
    centiseconds = [IDLE_WATTS] * 103 + [watts for _, seconds, watts in PHASES for _ in range(seconds * 100)] * steps + [IDLE_WATTS] * 97
    package = [total * 10**4 % RANGE for total in list(accumulate(centiseconds, initial=0))[::10]]
    rows = range(len(package))
    columns: list[tuple[dict[str, object], list[int]]] = []
    for socket in range(2):
        for zone, values in (("", package), ("/dram", [row * DRAM_WATTS * 10**5 % RANGE for row in rows])):
            columns.append(({"quantity": "energy", "source": "rapl", "device": f"package-{socket}{zone}", "range": RANGE}, values))
    for quantity in "job_cpu job_memory cpu_busy cpu_total memory_free disk_read disk_written net_sent net_received".split():
        columns.append(({"quantity": quantity, "source": "system"}, [row * (4 * 10**6 if quantity == "job_cpu" else 4000) for row in rows]))

    def differences(values: list[int], first: int) -> list[int]:
        part = values[first : first + CHUNK_ROWS]
        return [value - before for before, value in zip([0, *part], part, strict=False)]

    times = [row * 10**5 for row in rows]
    entries: list[dict[str, object]] = [{"channels": [channel for channel, _ in columns]}]
    for first in rows[::CHUNK_ROWS]:
        entries.append({"chunk": {"times": differences(times, first), "columns": [differences(values, first) for _, values in columns]}})
    return entries


def true_joules(name: str, steps: int) -> float:
    seconds, watts = next((seconds, watts) for own, seconds, watts in PHASES if own == name)
    return NODES * steps * seconds * 2 * (watts + DRAM_WATTS)


def generate(folder: Path, steps: int) -> None:
    (folder / "traceout").mkdir(parents=True)
    kinds = [run(steps, lag * 10**5).packets() for lag in range(8)]
    body = readings(steps)
    for node in range(NODES):
        host, ranks = f"n{node:02}", range(node * PETS_ON_NODE, (node + 1) * PETS_ON_NODE)
        for pet in ranks:
            (folder / "traceout" / f"esmf_stream_{pet:04}").write_bytes(stream(kinds[pet % len(kinds)], host, pet))
        launch = {"job": "1", "step": "0", "rank": ranks[0], "ranks": NODES * PETS_ON_NODE, "nodes": f"n[00-{NODES - 1}]"}
        start = {"id": host, "name": "coupled", "host": host, "unix_us": EPOCH_US, "launch": launch}
        exits = [{"exit": {"rank": rank, "status": 0, "elapsed_us": (steps * 10 + 2) * 10**6}} for rank in ranks]
        sections = [{"file": {"source": f"{host}.json", "path": f"{host}.json"}}]
        entries = [{"recording": entry} for entry in [{"start": start}, *body, *exits, {"finished": {}}]]
        bundle = {"schema": "sampler.bundle/1", "sections": [*sections, *entries]}
        (folder / f"{host}.json").write_text(json.dumps(bundle, separators=(",", ":")))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    generate(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) == 3 else STEPS)
