"""What the package's tests share."""

import json
import os
import subprocess
import warnings
from pathlib import Path

import pytest

import sampler

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def command(*arguments):
    binary = os.environ["SAMPLER_BINARY"]
    return subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, check=False)


def printed_json(*arguments):
    return json.loads(command(*arguments, "--format", "json").stdout)


@pytest.fixture
def unwarned():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sampler.SamplerWarning)
        yield


class Host:
    """A made-up /sys with one RAPL counter, which moves only when a test says so."""

    RANGE = 262_143_328_850

    def __init__(self, folder):
        self.sysfs = folder / "sys"
        zone = self.sysfs / "class/powercap/intel-rapl:0"
        zone.mkdir(parents=True)
        (zone / "name").write_text("package-0\n")
        (zone / "max_energy_range_uj").write_text(f"{self.RANGE}\n")
        self.counter = zone / "energy_uj"
        self.counter.touch()
        self.microjoules = self.RANGE - 1_500_000
        self.spend(0)

    def spend(self, joules):
        self.microjoules += round(joules * 1e6)
        with self.counter.open("r+") as counter:
            counter.write(f"{self.microjoules % self.RANGE:012}\n")

    def meter(self, label="test", **options):
        return sampler.Meter(label=label, sysfs=self.sysfs, **options)


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)
