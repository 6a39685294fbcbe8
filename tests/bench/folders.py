#!/usr/bin/env python3
"""Check that ten times the links, files, runs or windows cost about ten times the time and memory.

usage: folders.py BINARY
"""
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from logs import measure

TIMER = "Timing information:\n\nTimer   1:     Total{:11.2f} seconds\n"
MARK_WINDOWS = """
import os, sys, time
marks = os.open(os.environ["SAMPLER_MARKS"], os.O_WRONLY | os.O_APPEND)
for edge in ("begin", "end"):
    for window in range(int(sys.argv[1])):
        os.write(marks, f"{edge} w{window}\\n".encode())
        time.sleep(2e-5)
"""
# Sorting adds a little to ten times, and the caches more.
MOST_TIMES = 15


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def cylc_tasks(binary: str, folder: Path, count: int) -> list[str]:
    for task in range(count):
        own = folder / f"log/job/{task // 10}/task{task % 10}"
        write(own / "01/job.out", "done\n" if task % 10 else TIMER.format(100 + task))
        write(own / "01/job.err", "")
        (own / "NN").symlink_to("01")
    return ["show", str(folder)]


def runs_with_files_of_one_name(binary: str, folder: Path, count: int) -> list[str]:
    for run in range(count):
        write(folder / f"run{run}/ice.log", TIMER.format(100 + run))
    return ["show", str(folder), "--format", "json"]


def experiments(binary: str, folder: Path, count: int) -> list[str]:
    for segment in range(count):
        write(folder / f"experiment{segment // 4}/output00{segment % 4}/ice.log", TIMER.format(100 + segment))
    return ["show", str(folder), "--format", "json"]


def overlapping_windows(binary: str, folder: Path, count: int) -> list[str]:
    bundle = str(folder / "run.json")
    subprocess.run([binary, "record", "-q", "-o", bundle, "--", sys.executable, "-c", MARK_WINDOWS, str(count)], check=True)
    return ["export", bundle, "--to", "speedscope"]


def cost(binary: str, make: Callable[[str, Path, int], list[str]], count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        return measure([binary, *make(binary, Path(folder), count)], 5)


def main(binary: str) -> int:
    missed = False
    for make, count in ((cylc_tasks, 2000), (runs_with_files_of_one_name, 2000), (experiments, 2000), (overlapping_windows, 5000)):
        (seconds, megabytes), (more_seconds, more_megabytes) = cost(binary, make, count), cost(binary, make, count * 10)
        ratios = more_seconds / seconds, more_megabytes / megabytes
        missed |= max(ratios) > MOST_TIMES
        print(
            f"{'MISS' if max(ratios) > MOST_TIMES else 'ok  '} {count * 10:,} {make.__name__.replace('_', ' ')}: "
            f"{more_seconds:.2f} s and {more_megabytes:.0f} MB, {ratios[0]:.1f} and {ratios[1]:.1f} times a tenth's (target <= {MOST_TIMES})"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
