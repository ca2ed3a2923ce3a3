"""Decides whether a peer's histogram is gofr's, up to the peer's rounding."""

import numpy as np
from job import Answer, Floats

FLOAT32 = 2.0**-24
FLOAT64 = 2.0**-53

# Each coordinate of a separation takes about four roundings of up to `roundoff * side`: the two
# positions (if converted or wrapped), their difference and the image. That is 4√3, about 7, in the
# distance. The squares, the root, the scaling and the range, all of at most half a side, add 3.
ROUNDINGS = 10


def allowance(exact: Floats, width: float, side: float, roundoff: float) -> Floats:
    """How many pairs rounding can carry across the upper edge of each bin."""
    if roundoff == 0:
        return np.zeros_like(exact)
    fuller_neighbour = np.maximum(exact, np.append(exact[1:], 0))
    near_edge = fuller_neighbour * ROUNDINGS * roundoff * side / width
    # That is the mean of a Poisson count. The constant covers its tail where the mean is small.
    return np.asarray(near_edge + 5 * np.sqrt(near_edge) + 2)


def disagreement(exact: Floats, answer: Answer, allowed: Floats) -> str | None:
    """Names the worst edge if the pairs below any edge differ by more than is allowed.

    Rounding moves a pair only to the next bin, so it does not add up in the running sum. Lost
    pairs, and bins that are shifted or stretched, do.
    """
    if answer.counts.size * answer.merged != exact.size:
        return f"it has {answer.counts.size} bins, not {exact.size // answer.merged}"
    limit = allowed[answer.merged - 1 :: answer.merged] + answer.print_error
    difference = answer.surplus(exact)
    excess = np.abs(difference) - limit
    if np.all(excess <= 0):
        return None
    worst = int(np.argmax(excess))
    return (
        f"up to bin {worst} it differs by {difference[worst]:+.0f} pairs, "
        f"where its precision explains {limit[worst]:.0f}"
    )
