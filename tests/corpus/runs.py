#!/usr/bin/env python3
"""Checks which files are joined into runs, and their trends, on real folders and on small cases with known answers.

Usage: runs.py BINARY SHARED_DIR
"""

import json
import subprocess
import sys
from pathlib import Path

BINARY, SHARED = sys.argv[1], Path(sys.argv[2])
failures = []


def show(pattern):
    (path,) = SHARED.glob(pattern)
    return json.loads(subprocess.run([BINARY, "show", path, "--format", "json"], capture_output=True, check=True).stdout)


def result(*words):
    return json.loads(subprocess.run([BINARY, *words, "--format", "json"], capture_output=True, check=False).stdout)


def check(what, found, wanted):
    if found != wanted:
        failures.append(what)
        print(f"FAILED: {what}: {found}, wanted {wanted}")


def real_runs():
    runs = show("studies/seven-cases")["runs"]
    speeds = {run["name"].rsplit(".", 1)[1]: round(run["sypd"], 2) for run in runs}
    check("seven cases", speeds, {"069": 6.26, "070": 6.26, "072": 6.24, "073": 8.18, "074": 7.81, "075": 8.14, "064intel": 7.02})
    check("a history", [run["cores"] for run in show("studies/ufs-history")["runs"]], [560] * 16)
    layouts = {run["cores"]: round(run["seconds"]) for run in show("studies/narrm")["runs"]}
    check("E3SM's run loops", layouts, {896: 2648, 1792: 1413, 3392: 836, 6720: 535})
    lead = show("corpus/esmf-summary/cesm-omwg-1280.summary")["coupling"]["lead"]
    check(lead, "WAV: its 256 ranks wait for 94%" in lead, True)


def real_histories():
    cases = SHARED / "studies/seven-cases"
    for run in show("studies/seven-cases")["runs"]:
        check(f"steps within {run['name']}", result("trend", cases, "--run", run["name"])["steps"], [])
    step = result("trend", *sorted(cases.iterdir()))["steps"][0]
    check("the first step of the seven cases", (step["at"], round(step["change"], 2), step["cause"]), (46, -0.23, ["ATM"]))

    ufs = sorted(SHARED.glob("studies/ufs-history/*"))
    history = result("trend", *ufs)
    check("UFS's outlier and step", (history["outliers"], [step["at"] for step in history["steps"]]), ([10], [14]))
    check("a slow run after an outlier", result("compare", *ufs[:12], "--fail-over", "5%")["verdict"], "regression")
    for new in ufs[2:8]:
        others = [path for path in ufs[:14] if path != new]
        check(f"the gate on {new.name}", result("compare", *others, new, "--fail-over", "5%")["verdict"], "ok")

    ocean = result("scale", SHARED / "studies/narrm", "--region", "CPL:OCN_RUN")["runs"][-1]
    check("E3SM's ocean", (ocean["cores"], round(ocean["efficiency"], 3)), (1280, 0.726))


def real_layouts():
    def predicted(paths, counts):
        return result("layout", *paths, *(f"--set={name}={ranks}" for name, ranks in counts.items()))["predicted"]

    def check_prediction(name, paths, left_out, tolerance):
        run = result("layout", left_out)["present"]
        found = predicted(paths, {each["name"]: each["ranks"] for each in run["components"]})
        truth = run["predicted"]["seconds"]
        error = found["seconds"] / truth - 1
        print(f"{name}: {truth:.4g} s, predicted {found['low']:.4g} to {found['high']:.4g}, error {error:+.1%}")
        check(f"the prediction of {name}", (abs(error) < tolerance, found["low"] < truth < found["high"]), (True, True))

    narrm = {name: SHARED / f"studies/narrm/{name}.gz" for name in ["XS", "S", "M", "L"]}
    for name, path in narrm.items():
        check_prediction(name, [other for other in narrm.values() if other != path], path, 0.1)
    layouts = SHARED / "studies/layouts"
    check_prediction("NorESM", [layouts / "noresm-512.txt"], layouts / "noresm-1024.txt", 0.15)
    check_prediction("CESM", [layouts / "cesm-ocean-256.txt"], layouts / "cesm-ocean-384.txt", 0.15)
    advice = result("layout", layouts / "cesm-ocean-256.txt")
    check("the ranks of a slow ocean", [each["ranks"] for each in advice["components"] if each["name"] == "OCN"], [384])


def small_cases():
    def case(number):
        return show(f"cases/runs/{number}-*")

    def extent(summary):
        run = summary["run"]
        return run["seconds"], len(run["segments"]), (summary["throughput"] or {}).get("simulated_days"), run["cores"]

    check("a component on another's ranks", case("01")["coupling"]["bottleneck"], [])
    check("two cold starts", [(run["seconds"], run["simulated_days"]) for run in case("02")["runs"]], [(9000, 365), (12100, 730)])
    steps = [(row["mean"], row["self"]) for row in case("03")["profiles"][0]["regions"] if "step" in row["name"]]
    check("a differential profile", steps, [(165, 20)])
    check("GPTL's section by thread", len(case("04")["profiles"][0]["regions"]), 2)
    check("pasted rows", extent(case("05")), (600, 1, 30, 192))
    check("an ensemble", extent(case("06"))[:3], (310, 1, 0.25))
    live = case("07")
    check("a live experiment", (extent(live), "job 3 has not ended" in live["warnings"][0]), ((10800, 3, 1095, 96), True))
    check("a start and a restart", case("08")["run"]["seconds"], 28800)


real_runs()
real_histories()
real_layouts()
small_cases()
print(f"{len(failures)} checks of runs failed" if failures else "Every check of runs passed")
sys.exit(bool(failures))
