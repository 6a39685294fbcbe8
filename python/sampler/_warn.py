"""Says what the command would print on standard error."""

import sys
import warnings
from collections.abc import Iterable


class SamplerWarning(UserWarning):
    """Something that could not be read or measured, or that a figure should be taken with."""


def warn(messages: Iterable[str]) -> None:
    """Each is shown as coming from the user's own line."""
    for message in messages:
        warnings.warn(message, SamplerWarning, stacklevel=_level_of_caller())


def _level_of_caller() -> int:
    level = 1
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    return level
