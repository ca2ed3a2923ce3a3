"""gofr.mdanalysis.InterRDF_s against MDAnalysis's own, and the analyses that sort distances."""

import inspect

import MDAnalysis
import numpy as np
import pytest
from MDAnalysis.analysis.rdf import InterRDF_s as Theirs
from test_mdanalysis import cube, universe_of

import gofr
from gofr.mdanalysis import InterRDF, InterRDF_s

pytestmark = pytest.mark.filterwarnings("ignore:The `(u|density)` attribute")


@pytest.fixture
def gas():
    # On this grid MDAnalysis's float32 is exact too, so the counts must be equal.
    frames = np.random.default_rng(1).integers(0, 16 * 4096, (6, 330, 3)) / 4096
    return universe_of(frames, [cube(16 + k) for k in range(6)])


def groups_of(universe):
    atoms = universe.atoms
    return [[atoms[:7], atoms[3:]], [atoms[[9, 2]], atoms[20:23]]]


def test_the_constructor_has_the_same_arguments():
    ours, theirs = (
        [(name, each.default) for name, each in inspect.signature(kind).parameters.items()]
        for kind in (InterRDF_s, Theirs)
    )
    assert ours == theirs


@pytest.mark.parametrize(
    ("options", "run"),
    [
        ({}, {}),
        ({"norm": "none"}, {"start": 1, "step": 2}),
        ({"density": True}, {}),
        ({"range": (-1.25, 7)}, {}),
        ({}, {"backend": "multiprocessing", "n_workers": 2}),
    ],
)
def test_the_results_are_mdanalysis_s(gas, options, run):
    options = {"range": (0, 8), "nbins": 16} | options
    ours = InterRDF_s(gas, groups_of(gas), **options).run(**run)
    theirs = Theirs(gas, groups_of(gas), **options).run(
        start=run.get("start"), step=run.get("step")
    )
    assert ours.results.count[0].sum() > 0
    assert ours.results.edges == pytest.approx(theirs.results.edges, rel=1e-12)
    assert ours.results.bins == pytest.approx(theirs.results.bins, rel=1e-12)
    for k in range(2):
        assert np.array_equal(ours.results.count[k], theirs.results.count[k])
        assert np.array_equal(ours.get_cdf()[k], theirs.get_cdf()[k])
        assert np.allclose(ours.results.rdf[k], theirs.results.rdf[k], rtol=1e-12, atol=0)
        assert all(map(np.array_equal, ours.results.indices[k], theirs.results.indices[k]))


def test_ions_in_water_are_mdanalysis_s_and_those_of_each():
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    groups = [[universe.select_atoms("resname NA"), universe.select_atoms("name OW")]]
    ours, theirs = (
        kind(universe, groups, 12, (0, 6)).run().results.count[0] for kind in (InterRDF_s, Theirs)
    )
    # A pair that lies on an edge but for rounding may land on either side.
    assert np.abs(ours - theirs).sum() <= 4
    each = gofr.compute(
        "md.xtc", topology="md.gro", ref="resname NA", sel="name OW", each="atom", rmax=6, bins=12
    )
    counts = np.array([rdf.counts for rdf in each.rdfs])
    assert np.abs(counts - theirs.sum(axis=1)).sum() <= 4
    assert [rdf.site for rdf in each.rdfs][:2] == ["NA493:NA", "NA494:NA"]


def test_a_pair_below_the_range_is_in_no_bin():
    pair = universe_of([[[0, 0, 0], [1.9, 0, 0]], [[0, 0, 0], [2.1, 0, 0]]], cube(10))
    found = InterRDF_s(pair, [[pair.atoms[:1], pair.atoms[1:]]], 2, (2, 4)).run()
    assert found.results.count[0].tolist() == [[[1, 0]]]
    assert found.results.rdf[0][0, 0, 0] == pytest.approx(1000 / (4 * np.pi / 3 * 19) / 2)


def test_a_small_skewed_cell_has_every_image():
    frames = np.random.default_rng(2).uniform(0, 9, (3, 30, 3))
    small = universe_of(frames, [9, 10, 11, 70, 80, 100])
    first, second = small.atoms[:10], small.atoms[10:]
    with pytest.warns(gofr.InputWarning, match="every periodic image"):
        sites = InterRDF_s(small, [[first, second]]).run().results
    with pytest.warns(gofr.InputWarning):
        pooled = InterRDF(first, second).run().results
    assert sites.count[0].sum(axis=(0, 1)).tolist() == pooled.count.tolist()
    assert sites.rdf[0].mean(axis=(0, 1)) == pytest.approx(pooled.rdf)


def test_without_a_box_only_g_is_refused():
    pair = universe_of([[[0, 0, 0], [30, 0, 0], [0, 3, 0]]], None)
    groups = [[pair.atoms[:1], pair.atoms[1:]], [pair.atoms[:1], pair.atoms[:0]]]
    counts = InterRDF_s(pair, groups, 2, (0, 4), "none").run().results.count
    assert [each.tolist() for each in counts] == [[[[0, 0], [0, 1]]], [[]]]
    with pytest.raises(gofr.Error, match="has no box"):
        InterRDF_s(pair, groups).run()


def test_groups_that_change_are_refused(gas):
    moving = gas.select_atoms("prop x < 8", updating=True)
    with pytest.raises(gofr.Error, match="updating=True"):
        InterRDF_s(gas, [[gas.atoms[:2], moving]], range=(0, 8)).run()


def test_an_rdf_object_gives_what_compute_does():
    options = {"topology": "md.gro", "ref": "resname CL", "sel": "name OW", "rmax": 5}
    options |= {"each": "residue", "surface": True, "windows": 2, "cutoff": 3.9, "temperature": 298}
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    rdf = gofr.RDF(**options)
    for frame in universe.trajectory[:10]:
        rdf.accumulate(frame.positions, frame.dimensions)
    computed = gofr.compute("md.xtc", stop=10, **options)
    assert len(computed.rdfs) == 18
    assert computed.rdfs[1].window.frames == (5, 9)
    for ours, theirs in zip(rdf.result.rdfs, computed.rdfs, strict=True):
        assert (ours.site, ours.window.number) == (theirs.site, theirs.window.number)
        assert ours.cutoff.distribution.tolist() == theirs.cutoff.distribution.tolist()
        assert ours.cutoff.coordination > 5
