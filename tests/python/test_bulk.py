"""Films, clusters, leaflets and surfaces have the right values, or none and the reason."""

import pickle

import MDAnalysis
import MDAnalysis.analysis.rdf
import numpy as np
import pytest
from MDAnalysis.lib.distances import distance_array

import gofr
from gofr.mdanalysis import InterRDF


def film() -> gofr.Result:
    rdf = gofr.RDF(rmax=9, bins=18, structure_factor=True)
    rdf.accumulate(np.random.default_rng(1).uniform(0, 20, (5, 1000, 3)), np.diag([20.0, 20, 40]))
    return rdf.result


def test_a_film_has_no_integrals_and_says_why() -> None:
    with pytest.warns(Warning, match="evenly"):
        curves = pickle.loads(pickle.dumps(film().rdfs[0]))
    assert np.isnan(curves.kb).all()
    assert np.isnan(curves.s).all()
    assert curves.pair_entropy is None
    assert set(curves.missing) == {"kb", "kb_limit", "s", "pair_entropy"}
    assert curves.g[4] == pytest.approx(2 * (1 - curves.r[4] / 40), rel=0.05)


@pytest.mark.parametrize("read", [lambda r: r.rdfs, lambda r: r.g, lambda r: r["all", "all"]])
def test_a_warning_of_the_curves_points_at_the_line_that_reads_them(read) -> None:
    result = film()
    with pytest.warns(gofr.InputWarning, match="evenly") as caught:
        read(result)
    assert {(each.filename, each.lineno) for each in caught} == {
        (__file__, read.__code__.co_firstlineno)
    }


@pytest.mark.filterwarnings("ignore:.*evenly")
def test_a_missing_curve_is_plotted_blank() -> None:
    figure = pytest.importorskip("matplotlib.figure").Figure()
    ax = film().plot("kb", ax=figure.add_subplot())
    assert np.isnan(ax.lines[0].get_ydata()).all()


@pytest.mark.parametrize(
    ("options", "periodic", "room"),
    [
        ({"slab": "z"}, True, "slab along z"),
        ({}, [True, True, False], "slab along z"),
        ({}, False, "box"),
    ],
)
def test_a_confined_gas_has_a_g_of_1_and_says_how(options, periodic, room):
    frames = np.random.default_rng(1).uniform(0, 20, (10, 1000, 3))
    rdf = gofr.RDF(rmax=9, bins=3, **options)
    rdf.accumulate(frames[:5], [20, 20, 40], periodic=periodic)
    rdf = pickle.loads(pickle.dumps(rdf))
    rdf.accumulate(frames[5:], [20, 20, 40], periodic=periodic)
    assert rdf.g == pytest.approx(1, abs=0.015)
    assert rdf.result.rdfs[0].ideal_gas == room
    assert rdf.result.rdfs[0].errors_are_lower_bounds is True
    assert rdf.result.to_dataframe().iloc[0, -2:].tolist() == [room, 1]


def test_a_cluster_has_debyes_sum_and_the_shares_of_its_pairs():
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    ions = universe.select_atoms("resname NA CL")
    apart = np.linalg.norm(ions.positions[:, None] - ions.positions, axis=2)
    for source in ({"files": ions}, {"files": "md.xtc", "topology": "md.gro", "ref": ions.ix}):
        result = gofr.compute(source.pop("files"), cell="none", stop=1, qmax=2, **source)
        curves = result.rdfs[0]
        direct = np.sinc(result.q[:, None, None] * apart / np.pi).sum(axis=(1, 2)) / len(ions)
        assert curves.s == pytest.approx(direct, abs=0.01)
        assert (curves.p * np.diff(result.edges)).sum() == pytest.approx(1)


def test_leaflets_are_counted_apart():
    heads = np.random.default_rng(2).uniform(0, [60, 60, 5], (20, 400, 3))
    heads[:, 200:, 2] += 38
    for slab, layers in ((None, 1), ("none", 2)):
        rdf = gofr.RDF(rmax=20, bins=2, plane="xy", slab=slab)
        rdf.accumulate(heads, [60, 60, 80])
        assert rdf.n[-1] == pytest.approx((200 * layers - 1) * np.pi / 9, rel=0.01)
        assert rdf.g == pytest.approx(1, abs=0.02)


def test_each_side_has_its_own_centres():
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    centres = universe.select_atoms("resname SOL").center_of_mass(compound="residues")
    ions = universe.select_atoms("resname CL").positions
    apart = distance_array(ions, centres, universe.dimensions)
    options = {"ref": "resname CL", "sel": "res_com of water", "rmax": 6, "bins": 6, "stop": 1}
    counts = gofr.compute(universe, **options).counts
    assert counts.tolist() == np.histogram(apart, 6, (0, 6))[0].tolist()


def test_the_preference_follows_from_the_numbers_of_neighbours(pytestconfig):
    urea = pytestconfig.rootpath / "data/urea/urea"
    options = {"ref": "protein", "sel": ["name OW", "res_com of resname URE"], "rmax": 6}
    water, cosolvent = gofr.compute(
        f"{urea}.xtc", topology=f"{urea}.gro", surface=True, stop=20, **options
    ).rdfs
    ratio = cosolvent.bulk.density / water.bulk.density
    assert not water.preference.any()
    assert cosolvent.preference == pytest.approx(cosolvent.n - ratio * water.n, abs=0.01)
    assert cosolvent.preference_error[-1] > 0


def test_interrdf_takes_the_whole_cell_and_both_leaflets_as_mdanalysis_does():
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    layer = universe.select_atoms("name OW and prop z < 10")
    ours, theirs = (
        kind(layer, layer, nbins=5, range=(2, 7)).run(stop=3).results.rdf
        for kind in (InterRDF, MDAnalysis.analysis.rdf.InterRDF)
    )
    assert ours == pytest.approx(theirs, rel=1e-3)
