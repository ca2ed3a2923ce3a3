"""Counts pairs into NumPy's kind of histogram: any lower edge, and a last bin that is closed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Positions
from ._rdf import RDF

Integers = NDArray[np.int64]

# Just enough to bring a distance on the upper edge inside it.
_STRETCH = 1 + 2.0**-47
# Each call of an RDF has a cost of its own, so frames wait until there are this many, or atoms.
_WAITING_FRAMES = 256
_WAITING_ATOMS = 1_000_000


class Sets(NamedTuple):
    """What frames must share to be counted by one RDF."""

    # The atoms of the first set, which those of the second follow; None for one set.
    first: int | None
    # For each atom a 64-bit label. Pairs with equal labels are excluded.
    labels: bytes | None
    periodic: bool
    # Whether a pair can lie exactly on the upper edge other than by a chance of rounding.
    on_grid: bool
    # Whether the range passes half the cell.
    small: bool


class Histogram:
    """The sum of the pair counts of many frames, whose sets may change."""

    def __init__(self, edges: Floats, backend: str | None) -> None:
        self._edges = edges
        self._backend = backend
        # The bins before this one lie below 0, or hold it.
        self._first = int(np.searchsorted(edges, 0))
        self._total = np.zeros(len(edges) - 1, np.int64)
        self._sets: Sets | None = None
        self._rdfs: list[RDF] = []
        self._waiting: list[tuple[Positions, Floats]] = []

    def add_at_zero(self, pairs: int) -> None:
        if self._edges[0] <= 0:
            self._total[np.searchsorted(self._edges, 0, "right") - 1] += pairs

    def add(self, positions: Positions, cell: Floats, sets: Sets) -> None:
        if sets != self._sets:
            self._start(sets)
        elif self._waiting and self._waiting[0][0].shape != positions.shape:
            self._count_waiting()
        self._waiting.append((positions, cell))
        if len(self._waiting) >= min(_WAITING_FRAMES, _WAITING_ATOMS / len(positions)):
            self._count_waiting()

    def counts(self) -> Integers:
        """It ends this object's use."""
        self._collect()
        return self._total

    def _start(self, sets: Sets) -> None:
        if self._sets is not None:
            self._collect()
            # Sets that change would start a GPU over and over.
            self._backend = self._backend or "simd"
        self._sets = sets
        high, bins = self._edges[-1], len(self._total) - self._first
        ranges = [(self._edges[self._first], high, bins) if bins > 0 else (0, high, 1)]
        ranges += [(0, high * _STRETCH, 1)] if sets.on_grid else []
        selects = sets.first is not None and sets.labels is not None
        self._rdfs = [
            RDF(
                rmax,
                count,
                rmin=rmin,
                backend=self._backend,
                all_images=sets.small,
                slab="none",
                ref=f"index < {sets.first}" if selects else "all",
                sel=f"index >= {sets.first}" if selects else None,
                topology=None
                if sets.labels is None
                else {"residues": np.frombuffer(sets.labels, np.int64)},
                exclude=None if sets.labels is None else "residue",
            )
            for rmin, rmax, count in ranges
        ]

    def _count_waiting(self) -> None:
        if self._sets is None or not self._waiting:
            return
        positions, cells = (np.stack(part) for part in zip(*self._waiting, strict=True))
        self._waiting.clear()
        first, labels, periodic, *_ = self._sets
        others = None
        if first is not None and labels is None:
            positions, others = positions[:, :first], positions[:, first:]
        for rdf in self._rdfs:
            rdf._add(positions, cells, others, periodic=periodic, progress=False)

    def _collect(self) -> None:
        self._count_waiting()
        if not self._rdfs:
            return
        counts, *stretched = (rdf._core.counts_from_0() for rdf in self._rdfs)
        below = len(counts) - (len(self._total) - self._first)
        self._total[self._first :] += counts[below:]
        self.add_at_zero(counts[:below].sum())
        # The pairs on the upper edge are those that only the stretched range holds.
        self._total[-1] += sum(more.sum() - counts.sum() for more in stretched)
