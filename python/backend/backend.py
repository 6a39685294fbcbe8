"""Maturin's build backend, with the `sampler` command added to the wheel.

Maturin builds a module or a program, and not both. The command cannot be a Python script that calls the module, since
`record` must be all that its process does.
"""

import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin

DATA = Path("python/backend/data")
Settings = Mapping[str, Any] | None

get_requires_for_build_wheel = maturin.get_requires_for_build_wheel
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist


def _option(arguments: list[str], name: str) -> str | None:
    return arguments[arguments.index(name) + 1] if name in arguments else None


def _build_command(settings: Settings) -> Path:
    """With the module's profile and target. Naming the module's package too lets both share every crate."""
    if shutil.which("cargo") is None:
        raise SystemExit("building Sampler needs Rust 1.95 or later; install that, or install Sampler's wheel")
    arguments = maturin.get_maturin_pep517_args(settings)
    command = ["cargo", "build"]
    target = _option(arguments, "--target")
    if "--zig" in arguments:
        glibc = (_option(arguments, "--compatibility") or "").removeprefix("manylinux_").replace("_", ".")
        command = ["cargo", "zigbuild", "--target", f"{target}.{glibc}"]
    elif target:
        command += ["--target", target]
    command += ["--profile", _option(arguments, "--profile") or "release"]
    command += ["--package", "sampler-cli", "--package", "sampler-python", "--bin", "sampler"]
    command += ["--message-format", "json-render-diagnostics"]
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    built = [json.loads(message).get("executable") for message in messages]
    return Path(next(path for path in built if path))


@contextmanager
def _data(command: Path | None) -> Iterator[None]:
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        if command:
            shutil.copy(command, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    with _data(_build_command(config_settings)):
        return str(maturin.build_wheel(directory, config_settings, metadata_directory))


def build_sdist(directory: str, config_settings: Settings = None) -> str:
    with _data(None):
        return str(maturin.build_sdist(directory, config_settings))
