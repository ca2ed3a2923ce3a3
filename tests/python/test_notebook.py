"""Runs the example notebook's cells, as a kernel would."""

import json
from pathlib import Path

import pytest


def test_the_notebook_finds_the_known_shells(pytestconfig, monkeypatch):
    Path("examples").mkdir()
    Path("data").mkdir()
    Path("data/salt-water").symlink_to(Path.cwd())
    monkeypatch.chdir("examples")
    notebook = json.loads((pytestconfig.rootpath / "examples/salt-water.ipynb").read_bytes())
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    # Diffraction puts these at about 2.4 and 3.2 Å.
    assert names["sodium"].rdfs[0].first_shell.peak_r == pytest.approx(2.4, abs=0.1)
    assert names["chloride"].rdfs[0].first_shell.peak_r == pytest.approx(3.2, abs=0.1)
    assert len(names["partials"].rdfs) == 3
    assert Path("water.json").exists()
