"""`compare`, `scale` and `trend`."""

import pytest
from conftest import EXAMPLES, printed_json

import sampler

pytestmark = pytest.mark.usefixtures("unwarned")


@pytest.fixture(autouse=True)
def _in_examples(monkeypatch):
    monkeypatch.chdir(EXAMPLES)


def paths(pattern):
    return sorted(path.relative_to(EXAMPLES) for path in EXAMPLES.glob(pattern))


def test_a_comparison_is_the_commands(tmp_path):
    base, new = paths("compare/main-*"), "compare/branch.summary"
    comparison = sampler.compare(base=base, new=[new], fail_over="5%")
    expected = printed_json("compare", *base, "--new", new, "--fail-over", "5%", "--report", tmp_path)
    assert comparison.summary == expected
    assert comparison.verdict == "regression"
    assert sorted(comparison.plots) == sorted(path.stem for path in tmp_path.glob("*.png"))

    assert comparison.totals().set_index("name").loc["time", "change"] == expected["seconds"]["change"]
    regions, data = comparison.regions(), comparison.to_xarray()
    assert list(regions["path"]) == [tuple(each["path"]) for each in expected["regions"]]
    assert list(data["new"].values) == [each["new"] for each in expected["regions"]]
    assert data["new"].attrs["units"] == "s"


def test_loaded_runs_stand_for_their_paths_and_keep_their_options():
    files = paths("scale/*")
    runs = [sampler.load(path, cores=2 * sampler.load(path).cores) for path in files]
    of_runs, of_files = sampler.scale(runs).runs(), sampler.scale(files).runs()
    assert list(of_runs["cores"]) == list(2 * of_files["cores"])
    assert list(of_runs["speedup"]) == list(of_files["speedup"])


def test_a_scaling_study_has_a_cores_dimension(tmp_path):
    study = sampler.scale(paths("scale/*"), simulated="5d", efficiency="80%")
    flags = ["--simulated", "5d", "--efficiency", "80%", "--report", tmp_path]
    expected = printed_json("scale", *paths("scale/*"), *flags)
    assert study.summary == expected
    data = study.to_xarray()
    assert list(data["cores"]) == [32, 64, 128, 256, 512]
    assert list(data["sypd"].values) == [run["sypd"] for run in expected["runs"]]
    for index, region in enumerate(expected["regions"]):
        assert list(data["region_time"][index].values) == region["seconds"]
    assert len(study.regions()) == data["region_time"].size


def test_a_trend_has_its_runs_and_steps():
    history = sampler.trend(paths("history/*"))
    assert history.lead == printed_json("trend", *paths("history/*"))["lead"]
    assert (len(history.runs()), len(history.steps())) == (20, 1)
    assert list(history.to_xarray()["seconds"].values) == list(history.runs()["seconds"])


def test_an_empty_side_is_an_error():
    with pytest.raises(sampler.Error, match="new is empty"):
        sampler.compare(paths("compare/main-*"), paths("absent-*"))


def test_meters_of_one_label_are_repeats(host):
    def measured(joules):
        with host.meter("train") as meter:
            host.spend(joules)
        return meter

    comparison = sampler.compare([measured(each) for each in (1.0, 1.1, 0.9)], [measured(each) for each in (2, 2.1, 1.9)])
    energy = comparison.totals().set_index("name").loc["total"]
    assert (energy["base"], energy["new"]) == pytest.approx((1.0, 2.0))
    assert energy["change_low"] > 0.5
    assert len({run["name"] for run in comparison.summary["runs"]}) == 6


def test_energy_that_is_modelled_with_other_settings_is_not_compared():
    runs = [sampler.load("recording/train.json", disk_idle_watts=watts) for watts in (2, 5)]
    comparison = sampler.compare(*runs)
    assert comparison.summary["energy"]["joules"]["change"] is None
    assert any("Disk energy is modelled with different settings" in each for each in comparison.warnings)
    assert list(sampler.trend([runs[0], runs[1], runs[1]]).runs()["joules"].isna()) == [True, False, False]
    assert any("not measured or modelled alike" in each for each in sampler.scale(runs, cores=[1, 2]).warnings)


def test_a_layout_is_the_commands(tmp_path):
    files = ["layout/small.txt", "layout/large.txt"]
    advice = sampler.layout(files, budget=1024)
    expected = printed_json("layout", *files, "--budget", "1024", "--report", tmp_path)
    assert (advice.summary, advice.verdict) == (expected, "change")
    assert sorted(advice.plots) == sorted(path.stem for path in tmp_path.glob("*.png"))
    assert advice.components().set_index("name").loc["OCN", "measured_at"] == (64, 128)
    assert advice.layouts().set_index("layout").loc["advised", "sypd"] == expected["predicted"]["sypd"]
    assert sampler.layout(files, set={"OCN": 192}).to_xarray()["ranks"].sel(component="OCN") == 192


def test_configurations_are_a_dimension():
    study = sampler.scale(paths("scale/*"), configurations="a,a,b,b,b".split(","), simulated="5d", years=10)
    data = study.to_xarray()
    assert data["speedup"].sel(configuration="b", cores=128) == 1
    assert data["region_time"].dims == ("configuration", "region", "cores")
    assert list(study.regions()["configuration"].unique()) == ["a", "b"]
    assert list(study.runs()["planned_core_hours"]) == list(10 * study.runs()["chsy"])
