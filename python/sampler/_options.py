"""Keywords, and the flags that they become. The command's own parser checks them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Literal, TypedDict

from ._native import Error

Path = str | os.PathLike[str]


class ModelOptions(TypedDict, total=False):
    """The settings of the energy models."""

    disk: Literal["nvme", "ssd", "hdd"] | None
    disk_speed: float | str | None
    disk_active_watts: float | None
    disk_idle_watts: float | None
    cpu_watts: float | None
    no_model: bool
    carbon_intensity: float | None
    pue: float | None


class MeterOptions(ModelOptions, total=False):
    """What a meter shares with `sampler record`."""

    interval: str | timedelta | None
    sysfs: Path | None
    procfs: Path | None


class ReadingOptions(ModelOptions, total=False):
    """What every reading of runs takes."""

    run: str | Iterable[str] | None
    simulated: str | timedelta | None
    segments: int | str | Iterable[int] | None


class RunOptions(ReadingOptions, total=False):
    """What one run takes."""

    cores: int | None
    region: str | None


class StudyOptions(ReadingOptions, total=False):
    """What several runs take, with a value for each in their order."""

    cores: Iterable[int] | None
    lengths: Iterable[str | timedelta] | None


def flags(options: Mapping[str, object]) -> list[str]:
    """None and False are left out, and a list repeats its flag."""
    words = []
    for keyword, value in options.items():
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            values = _each(value)
            if not values:
                raise Error(f"{keyword} is empty; leave it out to set no limit")
            words += [f"{flag}={_text(each)}" for each in values]
    return words


def _each(value: object) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [value]


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, os.PathLike):
        return path_text(value)
    return str(value)


def path_text(path: Path) -> str:
    """No shell has expanded a `~` in it."""
    return os.path.expanduser(os.fsdecode(path))
