"""Where a run's time and energy went, and what changed.

    run = sampler.load("archive/", simulated="30d")
    run.regions()

    with sampler.Meter(label="train") as meter:
        train()
    meter.joules

Keywords are named as the flags of the `sampler` command are, and take the same text.
"""

from ._display import Page, Plot, Tables
from ._meter import Meter
from ._native import VERSION, Error
from ._run import Run, load
from ._studies import Comparison, Layout, Scaling, Trend, compare, layout, scale, trend
from ._warn import SamplerWarning
from ._window import Window, window

__version__ = VERSION

__all__ = [
    "Comparison",
    "Error",
    "Layout",
    "Meter",
    "Page",
    "Plot",
    "Run",
    "SamplerWarning",
    "Scaling",
    "Tables",
    "Trend",
    "Window",
    "compare",
    "layout",
    "load",
    "scale",
    "trend",
    "window",
]
