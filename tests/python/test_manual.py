"""The example notebooks, the manual's Python, and the stubs."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from conftest import EXAMPLES, ROOT
from nbclient import NotebookClient


@pytest.mark.parametrize("name", ["scaling", "training"])
def test_a_notebook_runs_and_shows_tables_and_plots(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples") / "notebooks"
    notebook = nbformat.read(folder / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any('class="sampler' in each.get("text/html", "") for each in shown)
    assert any("image/png" in each for each in shown)


@pytest.mark.parametrize("page", ["python.md", "migrating.md"])
def test_the_manuals_python_runs(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    done = subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_stubs_are_those_of_the_module(tmp_path):
    (tmp_path / "allowed").write_text("sampler._native.Columns\nsampler._native.__all__\n")
    stubtest = [sys.executable, "-m", "mypy.stubtest", "sampler._native", "--allowlist", "allowed"]
    done = subprocess.run([*stubtest, "--ignore-unused-allowlist"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
