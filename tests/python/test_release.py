"""The package does what its releases did. tests/release holds the program and the recordings."""

import doctest
import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import gofr

sys.path.insert(0, str(Path(__file__).parent.parent / "release"))
import pins
import program


@pytest.mark.parametrize("part", program.PARTS, ids=lambda part: part.__name__)
def test_the_program_sees_what_it_saw(part):
    pins.furnish(Path())
    pinned = pins.read(pins.RECORDED / "python" / f"{part.__name__}.json")
    pins.require_same(program.seen(part()), pinned, part.__name__)


def test_the_examples_of_the_docs_show_what_they_showed():
    path = str(pins.RECORDED / "examples.txt")
    failed, attempted = doctest.testfile(path, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_the_pickles_of_the_first_release_open_whole_and_go_on():
    pins.furnish(Path())
    pinned = pins.read(pins.STORED / "unpickled.json")
    pins.require_same(program.seen(program.unpickled()), pinned, free=pins.FREE_OF_FIRST_RELEASE)


def of_second_release(name):
    """Returns the object, and the counts that 0.2.0 had before and after four more frames."""
    folder = Path(__file__).parent.parent / "fixtures" / "version2" / "pickles"
    counts = json.loads((folder / "counts.json").read_text())
    return pickle.loads((folder / f"{name}.pickle").read_bytes()), counts.get(name)


def counts_of(result):
    return [each.counts.tolist() for each in result.rdfs]


MORE_FRAMES = np.random.RandomState(1).uniform(0, 12, (4, 60, 3))


@pytest.mark.filterwarnings("ignore::gofr.InputWarning")
@pytest.mark.parametrize("name", ["plain", "centres", "weighted", "each"])
def test_a_pickled_rdf_of_the_second_release_goes_on(name):
    rdf, (before, after) = of_second_release(name)
    assert counts_of(rdf.result) == before
    rdf = pickle.loads(pickle.dumps(rdf))
    rdf.accumulate(MORE_FRAMES, [12, 12, 12])
    assert counts_of(rdf.result) == after
    rdf.result.save("again.json")
    assert counts_of(gofr.load("again.json")) == after


def test_a_pickled_job_that_is_now_refused_still_opens():
    rdf, (before, _) = of_second_release("refused")
    assert counts_of(rdf.result) == before
    with pytest.raises(gofr.Error, match="letter case"):
        rdf.accumulate(MORE_FRAMES, [12, 12, 12])


def test_a_pickled_result_and_its_curves_open_whole():
    result, (counts,) = of_second_release("result")
    curves, _ = of_second_release("curves")
    assert counts_of(result) == counts
    assert curves.counts.tolist() == counts[1]
    assert curves.g == pytest.approx(result.rdfs[1].g, rel=1e-12)
    assert set(vars(curves)) == set(vars(result.rdfs[1]))
    assert np.array_equal(curves.plot("n").lines[0].get_xydata().T, [curves.edges[1:], curves.n])
