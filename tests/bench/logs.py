#!/usr/bin/env python3
"""Time the reading of logs against `wc -l` and access-profiling, and check the targets.

usage: logs.py BINARY [PYTHON]    PYTHON has access-profiling 0.2; by default that of `scripts/install-tools bench`
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sampler"
PEER = (
    "import sys; from access.profiling.esmf_parser import ESMFSummaryProfilingParser as P;"
    "P(hierarchical=True).parse(sys.argv[1])"
)


def seconds_of(command: list) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(command: list, runs: int) -> tuple[float, float]:
    """The median seconds and the peak resident megabytes of a whole process."""
    seconds = [seconds_of(command) for _ in range(runs)]
    # A child of this script would start out with Python's own peak.
    peak = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return statistics.median(seconds), int(peak.stderr.split()[-1]) * 1024 / 1e6


def take_turns(first: list, second: list, turns: int) -> tuple[float, float]:
    """The median seconds of two short commands. Run in turn, they meet the same load on the machine."""
    pairs = [(seconds_of(first), seconds_of(second)) for _ in range(turns)]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def generate(folder: str, kind: str, size: int) -> Path:
    path = Path(folder, f"{kind}-{size}")
    with open(path, "w") as out:
        subprocess.run([sys.executable, Path(__file__).with_name("gen_logs.py"), kind, str(size)], stdout=out, check=True)
    return path


def main(binary: str, python: str = str(CACHE / "bench-python/bin/python")) -> int:
    results = []

    def check(what: str, figure: float, relation: str, target: float, basis: str = "") -> None:
        results.append(figure <= target if relation == "<=" else figure >= target)
        print(f"{'ok  ' if results[-1] else 'MISS'} {what}: {figure:.1f} (target {relation} {target:g}) {basis}", flush=True)

    def show(path: Path, runs: int, *flags: str) -> tuple[float, float]:
        return measure([binary, "show", path, "--format", "json", *flags], runs)

    with tempfile.TemporaryDirectory() as folder:
        for megabytes in (200, 2000):
            log = generate(folder, "stdout", megabytes)
            os.sync()
            floor, ours = take_turns(["wc", "-l", log], [binary, "show", log, "--format", "json"], 31)
            _, peak = show(log, 1)
            check(f"{megabytes} MB of output, times wc -l", ours / floor, "<=", 2.5, f"{ours:.3f} s against {floor:.3f} s")
            check(f"{megabytes} MB of output, peak MB", peak, "<=", 32)
            log.unlink()

        real, small, large = (generate(folder, "esmf", rows) for rows in (900, 20_000, 200_000))
        peer, peer_peak = measure([python, "-c", PEER, large], 3)
        for view, flags in (("tree", ()), ("flat", ("--flat",))):
            (ours, peak), (tenth, _) = show(large, 7, *flags), show(small, 15, *flags)
            basis = f"{ours:.3f} s against {peer:.2f} s"
            check(f"200,000 rows, {view}, times faster than access-profiling", peer / ours, ">=", 20, basis)
            check(f"200,000 rows, {view}, peak MB", peak, "<=", 150, f"against {peer_peak:.0f} MB")
            check(f"200,000 rows, {view}, times the cost of 20,000", ours / tenth, "<=", 12)

        (peer, _), (ours, _) = measure([python, "-c", PEER, real], 3), show(real, 31)
        check("900 rows, times faster than access-profiling", peer / ours, ">=", 200, f"{ours * 1000:.1f} ms against {peer:.2f} s")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
