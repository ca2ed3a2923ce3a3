"""Sets positions and cells of two dimensions into the xy plane of three."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, is_on_gpu, real_array
from ._errors import UsageError, warn

_USUAL_ANGLES = (60, 90, 120)


def lifted(positions: ArrayLike, name: str) -> tuple[ArrayLike, bool]:
    """With z = 0 if they have two axes, and whether they had."""
    if is_on_gpu(positions):
        return positions, False
    array = real_array(positions, name)
    if array.ndim not in (2, 3) or array.shape[-1] != 2:
        return array, False
    full = np.zeros((*array.shape[:-1], 3), np.float32)
    # What overflows becomes infinite, and is refused with its frame.
    with np.errstate(over="ignore"):
        full[..., :2] = array
    return full, True


def has_two_axes(cell: ArrayLike) -> bool:
    return cell is not None and real_array(cell, "cell").shape[-1:] == (2,)


def _vectors(rows: Floats) -> Floats:
    """From two lengths, and the angle between them in degrees if it is no right one."""
    angles = rows[:, 2] if rows.shape[1] == 3 else np.full(len(rows), 90.0)
    if not ((rows > 0).all() and (angles < 180).all()):
        raise UsageError(
            "a cell of two dimensions has two positive lengths, and then perhaps an angle between "
            "0 and 180 degrees"
        )
    if (unusual := angles[~np.isin(angles, _USUAL_ANGLES)]).size > 0:
        warn(
            f"the cell's third number, {unusual[0]:g}, is taken as its angle; leave it out if it "
            "is a length, or give 2x2 vectors"
        )
    vectors = np.zeros((len(rows), 2, 2))
    vectors[:, 0, 0] = rows[:, 0]
    # From the complement, so that a right angle gives exactly 0 and 1.
    tilts = np.radians(90 - angles)
    vectors[:, 1] = rows[:, 1:2] * np.stack([np.sin(tilts), np.cos(tilts)], axis=1)
    return vectors


def lifted_cells(
    cell: ArrayLike, periodic: bool | Sequence[bool], frames: int
) -> tuple[Floats, Any]:
    """Vectors as (1, 3, 3) or (F, 3, 3), and whether each is periodic. The third is not."""
    if cell is None:
        raise UsageError("there is no cell, which g(r) needs")
    array = real_array(cell, "cell").astype(np.float64)
    shape = array.shape
    if shape == (2, 2) and frames == 2 and (array > 0).all():
        raise UsageError(
            "a (2, 2) cell could be two vectors, or the lengths of these two frames; give vectors "
            "as (1, 2, 2), or each frame's as (2, 2, 2)"
        )
    if shape in ((2,), (3,), (2, 2)):
        array = array[np.newaxis]
    if array.shape[1:] not in ((2,), (3,), (2, 2)) or len(array) not in (1, frames):
        raise UsageError(
            "a cell of two dimensions must have the shape (2,) for lengths, (3,) for lengths and "
            "an angle, or (2, 2) for vectors by rows, with a leading axis if each frame has its "
            f"own; not {shape}"
        )
    if np.shape(periodic) not in ((), (2,)):
        raise UsageError(f"periodic takes one truth value or two, not {periodic!r}")
    cells = np.zeros((len(array), 3, 3))
    cells[:, :2, :2] = array if array.ndim == 3 else _vectors(array)
    cells[:, 2, 2] = np.abs(cells).max(axis=(1, 2))
    return cells, [*np.broadcast_to(periodic, 2), False]
