"""The check of histograms passes rounding, and fails real faults."""

import unittest

import numpy as np
from agreement import FLOAT32, FLOAT64, allowance, disagreement
from job import Answer, Floats

SIDE, RMAX, BINS = 60.0, 30.0, 2000
DISTANCES = RMAX * np.cbrt(np.random.default_rng(1).random(2_000_000))


def histogram(distances: Floats) -> Floats:
    return np.histogram(distances, BINS, (0, RMAX))[0].astype(np.float64)


EXACT = histogram(DISTANCES)


def agrees(counts: Floats, roundoff: float = FLOAT32) -> bool:
    allowed = allowance(EXACT, RMAX / BINS, SIDE, roundoff)
    return disagreement(EXACT, Answer(counts), allowed) is None


class Agreement(unittest.TestCase):
    def test_float32_rounding_passes_as_float32_only(self) -> None:
        rounded = histogram((DISTANCES + SIDE).astype(np.float32).astype(np.float64) - SIDE)
        self.assertTrue(agrees(rounded))
        self.assertFalse(agrees(rounded, FLOAT64))

    def test_losing_one_pair_in_twenty_thousand_fails(self) -> None:
        self.assertFalse(agrees(histogram(DISTANCES[100:])))

    def test_a_shift_of_a_fiftieth_of_a_bin_fails(self) -> None:
        self.assertFalse(agrees(histogram(DISTANCES + RMAX / BINS / 50)))

    def test_missing_bins_and_nan_fail(self) -> None:
        self.assertFalse(agrees(EXACT[:-1]))
        self.assertFalse(agrees(EXACT * np.nan))

    def test_merged_bins_are_compared_at_their_own_edges(self) -> None:
        counts = EXACT.reshape(-1, 4).sum(axis=1)
        allowed = np.zeros(BINS)
        self.assertIsNone(disagreement(EXACT, Answer(counts, merged=4), allowed))
        self.assertIsNotNone(disagreement(EXACT, Answer(counts[::-1], merged=4), allowed))

    def test_an_exact_program_may_not_lose_one_pair(self) -> None:
        self.assertTrue(agrees(EXACT, 0))
        self.assertFalse(agrees(histogram(DISTANCES[1:]), 0))


if __name__ == "__main__":
    unittest.main()
