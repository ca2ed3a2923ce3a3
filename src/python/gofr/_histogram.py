"""Counts pairs into NumPy's kind of histogram: any lower edge, and a last bin that is closed."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Positions
from ._rdf import RDF

Integers = NDArray[np.int64]

_MOST_FINE_BINS = 2**22
# Of the range. It is what rounding to float32 does to a coordinate of that size.
_EDGE_TOLERANCE = 2.0**-24
# Just enough to bring a distance on the upper edge inside it.
_STRETCH = 1 + 2.0**-47
# Up to this many pairs a frame, sorting the atoms costs more than it saves.
_FEW_PAIRS = 2000
# Each call of an RDF goes over all its bins, so frames wait until there are this many, or atoms.
_WAITING_FRAMES = 256
_WAITING_ATOMS = 1_000_000


def fine_edges(low: float, high: float, bins: int) -> Integers:
    """Each edge, in units of the widest bins from 0 whose edges include them all.

    gofr's bins start at 0, so a histogram that does not is summed from finer ones.
    """
    widths = Fraction(high) * bins / (Fraction(high) - Fraction(low))
    most_parts = max(1, int(_MOST_FINE_BINS / widths))
    parts = 1
    while True:
        near = widths.limit_denominator(min(parts, most_parts))
        if abs(near - widths) <= _EDGE_TOLERANCE * widths or parts >= most_parts:
            return np.maximum(near.numerator - near.denominator * np.arange(bins, -1, -1), 0)
        parts *= 2


class Box(NamedTuple):
    """A frame's cell, and how its pairs are to be counted."""

    # Three lengths and three angles.
    cell: Floats
    periodic: bool
    all_images: bool
    # Whether a pair can lie exactly on the upper edge other than by a chance of rounding.
    on_grid: bool
    # If the cell is made of copies of the frame's own, the translation of each.
    shifts: Floats | None = None

    @property
    def is_small(self) -> bool:
        """Whether the range passes half the frame's own cell."""
        return self.all_images or self.shifts is not None


class _Kind(NamedTuple):
    """What sets one tally apart from the others."""

    sign: int
    two_sets: bool
    few_pairs: bool
    all_images: bool
    part: Literal["plain", "open", "closed"]


class _Shape(NamedTuple):
    """What frames must share to be counted in one call."""

    kind: _Kind
    periodic: bool
    first_atoms: int
    second_atoms: int


class Histogram:
    """Sums and differences of the pair counts of many sets."""

    def __init__(self, low: float, high: float, bins: int, backend: str | None) -> None:
        self._high = high
        self._backend = backend
        self._edges = fine_edges(low, high, bins)
        self._tallies: dict[_Kind, RDF] = {}
        self._waiting: dict[_Shape, list[tuple[Positions, Positions, Floats]]] = {}
        self._waiting_frames = self._waiting_atoms = 0

    @property
    def bin_of_zero(self) -> int | None:
        """Where pairs at distance 0 go. That is bin 0 also if the lower edge is almost 0."""
        return int(np.count_nonzero(self._edges == 0)) - 1 if self._edges[0] == 0 else None

    def add(self, first: Positions, second: Positions | None, box: Box, sign: int = 1) -> None:
        """Takes the shapes of `RDF.accumulate`. All their frames have the one cell."""
        two_sets = second is not None
        second = first if second is None else second
        if first.ndim == 2:
            first, second = first[np.newaxis], second[np.newaxis]
        if box.shifts is not None:
            copies = (second[:, :, np.newaxis] + box.shifts).astype(np.float32)
            second = copies.reshape(len(second), second.shape[1] * len(box.shifts), 3)
        frames, atoms = len(first), (first.shape[1], second.shape[1])
        cells = np.broadcast_to(box.cell, (frames, 6))
        for kind in self._kinds(sign, two_sets, atoms[0] * atoms[1] <= _FEW_PAIRS, box):
            shape = _Shape(kind, box.periodic, *atoms)
            self._waiting.setdefault(shape, []).append((first, second, cells))
        self._waiting_frames += 1
        self._waiting_atoms += frames * sum(atoms)
        if self._waiting_frames >= _WAITING_FRAMES or self._waiting_atoms >= _WAITING_ATOMS:
            self._count_waiting()

    def _count_waiting(self) -> None:
        for (kind, periodic, _, _), frames in self._waiting.items():
            if kind not in self._tallies:
                self._tallies[kind] = RDF(
                    self._high * (_STRETCH if kind.part == "closed" else 1),
                    int(self._edges[-1]),
                    all_images=kind.all_images,
                    backend="simd" if kind.few_pairs else self._backend,
                    kernel="naive" if kind.few_pairs else "tuned",
                )
            first, second, cells = (np.concatenate(part) for part in zip(*frames, strict=True))
            self._tallies[kind]._add(
                first, cells, second if kind.two_sets else None, periodic=periodic, progress=False
            )
        self._waiting.clear()
        self._waiting_frames = self._waiting_atoms = 0

    def counts(self) -> Integers:
        self._count_waiting()
        total = np.zeros(len(self._edges) - 1, np.int64)
        for kind, tally in self._tallies.items():
            below = kind.sign * np.concatenate([[0], np.cumsum(tally.counts)])
            if kind.part != "closed":
                total += np.diff(below[self._edges])
            # The pairs on the upper edge are those that only the stretched range holds.
            total[-1] += {"plain": 0, "open": -1, "closed": 1}[kind.part] * below[-1]
        return total

    @staticmethod
    def _kinds(sign: int, two_sets: bool, few_pairs: bool, box: Box) -> Iterator[_Kind]:
        if box.on_grid:
            yield _Kind(sign, two_sets, few_pairs, box.all_images, "open")
            yield _Kind(sign, two_sets, few_pairs, box.all_images, "closed")
        else:
            yield _Kind(sign, two_sets, few_pairs, box.all_images, "plain")
