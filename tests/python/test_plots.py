"""What the plots draw, the total structure factor, and the table."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest

import gofr

IONS = {"topology": "md.gro", "ref": "resname NA", "sel": "name OW", "rmax": 6}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_curves_draw_the_quantity_with_matplotlib_s_keywords():
    (rdf,) = gofr.compute("md.xtc", **IONS, cutoff=3.1, temperature=298).rdfs
    line = rdf.plot("n", color="red", label="sodium").lines[0]
    assert (line.get_color(), line.get_label()) == ("red", "sodium")
    assert np.array_equal(line.get_xydata().T, [rdf.edges[1:], rdf.n])
    assert np.array_equal(rdf.plot("pmf").lines[0].get_xydata().T, [rdf.r, rdf.pmf], equal_nan=True)
    assert rdf.plot("distribution").lines[0].get_ydata().sum() == pytest.approx(1)
    with pytest.raises(gofr.UsageError, match="needs structure_factor="):
        rdf.plot("s")
    with pytest.raises(gofr.UsageError, match="one of g, n"):
        rdf.plot("q")


def test_many_windows_make_a_heat_map():
    result = gofr.compute("md.xtc", **IONS, windows=25)
    assert np.array_equal(result.plot().images[0].get_array(), [rdf.g for rdf in result.rdfs])


def test_partials_are_named_for_their_species_and_a_rare_pair_does_not_set_the_axis():
    options = {"topology": "md.gro", "partials": "element", "exclude": "residue", "stop": 3}
    result = gofr.compute("md.xtc", **options)
    axes = result.plot()
    assert "Na–O" in [text.get_text() for text in axes.get_legend().get_texts()]
    peaks = {rdf.label: rdf.g.max() for rdf in result.rdfs}
    assert peaks["O–O"] < axes.get_ylim()[1] < peaks["Na–Na"]


def test_a_total_is_derived_from_stored_sums_and_survives_a_pickle(pytestconfig):
    glass = pytestconfig.rootpath / "data/glass/glass.lammpstrj"
    asked = {"weights": "neutron", "qmax": 15, "lorch": True}
    direct = gofr.compute(glass, **asked)
    later = pickle.loads(pickle.dumps(gofr.merge(gofr.compute(glass, partials="element"), **asked)))
    assert np.array_equal(later.total.s, direct.total.s)
    assert [each.name for each in direct.total.species] == ["O", "Si"]
    # Silica's first sharp diffraction peak.
    low = direct.q < 2
    assert direct.q[low][direct.total.s[low].argmax()] == pytest.approx(1.55, abs=0.1)
    assert np.array_equal(direct.plot("total_f").lines[0].get_ydata(), direct.total.f)


def test_distributions_that_lie_far_apart_get_axes_of_their_own():
    result = gofr.compute("md.xtc", **IONS | {"sel": ["name OW", "name CL"]}, cutoff=6)
    water, ions = result.plot("distribution").figure.axes
    assert water.get_xlim()[0] > 15 > ions.get_xlim()[1]


def test_pickled_curves_draw_without_their_result():
    result = gofr.compute("md.xtc", **IONS, each="atom")
    again = pickle.loads(pickle.dumps(result.rdfs[3]))
    assert b"gofr-result" not in pickle.dumps(again)
    assert np.array_equal(again.plot("n").lines[0].get_ydata(), result.rdfs[3].n)
