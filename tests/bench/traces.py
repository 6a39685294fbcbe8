#!/usr/bin/env python3
"""Gives joules to the regions of a generated trace of 560 PETs, and times that against babeltrace2's decoding of it.

usage: traces.py BINARY
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from gen_trace import PHASES, STEPS, generate, true_joules

ESMF = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "sampler/esmf/lib/libesmf.so")


def metadata() -> bytes:
    """What babeltrace2 needs beside the streams. It is ESMF's own text, which its library holds."""
    library = ESMF.read_bytes()
    start = library.index(b"/* CTF 1.8 */")
    return library[start : library.index(b"\0", start)]


def measure(command: list[str | Path], times: int = 3) -> tuple[float, float, str]:
    """The seconds, the MB resident and the output of the quickest of some runs."""
    runs = []
    for _ in range(times):
        ran = subprocess.run(["/usr/bin/time", "-f", "%e %M", *command], capture_output=True, check=True, text=True)
        seconds, kilobytes = map(float, ran.stderr.split()[-2:])
        runs.append((seconds, kilobytes * 1024 / 1e6, ran.stdout))
    return min(runs)


def show(binary: str, path: Path, steps: int) -> tuple[float, float]:
    seconds, megabytes, output = measure([binary, "show", path, "--format", "json"])
    summary = json.loads(output)
    regions = {region["name"]: region for region in summary["profiles"][0]["regions"]}
    for name, _, _ in PHASES:
        if not regions[name]["resolved"] or abs(regions[name]["joules"] / true_joules(name, steps) - 1) > 0.01:
            sys.exit(f"wrong result: {name} has {regions[name]['joules']} J, not {true_joules(name, steps)}")
    print(f"     {path.name}, {steps} steps: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)
    return seconds, megabytes


def main(binary: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder, larger, bundle = (Path(scratch, name) for name in ("folder", "larger", "bundle.json"))
        generate(folder, STEPS)
        (folder / "traceout/metadata").write_bytes(metadata())
        size = sum(file.stat().st_size for file in folder.glob("traceout/esmf_stream_*")) / 1e6
        baseline, _, counts = measure(["babeltrace2", folder / "traceout", "--component=sink.utils.counter", "--params=step=+0"], times=1)
        events = next(line.split()[0] for line in counts.splitlines() if "Event messages" in line)
        print(f"     {int(events):,} events, {size:.0f} MB: babeltrace2 takes {baseline:.1f} s", flush=True)
        seconds, megabytes = show(binary, folder, STEPS)
        subprocess.run([binary, "export", folder, "--to", "bundle", "-o", bundle], capture_output=True, check=True)
        show(binary, bundle, STEPS)
        generate(larger, STEPS * 10)
        larger_seconds, larger_megabytes = show(binary, larger, STEPS * 10)
    checks = [
        ("seconds", seconds, 2),
        ("MB resident", megabytes, 300),
        ("time over babeltrace2's", seconds / baseline, 0.2),
        ("time at ten times the length, over that", larger_seconds / seconds, 11),
        ("memory at ten times the length, over that", larger_megabytes / megabytes, 11),
    ]
    for what, figure, target in checks:
        print(f"{'ok  ' if figure <= target else 'MISS'} {what}: {figure:.2f} (target <= {target:g})")
    return 0 if all(figure <= target for _, figure, target in checks) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
