"""Several runs: what changed, how they scale, when a history stepped, and how to lay a model out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from . import _datasets, _frames, _native
from ._display import Result, Tables
from ._meter import Meter
from ._options import Path, flags, path_text
from ._run import Run
from ._warn import warn

if TYPE_CHECKING:
    import pandas
    import xarray
    from typing_extensions import Unpack

    from ._options import StudyOptions

Source = Path | Run | Meter
Sources = Source | Iterable[Source]


def _sources(given: Sources, what: str) -> list[_native.Run | str]:
    sources: list[_native.Run | str] = []
    for each in [given] if isinstance(given, (str, os.PathLike, Run, Meter)) else given:
        source = each.run if isinstance(each, Meter) else each
        sources.append(source._result if isinstance(source, Run) else path_text(source))
    if not sources:
        raise _native.Error(f"{what} is empty; give paths or runs, and check any pattern that found them")
    return sources


def compare(
    base: Sources,
    new: Sources | None = None,
    *,
    fail_over: str | None = None,
    region: str | Iterable[str] | None = None,
    **options: Unpack[StudyOptions],
) -> Comparison:
    """What changed from the `base` runs to the `new` ones, as `sampler compare` says.

    Each is a path, a run or a meter, or several of them as repeats; with repeats on both sides, changes get a 95%
    interval. Without `new`, the last of `base` is the new run. `fail_over="5%"` sets a gate, whose result is `verdict`.
    """
    before = _sources(base, "base")
    after = [] if new is None else _sources(new, "new")
    words = flags({"fail_over": fail_over, "region": region, **options})
    return Comparison(_native.Study.compare(before + after, len(before), words))


def scale(
    runs: Sources,
    *,
    region: str | None = None,
    weak: bool = False,
    efficiency: str | None = None,
    years: float | None = None,
    node_size: int | None = None,
    configurations: Iterable[str] | None = None,
    plot: str | Iterable[str] | None = None,
    **options: Unpack[StudyOptions],
) -> Scaling:
    """Speed-up, efficiency and cost by core count, as `sampler scale` gives them. Runs of equal cores are repeats."""
    words = flags({"region": region, "weak": weak, "efficiency": efficiency, "years": years, "node_size": node_size})
    words += flags({"configurations": configurations, "plot": plot, **options})
    return Scaling(_native.Study.scale(_sources(runs, "runs"), words))


def trend(
    runs: Sources,
    *,
    region: str | None = None,
    fail_over: str | None = None,
    **options: Unpack[StudyOptions],
) -> Trend:
    """When a history of runs became slower or faster, as `sampler trend` finds. One run stands for its segments."""
    words = flags({"region": region, "fail_over": fail_over, **options})
    return Trend(_native.Study.trend(_sources(runs, "runs"), words))


def layout(
    runs: Sources,
    *,
    budget: int | None = None,
    node_size: int | None = None,
    set: Mapping[str, int] | str | Iterable[str] | None = None,
    **options: Unpack[StudyOptions],
) -> Layout:
    """How to share cores between a coupled model's components, as `sampler layout` advises.

    The last run is the one to change. `set={"OCN": 384}` only predicts the layout with those ranks.
    """
    chosen = [f"{name}={ranks}" for name, ranks in set.items()] if isinstance(set, Mapping) else set
    words = flags({"budget": budget, "node_size": node_size, "set": chosen, **options})
    return Layout(_native.Study.layout(_sources(runs, "runs"), words))


class Study(Result):
    """A result that is of several runs."""

    _result: _native.Study

    def __init__(self, native: _native.Study) -> None:
        self._result = native
        warn(native.concerns())

    @property
    def lead(self) -> str:
        """The finding, in a sentence or two."""
        return str(self.summary["lead"])

    def show(self, *, all: bool = False) -> Tables:
        """What the command prints, with every row if `all`."""
        return Tables(*self._result.render(all))

    def _table(self, name: str) -> pandas.DataFrame:
        return _frames.frame(self._result.table(name))


def _with_paths(table: pandas.DataFrame, paths: Iterable[Iterable[str]]) -> pandas.DataFrame:
    """Names may hold the ` > ` that joins them in a CSV, so the tuples come from the summary."""
    table = table.reset_index(drop=True)
    table["path"] = _frames.frame({"path": [tuple(path) for path in paths]})["path"]
    return table


class Comparison(Study):
    """The result of `compare`."""

    @property
    def verdict(self) -> str:
        """`regression` if the gate failed, and `undecided` if the noise leaves it open."""
        return str(self.summary["verdict"])

    def totals(self) -> pandas.DataFrame:
        """The time, energy, windows' energy and throughput, before and after."""
        changes = self._table("changes")
        totals = changes[changes["kind"] != "region"].drop(columns=["profile", "occurrence"])
        return totals.rename(columns={"path": "name"})

    def regions(self) -> pandas.DataFrame:
        """Each region's and window's time, before and after."""
        changes = self._table("changes")
        regions = changes[changes["kind"] == "region"].drop(columns="kind")
        return _with_paths(regions, (each["path"] for each in self.summary["regions"]))

    def to_xarray(self) -> xarray.Dataset:
        """The regions' changes, over `region`."""
        return _datasets.of_comparison(self._table("changes"), self.summary)


class Scaling(Study):
    """The result of `scale`."""

    def runs(self) -> pandas.DataFrame:
        """One row for each core count."""
        return self._table("runs")

    def regions(self) -> pandas.DataFrame:
        """One row for each region at each core count."""
        each = [self.summary, *self.summary["others"]]
        paths = (region["path"] for study in each for region in study["regions"] for _ in study["runs"])
        return _with_paths(self._table("regions"), paths)

    def to_xarray(self) -> xarray.Dataset:
        """The runs' figures over `cores`, and `region_time` and its like over `region` too.

        Several configurations add the dimension `configuration`.
        """
        return _datasets.of_scaling(self.runs(), self._table("regions"), self.summary)


class Trend(Study):
    """The result of `trend`."""

    @property
    def verdict(self) -> str:
        """`regression` if the gate failed."""
        return str(self.summary["verdict"])

    def runs(self) -> pandas.DataFrame:
        """One row for each run, in order."""
        return self._table("runs")

    def steps(self) -> pandas.DataFrame:
        """Each lasting change of time or energy."""
        return self._table("steps")

    def to_xarray(self) -> xarray.Dataset:
        """The runs' figures, over `run`."""
        return _datasets.of_trend(self.runs(), self.summary)


class Layout(Study):
    """The result of `layout`."""

    @property
    def verdict(self) -> str:
        """`change`, `keep`, or `set` if ranks were given."""
        return str(self.summary["verdict"])

    def components(self) -> pandas.DataFrame:
        """Each component's ranks and time."""
        components = self._table("components")
        counts = [tuple(each["measured_at"]) for each in self.summary["components"]]
        components["measured_at"] = _frames.frame({"measured_at": counts})["measured_at"]
        return components

    def layouts(self) -> pandas.DataFrame:
        """The present layout, the advised one, the cheapest that is nearly as fast, and the best for other budgets."""
        return self._table("layouts")

    def to_xarray(self) -> xarray.Dataset:
        """The components' figures, over `component`."""
        return _datasets.of_layout(self.components(), self.summary)
