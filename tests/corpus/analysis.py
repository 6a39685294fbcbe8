#!/usr/bin/env python3
"""Checks compare, scale, throughput, the coupled balance and reports against real model logs.

Usage: analysis.py BINARY CORPUS_DIR
"""

import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

BINARY, CORPUS = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
failures = []


def check(passed, what):
    if not passed:
        failures.append(what)
        print(f"FAILED: {what}")


def run(*args):
    return subprocess.run([BINARY, *args], capture_output=True, text=True, check=False)


def result(*args):
    ran = run(*args, "--format", "json")
    if ran.returncode not in (0, 1):
        sys.exit(f"sampler {' '.join(map(str, args))}: {ran.stderr}")
    return ran.returncode, json.loads(ran.stdout)


def files(pattern):
    return sorted(CORPUS.glob(pattern)) or sys.exit(f"{CORPUS} has no {pattern}")


def slowed(path, row, time):
    """The file with the times of the rows that match `row` made 20% longer."""
    def longer(match):
        return f"{float(match[0]) * 1.2:.4f}"

    lines = path.read_text().splitlines(keepends=True)
    return "".join(re.sub(time, longer, line) if re.match(row, line) else line for line in lines)


def noise_passes_and_a_slower_ocean_fails(folder):
    for repeats, ocean in [
        (files("cime/cesm3-derecho-segments/*"), r"\s*OCN Run Time"),
        (files("esmf-summary/cesm-dev-coupled-*"), r"\s*\[OCN\] RunPhase1"),
    ]:
        for base, new in itertools.permutations(repeats, 2):
            check(result("compare", base, new, "--fail-over", "5%")[0] == 0, f"{new.name} passes against {base.name}")
        for new in repeats:
            others = [path for path in repeats if path != new]
            check(result("compare", *others, new, "--fail-over", "5%")[0] == 0, f"{new.name} passes against the others")
            slow = folder / "slow"
            slow.write_text(slowed(new, ocean, r"\d+\.\d+"))
            status, compared = result("compare", *others, slow, "--fail-over", "5%")
            failed = [region["path"][-1] for region in compared["regions"] if region["verdict"] == "regression"]
            check(status == 1 and all("OCN" in name for name in failed), f"the slowed ocean of {new.name} fails")
            check("OCN" in compared["lead"], f"the slowed ocean of {new.name} is named: {compared['lead']}")


def scaling_matches_known_figures():
    runs = result("scale", *files("fms/scaling-strong/*"))[1]["runs"]
    found = [round(each["efficiency"], 3) for each in runs]
    check(found == [1, 0.693, 0.449, 0.254], f"MOM6's efficiencies: {found}")
    scream = files("gptl-summary/scream-frontier/*")
    runs = result("scale", *scream, "--region", "CPL:RUN_LOOP", "--simulated", "0.5d")[1]["runs"]
    found = [round(each["sdpd"], 1) for each in runs]
    check(found == [58.3, 103.7, 175.6, 283.2, 419.5], f"SCREAM's published simulated days a day: {found}")


def throughput_matches_what_cime_prints():
    for path in files("cime/**/*.txt"):
        text, summary = path.read_text(), result("show", path)[1]
        sypd, chsy = (float(re.search(rf"Model {name}:\s+(\S+)", text)[1]) for name in ("Throughput", "Cost"))
        # Where CIME dropped the fraction of a day, its figures are out by the ratio of the lengths.
        ratio = summary["throughput"]["simulated_days"] / float(re.search(r"run.length\s*: (\S+)", text)[1])
        check(abs(ratio - 1) < 1e-6 or summary["warnings"], f"{path.name}: a corrected length has a warning")
        check(abs(summary["throughput"]["sypd"] / ratio - sypd) <= 0.00501, f"{path.name}: SYPD")
        # A site may cost fewer cores than the run had ranks.
        chsy *= summary["run"]["cores"] / int(re.search(r"cost estimate : (\d+)", text)[1])
        check(abs(summary["throughput"]["chsy"] * ratio / chsy - 1) < 1e-4, f"{path.name}: CHSY")


def the_ocean_waits_for_atmosphere_and_ice():
    for path in files("esmf-summary/cesm-dev-coupled-*") + files("cime/cesm3-derecho-segments/*"):
        coupling = result("show", path)[1]["coupling"]
        check(coupling["components"][0]["name"] == "OCN", f"{path.name}: the ocean has the largest time")
        check(coupling["bottleneck"] == ["ATM", "ICE"], f"{path.name}: {coupling['lead']}")
        check(0.05 < coupling["waiting_share"] < 0.15, f"{path.name}: about a tenth of the cost is waiting")


def every_log_can_be_drawn_and_exported(folder):
    for index, path in enumerate(path for path in files("*/**/*") if path.is_file()):
        shown = run("show", path, "--format", "json")
        if shown.returncode != 0 or not json.loads(shown.stdout)["profiles"]:
            continue
        report = folder / str(index)
        check(run("report", path, "-o", report, "--svg").returncode == 0, f"{path.name}: report")
        check([ElementTree.parse(plot) for plot in report.glob("*.svg")], f"{path.name}: a plot in well-formed SVG")
        profiles = json.loads(run("export", path, "--to", "speedscope").stdout)["profiles"]
        check(all(weight > 0 for each in profiles for weight in each["weights"]), f"{path.name}: speedscope")
        check(json.loads(run("export", path, "--to", "trace").stdout)["traceEvents"], f"{path.name}: trace")


with tempfile.TemporaryDirectory() as scratch:
    noise_passes_and_a_slower_ocean_fails(Path(scratch))
    scaling_matches_known_figures()
    throughput_matches_what_cime_prints()
    the_ocean_waits_for_atmosphere_and_ice()
    every_log_can_be_drawn_and_exported(Path(scratch))
print(f"{len(failures)} checks of the analysis failed" if failures else "Every check of the analysis passed")
sys.exit(bool(failures))
