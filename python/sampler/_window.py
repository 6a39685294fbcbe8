"""A named part of a program's work."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _gpu, _native
from ._decorate import Function, decorate
from ._warn import warn

if TYPE_CHECKING:
    from ._meter import Meter

# The meters that this process has begun and not ended, the latest last.
running: list[Meter] = []
os.register_at_fork(after_in_child=running.clear)


def window(name: str) -> Window:
    """Marks a part of the program, as a `with` block or a decorator.

    It goes to the meters that are running, or else to the job that `sampler record` is recording. With neither it does
    nothing, so it can stay in a library.
    """
    return Window(name, None)


class Window:
    """A part of the work. Its figures are None until it has ended, and stay so if no meter measured it."""

    def __init__(self, name: str, meter: Meter | None) -> None:
        if not isinstance(name, str):
            raise TypeError('a window needs a name, as in window("epoch")')
        self.name = name
        self._meter = meter
        self._measurement: _native.Measurement | None = None
        # While it is open, its meters' own windows.
        self._opened: list[tuple[_native.Meter, _native.Window | None]] | None = None

    def __enter__(self) -> Window:
        if self._opened is not None:
            raise _native.Error(f"the window {self.name!r} is open already; call `window` anew for each use")
        meters = self._meters()
        if meters or "SAMPLER_MARKS" in os.environ:
            _gpu.wait()
        if not meters:
            _native.mark(True, self.name)
        self._measurement = None
        self._opened = [(meter, meter.window(self.name)) for meter in meters]
        return self

    def _meters(self) -> list[_native.Meter]:
        if self._meter is None:
            # Another thread may be ending one.
            return [own for meter in list(running) if (own := meter._meter)]
        # In a forked child the meter is still its parent's.
        return [self._meter._started()] if self._meter._pid == os.getpid() else []

    def __exit__(self, *exception: object) -> None:
        opened, self._opened = self._opened or [], None
        if opened or "SAMPLER_MARKS" in os.environ:
            _gpu.wait()
        if not opened:
            _native.mark(False, self.name)
        for meter, own in opened:
            self._measurement = own.end() if own else None
            warn(meter.take_warnings())
        if self._measurement:
            warn_of_model(self._measurement.cpu_problem())

    def __call__(self, function: Function) -> Function:
        return decorate(function, lambda: Window(self.name, self._meter))

    @property
    def seconds(self) -> float | None:
        """Its length."""
        return self._measurement.seconds if self._measurement else None

    @property
    def joules(self) -> float | None:
        """The energy of the CPU, memory, GPU and disk together, as far as each is known."""
        return self._measurement.joules if self._measurement else None

    @property
    def grams(self) -> float | None:
        """Its emissions in CO2 equivalent, if the meter was given a `carbon_intensity`."""
        return self._measurement.grams if self._measurement else None

    @property
    def resolved(self) -> bool | None:
        """Whether it was long enough for its sensors; None if nothing was measured."""
        return self._measurement.resolved if self._measurement else None

    @property
    def components(self) -> dict[str, float | None]:
        """The joules of `cpu`, `dram`, `gpu` and `disk`."""
        return {name: joules for name, joules, _ in self._each_component()}

    @property
    def methods(self) -> dict[str, str]:
        """How each was arrived at: `counter`, `integrated`, `model`, `mixed` or `missing`."""
        return {name: method for name, _, method in self._each_component()}

    def _each_component(self) -> list[tuple[str, float | None, str]]:
        return self._measurement.components() if self._measurement else []

    def __repr__(self) -> str:
        return f"<sampler.Window {self.name!r}: {self._measurement.text() if self._measurement else 'not measured'}>"


_said: set[str] = set()


def warn_of_model(reason: str | None) -> None:
    """A bare number does not show that it is only a model's, so that is said once."""
    if reason and reason not in _said:
        _said.add(reason)
        warn([f"the CPU's energy is not measured: {reason}"])
