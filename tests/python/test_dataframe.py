"""Result.to_dataframe."""

import sys
from pathlib import Path

import pytest

import gofr


@pytest.fixture
def result():
    sel = ["name OW", "name HW*"]
    return gofr.compute("md.xtc", topology="md.gro", ref="resname NA", sel=sel, rmax=5, bins=10)


def test_it_is_a_long_table_with_the_columns_of_the_csv(result):
    table = result.to_dataframe()
    result.save("g.csv")
    assert list(table.columns) == Path("g.csv").read_text().splitlines()[0].split(",")
    assert table["sel"].tolist() == ["name OW"] * 10 + ["name HW*"] * 10
    assert table["r"].tolist() == result.r.tolist() * 2
    for name in ("g", "counts"):
        assert table[name].tolist() == [x for rdf in result.rdfs for x in getattr(rdf, name)]


def test_sites_and_windows_are_columns_and_numbers_keep_every_bit():
    options = {"ref": "resname NA", "sel": "name OW", "each": "atom", "windows": 2, "cutoff": 3.2}
    result = gofr.compute("md.xtc", topology="md.gro", rmax=5, bins=10, **options)
    table = result.to_dataframe()
    parts = table.groupby(["site", "window"], sort=False)
    assert len(parts) == len(result.rdfs) > 2
    for (_, part), rdf in zip(parts, result.rdfs, strict=True):
        assert part["g"].tolist() == rdf.g.tolist()
    assert (table["g"].dtype, table["window"].dtype) == ("float64", "int64")


def test_without_pandas_it_says_how_to_get_it(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        result.to_dataframe()


def test_each_coordinate_has_a_table_of_its_own():
    options = {"ref": "resname NA", "sel": ["name OW", "name CL"], "cutoff": 4, "rmax": 9}
    result = gofr.compute("md.xtc", topology="md.gro", structure_factor=True, **options)
    assert not {"q", "s"} & set(result.to_dataframe())
    by_q = result.to_dataframe("q")
    assert list(by_q.columns[:5]) == ["q", "s", "s_error", "ref", "sel"]
    assert by_q["q"].tolist() == result.q.tolist() * 2
    assert by_q["s"].tolist() == [x for rdf in result.rdfs for x in rdf.s]
    shares = result.to_dataframe("neighbours").query("sel == 'name OW'")
    mean = (shares["neighbours"] * shares["distribution"]).sum()
    assert mean == pytest.approx(result.rdfs[0].cutoff.coordination)
    with pytest.raises(gofr.UsageError, match="along neighbours and q and r, but none"):
        result.to_dataframe("theta")
