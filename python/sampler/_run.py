"""One run."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _datasets, _frames, _native
from ._display import Result, Tables
from ._options import Path, flags, path_text
from ._warn import warn

if TYPE_CHECKING:
    import pandas
    import xarray
    from typing_extensions import Unpack

    from ._options import RunOptions


def load(*paths: Path | Iterable[Path], **options: Unpack[RunOptions]) -> Run:
    """Reads logs, bundles, journals, folders or archives together, as `sampler show` does.

    The keywords are its flags: `cores=128`, `region="CPL:RUN_LOOP"`, `simulated="30d"`, `segments="1.."`, `run=`,
    and the energy models' `disk=`, `cpu_watts=`, `carbon_intensity=` and so on. Bad input raises `sampler.Error`.
    """
    names: list[str] = []
    for each in paths:
        names += [path_text(each)] if isinstance(each, (str, os.PathLike)) else map(path_text, each)
    if not names:
        raise _native.Error("there is nothing to read; give a path, and check any pattern that found the files")
    run = _native.Run.read(names, flags(options))
    warn(run.concerns())
    return Run(run)


class Run(Result):
    """A run's figures. Times are seconds, energy is joules, shares are fractions, and what is unknown is None or NaN."""

    _result: _native.Run

    def __init__(self, native: _native.Run) -> None:
        self._result = native

    @property
    def name(self) -> str:
        """That of its file or folder, or the one that it was recorded under."""
        return self._result.name

    @property
    def seconds(self) -> float | None:
        """Its wall time."""
        return self._result.seconds

    @property
    def cores(self) -> int | None:
        """The cores that it had."""
        return self._result.cores

    @property
    def joules(self) -> float | None:
        """Its energy. `energy()` says how much of that is measured, and how much modelled."""
        return self._result.joules

    @property
    def runs(self) -> list[Run]:
        """Each run, where the paths held several; this one then has no figures of its own."""
        return [Run(each) for each in self._result.runs()]

    def show(
        self,
        table: str | None = None,
        *,
        flat: bool = False,
        all: bool = False,
        top: int | None = None,
        depth: int | None = None,
        filter: str | None = None,
    ) -> Tables:
        """What `sampler show` prints with these flags."""
        options = {"table": table, "flat": flat, "all": all, "top": top, "depth": depth, "filter": filter}
        return Tables(*self._result.render(flags(options)))

    def regions(self, flat: bool = False, *, overall: bool = False) -> pandas.DataFrame:
        """Each region of each file's table, with its `path` as a tuple. `flat` merges those of one name.

        With `overall`, only the tables that stand for the whole run: sums over segments, and ranks combined.
        """
        return _frames.regions(self._result.regions(flat, overall)[0])

    def table(self, name: str) -> pandas.DataFrame:
        """Any table of `sampler show --table NAME`, with the columns of its CSV."""
        return self.regions() if name == "regions" else _frames.frame(self._result.table(name))

    def components(self) -> pandas.DataFrame:
        """Each component of a coupled model. For the CPU, memory, GPU and disk, see `energy()`."""
        return self.table("components")

    def energy(self) -> pandas.DataFrame:
        """The joules of the CPU, memory, GPU and disk, and how each was arrived at."""
        return self.table("energy")

    def segments(self) -> pandas.DataFrame:
        """Each job of a restarted run."""
        return self.table("segments")

    def windows(self) -> pandas.DataFrame:
        """Each occurrence of each marked window. `table("window-totals")` adds up those of one name."""
        return self.table("windows")

    def series(self) -> pandas.DataFrame:
        """Every reading of power and of the system's metrics, one to a row."""
        return _frames.series(self._result.series_csv())

    def to_xarray(self, flat: bool = False) -> xarray.Dataset:
        """The regions that `show` prints, over `region`, and `segment` if there are several. Each has its `units`."""
        data = _datasets.of_run(self._result.regions_by_segment(flat), self.summary)
        return data.assign_attrs(run=self.name)

    def methods(self) -> str:
        """A paragraph for a paper: the hardware, the time, the energy, and what was measured, modelled or left out."""
        return self._result.methods()

    def save(self, path: Path) -> None:
        """Writes it as a bundle, compressed if the name ends in `.gz`. Another run of that name is moved aside."""
        self._result.save(path_text(path))

    def __reduce__(self) -> tuple[object, tuple[str, str]]:
        """A worker process can return it."""
        return _from_bundle, (self.name, self._result.to_bundle())


def _from_bundle(name: str, text: str) -> Run:
    return Run(_native.Run.from_bundle(name, text))
