"""Waits for work that was handed to a GPU, so that it falls in the window that gave it.

Nothing is imported or started here: a framework that has not begun to use its device is left alone.
"""

import sys
from typing import Any

from ._warn import warn


def wait() -> None:
    """A fault is only a warning. If it is the program's own, its next call to the framework raises it."""
    for name, wait_for in (("torch", _wait_for_torch), ("jax", _wait_for_jax)):
        framework = sys.modules.get(name)
        if framework is not None:
            try:
                wait_for(framework)
            except Exception as error:
                warn([f"cannot wait for the work of {name}, so some may be counted in a later window: {error}"])


def _wait_for_torch(torch: Any) -> None:
    cuda = getattr(torch, "cuda", None)
    if cuda is None or not cuda.is_initialized():
        return
    cuda.synchronize()
    # To wait for a device that is not in use would take some of its memory.
    for device in range(cuda.device_count()):
        if device != cuda.current_device() and cuda.memory_reserved(device) > 0:
            cuda.synchronize(device)


def _wait_for_jax(jax: Any) -> None:
    # JAX has no public way to ask whether it has started, and `live_arrays` would start it.
    bridge = sys.modules.get("jax._src.xla_bridge")
    if bridge is not None and not bridge.backends_are_initialized():
        return
    for array in jax.live_arrays():
        if not array.is_deleted():
            array.block_until_ready()
