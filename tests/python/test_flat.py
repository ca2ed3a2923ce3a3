"""gofr.RDF on arrays of two dimensions."""

import itertools

import numpy as np
import pytest

import gofr

SQUARE = [[12, 0], [0, 10]]
HEXAGONAL = [[12, 0], [-5, 5 * 3**0.5]]
POINTS = np.random.default_rng(1).uniform(-5, 15, (3, 60, 2)).astype(np.float32)


def brute_force(first, second, vectors, images=((-3, 4), (-3, 4))):
    """Of one frame. No two points are at one place, so a distance of 0 is a point's own."""
    shifts = np.array(list(itertools.product(*(range(*span) for span in images)))) @ vectors
    apart = first[:, None, None].astype(float) - second[None, :, None] + shifts
    distances = np.linalg.norm(apart, axis=-1)
    return np.histogram(distances[distances > 0], 8, (0, 4))[0]


def counted(positions, cell, others=None, **keywords):
    rdf = gofr.RDF(4, 8, plane="xy", backend="simd")
    rdf.accumulate(positions, cell, others, **keywords)
    return rdf


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("cell", "vectors"),
    [([12, 10], SQUARE), ([12, 10, 90], SQUARE), ([12, 10, 120], HEXAGONAL), (HEXAGONAL,) * 2],
)
def test_each_form_of_a_cell_counts_as_brute_force(cell, vectors):
    expected = [brute_force(frame, frame, vectors) for frame in POINTS]
    assert (counted(POINTS[0], cell).counts == expected[0]).all()
    assert (counted(POINTS, cell).counts == sum(expected)).all()
    assert (counted(POINTS, [cell] * 3).counts == sum(expected)).all()


def test_two_sets_open_axes_and_a_flat_cell_for_three_axes():
    first, second, _ = POINTS
    assert (counted(first, [12, 10], second).counts == brute_force(first, second, SQUARE)).all()
    strip = brute_force(first, first, SQUARE, ((-3, 4), (0, 1)))
    assert (counted(first, [12, 10], periodic=[True, False]).counts == strip).all()
    raised = np.column_stack([first, second[:, 0]])
    assert (counted(raised, [12, 10]).counts == brute_force(first, first, SQUARE)).all()


def test_an_ideal_gas_gives_1():
    gas = np.random.default_rng(2).uniform(0, 1, (20, 500, 2)) @ HEXAGONAL
    assert counted(gas, HEXAGONAL).g == pytest.approx(1, abs=0.03)


def test_a_third_number_that_may_be_a_length_is_pointed_out():
    with pytest.warns(gofr.InputWarning, match="80, is taken as its angle") as caught:
        counted(POINTS, [12, 10, 80])
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("positions", "cell", "message"),
    [
        (POINTS[:2], [[12, 10], [12, 11]], "could be two vectors"),
        (POINTS, [12, 10, 10, 90, 90, 90], "must have the shape"),
        (POINTS, [12, 10, 200], "between 0 and 180"),
        (POINTS, [12, -10], "positive lengths"),
        (POINTS, None, "no cell"),
    ],
)
def test_a_bad_cell_is_refused(positions, cell, message):
    with pytest.raises(gofr.UsageError, match=message):
        counted(positions, cell)


def test_two_axes_need_the_plane():
    with pytest.raises(gofr.UsageError, match="plane='xy'"):
        gofr.RDF(4, 8).accumulate(POINTS, [12, 10])
