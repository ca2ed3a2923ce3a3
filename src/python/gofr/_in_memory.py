"""The objects of MDAnalysis, mdtraj and ASE, as frames that a job reads one at a time.

None of those packages is imported: whoever holds such an object has done that.
"""

import os
import re
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Floats, columns_of, existing, several
from ._errors import Error, UsageError

Columns = dict[str, Any]


class Info(NamedTuple):
    """What a job wants to know of a frame before it counts any. Lengths are in Å, times in ps."""

    atoms: int
    # As `cells_of` gives one.
    cell: Floats | None
    periodic: Sequence[bool] = (True, True, True)
    time: float | None = None
    step: int | None = None


class Frames(ABC):
    """What the library calls, from a thread of its own, one call at a time."""

    package: str
    # For messages and result files.
    name: str
    # From the package's unit to Å.
    length_factor = 1.0
    atoms_may_change = False

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def info(self, frame: int) -> Info: ...

    @abstractmethod
    def positions(self, frame: int) -> NDArray[np.float32]: ...

    @abstractmethod
    def columns(self, frame: int) -> Columns:
        """Returns the facts. What the package has guessed is blank, and gofr decides it anew."""

    def positions_of_columns(self, frame: int) -> NDArray[np.float32]:
        """The columns may be of a whole system, of which the frames have only the "kept" atoms."""
        return self.positions(frame)

    def changed_columns(self, frame: int) -> Columns | None:
        """Those of a frame whose atoms differ from the first frame's."""
        return None

    def check_own_cell(self) -> None:  # noqa: B027 (most keep no trace of a space group)
        """Refuses atoms that are only a part of what their cell holds."""

    def close(self) -> None:  # noqa: B027 (most have nothing to undo)
        """Leaves the object as it was found."""


def _is(value: object, module: str, *names: str) -> bool:
    return any(isinstance(value, getattr(sys.modules.get(module), name, ())) for name in names)


def is_group(value: object) -> bool:
    """Whether it is MDAnalysis's group of atoms, of residues or of segments."""
    return _is(value, "MDAnalysis.core.groups", "GroupBase")


def _fixed_atoms(group: Any) -> Any:
    if _is(group, "MDAnalysis.core.groups", "UpdatingAtomGroup"):
        raise UsageError(
            "an updating AtomGroup is not followed from frame to frame; give its condition as "
            "text, as in ref='name OW and within 5 of protein', or use gofr.mdanalysis.InterRDF"
        )
    return group.atoms


def _is_own_dump(universe: Any) -> bool:
    """Whether the universe has its atoms from a LAMMPS dump, which has types but no names."""
    name = getattr(universe.trajectory, "filename", None)
    labelled = hasattr(universe.atoms, "names") or hasattr(universe, "bonds")
    return name is not None and str(name) == str(universe.filename) and not labelled


def _drop_guesses_of_mdanalysis(universe: Any, columns: Columns) -> None:
    """Blanks the elements and masses that MDAnalysis has guessed and the user has left alone."""
    guesser = sys.modules.get("MDAnalysis.guesser.default_guesser")
    elements = np.asarray(columns.get("elements", []), str)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if guesser and "elements" in columns and universe._topology.elements.is_guessed:
            theirs = guesser.DefaultGuesser(universe).guess_types().astype(str)
            unchanged = np.char.upper(elements) == np.char.upper(theirs)
            columns["elements"] = np.where(unchanged, "", elements).tolist()
        if guesser and "masses" in columns and universe._topology.masses.is_guessed:
            masses = universe.atoms.masses
            unchanged = masses == guesser.DefaultGuesser(universe).guess_masses()
            columns["masses"] = np.where(unchanged, np.nan, masses).tolist()
    if not _is_own_dump(universe):
        return
    # By default, LAMMPS calls every type carbon. MDAnalysis then gives all the mass of that, or 1.
    all_carbon = set(elements) == {"C"} and len(set(columns.get("types", ()))) > 1
    masses = set(columns.get("masses", ()))
    if all_carbon:
        del columns["elements"]
    if masses == {1} or (all_carbon and len(masses) == 1):
        del columns["masses"]


def _has_alternate_locations(atoms: Any) -> bool:
    if not hasattr(atoms, "altLocs"):
        return False
    marked = atoms[np.char.strip(atoms.altLocs.astype(str)) != ""]
    sites = set(zip(marked.resindices, marked.names, strict=True))
    return len(set(zip(marked.resindices, marked.names, marked.altLocs, strict=True))) > len(sites)


def _pairs(bonds: Any) -> set[tuple[int, int]]:
    return {(min(first, second), max(first, second)) for first, second in bonds}


def _take_chemical_bonds(universe: Any, tpr: Columns, columns: Columns) -> None:
    """MDAnalysis takes a TPR's restraints for bonds, and drops its virtual sites' places."""
    given, chemical = _pairs(columns.get("bonds", ())), _pairs(tpr["bonds"])
    if given != chemical:
        # What differs from a fresh reading is the user's own change, which stays.
        parser = sys.modules["MDAnalysis.topology.TPRParser"].TPRParser
        with parser(universe.filename) as reader:
            fresh = _pairs(reader.parse().bonds.values)
        columns["bonds"] = sorted((chemical - (fresh - given)) | (given - fresh))
    columns |= {"hosts": tpr["hosts"], "has_bonds": True}


def _element_stated_to_mdtraj(atom: Any) -> str:
    """From a GRO file, mdtraj takes a name's first letter and any small ones, so NA is nitrogen."""
    if atom.element is None or atom.element.mass == 0:
        return ""
    guess = atom.name[:1] + re.sub("[A-Z0-9]", "", atom.name[1:])
    return "" if guess.upper() == atom.element.symbol.upper() else str(atom.element.symbol)


def _angstroms_per_unit(reader: Any) -> float:
    """With `convert_units=False`, a reader gives lengths as its file has them."""
    factor_of = sys.modules["MDAnalysis.units"].get_conversion_factor
    factors = {
        1.0
        if getattr(part, "convert_units", True) or part.units.get("length") is None
        else float(factor_of("length", part.units["length"], "Angstrom"))
        for part in getattr(reader, "readers", [reader])
    }
    if len(factors) > 1:
        raise UsageError(
            "the Universe's files differ in their units; leave out convert_units=False"
        )
    return factors.pop()


class MDAnalysisFrames(Frames):
    package = "MDAnalysis"
    _ATTRIBUTES = (
        ("names", "names", str),
        ("types", "types", str),
        ("elements", "elements", str),
        ("masses", "masses", float),
        ("residue_names", "resnames", str),
        ("residue_numbers", "resids", int),
        ("chains", "chainIDs", str),
        ("segments", "segids", str),
        ("residues", "resindices", int),
        ("molecules", "molnums", int),
    )

    def __init__(self, source: Any) -> None:
        self.name = f"<MDAnalysis {type(source).__name__}>"
        self._atoms = _fixed_atoms(source)
        if len(self._atoms) == 0 or not self._atoms.isunique:
            raise UsageError(f"{self.name} must have some atoms, and each only once")
        if not hasattr(source.universe, "trajectory"):
            raise UsageError(f"{self.name} has no positions; give it some with load_new")
        if _has_alternate_locations(self._atoms):
            raise UsageError(
                f"{self.name} has atoms at several alternate locations; give the file itself, or a "
                "group with one of each, such as universe.select_atoms('not altloc B')"
            )
        self._reader = source.universe.trajectory
        self.length_factor = _angstroms_per_unit(self._reader)
        self._found_at = self._reader.ts.frame
        # Where a file has no times, MDAnalysis warns, and makes some up.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self._reader.ts.time  # noqa: B018
        self._timed = not caught

    def __len__(self) -> int:
        return len(self._reader)

    def info(self, frame: int) -> Info:
        step = self._reader[frame]
        box = step.dimensions
        scale = np.array([[self.length_factor], [1.0]])
        cell = None if box is None else np.asarray(box, np.float64).reshape(1, 2, 3) * scale
        time = float(step.time) if self._timed else None
        count = step.data.get("step")
        whole = int(count) if isinstance(count, int | np.integer) else None
        periodic = self._tpr["periodic"] if self._tpr else (True, True, True)
        return Info(len(self._atoms), cell, periodic, time, whole)

    def positions(self, frame: int) -> NDArray[np.float32]:
        positions = self._reader[frame].positions[self._atoms.ix]
        return np.asarray(positions * np.float32(self.length_factor), np.float32)

    def columns(self, frame: int) -> Columns:
        universe = self._atoms.universe
        atoms = universe.atoms
        columns: Columns = {
            ours: np.asarray(getattr(atoms, theirs), kind).tolist()
            for ours, theirs, kind in self._ATTRIBUTES
            if hasattr(atoms, theirs)
        }
        _drop_guesses_of_mdanalysis(universe, columns)
        if hasattr(atoms, "icodes"):
            columns["insertion_codes"] = [code[:1] or " " for code in atoms.icodes]
        if hasattr(universe, "bonds") and len(universe.bonds) > 0:
            # Only a force field's topology, which also has the masses, is sure to list all bonds.
            in_doubt = not hasattr(atoms, "masses") or universe._topology.masses.is_guessed
            columns["bonds"] = universe.bonds.indices.tolist()
            columns |= {"has_bonds": True, "bonds_in_doubt": bool(in_doubt)}
        if self._tpr is not None:
            _take_chemical_bonds(universe, self._tpr, columns)
        if not np.array_equal(self._atoms.ix, atoms.ix):
            columns["kept"] = self._atoms.ix.tolist()
        return columns

    def positions_of_columns(self, frame: int) -> NDArray[np.float32]:
        return np.array(self._reader[frame].positions, np.float32)

    def check_own_cell(self) -> None:
        """MDAnalysis takes a PDB file's cell, and drops its space group."""
        if not _is(self._reader, "MDAnalysis.coordinates.PDB", "PDBReader"):
            return
        try:
            symmetry = _core.symmetry_of(os.fsencode(self._reader.filename))
        except (TypeError, Error):  # It was a stream, or the file is gone.
            return
        if symmetry is not None:
            raise Error(f"{symmetry}; expand it to P 1, or give cell= if these are all its atoms")

    def check_residue_numbers(self, selection: str, name: str) -> None:
        """MDAnalysis numbers a TPR's residues anew, so `resid` may have two meanings."""
        if not re.search(r"\bresid\b", selection) or self._tpr is None:
            return
        universe = self._atoms.universe
        numbered_anew = np.array_equal(universe.atoms.resids, universe.atoms.resindices + 1)
        if numbered_anew and universe.atoms.resids.tolist() != self._tpr["residue_numbers"]:
            raise UsageError(
                f"{name}= has 'resid', but MDAnalysis numbers the residues of {universe.filename} "
                "otherwise than GROMACS; give that file as topology= for GROMACS's numbers, or "
                f"{name}=universe.select_atoms(...) for the universe's"
            )

    def indices_of(self, group: Any, name: str) -> NDArray[np.intp]:
        if group.universe is not self._atoms.universe:
            raise UsageError(f"{name}= is a group of another universe than the trajectory")
        # For each atom of the universe, this is its place among the frames' atoms, or -1.
        of_all = np.full(len(group.universe.atoms), -1, np.intp)
        of_all[self._atoms.ix] = np.arange(len(self._atoms))
        places = of_all[_fixed_atoms(group).ix]
        if (places < 0).any():
            raise UsageError(f"{name}= has atoms that {self.name} lacks; give the whole universe")
        return np.asarray(places)

    def close(self) -> None:
        if self._reader.ts.frame != self._found_at:
            self._reader[self._found_at]

    @cached_property
    def _tpr(self) -> Columns | None:
        """The universe's topology as gofr reads it, if that is a TPR which is still there."""
        universe = self._atoms.universe
        if not str(universe.filename).lower().endswith(".tpr"):
            return None
        try:
            columns = columns_of(str(universe.filename))
        except (OSError, Error):
            return None
        return columns if columns["atoms"] == len(universe.atoms) else None


class MdtrajFrames(Frames):
    package = "mdtraj"
    name = "<mdtraj Trajectory>"
    length_factor = 10.0

    def __init__(self, source: Any) -> None:
        self._source = source

    def __len__(self) -> int:
        return int(self._source.n_frames)

    def info(self, frame: int) -> Info:
        source, cell = self._source, None
        if source.unitcell_lengths is not None:
            rows = [source.unitcell_lengths[frame], source.unitcell_angles[frame]]
            cell = np.array([rows], np.float64) * [[self.length_factor], [1]]
        # Where a file has no times, mdtraj numbers the frames instead.
        timed = source.time.dtype.kind == "f"
        return Info(source.n_atoms, cell, time=float(source.time[frame]) if timed else None)

    def positions(self, frame: int) -> NDArray[np.float32]:
        return np.asarray(self._source.xyz[frame] * np.float32(self.length_factor), np.float32)

    def columns(self, frame: int) -> Columns:
        topology = self._source.topology
        if topology is None:
            return {"atoms": self._source.n_atoms}
        atoms = list(topology.atoms)
        # Its masses are only those of its elements.
        return {
            "names": [atom.name for atom in atoms],
            "elements": [_element_stated_to_mdtraj(atom) for atom in atoms],
            "residue_names": [atom.residue.name for atom in atoms],
            "residue_numbers": [int(atom.residue.resSeq) for atom in atoms],
            "chains": [getattr(atom.residue.chain, "chain_id", None) or "" for atom in atoms],
            "segments": [atom.residue.segment_id for atom in atoms],
            "residues": [atom.residue.index for atom in atoms],
            "bonds": [(first.index, second.index) for first, second in topology.bonds],
            "has_bonds": True,
            "bonds_in_doubt": True,
        }


class AseFrames(Frames):
    package = "ASE"
    name = "<ASE Atoms>"
    _LABELS = ("numbers", "masses", "atomtypes", "type", "mol-id", "residuenames", "residuenumbers")

    def __init__(self, images: Any) -> None:
        self._images = images
        self._first = images[0]
        self.atoms_may_change = len(images) > 1

    def __len__(self) -> int:
        return len(self._images)

    def info(self, frame: int) -> Info:
        atoms = self._image(frame)
        vectors = np.array(atoms.cell, np.float64)
        cell = vectors[np.newaxis] if vectors.any() else None
        return Info(len(atoms), cell, atoms.pbc.tolist())

    def positions(self, frame: int) -> NDArray[np.float32]:
        # What overflows becomes infinite, and is refused with its frame.
        with np.errstate(over="ignore"):
            return np.asarray(self._image(frame).positions, np.float32)

    def columns(self, frame: int) -> Columns:
        atoms = self._image(frame)
        arrays, symbols = atoms.arrays, atoms.get_chemical_symbols()
        columns = {
            "names": np.char.strip(np.asarray(arrays.get("atomtypes", symbols), str)).tolist(),
            "types": np.asarray(arrays.get("type", symbols), str).tolist(),
            "elements": symbols,
        }
        if "masses" in arrays:
            columns["masses"] = arrays["masses"].tolist()
        # Where a dump has no elements, ASE takes type 1 for hydrogen and type 2 for helium.
        if np.array_equal(arrays.get("type", ()), atoms.numbers) and self._counts_from_1(atoms):
            del columns["elements"], columns["names"]
        # From a GRO file, which has no occupancies, it takes each symbol from the atom's name.
        elif "atomtypes" in arrays and "occupancy" not in arrays:
            pairs = zip(symbols, columns["names"], strict=True)
            columns["elements"] = ["" if s in n[:2] or s == "X" else s for s, n in pairs]
        if "mol-id" in arrays:
            # LAMMPS's 0 stands for no molecule.
            ids = arrays["mol-id"]
            columns["molecules"] = np.where(ids == 0, -1 - np.arange(len(ids)), ids).tolist()
        if "residuenumbers" in arrays and "residuenames" in arrays:
            names, numbers = np.char.strip(arrays["residuenames"]), arrays["residuenumbers"]
            starts = (names != np.roll(names, 1)) | (numbers != np.roll(numbers, 1))
            columns["residue_names"] = names.tolist()
            columns["residue_numbers"] = numbers.tolist()
            columns["residues"] = np.cumsum(starts).tolist()
        return columns

    def changed_columns(self, frame: int) -> Columns | None:
        ours, first = self._image(frame).arrays, self._first.arrays
        same = all(np.array_equal(ours.get(key, ()), first.get(key, ())) for key in self._LABELS)
        return None if same else self.columns(frame)

    @staticmethod
    def _counts_from_1(atoms: Any) -> bool:
        """Whether the atomic numbers are 1, 2 and so on, and no masses bear them out."""
        numbers = np.unique(atoms.numbers)
        return "masses" not in atoms.arrays and len(numbers) > 1 and numbers[-1] == len(numbers)

    def _image(self, frame: int) -> Any:
        atoms = self._images[frame]
        if not _is(atoms, "ase", "Atoms"):
            raise TypeError(f"trajectory= holds ASE Atoms, but a {type(atoms).__name__} at {frame}")
        return atoms


def frames_or_files(trajectory: Any) -> Frames | list[bytes]:
    """Raises TypeError for what is neither, and OSError for a file that does not exist."""
    if _is(trajectory, "MDAnalysis", "Universe") or is_group(trajectory):
        return MDAnalysisFrames(trajectory)
    if _is(trajectory, "mdtraj", "Trajectory"):
        return MdtrajFrames(trajectory)
    if _is(trajectory, "ase.io.trajectory", "TrajectoryReader", "SlicedTrajectory"):
        return AseFrames(trajectory) if len(trajectory) > 0 else []
    if _is(trajectory, "MDAnalysis.coordinates.base", "ProtoReader", "FrameIteratorBase"):
        raise TypeError(
            "trajectory= takes the Universe itself; choose frames with start= and stop="
        )
    if isinstance(trajectory, np.ndarray) and trajectory.dtype.kind in "fiu":
        raise TypeError("trajectory= takes no array, which has no cell; give it to a gofr.RDF")
    items: list[Any] = [trajectory] if _is(trajectory, "ase", "Atoms") else several(trajectory)
    if items and _is(items[0], "ase", "Atoms"):
        return AseFrames(items)
    for item in items:
        if not isinstance(item, str | bytes | os.PathLike):
            raise TypeError(
                "trajectory= takes files, one MDAnalysis Universe or group, one mdtraj Trajectory, "
                f"or ASE Atoms; not {'' if item is trajectory else 'a list with '}a value of type "
                f"{type(item).__name__}"
            )
    return [existing(item) for item in items]
