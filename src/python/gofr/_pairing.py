"""Finds which pairs of two groups of atoms are excluded, and which are an atom with itself."""

import numpy as np

from ._histogram import Integers


def _equal_pairs(first: Integers, second: Integers) -> int:
    """How many ways there are to take equal values, one from each."""
    ordered = np.sort(second)
    return int((np.searchsorted(ordered, first, "right") - np.searchsorted(ordered, first)).sum())


def _blocks(first: Integers, second: Integers) -> list[tuple[Integers, Integers]]:
    """The places of each label in both groups, as rows. Labels of like sizes share two arrays."""
    labels = np.intersect1d(first, second)
    orders = [np.argsort(group, kind="stable") for group in (first, second)]
    starts, sizes = [], []
    for group, order in zip((first, second), orders, strict=True):
        starts.append(np.searchsorted(group[order], labels))
        sizes.append(np.searchsorted(group[order], labels, "right") - starts[-1])
    blocks = []
    for shape in set(zip(sizes[0].tolist(), sizes[1].tolist(), strict=True)):
        alike = (sizes[0] == shape[0]) & (sizes[1] == shape[1])
        rows = [orders[i][starts[i][alike, np.newaxis] + np.arange(shape[i])] for i in (0, 1)]
        blocks.append((rows[0], rows[1]))
    return blocks


class Pairing:
    """Two groups, as the numbers of their atoms. Pairs with equal labels are excluded.

    Attributes:
        identical: Whether the groups are the same atoms in the same order.
        blocks: For `_blocks`' rows, all pairs of each row of the first with that of the second.
        excluded: How many pairs those are.
        self_pairs: The pairs of an atom with itself.
        excluded_self_pairs: Those of them that are excluded.
    """

    def __init__(
        self, first: Integers, second: Integers, labels: tuple[Integers, Integers] | None
    ) -> None:
        self._atoms = first, second
        self.identical = np.array_equal(first, second)
        self.self_pairs = _equal_pairs(first, second)
        self.blocks = [] if labels is None else _blocks(*labels)
        self.excluded = sum(a.size * b.shape[1] for a, b in self.blocks)
        self.excluded_self_pairs = 0
        if labels is not None and self.self_pairs > 0:
            base = 1 + max(labels[0].max(), labels[1].max())
            self.excluded_self_pairs = _equal_pairs(
                first * base + labels[0], second * base + labels[1]
            )

    def is_of(self, first: Integers, second: Integers) -> bool:
        return np.array_equal(first, self._atoms[0]) and np.array_equal(second, self._atoms[1])
