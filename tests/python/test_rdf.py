"""gofr.RDF: the arrays that it takes, and the numbers that it gives."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import gofr

CUBE = [10, 10, 10]
PAIR = [[1, 1, 1], [3.3, 1, 1]]
ONE_PAIR = 1000 / (4 * np.pi / 3 * 19)
# Sixty-fourths are exact in every float type.
GAS = np.random.default_rng(1).integers(0, 640, (4, 150, 3)) / 64


def fed(*arguments, **keywords):
    rdf = gofr.RDF(rmax=4, bins=4)
    rdf.accumulate(*arguments, **keywords)
    return rdf


def brute_force(first, second, vectors):
    """Ordered pairs in four bins to 4, over the 125 nearest cells."""
    shifts = (np.indices((5, 5, 5)).reshape(3, -1).T - 2) @ np.asarray(vectors, float)
    distances = np.linalg.norm(first[:, None, None] - second[:, None] + shifts, axis=-1)
    return np.bincount(distances[distances < 4].astype(int), minlength=4)


def test_one_pair_gives_the_values_on_paper():
    rdf = fed(PAIR, CUBE)
    assert rdf.counts.tolist() == [0, 0, 2, 0]
    assert rdf.g == pytest.approx([0, 0, ONE_PAIR, 0], rel=1e-12)
    assert rdf.n.tolist() == [0, 0, 1, 1]
    assert rdf.r.tolist() == [0.5, 1.5, 2.5, 3.5]
    assert rdf.edges.tolist() == [0, 1, 2, 3, 4]
    assert np.isnan(rdf.g_error).all()
    assert repr(rdf) == "<gofr.RDF: 4 bins to 4, 1 frames>"


def test_counts_equal_a_brute_force_in_a_skewed_cell():
    vectors = [[10, 0, 0], [3, 10, 0], [-2, 4, 11]]
    like = brute_force(GAS[0], GAS[0], vectors) - [150, 0, 0, 0]
    assert fed(GAS[0], vectors).counts.tolist() == like.tolist()
    unlike = brute_force(GAS[0], GAS[1, :70], vectors)
    assert fed(GAS[0], vectors, others=GAS[1, :70]).counts.tolist() == unlike.tolist()


def packed(array):
    records = np.zeros(array.shape[:-1], [("flag", "i1"), ("xyz", "f8", 3)])
    records["xyz"] = array
    return records["xyz"]


def mapped(array):
    np.save("gas.npy", array)
    return np.load("gas.npy", mmap_mode="r")


LAYOUTS = {
    **{kind: lambda a, kind=kind: a.astype(kind) for kind in ("f2", "f4", "g", ">f4", ">f8")},
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a.astype("f4"), 2, axis=2)[..., ::2],
    "reversed": lambda a: a[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "unaligned": packed,
    "memory-mapped": mapped,
    "unmasked": np.ma.array,
    "lists": np.ndarray.tolist,
    "list of arrays": list,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_type_and_layout_gives_the_same_counts(layout):
    other = LAYOUTS[layout](GAS)
    cell = [9, 10, 11]
    assert fed(other, cell).counts.tolist() == fed(GAS, cell).counts.tolist()
    expected = fed(GAS[::-1], cell, GAS).counts
    assert fed(GAS[::-1].astype("f4"), cell, other).counts.tolist() == expected.tolist()


def test_integers_and_broadcast_frames_are_taken():
    assert fed(np.array([[0, 0, 0], [0, 3, 0]], np.uint8), CUBE).counts.tolist() == [0, 0, 0, 2]
    assert fed(np.broadcast_to(PAIR, (7, 2, 3)), CUBE).counts.tolist() == [0, 0, 14, 0]


@pytest.mark.parametrize("frames", [2, 3, 6])
def test_each_frame_may_have_its_own_cell(frames):
    sides = 10.0 + np.arange(frames)
    lengths = np.repeat(sides[:, None], 3, axis=1)
    forms = [np.hstack([lengths, np.full((frames, 3), 90)]), sides[:, None, None] * np.eye(3)]
    for cell in forms + [lengths] * (frames != 3):
        expected = ONE_PAIR / 1000 / np.mean(sides**-3)
        assert fed([PAIR] * frames, cell).g[2] == pytest.approx(expected, rel=1e-12)


def test_a_3_by_3_cell_is_vectors_unless_it_could_be_lengths():
    assert fed([PAIR] * 3, 10 * np.eye(3)).g[2] == pytest.approx(ONE_PAIR)
    vectors = 10 * np.eye(3) + 1
    with pytest.raises(gofr.UsageError, match="could be three vectors"):
        fed([PAIR] * 3, vectors)
    assert fed([PAIR] * 3, [vectors]).g[2] == pytest.approx(1.3 * ONE_PAIR)
    assert fed(PAIR, vectors.T).g[2] == pytest.approx(1.3 * ONE_PAIR)


def test_angles_and_open_axes_are_obeyed():
    far = [[3.62, 25.55, 1.27], [-4.39, 9.32, 23.37]]
    assert fed(far, [30, 30, 30, 109.47, 109.47, 109.47]).counts.tolist() == [0, 0, 0, 2]
    across = [[1, 1, 1], [1, 1, 8.7]]
    assert fed(across, CUBE, periodic=[False, False, True]).counts.sum() == 2
    assert fed(across, CUBE, periodic=np.array([True, True, False])).counts.sum() == 0
    assert fed(across, CUBE, periodic=False).counts.sum() == 0


def test_empty_input_is_no_error():
    rdf = fed(np.empty((0, 5, 3)), CUBE)
    assert (rdf.frames, rdf.g.tolist()) == (0, [0, 0, 0, 0])
    rdf.accumulate(np.empty((0, 3)), CUBE)
    rdf.accumulate(PAIR, CUBE)
    assert rdf.frames == 2
    assert rdf.g[2] == pytest.approx(ONE_PAIR)
    assert np.isnan(fed(PAIR, CUBE, np.empty((0, 3))).g).all()


def spoiled(value):
    frames = np.repeat(GAS, 5, axis=0)
    frames[17, 3, 1] = value
    return frames


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"positions": np.zeros((3, 5))}, gofr.UsageError, r"\(N, 3\).*not \(3, 5\)"),
        ({"positions": np.zeros(3)}, gofr.UsageError, "positions must have the shape"),
        ({"positions": np.zeros((1, 1, 2, 3))}, gofr.UsageError, "positions must have the shape"),
        ({"positions": [PAIR, PAIR[:1]]}, gofr.UsageError, "different lengths"),
        ({"positions": np.zeros((2, 3), complex)}, TypeError, "real numbers"),
        ({"positions": None}, TypeError, "real numbers"),
        ({"positions": np.ma.masked_equal(PAIR, 1)}, gofr.UsageError, "masked"),
        ({"positions": spoiled(np.nan)}, gofr.Error, "frame 17: .*NaN"),
        ({"positions": spoiled(1e300)}, gofr.Error, "frame 17: .*infinite"),
        ({"positions": spoiled(np.inf)[17]}, gofr.Error, "infinite"),
        ({"cell": None}, gofr.UsageError, "no cell"),
        ({"cell": 10}, gofr.UsageError, "cell must have the shape"),
        ({"cell": [CUBE] * 5}, gofr.UsageError, r"\(4, 6\).*not \(5, 3\)"),
        ({"cell": [10, -10, 10]}, gofr.UsageError, "positive lengths"),
        ({"cell": [10, 10, np.nan]}, gofr.UsageError, "positive lengths"),
        ({"cell": np.zeros((3, 3))}, gofr.Error, "flat.*density$"),
        ({"cell": [CUBE] * 3 + [[7, 10, 10]]}, gofr.Error, "frame 3: .*at most 3.5"),
        ({"others": GAS}, gofr.UsageError, "leave out others"),
        ({"others": GAS[:2]}, gofr.UsageError, "4 frames, but others has 2"),
        ({"others": GAS + 1}, gofr.UsageError, "either one set"),
        ({"periodic": [True, False]}, gofr.UsageError, "periodic"),
        ({"periodic": "xy"}, gofr.UsageError, "periodic"),
    ],
)
def test_bad_input_is_named_and_adds_nothing(arguments, kind, message):
    rdf, untroubled = fed(GAS, CUBE), fed(GAS, CUBE)
    with pytest.raises(kind, match=message):
        rdf.accumulate(**{"positions": GAS, "cell": CUBE} | arguments)
    for each in (rdf, untroubled):
        each.accumulate(GAS[:2], CUBE)
    assert (rdf.frames, rdf.result.complete) == (6, True)
    assert rdf.counts.tolist() == untroubled.counts.tolist()
    assert rdf.g_error.tolist() == untroubled.g_error.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rmax": -1}, "positive length"),
        ({"bins": 0}, "number of bins"),
        ({"bins": 4.5}, "bins= takes a whole number"),
        ({"bins": 4, "bin_width": 1}, "excludes"),
        ({"norm": "rdf"}, "norm= takes pairs"),
        ({"backend": "abacus"}, "simd"),
        ({"threads": 0}, "threads= must be at least 1"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    with pytest.raises(gofr.UsageError, match=message):
        gofr.RDF(**{"rmax": 4} | options)


def test_options_reach_the_engine():
    product = gofr.RDF(np.float32(4), np.int64(4), norm="product", backend="serial", verify=True)
    product.accumulate(PAIR, CUBE)
    assert product.g[2] == pytest.approx(ONE_PAIR / 2)
    assert product.result.backend == "serial"
    images = gofr.RDF(8, bin_width=1, all_images=True)
    images.accumulate(PAIR, CUBE)
    assert images.counts.tolist() == [0, 0, 2, 0, 0, 0, 0, 2]
    with pytest.warns(gofr.InputWarning, match="using 4$"):
        assert gofr.RDF(4.5, bin_width=1).edges[-1] == 4
    with pytest.raises(gofr.NoDeviceError):
        gofr.RDF(4, backend="simd", devices=[0, 9]).accumulate(PAIR, CUBE)


def test_every_backend_with_a_device_gives_the_same_counts():
    found = {}
    for backend in (name for name, devices in gofr.backends().items() if devices):
        rdf = gofr.RDF(5, 200, backend=backend)
        rdf.accumulate(GAS, CUBE)
        found[rdf.result.backend] = rdf.counts.tolist()
    assert {"serial", "simd"} <= found.keys()
    assert all(counts == found["serial"] for counts in found.values())


def test_what_was_read_stays_as_it_was():
    rdf = fed(PAIR, CUBE)
    result, counts = rdf.result, rdf.counts
    rdf.accumulate(PAIR, CUBE)
    assert (result.counts[2], counts[2], rdf.counts[2], rdf.result.counts[2]) == (2, 2, 4, 4)
    with pytest.raises(ValueError, match="read-only"):
        result.g[0] = 1


@pytest.mark.parametrize("clone", [copy.copy, lambda rdf: pickle.loads(pickle.dumps(rdf))])
@pytest.mark.parametrize("frames", [0, 1, 23])
def test_a_copy_goes_on_as_the_original_does(clone, frames):
    positions = np.random.default_rng(2).uniform(0, 10, (50, 30, 3))
    rdf = fed(positions[:frames], CUBE, positions[:frames] + 1)
    twin = clone(rdf)
    for each in (rdf, twin):
        each.accumulate(positions[frames:], CUBE, positions[frames:] + 1)
    assert (twin.frames, rdf.frames) == (50, 50)
    assert twin.counts.tolist() == rdf.counts.tolist()
    assert twin.g_error == pytest.approx(rdf.g_error, rel=1e-10)


def test_a_copy_of_the_positions_is_no_second_set():
    positions = np.random.default_rng(1).uniform(0, 10, (20, 3))
    with pytest.raises(gofr.UsageError, match="against itself"):
        gofr.RDF(4, 4).accumulate(positions, [10, 10, 10], positions.copy())


def test_a_lone_frame_of_one_set_goes_with_every_frame_of_the_other():
    rdf = gofr.RDF(4, 4)
    rdf.accumulate([[1, 1, 1]], [10, 10, 10], [[[3.5, 1, 1]], [[2.5, 1, 1]]])
    assert rdf.counts.tolist() == [0, 1, 1, 0]


def test_a_result_cannot_be_made_or_changed_and_lists_of_them_merge():
    rdfs = [gofr.RDF(4, 4) for _ in range(2)]
    for k, rdf in enumerate(rdfs):
        rdf.accumulate([[1, 1, 1], [2.5 + k, 1, 1]], [10, 10, 10])
    result = gofr.merge([rdf.result for rdf in rdfs])
    assert result.counts.tolist() == [0, 2, 2, 0]
    with pytest.raises(TypeError, match=r"give \.result"):
        gofr.merge(*rdfs)
    with pytest.raises(AttributeError, match="never changes"):
        result.r = 3
    with pytest.raises(TypeError, match=r"gofr\.load"):
        gofr.Result("g.json")


def test_arrays_have_all_the_analyses_of_files():
    universe = pytest.importorskip("MDAnalysis").Universe("md.gro", "md.xtc", convert_units=False)
    frames = [
        (ts.positions.astype(float) * 10, ts.dimensions[:3].astype(float) * 10)
        for ts in universe.trajectory
    ]
    options = {"rmin": 0.5, "rmax": 5, "blocks": 2, "structure_factor": True, "partials": "element"}
    options |= {"exclude": "residue", "topology": "md.gro"}
    rdf = gofr.RDF(**options)
    for k, frame in enumerate(frames[:8]):
        rdf.accumulate(*frame)
        rdf = pickle.loads(pickle.dumps(rdf)) if k == 2 else rdf
    expected = gofr.compute("md.xtc", stop=8, **options)
    assert len(expected.rdfs) == 10
    for ours, theirs in zip(rdf.result.rdfs, expected.rdfs, strict=True):
        assert (ours.ref, ours.sel) == (theirs.ref, theirs.sel)
        assert ours.excluded.sum() == theirs.excluded.sum()
        assert ours.n[-1] == pytest.approx(theirs.n[-1], rel=1e-3)
        assert ours.s == pytest.approx(theirs.s, abs=2e-3)


def test_a_topology_may_be_columns():
    columns = {"types": [1, 2, 2], "molecules": ["a", "a", "b"]}
    rdf = gofr.RDF(4, 4, topology=columns, ref="type 1", sel="type 2", exclude="molecule")
    rdf.accumulate([[1, 1, 1], [2.5, 1, 1], [1, 3.5, 1]], [10, 10, 10])
    assert rdf.counts.tolist() == [0, 0, 1, 0]
    assert rdf.result.rdfs[0].excluded.tolist() == [0, 1, 0, 0]
    with pytest.raises(gofr.UsageError, match="two sets take no ref="):
        rdf.accumulate([[1, 1, 1]], [10, 10, 10], [[2, 1, 1], [3, 1, 1]])
    for wrong in ({"colour": [1]}, {"types": [1], "masses": [1, 2]}, {"types": [1], "bonds": [1]}):
        with pytest.raises(gofr.UsageError, match="topology="):
            gofr.RDF(4, topology=wrong)
    with pytest.raises(gofr.Error, match="with topology="):
        gofr.RDF(4, ref="name O")


def test_a_result_keeps_its_warnings_and_spares_its_topology():
    Path("system.dat").write_bytes(Path("md.gro").read_bytes())
    with pytest.warns(gofr.InputWarning, match="no multiple"):
        rdf = gofr.RDF(rmax=4.3, bin_width=1, topology="system.dat")
    rdf.result.save("g.json")
    assert gofr.load("g.json").warnings == rdf.result.warnings
    assert "no multiple" in rdf.result.warnings[0]
    with pytest.raises(gofr.Error, match="also an input"):
        rdf.result.save("system.dat")


@pytest.mark.parametrize("cell", [[9, 10, 11], (9, 10, 11, 80, 90, 100), np.diag([9.0, 10, 11])])
def test_frames_that_come_one_by_one_give_what_they_do_at_once(cell):
    frames = np.random.default_rng(1).uniform(0, 10, (300, 30, 4))[:, ::-1, :3]
    at_once, singly = gofr.RDF(4, 8), gofr.RDF(4, 8)
    at_once.accumulate(frames, cell)
    for number, frame in enumerate(frames):
        reused = frame.copy() if number % 2 else frame
        singly.accumulate(reused, cell)
        if number == 5:
            reused[3] = np.nan
            with pytest.raises(gofr.Error, match="NaN"):
                singly.accumulate(reused, cell)
    assert pickle.loads(pickle.dumps(singly)).counts.tolist() == at_once.counts.tolist()
    assert singly.frames == 300
