"""Positions that are on a GPU. Each test is skipped where its package or a GPU is missing."""

import numpy as np
import pytest

import gofr

pytestmark = pytest.mark.skipif(not gofr.backends().get("cuda"), reason="there is no GPU")

POSITIONS = np.random.default_rng(1).uniform(0, 20, (6, 3000, 3)).astype(np.float32)
CELL = [20, 20, 20]


def counts_of(positions, others=None, **options):
    rdf = gofr.RDF(8, 80, **options)
    rdf.accumulate(positions, CELL, others)
    return rdf.counts.tolist()


@pytest.fixture(params=["cupy", "torch", "jax.numpy"])
def to_gpu(request):
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        return lambda array: module.tensor(array, device="cuda", requires_grad=True)
    return module.asarray


@pytest.mark.parametrize(
    "options", [{}, {"verify": True}, {"backend": "simd"}, {"ref": "x < 9"}], ids=str
)
def test_the_counts_are_those_of_the_host(to_gpu, options):
    expected = counts_of(POSITIONS, **options | {"backend": "simd"})
    assert counts_of(to_gpu(POSITIONS), **options) == expected


def test_views_lone_frames_and_centres(to_gpu):
    array = to_gpu(POSITIONS.astype(float))
    assert counts_of(array[0, :9], array[::2, 9::3]) == counts_of(
        POSITIONS[0, :9], POSITIONS[::2, 9::3]
    )
    topology = {"residues": np.arange(3000) // 3, "masses": [16, 1, 2] * 1000}
    for options in ({"com": "residue"}, {"exclude": "residue"}):
        assert counts_of(array, topology=topology, **options) == counts_of(
            POSITIONS, topology=topology, backend="simd", **options
        )


def test_single_frames_are_checked_and_copied_in_their_own_call(to_gpu):
    rdf = gofr.RDF(8, 80)
    bad = POSITIONS[0].copy()
    bad[7, 1] = np.nan
    for frame in POSITIONS:
        rdf.accumulate(to_gpu(frame), CELL)
        with pytest.raises(gofr.Error, match="a coordinate is NaN"):
            rdf.accumulate(to_gpu(bad), CELL)
    assert rdf.counts.tolist() == counts_of(POSITIONS, backend="serial")


def test_bad_positions_are_refused(to_gpu):
    bad = POSITIONS.copy()
    bad[4, 7, 1] = np.nan
    with pytest.raises(gofr.Error, match="frame 4: a coordinate is NaN"):
        counts_of(to_gpu(bad))
    with pytest.raises(TypeError, match="float32 or float64"):
        counts_of(to_gpu(POSITIONS.astype(np.float16)))
    with pytest.raises(gofr.UsageError, match="one device"):
        counts_of(to_gpu(POSITIONS), POSITIONS + 1)


@pytest.mark.parametrize("positions", [POSITIONS, POSITIONS[0]], ids=["several", "one"])
def test_work_on_the_array_s_own_stream_is_waited_for(positions):
    torch = pytest.importorskip("torch")
    source = torch.tensor(positions, device="cuda")
    rdf = gofr.RDF(8, 80)
    rdf.accumulate(source, CELL)
    once = rdf.counts
    with torch.cuda.stream(torch.cuda.Stream()):
        late = torch.zeros_like(source)
        torch.cuda._sleep(500_000_000)
        late += source
        rdf.accumulate(late, CELL)
    assert rdf.counts.tolist() == (2 * once).tolist()
