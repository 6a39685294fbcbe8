"""Our figures against those of the real access-profiling, from the same files."""

import pytest
from access.profiling import CICE5ProfilingParser, FMSProfilingParser
from access.profiling.esmf_parser import ESMFSummaryProfilingParser
from access.profiling.metrics import count, tavg, tmax, tmin
from conftest import EXAMPLES

import sampler


@pytest.mark.parametrize(
    ("parser", "path"),
    [
        (ESMFSummaryProfilingParser(), EXAMPLES / "ESMF_Profile.summary"),
        (FMSProfilingParser(), EXAMPLES / "scale/n128.out"),
        (CICE5ProfilingParser(), next(EXAMPLES.glob("experiment/output001/**/ice*"))),
    ],
)
def test_every_region_has_the_same_times(parser, path):
    theirs = parser.parse(path)
    ours = sampler.load(path).to_xarray(flat=True)
    assert len(theirs["region"]) > 3
    assert sorted(theirs["region"]) == sorted(ours["region"].values)
    ours = ours.sel(region=theirs["region"])
    for metric, name in [(tavg, "mean"), (tmin, "min"), (tmax, "max"), (count, "calls")]:
        if metric in theirs:
            assert list(ours[name].values) == pytest.approx(theirs[metric], rel=1e-9), name
