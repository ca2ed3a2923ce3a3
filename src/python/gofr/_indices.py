"""Turns arrays of indices, and MDAnalysis's groups, into selections of named groups."""

import hashlib
import numbers
from collections.abc import Iterable

import numpy as np

from ._arguments import several
from ._errors import UsageError
from ._in_memory import MDAnalysisFrames, is_group

_MOST_ATOMS = 2**31


def _is_atoms(value: object) -> bool:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return value.ndim == 1
    if isinstance(value, list | tuple | range | set | frozenset):
        return len(value) > 0 and all(isinstance(item, numbers.Real | np.bool_) for item in value)
    return is_group(value)


class Groups:
    """The groups that the selections of one job name."""

    def __init__(self, trajectory: object, *, own_topology: bool = True) -> None:
        self._own_topology = own_topology
        self._trajectory = trajectory
        self.by_name: dict[str, list[int]] = {}

    def selection(self, name: str, value: object) -> object:
        """Text for one set of atoms. Anything else comes back as it is."""
        frames = self._trajectory
        if isinstance(value, str) and isinstance(frames, MDAnalysisFrames) and self._own_topology:
            frames.check_residue_numbers(value, name)
        if not _is_atoms(value):
            return value
        if not is_group(value):
            given = value if isinstance(value, np.ndarray) else np.array(several(value))
        elif isinstance(self._trajectory, MDAnalysisFrames):
            given = self._trajectory.indices_of(value, name)
        else:
            raise UsageError(f"{name}= takes a group only with its universe; give its .indices")
        if len(given) == 0:
            raise UsageError(f"{name}= has no atoms")
        if given.dtype.kind not in "iu":
            remedy = "; give np.flatnonzero of the mask" if given.dtype.kind == "b" else ""
            raise TypeError(f"{name}= takes whole numbers as indices, not {given.dtype}{remedy}")
        atoms = np.unique(given)
        if atoms[0] < 0 or atoms[-1] >= _MOST_ATOMS:
            wrong = atoms[0] if atoms[0] < 0 else atoms[-1]
            raise UsageError(f"{name}= has the index {wrong}, which no atom has; they count from 0")
        # Results merge only if their selections read alike, so the name tells the atoms apart.
        digest = hashlib.sha256(atoms.astype("<i8").tobytes()).hexdigest()[:8]
        group = f"{len(atoms)}_atoms_{digest}"
        self.by_name[group] = atoms.tolist()
        return f"group {group}"

    def selections(self, name: str, value: object) -> object:
        """The same for one set or several."""
        if not _is_atoms(value) and isinstance(value, Iterable):
            value = several(value)
        if isinstance(value, list) and not _is_atoms(value):
            return [self.selection(name, item) for item in value]
        return self.selection(name, value)
