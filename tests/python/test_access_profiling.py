"""Our figures against those of the real access-profiling, from the same files."""

import pytest
from access.profiling import CICE5ProfilingParser, FMSProfilingParser
from access.profiling.esmf_parser import ESMFSummaryProfilingParser
from access.profiling.metrics import count, tavg, tmax, tmin
from conftest import EXAMPLES

import sampler

CICE = "".join(
    f"Timer {number:3}: {name:>9} {seconds:10.2f} seconds\n"
    f"  Timer stats (node): min = {seconds * 0.9:10.2f} seconds\n"
    f"                      max = {seconds:10.2f} seconds\n"
    f"                      mean= {seconds * 0.96:10.2f} seconds\n"
    for number, (name, seconds) in enumerate([("Total", 812), ("TimeLoop", 790), ("Dynamics", 301), ("Thermo", 95)], 1)
)


@pytest.mark.parametrize(
    ("parser", "text"),
    [
        (ESMFSummaryProfilingParser(), (EXAMPLES / "compare/main-1.summary").read_text()),
        (FMSProfilingParser(has_hits=False), (EXAMPLES / "scale/n128.out").read_text()),
        (FMSProfilingParser(), (EXAMPLES / "experiment/output001/ocean.out").read_text()),
        (CICE5ProfilingParser(), CICE),
    ],
    ids=["esmf", "fms", "fms with hits", "cice"],
)
def test_every_region_has_the_same_times(parser, text, tmp_path):
    path = tmp_path / "log"
    path.write_text(text)
    theirs = parser.parse(path)
    ours = sampler.load(path).to_xarray(flat=True)
    assert len(theirs["region"]) > 3
    assert sorted(theirs["region"]) == sorted(ours["region"].values)
    ours = ours.sel(region=theirs["region"])
    for metric, name in [(tavg, "mean"), (tmin, "min"), (tmax, "max"), (count, "calls")]:
        if metric in theirs:
            assert list(ours[name].values) == pytest.approx(theirs[metric], rel=1e-9), name
