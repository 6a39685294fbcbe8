#!/usr/bin/env python3
"""Time `trend` over 1,000 runs of 900 regions, against the mere reading of them and against a tenth as many.

usage: trend.py BINARY
"""
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from logs import measure

REGIONS = 900
MOST_SECONDS = 5
MOST_MEGABYTES = 500
MOST_TIMES = 15


def summary(rng: random.Random, is_slow: bool) -> str:
    """An ESMF summary with 1% of noise, in which one region may add 5% of the run."""
    speed = rng.gauss(1, 0.01)
    times = [speed * (rng.gauss(1, 0.01) + REGIONS * 0.05 * (is_slow and region == 7)) for region in range(REGIONS - 1)]
    rows = [("  [ESMF]", sum(times)), *((f"    phase_{region} Run 1", time) for region, time in enumerate(times))]
    header = f"{'Region':<60} PETs   PEs    Count    Mean (s)    Min (s)     Min PET Max (s)     Max PET\n"
    return header + "".join(
        f"{name:<60} 560    560    1        {time:<11.4f} {time:<11.4f} 0       {time:<11.4f} 559\n" for name, time in rows
    )


def history(folder: Path, runs: int) -> list[str]:
    rng = random.Random(1)
    paths = [folder / f"{run:04}.summary" for run in range(runs)]
    folder.mkdir()
    for run, path in enumerate(paths):
        path.write_text(summary(rng, run >= runs // 2))
    return [str(path) for path in paths]


def main(binary: str) -> int:
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        history(few, 100)
        files = history(many, 1000)
        found = json.loads(subprocess.check_output([binary, "trend", many, "--format", "json"]))
        if [(step["at"], step["cause"][-1]) for step in found["steps"]] != [(500, "phase_7 Run 1")]:
            sys.exit(f"the step was not found: {found['lead']}")
        listing, _ = measure([binary, "show", many, "--format", "csv"], 3)
        tenth, _ = measure([binary, "trend", few, "--format", "json"], 3)
        for what, paths in (("a folder", [str(many)]), ("1,000 paths", files)):
            seconds, megabytes = measure([binary, "trend", *paths, "--format", "json"], 3)
            is_missed = seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES or seconds > tenth * MOST_TIMES
            missed |= is_missed
            print(
                f"{'MISS' if is_missed else 'ok  '} {what}: {seconds:.2f} s (target <= {MOST_SECONDS}), "
                f"{megabytes:.0f} MB (target <= {MOST_MEGABYTES}), {seconds / listing:.1f} times `show`, "
                f"{seconds / tenth:.1f} times a tenth's (target <= {MOST_TIMES})"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
