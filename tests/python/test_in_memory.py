"""gofr.compute on the objects of MDAnalysis, mdtraj and ASE, and with arrays of indices."""

import subprocess
import sys

import ase
import ase.build
import ase.io
import MDAnalysis
import mdtraj
import numpy as np
import pytest

import gofr

pytestmark = pytest.mark.filterwarnings(
    "ignore::gofr.InputWarning", "ignore:Could not find netCDF4"
)


@pytest.fixture
def universe():
    return MDAnalysis.Universe("md.gro", "md.xtc")


@pytest.fixture(autouse=True)
def in_angstrom(sample):
    """The sample as MDAnalysis rounds it. From nm, gofr's own reader rounds once, and not twice."""
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    with MDAnalysis.Writer("md.nc", len(universe.atoms)) as writer:
        for _ in universe.trajectory:
            writer.write(universe)


def from_files(**options):
    return gofr.compute("md.nc", topology="md.gro", **options)


def counts(result):
    return [rdf.counts.tolist() for rdf in result.rdfs]


@pytest.mark.parametrize(
    "options",
    [
        {"ref": "name OW"},
        {"ref": "resname NA", "sel": ["name OW", "name HW*"], "start": 3, "step": 7},
        {"ref": "water", "exclude": "residue", "partials": "name", "rmax": 5, "stop": -40},
        {"ref": "resid 1:100 and within 9 of resname CL", "begin": 30, "end": "0.04ns"},
        {"ref": "name OW", "windows": 3, "plane": "xy", "rmax": 5},
    ],
)
def test_a_universe_gives_what_its_files_give(universe, options):
    ours, theirs = gofr.compute(universe, **options), from_files(**options)
    assert counts(ours) == counts(theirs)
    assert (ours.frames, ours.times) == (theirs.frames, theirs.times)
    assert ours.edges == pytest.approx(theirs.edges)
    assert ours.rdfs[0].g_error == pytest.approx(theirs.rdfs[0].g_error, rel=1e-3)


def test_a_universe_is_read_with_its_own_changes_and_left_where_it_was(universe):
    def double(step):
        step.positions *= 2
        step.dimensions = step.dimensions * [2, 2, 2, 1, 1, 1]
        return step

    universe.trajectory.add_transformations(double)
    universe.select_atoms("name OW").names = "X"
    universe.trajectory[7]
    ours = gofr.compute(universe, ref="name X", rmax=16, bins=32)
    assert counts(ours) == counts(from_files(ref="name OW", rmax=8, bins=32))
    assert universe.trajectory.ts.frame == 7


def test_groups_and_indices_select_as_text_does(universe):
    sodium, oxygen = (universe.select_atoms(text) for text in ("resname NA", "name OW"))
    expected = counts(from_files(ref="resname NA", sel=["name OW", "resname NA"]))
    assert counts(gofr.compute(universe, ref=sodium.residues, sel=[oxygen, sodium])) == expected
    assert counts(gofr.compute(sodium + oxygen, ref=sodium, sel=[oxygen, "name NA"])) == expected
    assert counts(gofr.compute(sodium)) == expected[1:]
    indices = {"ref": sodium.indices, "sel": [oxygen.indices[::-1], sodium.indices.tolist()]}
    assert counts(gofr.compute("md.nc", **indices)) == expected
    assert counts(gofr.compute("md.nc", ref=sodium.ix, sel=list(oxygen.ix))) == expected[:1]
    with pytest.raises(gofr.Error, match="different analyses"):
        gofr.merge(*(gofr.compute("md.xtc", ref=[0, k], start=k, stop=k + 1) for k in (3, 6)))


def test_bonds_make_molecules_only_if_all_are_listed(universe):
    waters = universe.select_atoms("resname SOL").indices.reshape(-1, 3)
    options = {"exclude": "molecule", "rmax": 3, "stop": 2}
    universe.add_TopologyAttr("bonds", waters[:, :2].tolist())
    result = gofr.compute(universe, **options)
    assert counts(result) == counts(from_files(**options))
    assert "each residue is taken as a molecule" in result.notes[0]
    universe.add_bonds([*waters[:, ::2].tolist(), (waters[0, 0], waters[1, 0])])
    wide = options | {"cell": [500] * 3, "rmax": 250, "stop": 1}
    # The nine pairs between the two joined waters go too, in both orders.
    assert gofr.compute(universe, **wide).counts.sum() == from_files(**wide).counts.sum() - 18
    hydrogens = universe.atoms[waters[:3, 1:].ravel()]
    pairs = gofr.compute(hydrogens, exclude="molecule", cell=[500] * 3, rmax=250, stop=1)
    assert pairs.counts.sum() == 2 * 4 * 2


def test_a_group_keeps_the_paths_through_atoms_that_it_lacks(universe):
    waters = universe.select_atoms("resname SOL").indices.reshape(-1, 3)
    universe.add_TopologyAttr("bonds", [*waters[:, :2].tolist(), *waters[:, ::2].tolist()])
    options = {"exclude": "bonds:2", "rmax": 5, "stop": 1}
    hydrogens = universe.atoms[waters[:50, 1:].ravel()]
    expected = gofr.compute(universe, ref=hydrogens, **options)
    assert counts(gofr.compute(hydrogens, **options)) == counts(expected)
    assert expected.rdfs[0].excluded.sum() == 100


def test_guessed_masses_are_not_taken_as_facts_but_given_ones_are(universe):
    options = {"ref": "resname SOL", "com": "residue", "rmax": 6, "stop": 3}
    result = gofr.compute(universe, **options)
    assert counts(result) == counts(from_files(**options))
    assert "masses guessed from elements: H 1.008, O 15.999" in result.notes
    universe.select_atoms("name HW*").masses = 0
    oxygens = from_files(ref="name OW", rmax=6, stop=3)
    assert gofr.compute(universe, **options).n == pytest.approx(oxygens.n, rel=1e-4)


def test_a_side_of_0_is_no_fault_where_the_job_needs_none(universe):
    def flatten(step):
        step.dimensions = step.dimensions * [1, 1, 0, 1, 1, 1]
        return step

    universe.trajectory.add_transformations(flatten)
    for more in ({"cell": [25] * 3}, {"plane": "xy"}):
        options = {"ref": "name OW", "rmax": 5, "stop": 2} | more
        assert counts(gofr.compute(universe, **options)) == counts(from_files(**options))
    with pytest.raises(gofr.Error, match="<MDAnalysis Universe>, frame 0"):
        gofr.compute(universe)


def test_mdtrajs_frame_numbers_are_no_times():
    timed = mdtraj.load("md.xtc", top="md.gro")
    held = mdtraj.Trajectory(timed.xyz, timed.topology)
    with pytest.raises(gofr.Error, match="frame_time="):
        gofr.compute(held, cell=[25] * 3, begin=3)


def test_slices_of_a_universe_merge_and_overlaps_do_not(universe):
    first, second, both = (
        gofr.compute(universe, ref="name OW", rmax=5, start=start, stop=stop)
        for start, stop in ((0, 20), (20, 50), (19, 21))
    )
    first.save("first.json")
    merged = gofr.merge(gofr.load("first.json"), second)
    assert counts(merged) == counts(from_files(ref="name OW", rmax=5))
    with pytest.raises(gofr.Error, match="frame 19 of <MDAnalysis Universe>"):
        gofr.merge(first, both)


def test_a_frame_that_a_held_trajectory_repeats_counts_once():
    plain = gofr.compute("md.xtc", rmax=3)
    twice = mdtraj.load(["md.xtc", "md.xtc"], top="md.gro")
    for held in (MDAnalysis.Universe("md.gro", ["md.xtc", "md.xtc"]), twice):
        result = gofr.compute(held, rmax=3)
        assert result.frames == plain.frames
        assert "left out 50 frames" in result.notes[0]


def test_a_readers_failure_is_raised_as_it_is(universe):
    def fail(step):
        if step.frame == 31:
            raise ZeroDivisionError("in a transformation")
        return step

    universe.trajectory.add_transformations(fail)
    with pytest.raises(ZeroDivisionError, match="in a transformation"):
        gofr.compute(universe)


def test_memory_does_not_grow_with_a_universes_frames():
    # 400 and 2,000 frames, of which the difference would take 380 MB.
    script = """
import resource, MDAnalysis, numpy as np, gofr
from MDAnalysis.coordinates.memory import MemoryReader
frame = np.random.default_rng(0).uniform(0, 90, (20_000, 3)).astype(np.float32)
for frames in (400, 2000):
    universe = MDAnalysis.Universe.empty(len(frame))
    repeated = np.lib.stride_tricks.as_strided(frame, (frames, *frame.shape), (0, 12, 4))
    universe.trajectory = MemoryReader(repeated, dimensions=[90.0] * 6)
    assert gofr.compute(universe, ref=[0, 1], rmax=5, backend="simd", threads=1).frames == frames
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    printed = subprocess.check_output([sys.executable, "-W", "ignore", "-c", script])
    short, long = map(int, printed.split())
    assert long - short < 50_000


def test_mdtraj_has_its_own_names_and_unit():
    held = mdtraj.load("md.xtc", top="md.gro")
    options = {"exclude": "molecule", "begin": 30, "rmax": 6}
    ours = gofr.compute(held, ref="resname HOH and name O", sel="element H", **options)
    theirs = from_files(ref="name OW", sel="name HW*", **options)
    assert ours.n == pytest.approx(theirs.n, rel=1e-4)
    assert ours.g == pytest.approx(theirs.g, abs=2e-3)
    assert (ours.frames, ours.times) == (41, theirs.times)
    # The two round a cell's lengths differently, but not the positions.
    in_one_cell = {"cell": [25] * 3, "rmax": 6}
    assert counts(gofr.compute(held, **in_one_cell)) == counts(from_files(**in_one_cell))
    assert gofr.compute(held[:1], unit="A", bin_width=0.1).edges[-1] == pytest.approx(1.2)


def test_ase_atoms_come_alone_in_a_list_or_from_a_file():
    salt = ase.build.bulk("NaCl", "rocksalt", a=5.64).repeat(4)
    shells = {"ref": "element Na", "sel": ["element Cl", "name Na"], "rmax": 4.5, "bins": 3}
    assert [rdf.n.tolist() for rdf in gofr.compute(salt, **shells).rdfs] == [[0, 6, 6], [0, 0, 12]]
    ase.io.write("salt.traj", [salt, salt, salt])
    for many in ([salt] * 3, ase.io.Trajectory("salt.traj"), ase.io.iread("salt.traj")):
        assert counts(gofr.compute(many, **shells)) == [[0, 3 * 64 * 6, 0], [0, 0, 3 * 64 * 12]]


def test_ase_atoms_have_open_axes_and_may_change():
    pair = ase.Atoms("NaCl", [[1, 1, 1], [1, 1, 9.5]], cell=[10] * 3, pbc=True)
    slab = pair.copy()
    slab.pbc[2] = False
    more = pair + ase.Atoms("K", [[3.5, 1, 1]])
    result = gofr.compute([pair, slab, more], partials="element", rmax=4, bins=4)
    found = {(rdf.ref, rdf.sel): rdf.counts.tolist() for rdf in result.rdfs}
    assert found["element Cl", "element Na"] == [0, 2, 0, 0]
    assert found["element K", "element Na"] == [0, 0, 1, 0]
    with pytest.raises(gofr.Error, match="<ASE Atoms>, frame 0: there is no cell.*cell="):
        gofr.compute(ase.Atoms("N2", [[0, 0, 0], [0, 0, 1]]))


def test_files_take_columns_as_their_topology(universe):
    ours = gofr.compute("md.nc", topology={"names": universe.atoms.names}, ref="name OW")
    assert counts(ours) == counts(from_files(ref="name OW"))


def test_wrong_objects_are_refused_with_the_remedy(universe):
    some, moving = universe.atoms[:9], universe.select_atoms("prop x < 5", updating=True)
    other = MDAnalysis.Universe("md.gro")
    for trajectory, options, kind, message in [
        (universe.trajectory, {}, TypeError, "the Universe itself"),
        ([universe, universe], {}, TypeError, "one MDAnalysis Universe.*a list with"),
        (7, {}, TypeError, "type int"),
        (np.zeros((2, 5, 3)), {}, TypeError, "gofr.RDF"),
        ([ase.Atoms("N2", cell=[9] * 3), "md.xtc"], {}, TypeError, "a str at 1"),
        (MDAnalysis.Universe.empty(3), {}, gofr.UsageError, "load_new"),
        (some + some, {}, gofr.UsageError, "each only once"),
        (moving, {}, gofr.UsageError, "updating"),
        (universe, {"sel": moving}, gofr.UsageError, "updating"),
        (universe, {"ref": other.atoms}, gofr.UsageError, "another universe"),
        (universe, {"ref": some[:0]}, gofr.UsageError, "ref= has no atoms"),
        (universe, {"format": "xtc"}, gofr.UsageError, "for files"),
        (other, {"begin": 1}, gofr.Error, "frame_time="),
        (some, {"ref": universe.atoms}, gofr.UsageError, "the whole universe"),
        ("md.xtc", {"ref": some}, gofr.UsageError, ".indices"),
        ("md.xtc", {"ref": np.ones(5, bool)}, TypeError, "flatnonzero"),
        ("md.xtc", {"ref": [0.5]}, TypeError, "whole numbers"),
        ("md.xtc", {"sel": [0, -1]}, gofr.UsageError, "sel= has the index -1"),
        ("md.xtc", {"ref": [0, 1494]}, gofr.Error, "the index 1494, but the atoms are 0 to 1493"),
    ]:
        with pytest.raises(kind, match=message):
            gofr.compute(trajectory, **options)


def test_none_of_the_packages_is_imported_for_files():
    script = "import sys, gofr; gofr.compute('md.xtc', ref=[0, 3], stop=1); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"MDAnalysis", "mdtraj", "ase"} & set(imported)
