"""A faster `InterRDF` for MDAnalysis scripts: `from gofr.mdanalysis import InterRDF`."""

import operator
import warnings
from typing import Any

import numpy as np

from . import _core
from ._arguments import Floats, Positions, cells_of
from ._errors import Error, InputWarning, UsageError
from ._histogram import Box, Histogram, Integers
from ._pairing import Pairing

try:
    from MDAnalysis.analysis import rdf as _theirs
    from MDAnalysis.analysis.results import ResultsGroup
    from MDAnalysis.lib.mdamath import triclinic_vectors
except ImportError as error:
    raise ImportError(
        "gofr.mdanalysis needs MDAnalysis 2.8 or later: pip install -U MDAnalysis"
    ) from error

__all__ = ["InterRDF"]

_UNITS = {"residue": "resindices", "segment": "segindices", "chain": "chainIDs"}
# These name MDAnalysis's ways to compute distances, and leave the choice to gofr.
_THEIR_BACKENDS = {"serial", "openmp", "distopia"}
_MOST_COPIES = 64


def _on_grid(positions: Positions) -> bool:
    """Whether the first atoms have round binary coordinates along some axis, as a lattice's do."""
    scaled = positions[:32].astype(np.float64) * 1024
    return bool((scaled == np.rint(scaled)).all(axis=0).any())


def _enlarged(cell: Floats, reach: float, on_grid: bool) -> Box:
    """Copies of a small cell let the fast backends count every image. Too many cost memory."""
    vectors = triclinic_vectors(cell, dtype=np.float64)
    widths = 1 / np.linalg.norm(np.linalg.inv(vectors), axis=0)
    copies = np.floor(2.000001 * reach / widths) + 1
    if copies.prod() > _MOST_COPIES:
        return Box(cell, True, True, on_grid)
    shifts = np.indices(copies.astype(int).tolist()).reshape(3, -1).T @ vectors
    return Box(cell * [*copies, 1, 1, 1], True, False, on_grid, shifts)


def _equal_bins(nbins: Any, range: tuple[float, float]) -> tuple[int, float, float]:
    """Their number, and their lowest and highest edge."""
    if np.ndim(nbins) == 0:
        low, high = map(float, range)
        return operator.index(nbins), low, high
    edges = np.asarray(nbins, np.float64)
    if len(edges) < 2 or not np.allclose(np.diff(edges), edges[1] - edges[0], rtol=1e-6, atol=0):
        raise UsageError("nbins takes a number, or edges that are equally spaced")
    return len(edges) - 1, float(edges[0]), float(edges[-1])


class InterRDF(_theirs.InterRDF):  # type: ignore[misc]
    """MDAnalysis's `InterRDF`, counted by gofr.

    `run` is MDAnalysis's own, and fills `results.bins`, `edges`, `count` and `rdf`. It keeps that
    class's conventions: an atom in both groups is paired with itself unless that is excluded, and
    `exclude_same` leaves the denominator as it is. It departs where that class is wrong: it loses
    no pairs in skewed cells, counts every image when the range passes half the cell, and divides
    by the pairs that each frame really has.

    Args:
        g1: The AtomGroup of the centres.
        g2: The AtomGroup of the neighbours.
        nbins: How many equal bins there are, or their edges.
        range: Their lowest and highest edge, in Å.
        norm: "rdf" for g(r), "density" for pairs per volume and frame, "none" for pairs per frame.
        exclusion_block: Cuts g1 and g2 into runs of these two sizes, and leaves out the pairs of
            each run with its counterpart.
        exclude_same: Leaves out the pairs within a "residue", a "segment" or a "chain".
        backend: One of `gofr.backends()`. MDAnalysis's own names, "serial" among them, choose a GPU
            if one is found, and else "simd".
        **kwargs: Passed on to MDAnalysis, such as `verbose` for a progress bar.
    """

    def __init__(
        self,
        g1: Any,
        g2: Any,
        nbins: int = 75,
        range: tuple[float, float] = (0.0, 15.0),
        norm: str = "rdf",
        exclusion_block: tuple[int, int] | None = None,
        exclude_same: str | None = None,
        backend: str = "serial",
        **kwargs: Any,
    ) -> None:
        super().__init__(g1, g2, nbins, range, norm, exclusion_block, exclude_same, **kwargs)
        self._nbins, self._low, self._high = _equal_bins(nbins, range)
        if self._nbins < 1 or not (-np.inf < self._low < self._high and 0 < self._high < np.inf):
            raise UsageError(f"there can be no histogram of {nbins} bins over the range {range}")
        if exclusion_block is not None and (len(exclusion_block) != 2 or min(exclusion_block) < 1):
            raise UsageError(f"exclusion_block takes two positive sizes, not {exclusion_block}")
        self._runs = exclusion_block
        self._unit = None if exclude_same is None else _UNITS[exclude_same]
        self.backend = backend

    def _prepare(self) -> None:
        edges = np.linspace(self._low, self._high, self._nbins + 1)
        self.results.clear()
        self.results.update(
            edges=edges,
            bins=(edges[1:] + edges[:-1]) / 2,
            count=np.zeros(self._nbins),
            volume_cum=0.0,
            _pairs=0,
            _small_cells=0,
        )
        backend = None if self.backend.lower() in _THEIR_BACKENDS else self.backend
        self._histogram = Histogram(self._low, self._high, self._nbins, backend)
        self._pairing: Pairing | None = None

    def _single_frame(self) -> None:
        first, second = self.g1.positions, self.g2.positions
        pairing = self._pair_up()
        box = self._box(first, second)
        self._count(first, second, pairing, box)
        self.results._pairs += len(first) * len(second) - (pairing.excluded if self._runs else 0)
        self.results._small_cells += box.is_small
        self.results.volume_cum += self._ts.volume
        # A parallel run has no later step in which a worker could hand in its counts.
        if self._frame_index == self.n_frames - 1:
            self.results.count += self._histogram.counts()
            del self._histogram

    def _count(self, first: Positions, second: Positions, pairing: Pairing, box: Box) -> None:
        one_set = pairing.identical and not box.is_small
        self._histogram.add(first, None if one_set else second, box)
        # How many pairs of an atom with itself the histogram has at distance 0.
        held = pairing.self_pairs - (len(first) if one_set else 0)
        if box.is_small or pairing.excluded > pairing.excluded_self_pairs:
            for rows, other_rows in pairing.blocks:
                self._histogram.add(first[rows], second[other_rows], box, sign=-1)
            held -= pairing.excluded_self_pairs
        if (zero := self._histogram.bin_of_zero) is not None:
            wanted = pairing.self_pairs - pairing.excluded_self_pairs if self._low <= 0 else 0
            self.results.count[zero] += wanted - held

    def _pair_up(self) -> Pairing:
        first, second = self.g1.ix, self.g2.ix
        if self.g2.universe is not self.g1.universe:
            second = second + len(self.g1.universe.atoms)
        if self._pairing is None or not self._pairing.is_of(first, second):
            self._pairing = Pairing(first, second, self._labels(len(first), len(second)))
        return self._pairing

    def _labels(self, first: int, second: int) -> tuple[Integers, Integers] | None:
        if self._runs is not None:
            return np.arange(first) // int(self._runs[0]), np.arange(second) // int(self._runs[1])
        if self._unit is None:
            return None
        names = np.concatenate([getattr(self.g1, self._unit), getattr(self.g2, self._unit)])
        numbers = np.unique(names, return_inverse=True)[1]
        return numbers[:first], numbers[first:]

    def _box(self, first: Positions, second: Positions) -> Box:
        on_grid = _on_grid(first) and _on_grid(second)
        if self._ts.dimensions is not None:
            cell = np.array(self._ts.dimensions, np.float64)
            if _core.allows(cells_of(cell, 1), self._high):
                return Box(cell, True, False, on_grid)
            return _enlarged(cell, self._high, on_grid)
        if self.norm == "rdf":
            raise Error(
                f"frame {self._ts.frame} has no box, which g(r) needs; give it dimensions, or "
                "choose norm='density' or 'none'"
            )
        extent = max(
            np.abs(np.nan_to_num(group)).max(initial=self._high) for group in (first, second)
        )
        return Box(np.array([float(extent)] * 3 + [90.0] * 3), False, False, on_grid)

    def _get_aggregator(self) -> Any:
        summed = dict.fromkeys(["count", "volume_cum", "_pairs", "_small_cells"], sum)
        return ResultsGroup(
            lookup=summed | dict.fromkeys(["edges", "bins"], operator.itemgetter(0))
        )

    def _conclude(self) -> None:
        if self.n_frames == 0:
            raise Error("there are no frames to count: start, stop and step choose none")
        results = self.results
        pairs, small_cells = results.pop("_pairs"), results.pop("_small_cells")
        if small_cells > 0:
            warnings.warn(
                f"the range ends at {self._high:g} Å, past half the cell; every periodic image is "
                "counted there, so the RDF does not fall off as MDAnalysis's does",
                InputWarning,
                stacklevel=3,
            )
        shells = 4 * np.pi / 3 * np.diff(results.edges**3)
        if self.norm == "rdf":
            self.volume_cum = results.volume_cum
            results.rdf = results.count * results.volume_cum / (shells * pairs * self.n_frames)
        else:
            results.rdf = results.count / self.n_frames / (shells if self.norm == "density" else 1)
