#!/usr/bin/env python3
"""Times the Python package's import, its reading against access-profiling's, and a meter's start and windows.

usage: python.py WHEEL
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from logs import CACHE, PEER, generate, measure

IMPORT = "import time; began = time.perf_counter(); import sampler; print(time.perf_counter() - began)"
LOAD = "import sys, sampler; sampler.load(sys.argv[1])"
METER = """
import statistics, sys, time, sampler
meter = sampler.Meter(sysfs=sys.argv[1])
began = time.perf_counter()
meter.begin()
start = time.perf_counter() - began
counter = open(sys.argv[1] + "/class/powercap/intel-rapl:0/energy_uj", "r+b", buffering=0)
costs = []
for step in range(5000):
    began = time.perf_counter()
    with meter.window("step") as window:
        within = time.perf_counter()
        counter.seek(0)
        counter.write(b"%012d\\n" % (step * 1000 + 1000))
        within = time.perf_counter() - within
    costs.append(time.perf_counter() - began - within)
assert window.joules == 0.001
print(start, statistics.fmean(costs))
"""


def two_sockets(sysfs: Path) -> None:
    zones = {"0": "package-0", "0:0": "dram", "1": "package-1", "1:0": "dram"}
    for number, name in zones.items():
        zone = sysfs / f"class/powercap/intel-rapl:{number}"
        zone.mkdir(parents=True)
        for file, text in {"name": name, "energy_uj": "0" * 12, "max_energy_range_uj": "262143328850"}.items():
            (zone / file).write_text(text + "\n")


def medians(command: list[str | Path], runs: int) -> list[float]:
    """Of each figure that the command prints."""
    outputs = [subprocess.run(command, capture_output=True, check=True, text=True).stdout for _ in range(runs)]
    columns = zip(*(map(float, output.split()) for output in outputs), strict=True)
    return [sorted(column)[runs // 2] for column in columns]


def main(wheel: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        python = folder / "venv/bin/python"
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", wheel], check=True)
        summary = generate(scratch, "esmf", 900)
        two_sockets(folder / "sys")
        [importing] = medians([python, "-c", IMPORT], 15)
        ours, _ = measure([python, "-c", LOAD, summary], 15)
        peer, _ = measure([CACHE / "bench-python/bin/python", "-c", PEER, summary], 3)
        start, window = medians([python, "-c", METER, folder / "sys"], 5)
    print(f"     a process that loads 900 rows takes {ours * 1000:.0f} ms, and access-profiling's {peer:.2f} s")
    checks = [
        ("import, ms", importing * 1e3, 30),
        ("import and load, over access-profiling's", ours / peer, 0.02),
        ("a meter's start, ms", start * 1e3, 20),
        ("a window, microseconds", window * 1e6, 200),
    ]
    for what, figure, target in checks:
        print(f"{'ok  ' if figure <= target else 'MISS'} {what}: {figure:.3g} (target <= {target:g})")
    return 0 if all(figure <= target for _, figure, target in checks) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
