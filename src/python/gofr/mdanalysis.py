"""Faster classes for MDAnalysis scripts: `from gofr.mdanalysis import InterRDF, InterRDF_s`."""

import operator
from typing import Any

import numpy as np

from . import _core
from ._arguments import Floats, Positions, cells_of
from ._errors import Error, UsageError, warn
from ._histogram import Histogram, Integers, Sets

try:
    from MDAnalysis.analysis import rdf as _theirs
    from MDAnalysis.analysis.results import ResultsGroup
except ImportError as error:
    raise ImportError(
        "gofr.mdanalysis needs MDAnalysis 2.8 or later: pip install -U MDAnalysis"
    ) from error

__all__ = ["InterRDF", "InterRDF_s"]

_UNITS = {"residue": "resindices", "segment": "segindices", "chain": "chainIDs"}
# These name MDAnalysis's ways to compute distances, and leave the choice to gofr.
_THEIR_BACKENDS = {"serial", "openmp", "distopia"}

# For each atom of either group a number. Pairs with equal ones are excluded.
_Labels = tuple[Integers, Integers] | None


def _on_grid(positions: Positions) -> bool:
    """Whether the first atoms have round binary coordinates along some axis, as a lattice's do."""
    scaled = positions[:32].astype(np.float64) * 1024
    return bool((scaled == np.rint(scaled)).all(axis=0).any())


def _equal_bins(nbins: Any, range: tuple[float, float]) -> tuple[int, float, float]:
    """Their number, and their lowest and highest edge."""
    if np.ndim(nbins) == 0:
        count, (low, high) = operator.index(nbins), map(float, range)
    else:
        edges = np.asarray(nbins, np.float64)
        widths = np.diff(edges)
        if len(edges) < 2 or not np.allclose(widths, widths[0], rtol=1e-6, atol=0):
            raise UsageError("nbins takes a number, or edges that are equally spaced")
        count, low, high = len(widths), float(edges[0]), float(edges[-1])
    if count < 1 or not (-np.inf < low < high and 0 < high < np.inf):
        raise UsageError(f"there can be no histogram of {nbins} bins over the range {range}")
    return count, low, high


def _cell(frame: Any, norm: str, reach: float, *groups: Positions) -> tuple[Floats, bool]:
    """Three lengths and three angles, and whether they are periodic."""
    if (dimensions := frame.dimensions) is not None:
        return np.array(dimensions, np.float64), True
    if norm == "rdf":
        raise Error(
            f"frame {frame.frame} has no box, which g(r) needs; give it dimensions, or "
            "choose norm='density' or 'none'"
        )
    extent = max(np.abs(np.nan_to_num(group)).max(initial=reach) for group in groups)
    return np.array([float(extent)] * 3 + [90.0] * 3), False


def _check_fit(analysis: Any) -> None:
    """Looks at a run's second frame and at its last, since a fit may leave the first as it was."""
    frame = analysis._ts
    is_due = analysis._frame_index in (1, analysis.n_frames - 1)
    if not (is_due and analysis.check_cell) or frame.dimensions is None:
        return
    positions = np.ascontiguousarray(frame.positions, np.float32)
    if fact := _core.misfit(positions, np.array(frame.dimensions, np.float64)):
        raise Error(
            f"frame {frame.frame}: {fact}. If the frames were fitted to a reference, use the "
            "trajectory from before the fit. If the cell is turned, give its vectors as cell= to "
            "gofr.compute. To count them as they are, set this object's check_cell to False"
        )


def _start_results(analysis: Any, count: Any) -> Floats:
    """Returns the bins' edges."""
    edges = np.linspace(analysis._low, analysis._high, analysis._nbins + 1)
    analysis.results.clear()
    analysis.results.update(edges=edges, bins=(edges[1:] + edges[:-1]) / 2, count=count)
    return edges


def _aggregator(**ways: Any) -> Any:
    """Joins the results of a parallel run's workers. `ways` has those that are not common."""
    first = operator.itemgetter(0)
    return ResultsGroup(
        lookup=dict(ways, volume_cum=sum, _small_cells=sum, edges=first, bins=first)
    )


def _check_run(frames: int, small_cells: int, reach: float) -> None:
    if frames == 0:
        raise Error("there are no frames to count: start, stop and step choose none")
    if small_cells > 0:
        warn(
            f"the range ends at {reach:g} Å, past half the cell; every periodic image is "
            "counted there, so the RDF does not fall off as MDAnalysis's does"
        )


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

    #: Whether `run` refuses frames whose cell does not fit their atoms.
    check_cell = True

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
        if exclusion_block is not None and (len(exclusion_block) != 2 or min(exclusion_block) < 1):
            raise UsageError(f"exclusion_block takes two positive sizes, not {exclusion_block}")
        self._runs = exclusion_block
        self._unit = None if exclude_same is None else _UNITS[exclude_same]
        self.backend = backend

    def _prepare(self) -> None:
        edges = _start_results(self, np.zeros(self._nbins))
        self.results.update(volume_cum=0.0, _pairs=0, _small_cells=0)
        backend = None if self.backend.lower() in _THEIR_BACKENDS else self.backend
        self._histogram = Histogram(edges, backend)
        self._excluded: dict[Sets, Histogram] = {}
        self._labelled: tuple[tuple[bytes, bytes], _Labels] | None = None

    def _single_frame(self) -> None:
        _check_fit(self)
        first, second = self.g1.positions, self.g2.positions
        cell, periodic = _cell(self._ts, self.norm, self._high, first, second)
        atoms = self.g1.ix.tobytes(), self.g2.ix.tobytes()
        if self._labelled is None or self._labelled[0] != atoms:
            labels = self._labels(len(first), len(second))
            self._labelled = (
                atoms,
                labels if labels is not None and np.isin(*labels).any() else None,
            )
        labels = self._labelled[1]
        self.results._pairs += len(first) * len(second)
        if self._runs is not None and labels is not None:
            sizes = [np.bincount(own, minlength=len(first) + len(second)) for own in labels]
            self.results._pairs -= int(sizes[0] @ sizes[1])
        small = periodic and not _core.allows(cells_of(cell, 1), self._high)
        self.results._small_cells += small
        self.results.volume_cum += self._ts.volume
        if len(first) > 0 and len(second) > 0:
            self._count(first, second, labels, cell, periodic, small)
        # A parallel run has no later step in which a worker could hand in its counts.
        if self._frame_index == self.n_frames - 1:
            self.results.count += self._histogram.counts()
            self.results.count -= sum(each.counts() for each in self._excluded.values())
            del self._histogram, self._excluded

    def _count(
        self,
        first: Positions,
        second: Positions,
        labels: _Labels,
        cell: Floats,
        periodic: bool,
        small: bool,
    ) -> None:
        on_grid = _on_grid(first) and _on_grid(second)
        if small and labels is not None:
            # Here an exclusion takes every image of a pair, so its sets are counted apart.
            for label in np.intersect1d(*labels):
                own, others = first[labels[0] == label], second[labels[1] == label]
                sets = Sets(len(own), None, periodic, on_grid, small)
                if sets not in self._excluded:
                    self._excluded[sets] = Histogram(self.results.edges, "simd")
                self._excluded[sets].add(np.concatenate([own, others]), cell, sets)
            labels = None
        same = self.g1.universe is self.g2.universe and np.array_equal(self.g1.ix, self.g2.ix)
        if same and (labels is None or np.array_equal(*labels)):
            # One set has no pair of an atom with itself, so lone atoms need no exclusion.
            self._histogram.add_at_zero(len(first) if labels is None else 0)
            shared = (
                None if labels is None or np.bincount(labels[0]).max() == 1 else labels[0].tobytes()
            )
            self._histogram.add(first, cell, Sets(None, shared, periodic, on_grid, small))
            return
        shared = None if labels is None else labels[0].tobytes() + labels[1].tobytes()
        sets = Sets(len(first), shared, periodic, on_grid, small)
        self._histogram.add(np.concatenate([first, second]), cell, sets)

    def _labels(self, first: int, second: int) -> _Labels:
        if self._runs is not None:
            return np.arange(first) // int(self._runs[0]), np.arange(second) // int(self._runs[1])
        if self._unit is None:
            return None
        names = np.concatenate([getattr(self.g1, self._unit), getattr(self.g2, self._unit)])
        numbers = np.unique(names, return_inverse=True)[1]
        return numbers[:first], numbers[first:]

    def _get_aggregator(self) -> Any:
        return _aggregator(count=sum, _pairs=sum)

    def _conclude(self) -> None:
        results = self.results
        _check_run(self.n_frames, results.pop("_small_cells"), self._high)
        pairs = results.pop("_pairs")
        shells = 4 * np.pi / 3 * np.diff(results.edges**3)
        if self.norm == "rdf":
            self.volume_cum = results.volume_cum
            results.rdf = results.count * results.volume_cum / (shells * pairs * self.n_frames)
        else:
            results.rdf = results.count / self.n_frames / (shells if self.norm == "density" else 1)


def _sum_by_group(runs: list[list[Floats]]) -> list[Any]:
    return [sum(counts) for counts in zip(*runs, strict=True)]


class InterRDF_s(_theirs.InterRDF_s):  # type: ignore[misc]
    """MDAnalysis's `InterRDF_s`, counted by gofr: an RDF for each single pair of atoms.

    `run` and `get_cdf` are MDAnalysis's own. They fill `results.bins` and `edges`, and the lists
    `count`, `rdf`, `indices` and `cdf`, which have an item for each pair of groups. As `InterRDF`
    does, it counts every image when the range passes half the cell.

    Args:
        u: Not used, as in MDAnalysis.
        ags: A list of pairs of AtomGroups.
        nbins: How many equal bins there are, or their edges.
        range: Their lowest and highest edge, in Å.
        norm: "rdf" for g(r), "density" for pairs per volume and frame, "none" for pairs per frame.
        density: The old way to say `norm="density"`.
        backend: Not used. One core counts; `run(backend=…)` shares the frames among several.
        **kwargs: Passed on to MDAnalysis, such as `verbose` for a progress bar.
    """

    #: Whether `run` refuses frames whose cell does not fit their atoms.
    check_cell = True

    def __init__(
        self,
        u: Any,
        ags: Any,
        nbins: int = 75,
        range: tuple[float, float] = (0.0, 15.0),
        norm: str = "rdf",
        density: bool = False,
        backend: str = "serial",
        **kwargs: Any,
    ) -> None:
        super().__init__(u, ags, nbins, range, norm, density, **kwargs)
        self._nbins, self._low, self._high = _equal_bins(nbins, range)
        self.backend = backend

    def _prepare(self) -> None:
        shapes = [(len(first), len(second), self._nbins) for first, second in self.ags]
        edges = _start_results(self, [np.zeros(shape) for shape in shapes])
        # gofr's bins start at 0 or above. What lies below the first of them is in the bin before.
        above = edges[:-1][edges[:-1] >= 0]
        self._range = (float(above[0]) if len(above) else 0.0, self._high, max(len(above), 1))
        self._groups = list(zip(self.ags, self.results.count, strict=True))
        self._volume, self._small_cells = 0.0, 0

    def _single_frame(self) -> None:
        _check_fit(self)
        volume = None
        for groups, counts in self._groups:
            first, second = groups[0].positions, groups[1].positions
            if (len(first), len(second)) != counts.shape[:2]:
                raise Error(
                    f"a group has other atoms in frame {self._ts.frame}, but each pair has an RDF; "
                    "select without updating=True"
                )
            cell, periodic = _cell(self._ts, self.norm, self._high, first, second)
            volume, small = _core.count_site_pairs(
                first, second, cell, periodic, *self._range, counts
            )
            self._small_cells += small
        self._volume += self._ts.volume if volume is None else volume
        # A parallel run has no later step in which a worker could hand these in.
        if self._frame_index == self.n_frames - 1:
            self.results.update(volume_cum=self._volume, _small_cells=self._small_cells)
            del self._groups

    def _get_aggregator(self) -> Any:
        return _aggregator(count=_sum_by_group)

    def _conclude(self) -> None:
        _check_run(self.n_frames, self.results.pop("_small_cells", 0), self._high)
        super()._conclude()
