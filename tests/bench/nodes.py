#!/usr/bin/env python3
"""Summarise 1,000 generated node bundles of an hour each at 1 s, and check that time is linear and memory small.

usage: nodes.py BINARY
"""
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

NODES, RANKS_ON_NODE, SECONDS, CHUNK_ROWS = 1000, 128, 3600, 500
RANGE = 262143328850
PACKAGE_WATTS, DRAM_WATTS, GPU_WATTS = 200, 20, 300


def line(entry: dict) -> str:
    return json.dumps({"recording": entry}, separators=(",", ":")) + ",\n"


def readings() -> str:
    """An hour of a node with two sockets and four GPUs. Energy counters rise steadily, so that the total is known."""
    noise = random.Random(1)
    channels = []

    def add(quantity, value_at, source="system", **more):
        channels.append(({"quantity": quantity, "source": source, **more}, [value_at(second) for second in range(SECONDS + 1)]))

    for quantity in "job_cpu job_read job_written cpu_busy cpu_total disk_read disk_written disk_operations net_sent net_received".split():
        add(quantity, lambda second: second * 10**7 + noise.randrange(10**6))
    for quantity in ("job_memory", "memory_free"):
        add(quantity, lambda _: 10**11 + noise.randrange(10**8))
    for socket in range(2):
        for zone, watts in ((f"package-{socket}", PACKAGE_WATTS), (f"package-{socket}/dram", DRAM_WATTS)):
            add("energy", lambda second: second * watts * 10**6 % RANGE, "rapl", device=zone, range=RANGE)
    for gpu in range(4):
        where = {"source": "nvml", "device": f"GPU-{gpu}"}
        add("energy", lambda second: second * GPU_WATTS * 1000, **where)
        add("power", lambda _: noise.randrange(290_000, 310_000), **where)
        add("gpu_util", lambda _: noise.randrange(80, 100), **where)
        add("gpu_free_memory", lambda _: 10**10, **where)

    def differences(values, first):
        part = values[first : first + CHUNK_ROWS]
        return [value - before for before, value in zip([0] + part, part)]

    times = [second * 10**6 for second in range(SECONDS + 1)]
    chunks = (
        {"chunk": {"times": differences(times, first), "columns": [differences(values, first) for _, values in channels]}}
        for first in range(0, SECONDS + 1, CHUNK_ROWS)
    )
    return "".join(map(line, [{"channels": [channel for channel, _ in channels]}, *chunks]))


def generate(folder: Path, nodes: int, body: str) -> None:
    folder.mkdir()
    for node in range(nodes):
        ranks = range(node * RANKS_ON_NODE, (node + 1) * RANKS_ON_NODE)
        launch = {"job": "1", "step": "0", "rank": ranks[0], "ranks": nodes * RANKS_ON_NODE, "nodes": f"n[0-{nodes - 1}]"}
        start = {"id": str(node), "name": "bench", "host": f"n{node}", "unix_us": 1_780_000_000_000_000 + node, "launch": launch}
        exits = "".join(line({"exit": {"rank": rank, "status": 0, "elapsed_us": SECONDS * 10**6, "cpu_us": 10**9 + rank}}) for rank in ranks)
        opening = f'{{"schema":"sampler.bundle/1","sections":[\n{{"file":{{"source":"n{node}.json","path":"n{node}.json"}}}},\n'
        (folder / f"n{node}.json").write_text(opening + line({"start": start}) + body + exits + '{"recording":{"finished":{}}}\n]}\n')


def main(binary: str) -> int:
    body, measured = readings(), []
    with tempfile.TemporaryDirectory() as scratch:
        for nodes in (NODES // 4, NODES):
            folder = Path(scratch, str(nodes))
            generate(folder, nodes, body)
            command = ["/usr/bin/time", "-f", "%e %U %S %M", binary, "show", folder, "--format", "json"]
            ran = subprocess.run(command, capture_output=True, check=True, text=True)
            seconds, user, system, kilobytes = map(float, ran.stderr.split()[-4:])
            summary = json.loads(ran.stdout)
            joules = nodes * SECONDS * (2 * PACKAGE_WATTS + 2 * DRAM_WATTS + 4 * GPU_WATTS)
            if summary["energy"]["joules"] != joules or not summary["run"]["complete"]:
                sys.exit(f"wrong result: {summary['energy']['joules']} J, not {joules}; {summary['warnings']}")
            size = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
            print(f"     {nodes} nodes, {size:.0f} MB: {seconds:.1f} s, {user + system:.1f} s of CPU", flush=True)
            measured.append(((user + system) / size, kilobytes * 1024 / 1e6))
    checks = [("CPU time for each byte, 1,000 nodes over 250", measured[1][0] / measured[0][0], 1.5), ("MB resident", measured[1][1], 500)]
    for what, figure, target in checks:
        print(f"{'ok  ' if figure <= target else 'MISS'} {what}: {figure:.2f} (target <= {target:g})")
    return 0 if all(figure <= target for _, figure, target in checks) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
