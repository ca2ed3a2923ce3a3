"""The tests of the installed package. Each runs in its own copy of the salt-water sample."""

import shutil

import matplotlib
import pytest

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def sample(pytestconfig, tmp_path, monkeypatch):
    for name in ("md.xtc", "md.gro", "index.ndx"):
        shutil.copy(pytestconfig.rootpath / "data/salt-water" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
