#!/usr/bin/env python3
"""Measure what `record` costs, against reading the same files and doing nothing with them, and check the targets.

usage: record.py BINARY
"""
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SECONDS = 12
MILLION = 1_000_000


def thread_cpu(pid: int) -> float:
    """The CPU seconds of a running process's living threads, without its children's."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def peak_megabytes(pid: int) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def made_up_host(folder: Path, gpus: int) -> dict:
    """Two sockets with their memory, and GPUs of the made-up NVML library. Returns the variables that load it."""
    for zone, name in [("0", "package-0"), ("0:0", "dram"), ("1", "package-1"), ("1:0", "dram")]:
        path = folder / f"sys/class/powercap/intel-rapl:{zone}"
        path.mkdir(parents=True)
        for file, text in [("name", name), ("energy_uj", 123456789012), ("max_energy_range_uj", 262143328850)]:
            (path / file).write_text(f"{text}\n")
    for gpu in range(gpus):
        (folder / f"gpu/{gpu}").mkdir(parents=True)
        for file, text in [("energy", 123456789012), ("power", 250000), ("util", 90), ("free", 8 * 10**9)]:
            (folder / f"gpu/{gpu}/{file}").write_text(f"{text}\n")
    source = HERE.parent / "fixtures/sensors/nvml.c"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", folder / "libnvidia-ml.so.1", source], check=True)
    return {**os.environ, "LD_LIBRARY_PATH": str(folder), "FAKE_NVML": str(folder / "gpu")}


def main(binary: str) -> int:
    results = []

    def check(what: str, figure: float, target: float | None, basis: str = "") -> None:
        results.append(target is None or figure <= target)
        verdict, goal = ("    ", "") if target is None else ("ok  " if results[-1] else "MISS", f" (target <= {target:g})")
        print(f"{verdict} {what}: {figure:.2f}{goal} {basis}", flush=True)

    def start(flags: list, command: list, env: dict | None = None, **streams) -> subprocess.Popen:
        return subprocess.Popen([binary, "record", *flags, "--", *command], env=env, stderr=subprocess.DEVNULL, **streams)

    def cpu_for_a_sample(flags: list, env: dict | None) -> float:
        """In microseconds, once the recording has settled."""
        recorder = start(["--interval", "100ms", *flags], ["cat"], env, stdin=subprocess.PIPE)
        time.sleep(2.5)
        before = thread_cpu(recorder.pid)
        time.sleep(SECONDS)
        spent = thread_cpu(recorder.pid) - before
        recorder.communicate()
        return spent * 1e6 / (10 * SECONDS)

    def median_milliseconds(launch) -> float:
        times = []
        for _ in range(100):
            began = time.perf_counter()
            launch().wait()
            times.append(time.perf_counter() - began)
        return statistics.median(times) * 1e3

    def peak_over(samples: int) -> tuple[float, int]:
        """Peak megabytes until the process has gone, finalising included, and the samples that it took."""
        recorder = start(["--interval", "10us", "-o", "long.json"], ["cat"], stdin=subprocess.PIPE)
        journal, rows, rest, peak = None, 0, b"", 0.0
        while rows < samples:
            time.sleep(0.05)
            journal = journal or (open("long.json.partial", "rb") if os.path.exists("long.json.partial") else None)
            *lines, rest = (rest + (journal.read() if journal else b"")).split(b"\n")
            rows += sum(line[: line.index(b"]")].count(b",") + 1 for line in lines if line.startswith(b'{"chunk":{"times"'))
        recorder.stdin.close()
        while recorder.poll() is None:
            try:
                peak = peak_megabytes(recorder.pid)
            except (OSError, TypeError):
                pass
            time.sleep(0.001)
        return peak, rows

    binary = os.path.abspath(binary)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run(["cc", "-O2", "-o", "floor", HERE / "floor.c"], check=True)
        floor = float(re.search(r"us_per_sample=(\S+)", subprocess.check_output(["./floor", "10", str(10 * SECONDS)], text=True))[1])
        bare = median_milliseconds(lambda: subprocess.Popen(["true"]))
        with_gpus = made_up_host(Path(folder), gpus=4)
        for what, flags, env in [("this host", [], None), ("4 made-up zones and 4 made-up GPUs", ["--sysfs", "sys"], with_gpus)]:
            own = cpu_for_a_sample(flags, env)
            check(f"CPU for a sample at 10 Hz over the floor's, {what}", own / floor, None if env else 2, f"[{own:.0f} us, {floor:.0f} us]")
            added = median_milliseconds(lambda: start(flags, ["true"], env)) - bare
            check(f"ms added to `true`, {what}", added, None if env else 10)

        (short, few), (long, many) = peak_over(MILLION // 100), peak_over(MILLION)
        check(f"MB resident over {many:,} samples, finalising included", long, 16)
        check(f"MB more than over {few:,} samples", long - short, 1)

        # A 48-hour run takes under 20,000 samples, as a test of the schedule shows; every counter here moves at full speed.
        start(["--sysfs", "sys", "-o", "wide.json"], ["true"], with_gpus).wait()
        channels = next(each["recording"]["channels"] for each in json.load(open("wide.json"))["sections"] if "channels" in each.get("recording", {}))
        widest = len("-262143328850,")
        check(f"MB at most in a 48-hour bundle of {len(channels)} channels", 20_000 * (len(channels) + 1) * widest / 1e6, 20)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
