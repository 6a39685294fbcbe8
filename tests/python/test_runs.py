"""Reading a run, and its tables."""

import io
import os
import shutil
import signal
import subprocess
import sys
import threading

import pandas
import pytest
from conftest import EXAMPLES, ROOT, command, printed_json

import sampler

SUMMARY = EXAMPLES / "ESMF_Profile.summary"
TRAIN = EXAMPLES / "recording/train.json"
FIXTURES = [
    path
    for top in [EXAMPLES, ROOT / "tests/fixtures"]
    for path in sorted(top.rglob("*"))
    if not {"snapshots", "notebooks", "__pycache__"} & set(path.parts)
]


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: str(path.relative_to(ROOT)))
def test_the_summary_is_the_commands(path, unwarned):
    shown = command("show", path, "--format", "json")
    if shown.returncode == 0:
        run = sampler.load(path)
        assert run.summary == printed_json("show", path)
        if not run.runs:
            assert run.to_xarray().indexes["region"].is_unique
    else:
        with pytest.raises(sampler.Error) as raised:
            sampler.load(path)
        assert str(raised.value).split(";")[0] in shown.stderr


def test_keywords_are_the_flags():
    run = sampler.load(EXAMPLES / "experiment", simulated="30d", cores=300, segments=range(1, 3))
    flags = ["--simulated", "30d", "--cores", "300", "--segments", "1..2"]
    assert run.summary == printed_json("show", EXAMPLES / "experiment", *flags)
    assert (run.cores, run.seconds) == (300, run.summary["run"]["seconds"])


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"core": 4}, TypeError, "try cores="),
        ({"cores": 0}, sampler.Error, "'0' for 'cores='"),
        ({"simulated": 30}, sampler.Error, "as in 30d"),
        ({"segments": []}, sampler.Error, "segments is empty"),
        ({"region": "--absent"}, sampler.Error, "no region named `--absent`"),
    ],
)
def test_a_bad_keyword_is_named(options, kind, words):
    with pytest.raises(kind, match=words):
        sampler.load(SUMMARY, **options)


def test_what_the_command_warns_of_is_a_warning_at_the_callers_line(tmp_path):
    journal = tmp_path / "cut.summary"
    journal.write_text(SUMMARY.read_text()[:-40])
    with pytest.warns(sampler.SamplerWarning) as said:
        run = sampler.load(journal)
    assert run.warnings
    assert set(run.warnings) <= {str(each.message) for each in said}
    assert said[0].filename == __file__


@pytest.mark.parametrize(
    ("path", "method", "table"),
    [
        (SUMMARY, "components", "components"),
        (EXAMPLES / "experiment", "segments", "segments"),
        (TRAIN, "windows", "windows"),
        (TRAIN, "energy", "energy"),
    ],
)
def test_a_table_is_the_commands_csv(path, method, table, unwarned):
    csv = command("show", path, "--table", table, "--format", "csv").stdout
    frame = getattr(sampler.load(path), method)()
    assert len(frame) > 1
    pandas.testing.assert_frame_equal(frame, pandas.read_csv(io.StringIO(csv)), check_dtype=False, rtol=1e-12)


def test_regions_have_their_paths_and_flat_ones_are_merged():
    run = sampler.load(SUMMARY)
    expected = run.summary["profiles"][0]["regions"]
    regions = run.regions()
    assert list(regions["path"]) == [tuple(each["path"]) for each in expected]
    assert list(regions["mean"]) == [each["mean"] for each in expected]
    flat = printed_json("show", SUMMARY, "--flat")["profiles"][0]["regions"]
    assert list(run.regions(flat=True)["total"]) == [each["total"] for each in flat]


def test_series_have_every_reading_and_a_log_has_none():
    run = sampler.load(TRAIN)
    series = run.series()
    power = series[(series["name"] == "cpu_power") & series["device"].isna()]
    expected = next(each for each in run.summary["series"] if each["name"] == "cpu_power" and not each["device"])
    assert (len(power), power["value"].max()) == (expected["samples"], expected["max"])
    assert str(series["time"].dt.tz) == "UTC"
    assert list(sampler.load(SUMMARY).series().columns) == list(series.columns)


def test_a_dataset_has_units_and_its_segments_add_up(unwarned):
    run = sampler.load(EXAMPLES / "experiment")
    data = run.to_xarray()
    assert list(data["segment"]) == [0, 1, 2]
    assert (data["mean"].dims, data["mean"].attrs) == (("region", "segment"), {"units": "s"})
    overall = run.regions(overall=True).set_index("name")
    assert float(data["mean"].sel(region="[ESMF]").sum()) == pytest.approx(overall.loc["[ESMF]", "mean"])
    assert sampler.load(SUMMARY).to_xarray()["mean"].dims == ("region",)


def test_names_stay_text(tmp_path):
    name = "=<img src=x onerror=alert(1)>$a$"
    stacks = tmp_path / "odd.folded"
    stacks.write_text(f"main;{name} 5\nmain;NA 3\nother;NA 2\n")
    run = sampler.load(stacks)
    assert name in list(run.regions()["name"])
    assert "<img" not in run._repr_html_()
    assert "&lt;img" in run._repr_html_()
    assert {name, "main > NA", "other > NA"} <= set(run.to_xarray()["region"].values)


def test_a_run_displays_as_the_command_prints_it():
    run = sampler.load(SUMMARY)
    assert repr(run) == command("show", SUMMARY).stdout
    assert str(run.show(flat=True, top=3)) == command("show", SUMMARY, "--flat", "--top", "3").stdout


def test_plots_are_those_of_the_report(tmp_path):
    command("report", TRAIN, "-o", tmp_path)
    run = sampler.load(TRAIN)
    assert sorted(run.plots) == sorted(path.stem for path in tmp_path.glob("*.png"))
    assert run.plot("energy").png == (tmp_path / "energy.png").read_bytes()
    run.plot("power").save(tmp_path / "power.svg")
    assert (tmp_path / "power.svg").read_text().startswith("<svg")
    with pytest.raises(sampler.Error, match="choose one of energy"):
        run.plot("absent")
    assert run.methods() in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize("name", ["ESMF_Profile.summary", "experiment"])
def test_what_is_passed_on_keeps_the_options_and_names_no_parent(tmp_path, name, unwarned):
    shutil.copytree(EXAMPLES, tmp_path / "private-project")
    run = sampler.load(tmp_path / "private-project" / name, cores=300)
    run.save(tmp_path / "saved.json")
    assert "private-project" not in (tmp_path / "saved.json").read_text() + run.plot().svg
    saved = sampler.load(tmp_path / "saved.json")
    assert (saved.name, saved.cores, saved.seconds) == (run.name, 300, run.seconds)
    assert saved.regions()["mean"].equals(run.regions()["mean"])


def test_saving_over_a_log_loses_nothing(tmp_path):
    log = shutil.copy(SUMMARY, tmp_path)
    sampler.load(log).save(log)
    assert SUMMARY.read_bytes() in [path.read_bytes() for path in tmp_path.iterdir()]


def test_several_runs_have_no_figures_together():
    several = sampler.load(EXAMPLES / "scale")
    assert several.seconds is None
    assert [run.cores for run in several.runs] == [32, 64, 128, 256, 512]
    with pytest.raises(sampler.Error, match="pick one with run="):
        several.to_xarray()


def test_other_threads_run_during_a_reading(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    # The reading cannot end unless this thread gets the GIL.
    writer = threading.Thread(target=lambda: (tmp_path / "pipe").write_text(SUMMARY.read_text()))
    writer.start()
    assert sampler.load(tmp_path / "pipe").cores == 256
    writer.join()


def test_ctrl_c_interrupts_a_reading(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    script = "import sampler, signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\nsampler.load('pipe')"
    reader = subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    with (tmp_path / "pipe").open("w"):
        reader.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in reader.communicate(timeout=60)[1]


def test_extras_are_imported_only_when_used():
    script = f"""
import sys, sampler
run = sampler.load({str(SUMMARY)!r})
assert not {{"pandas", "xarray", "numpy"}} & set(sys.modules)
sys.modules["pandas"] = None
run.regions()
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False).stderr
    assert "pip install 'sampler-hpc[pandas]'" in said
