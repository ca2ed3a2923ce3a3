"""Van Hove's function and bond angles, through Python."""

import mdtraj
import numpy as np
import pytest

import gofr


def test_the_distinct_part_is_that_of_mdtraj():
    frames = mdtraj.load("md.xtc", top="md.gro")[:6]
    oxygens = frames.topology.select("water and name O")
    pairs = [(i, j) for i in oxygens for j in oxygens if i != j]
    times = np.array([(f, f + 2) for f in range(4)])
    # mdtraj takes the cell of the origin, so all frames get one cell.
    frames.unitcell_vectors = np.tile(frames.unitcell_vectors[0], (6, 1, 1))
    _, theirs = mdtraj.compute_rdf_t(
        frames, pairs, times, r_range=(0, 0.8), n_bins=40, self_correlation=False
    )
    ours = gofr.compute(frames, ref=oxygens, lags=[0, 2], rmax=8, bins=40).rdfs[1]
    assert ours.lag == 2
    assert ours.g == pytest.approx(theirs.mean(axis=0), abs=0.005)
    assert ours.self_counts.sum() == 4 * len(oxygens)


def test_frames_from_memory_give_the_counts_of_a_file():
    frames = mdtraj.load("md.xtc", top="md.gro")[:8]
    options = {"rmax": 6, "bins": 30, "lags": "0:6:3"}
    rdf = gofr.RDF(**options, frame_time=1)
    for part in (frames[:1], frames[1:5], frames[5:]):
        rdf.accumulate(part.xyz * np.float32(10), part.unitcell_vectors * np.float32(10))
    for ours, theirs in zip(rdf.result.rdfs, gofr.compute(frames, **options).rdfs, strict=True):
        assert ours.counts.tolist() == theirs.counts.tolist()
        assert ours.self_counts.tolist() == theirs.self_counts.tolist()
    assert rdf.result.plot("self_p") is not None


def test_water_has_the_angle_of_its_model():
    result = gofr.compute(
        "md.xtc", topology="md.gro", ref="name OW", sel="name HW*", cutoff=1.2, angles=True
    )
    angles = result.rdfs[0].angles
    assert angles.counts.sum() == 492 * 50
    assert angles.theta @ angles.p == pytest.approx(109.47, abs=0.05)
    assert result.plot("angles") is not None


def test_a_lag_is_a_number_in_a_key_and_in_a_table():
    ions = {"topology": "md.gro", "ref": "name NA CL", "partials": "name", "rmax": 6}
    result = gofr.compute("md.xtc", **ions, lags=[0, 1, 2], windows=2)
    found = result["NA", "NA", 2.0, 1]
    assert (found.lag, found.window.number) == (2, 1)
    assert "lag 2 ps" in repr(found)
    assert result.to_dataframe()["lag"].dtype == "float64"
    assert result["CL", "NA", 0, 1].counts.tolist() == result["NA", "CL", 0, 1].counts.tolist()
    with pytest.raises(KeyError, match="at the origin"):
        result["NA", "CL", 1, 1]
    with pytest.raises(KeyError, match=r"name CL', 1\.0, 2"):
        result["NA", "NA", 1.5, 1]
    with pytest.raises(gofr.UsageError, match="takes no temperature="):
        gofr.merge(result, temperature=300)


def test_angles_have_a_class_and_a_table_and_are_none_unless_asked_for():
    ions = {"topology": "md.gro", "ref": "name NA", "sel": "name OW", "cutoff": 3.2}
    result = gofr.compute("md.xtc", **ions, angles=True)
    angles = result.rdfs[0].angles
    assert isinstance(angles, gofr.Angles)
    assert angles.p_reverse is None
    assert result.to_dataframe("theta")["angle_p"].tolist() == angles.p.tolist()
    (plain,) = gofr.compute("md.xtc", **ions).rdfs
    assert (plain.angles, plain.lag, plain.self_p) == (None, None, None)


def test_a_heat_map_marks_missing_rows_and_values_past_its_colours():
    result = gofr.compute("md.xtc", topology="md.gro", ref="name OW", lags="0:12:1", rmax=6)
    image = result.plot("self_p", vmax=0.1).images[0]
    assert image.get_array().mask[0].all()
    assert image.cmap.get_bad()[3] == 1
    assert image.colorbar.extend == "max"


def test_a_legend_names_only_the_lags_that_are_drawn():
    result = gofr.compute("md.xtc", topology="md.gro", ref="name OW", lags=[0, 1], rmax=6)
    assert [text.get_text() for text in result.plot("self_p").get_legend().texts] == ["lag 1 ps"]
