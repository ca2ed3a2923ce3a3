"""The command line's main job, as a function."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Path, cells_of, columns_of, existing, options
from ._errors import UsageError
from ._in_memory import Frames, frames_or_files
from ._indices import Groups
from ._keywords import FileKeywords, checked, takes_options
from ._reporting import Progress, reporter
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


@takes_options(FileKeywords)
def compute(
    trajectory: Path | Iterable[Path] | Any,
    *,
    topology: Path | Mapping[str, ArrayLike] | None = None,
    cell: ArrayLike | Path | None = None,
    ref: str | ArrayLike = "all",
    sel: str | ArrayLike | Sequence[str | ArrayLike] | None = None,
    progress: Progress = None,
    **keywords: "Unpack[FileKeywords]",
) -> Result:
    """Computes g(r) of a trajectory. Each keyword is the command line's option of that name.

    Other threads run meanwhile, and Ctrl-C stops it. Lengths are in Å.

    Args:
        trajectory: A file, or several that are read as one. Or an MDAnalysis Universe or group, an
            mdtraj Trajectory, or ASE Atoms: one, a list, or an ase.io.Trajectory.
        topology: A file with names, residues, masses and bonds, or columns as for `gofr.RDF`. By
            default the trajectory's own.
        cell: Replaces every frame's cell: lengths, lengths and angles, or three vectors, as 3x3 by
            rows or as nine numbers. Or CP2K's .cell file, with a row for each frame. Or "none"
            for a cluster.
        ref: Selects the centres, as in "resname NA". Or their indices, or an MDAnalysis group.
        sel: The neighbours, likewise; a list of such gives one RDF each. By default `ref`.
        bootcamp: Follows the N-Ways bootcamp's frames, bins and normalisation. Writes no file.
        progress: Whether to show a bar; by default a long run has one in a terminal or a notebook.
            Or a function, which gets the frames that are done and their total.

    Raises:
        OSError: A file does not exist.
        gofr.Error: The options or the data are bad, or the backend fails.
    """
    given = checked("compute", keywords, FileKeywords)
    columns = columns_of(topology) if isinstance(topology, Mapping) else None
    given["topology"] = topology if columns is None else None
    for path in (given["topology"], given.get("index")):
        if path is not None:
            existing(path)
    cells = None
    if isinstance(cell, str | bytes | os.PathLike):
        given["cell"] = cell if cell == "none" else existing(cell)
    elif cell is not None:
        cells = cells_of(cell, 1)
    source = frames_or_files(trajectory)
    if source == []:
        raise UsageError("there is no trajectory: the list of files is empty")
    if isinstance(source, Frames) and given.get("format") is not None:
        raise UsageError(f"format= is for files, and {source.name} is none")
    if isinstance(source, Frames) and cell is None:
        source.check_own_cell()
    groups = Groups(source, own_topology=topology is None)
    given.update(ref=groups.selection("ref", ref), sel=groups.selections("sel", sel))
    try:
        with reporter(progress) as report:
            core = _core.compute(source, options(given), cells, columns, groups.by_name, report)
        return Result(core)
    finally:
        if isinstance(source, Frames):
            source.close()
