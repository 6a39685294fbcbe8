"""Measures the running program."""

from __future__ import annotations

import os
import sys
from threading import RLock, get_ident
from typing import TYPE_CHECKING

from . import _gpu, _native
from ._decorate import Function, decorate
from ._options import Path, flags
from ._run import Run
from ._warn import warn
from ._window import Window, running, warn_of_model

if TYPE_CHECKING:
    from types import TracebackType

    from typing_extensions import Unpack

    from ._options import MeterOptions

FAILED = 1
INTERRUPTED = 130
SEVERAL_THREADS = (
    "several threads use one meter at once, and its run is only of the last calls that overlapped; "
    "put one meter around them all, and give each a window"
)


class Meter:
    """Measures this process and its children, from a thread that needs no GIL.

        with sampler.Meter(label="train") as meter:
            with meter.window("epoch") as epoch:
                ...
            print(epoch.joules)
        meter.save("run.json")

    It is a decorator too, and has `begin` and `end`. Each use makes a new run. The keywords are the flags of
    `sampler record`: `interval="50ms"`, `disk="nvme"`, `carbon_intensity=`, `pue=`, `sysfs=` and so on.
    """

    def __init__(self, label: str | None = None, **options: Unpack[MeterOptions]) -> None:
        if not isinstance(label, str | None):
            raise TypeError("a meter's label is text; as a decorator, write @sampler.Meter()")
        self.label = label or _script_name()
        self._setup = _native.Setup(self.label, flags(options))
        self._meter: _native.Meter | None = None
        self._run: Run | None = None
        self._pid = os.getpid()
        self._lock = RLock()
        # Uses may nest or overlap, as the calls of a decorated function do. The run then lasts until the last has ended.
        self._uses = 0
        self._status = 0
        self._thread = 0
        self._handled_before: BaseException | None = None

    def begin(self) -> None:
        """Starts to measure."""
        with self._own_lock():
            if self._is_running():
                raise _native.Error(f"the meter {self.label!r} is running already; end it first, or use a window")
            _gpu.wait()
            self._meter = self._setup.start()
            self._run = None
            self._uses, self._status, self._thread = 1, 0, get_ident()
            self._handled_before = sys.exc_info()[1]
            running.append(self)

    def end(self) -> Run:
        """Stops measuring, and gives the run. In the `finally` of work that raised, that run has failed."""
        with self._own_lock():
            error = sys.exc_info()[1]
            return self._end(None if error is self._handled_before else error)

    def _end(self, error: BaseException | None) -> Run:
        meter = self._started()
        status = self._status or _status_of(error)
        _gpu.wait()
        run = self._run = Run(meter.run(status))
        self._meter = None
        running.remove(self)
        warn(run.warnings if status == 0 else [])
        cpu = run.summary["energy"]["components"]["cpu"]
        warn_of_model(cpu["reason"] if cpu["method"] == "model" else None)
        return run

    def _own_lock(self) -> RLock:
        """A forked child starts afresh: the run is its parent's, and the lock may be held by a thread that it lacks."""
        if self._pid != os.getpid():
            self._lock, self._meter, self._pid = RLock(), None, os.getpid()
        return self._lock

    def _is_running(self) -> bool:
        return self._meter is not None and self._pid == os.getpid()

    def _started(self) -> _native.Meter:
        if self._meter is None:
            raise _native.Error(f"the meter {self.label!r} is not running; use it in a `with` block, or call begin()")
        return self._meter

    def __enter__(self) -> Meter:
        with self._own_lock():
            if not self._is_running():
                self.begin()
                return self
            self._uses += 1
        if self._thread != get_ident():
            warn([SEVERAL_THREADS])
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._own_lock():
            if self._is_running():
                self._status = self._status or _status_of(error)
                self._uses -= 1
                if self._uses == 0:
                    self._end(error)

    def __call__(self, function: Function) -> Function:
        return decorate(function, lambda: self)

    def window(self, name: str) -> Window:
        """A part of the run, as a `with` block or a decorator. Windows may nest, repeat and overlap."""
        return Window(name, self)

    @property
    def run(self) -> Run:
        """The last run, or while the meter is running, the run so far, which is marked incomplete."""
        if self._run is not None:
            return self._run
        return Run(self._started().run(None))

    @property
    def seconds(self) -> float | None:
        """The run's length."""
        return self.run.seconds

    @property
    def joules(self) -> float | None:
        """The run's energy. `run.energy()` says how much of it is measured, and how much modelled."""
        return self.run.joules

    def save(self, path: Path) -> None:
        """Writes the run as a bundle, compressed if the name ends in `.gz`. Another run of that name is moved aside."""
        self.run.save(path)

    def __repr__(self) -> str:
        if self._run is not None:
            return repr(self._run)
        return f"<sampler.Meter {self.label!r}: {'running' if self._is_running() else 'not begun'}>"

    def _repr_html_(self) -> str | None:
        return self._run._repr_html_() if self._run is not None else None


def _script_name() -> str:
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return os.path.basename(script) if script else "python"


def _status_of(error: BaseException | None) -> int:
    """Work that was cut short by an exception must not pass for a quick run."""
    if error is None:
        return 0
    if isinstance(error, SystemExit):
        return 0 if error.code in (None, 0) else FAILED
    return INTERRUPTED if isinstance(error, KeyboardInterrupt | GeneratorExit) else FAILED
