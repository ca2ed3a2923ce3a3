"""gofr.mdanalysis.InterRDF against MDAnalysis's own, and against the truth where that is wrong."""

import inspect

import MDAnalysis
import numpy as np
import pytest
from MDAnalysis.analysis.rdf import InterRDF as Theirs

import gofr
from gofr.mdanalysis import InterRDF

ONE_PAIR = 1000 / (4 * np.pi / 3 * 19)


def universe_of(frames, box):
    """Molecules of three atoms, in two segments and chains."""
    atoms = np.shape(frames)[1]
    residues = -(-atoms // 3)
    universe = MDAnalysis.Universe.empty(
        atoms,
        residues,
        2,
        atom_resindex=np.arange(atoms) // 3,
        residue_segindex=np.arange(residues) % 2,
    )
    universe.add_TopologyAttr("chainIDs", ["AB"[i > 100] for i in range(atoms)])
    box = None if box is None else np.array(box, np.float32)
    return universe.load_new(np.array(frames, np.float32), order="fac", dimensions=box)


def cube(side):
    return [side, side, side, 90, 90, 90]


@pytest.fixture
def gas():
    # On this grid MDAnalysis's float32 is exact too, so the counts must be equal.
    frames = np.random.default_rng(1).integers(0, 16 * 4096, (5, 240, 3)) / 4096
    return universe_of(frames, [cube(16 + k) for k in range(5)])


def assert_same(groups, run=None, **options):
    ours, theirs = (
        kind(*groups, **{"range": (0, 8), "nbins": 20} | options).run(**run or {})
        for kind in (InterRDF, Theirs)
    )
    assert ours.results.count.tolist() == theirs.results.count.tolist()
    assert ours.results.count.dtype == theirs.results.count.dtype
    assert ours.results.count.sum() > 0
    for name in ("edges", "bins", "rdf"):
        assert ours.results[name] == pytest.approx(theirs.results[name], rel=1e-12)
    assert ours.frames.tolist() == theirs.frames.tolist()
    return ours


def test_the_constructor_has_the_same_arguments():
    ours, theirs = (
        [(name, each.default) for name, each in inspect.signature(kind).parameters.items()]
        for kind in (InterRDF, Theirs)
    )
    assert ours == theirs
    assert gofr.mdanalysis.InterRDF is InterRDF


GROUPS = {
    "identical": lambda atoms: (atoms, atoms),
    "disjoint": lambda atoms: (atoms[:120], atoms[120:]),
    "overlapping": lambda atoms: (atoms[:150], atoms[90:]),
    "reordered": lambda atoms: (atoms, atoms[::-1]),
    "repeated": lambda atoms: (atoms[70:130] + atoms[70:130],) * 2,
}


@pytest.mark.parametrize("groups", GROUPS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"norm": "density"},
        {"norm": "NONE", "backend": "OpenMP"},
        {"exclusion_block": (1, 1)},
        {"exclusion_block": (3, 3)},
        {"exclude_same": "residue"},
        {"exclude_same": "segment"},
        {"exclude_same": "chain", "range": (1e-9, 8)},
        {"range": (2, 7)},
        {"range": (0.001, 8), "nbins": 75},
        {"range": (1e-9, 8)},
        {"range": (np.e, 2 * np.pi), "nbins": 7},
        {"range": (-1, 7.5), "nbins": 9},
        {"range": (-9, 3), "nbins": 2},
        {"range": (-2, 6), "nbins": 4, "exclude_same": "residue"},
    ],
    ids=str,
)
def test_it_equals_mdanalysis(gas, groups, options):
    assert_same(GROUPS[groups](gas.atoms), **options)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "run",
    [
        {"start": 1, "stop": 4, "step": 2},
        {"step": -2},
        {"frames": [3, 0, 3]},
        {"frames": [True, False, False, True, False]},
        {"verbose": True},
        {"backend": "multiprocessing", "n_workers": 2, "n_parts": 3},
    ],
    ids=str,
)
def test_run_chooses_the_same_frames(gas, run):
    oxygens, hydrogens = gas.atoms[::3], gas.atoms - gas.atoms[::3]
    rdf = assert_same((oxygens, hydrogens), run, exclusion_block=(1, 2))
    first = rdf.results.count.tolist()
    assert rdf.run(**run).results.count.tolist() == first
    with pytest.deprecated_call():
        assert rdf.rdf is rdf.results.rdf


def test_atoms_of_two_universes_are_different_atoms(gas):
    other = universe_of(np.random.default_rng(2).integers(0, 65536, (1, 240, 3)) / 4096, cube(16))
    assert_same((gas.atoms, other.atoms))


def test_the_last_bin_holds_its_upper_edge():
    lattice = universe_of([2.0 * np.indices((8, 8, 8)).reshape(3, -1).T], cube(16))
    rdf = assert_same((lattice.atoms,) * 2, range=(0, 2), nbins=2, exclusion_block=(1, 1))
    assert rdf.results.count.tolist() == [0, 6 * 512]
    assert_same((lattice.atoms,) * 2, range=(2, 4), nbins=4, exclude_same="residue")


def test_a_real_trajectory_agrees_but_for_rounding():
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    groups = universe.select_atoms("name OW"), universe.select_atoms("name HW*")
    ours, theirs = (
        kind(*groups, range=(0, 6), exclusion_block=(1, 2)).run(step=5).results
        for kind in (InterRDF, Theirs)
    )
    assert np.abs(np.cumsum(ours.count - theirs.count)).max() < 1e-4 * theirs.count.sum()
    assert ours.rdf == pytest.approx(theirs.rdf, abs=2e-3)


def test_no_pair_is_lost_in_a_skewed_cell():
    box = [30, 30, 30, 109.47, 109.47, 109.47]
    positions = np.random.default_rng(3).uniform(-30, 30, (1, 1500, 3)).astype(np.float32)
    atoms = universe_of(positions, box).atoms
    reference = gofr.RDF(4, 4, backend="serial", kernel="naive")
    reference.accumulate(positions, np.float32(box))
    rdf = InterRDF(atoms, atoms, 4, (0, 4), exclusion_block=(1, 1)).run()
    assert rdf.results.count.tolist() == reference.counts.tolist()


@pytest.mark.parametrize("block", [None, (1, 1), (3, 3)])
def test_past_half_the_cell_every_image_counts(gas, block):
    groups = gas.atoms, gas.atoms
    with pytest.warns(gofr.InputWarning, match="past half the cell"):
        ours = InterRDF(*groups, 20, (0, 20), exclusion_block=block).run(stop=1).results
    theirs = Theirs(*groups, 20, (0, 20), exclusion_block=block).run(stop=1).results
    assert ours.count[:8].tolist() == theirs.count[:8].tolist()
    assert ours.rdf[:8] == pytest.approx(theirs.rdf[:8], rel=1e-12)
    assert ours.rdf[8:] == pytest.approx(1, abs=0.04)
    assert theirs.rdf[-1] == 0


@pytest.mark.filterwarnings("ignore::gofr.InputWarning")
@pytest.mark.parametrize("reach", [9, 21, 43])
@pytest.mark.parametrize("gamma", [90, 60])
def test_copies_of_a_small_cell_give_the_counts_of_all_images(gas, reach, gamma):
    box = [16, 16, 40, 90, 90, gamma]
    positions = gas.atoms.positions[:60]
    atoms = universe_of([positions], box).atoms
    expected = gofr.RDF(reach, 10, all_images=True)
    expected.accumulate(positions, box)
    counts = InterRDF(atoms, atoms, 10, (0, reach)).run().results.count
    counts[0] -= len(atoms)
    assert counts.tolist() == expected.counts.tolist()


def test_bins_may_be_given_by_equal_edges(gas):
    assert_same((gas.atoms[:100], gas.atoms[100:]), nbins=np.linspace(0, 8, 17))
    with pytest.raises(gofr.UsageError, match="equally spaced"):
        InterRDF(gas.atoms, gas.atoms, nbins=[0, 1, 3])


def test_more_frames_than_wait_at_once_are_all_counted():
    frames = np.random.default_rng(2).integers(0, 16 * 4096, (300, 12, 3)) / 4096
    atoms = universe_of(frames, cube(16)).atoms
    assert_same((atoms, atoms), exclude_same="residue")


def test_updating_groups_are_weighted_by_each_frame_s_pairs():
    frames = [[[1, 1, 1], [3.3, 1, 1], [x, 6, 6]] for x in (9, 1)]
    group = universe_of(frames, cube(10)).select_atoms("prop x < 5", updating=True)
    rdf = InterRDF(group, group, 4, (0, 4), exclusion_block=(1, 1)).run()
    assert rdf.results.count.tolist() == [0, 0, 4, 0]
    assert rdf.results.rdf[2] == pytest.approx(ONE_PAIR / 2)


def test_a_group_may_be_empty_in_some_frames():
    frames = [[[1, 1, 1], [x, 1, 1]] for x in (9, 3.3)]
    universe = universe_of(frames, cube(10))
    near = universe.select_atoms("index 1 and prop x < 5", updating=True)
    rdf = InterRDF(universe.atoms[:1], near, 4, (0, 4), exclude_same="segment", norm="none").run()
    assert rdf.results.count.tolist() == [0, 0, 0, 0]
    assert InterRDF(universe.atoms[:1], near, 4, (0, 4)).run().results.rdf[2] == pytest.approx(
        ONE_PAIR
    )


def test_a_block_that_does_not_fit_takes_off_only_the_pairs_that_it_excludes():
    atoms = universe_of([[[6, 6, 6], [1, 1, 1], [3.3, 1, 1]]], cube(10)).atoms
    rdf = InterRDF(atoms[:2], atoms[2:], 4, (0, 4), exclusion_block=(1, 1)).run()
    assert rdf.results.rdf[2] == pytest.approx(ONE_PAIR)


def test_without_a_box_there_is_a_density_but_no_g(gas):
    atoms = universe_of([gas.atoms.positions], None).atoms
    assert_same((atoms, atoms), norm="density", range=(0, 30))
    with pytest.raises(gofr.Error, match="frame 0 has no box"):
        InterRDF(atoms, atoms).run()


@pytest.mark.parametrize(
    "options",
    [
        {"norm": "g"},
        {"nbins": 0},
        {"range": (5, 2)},
        {"range": (0, np.nan)},
        {"exclusion_block": (0, 1)},
        {"exclude_same": "atom"},
        {"exclude_same": "residue", "exclusion_block": (1, 1)},
        {"backend": "abacus"},
    ],
    ids=str,
)
def test_bad_arguments_are_value_errors(gas, options):
    with pytest.raises(ValueError):
        InterRDF(gas.atoms, gas.atoms, **{"range": (0, 8)} | options).run()


def test_no_frames_are_an_error(gas):
    with pytest.raises(gofr.Error, match="no frames"):
        InterRDF(gas.atoms, gas.atoms).run(start=3, stop=3)


def test_any_range_is_met(gas):
    random = np.random.default_rng(4)
    for _ in range(20):
        high, bins = random.uniform(1, 8), int(random.integers(1, 200))
        low = high * 0.9 * 10 ** -random.uniform(0, 9)
        assert_same((gas.atoms[:100], gas.atoms[100:]), range=(low, high), nbins=bins)
