"""An RDF that is fed arrays."""

import os
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    DeviceFrames,
    Floats,
    Keywords,
    Path,
    Positions,
    cells_of,
    columns_of,
    frames_of,
    is_on_gpu,
    options,
)
from ._errors import Error, UsageError
from ._flat import has_two_axes, lifted, lifted_cells
from ._keywords import SharedKeywords, checked, takes_options
from ._reporting import Progress, reporter
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Frames = Positions | DeviceFrames
_Columns = dict[str, Any] | None
# The options that shape a result, whatever its atoms.
_SHAPING = ("rmin", "rmax", "bins", "bin_width", "blocks", "windows")
_State = tuple[Keywords, str, _Columns]


def _from_version_1(arguments: list[bytes], text: str) -> _State:
    """Those pickles hold their options as flags, each followed by its value unless it has none."""
    keywords: Keywords = {}
    for word, following in zip(arguments, [*arguments[1:], b"--"], strict=True):
        if word.startswith(b"--"):
            value = True if following.startswith(b"--") else following
            keywords[word[2:].decode().replace("-", "_")] = [value]
    return keywords, text, None


def _are_one_set(first: _Frames, second: _Frames) -> bool:
    """Two lone atoms may well be at one place. More are the same atoms twice."""
    return (
        isinstance(first, np.ndarray)
        and isinstance(second, np.ndarray)
        and first.shape == second.shape
        and first[:1].size > 3
        and np.array_equal(first[0, 0], second[0, 0])
        and np.array_equal(first, second)
    )


def _count_frames(first: _Frames, second: _Frames | None) -> int:
    return len(second) if second is not None and len(first) == 1 else len(first)


@takes_options(SharedKeywords)
class RDF:
    """g(r) of one set of atoms against itself, or of one against another, summed over frames.

    It can be read at any time, pickled, and shared by threads, whose calls take turns.

    Args:
        rmax: The range, in the unit of the positions. At most half the cell's smallest width.
        bins: The number of equal, half-open bins from `rmin` to `rmax`.
        blocks: Blocks of frames for error bars. By default there are up to 20.
        topology: A file, or columns by name: "names", "types", "elements", "masses",
            "residue_names", "residue_numbers", "residues", "molecules" and "bonds".
        ref: Selects the centres, as in "resname NA".
        sel: Selects the neighbours; a list gives one RDF each. By default `ref`.
        backend: One of `gofr.backends()`. By default a GPU if one is found, else "simd".
    """

    _result: Result | None

    # Why the job of a pickle from an earlier release can take no more frames.
    _refusal: Error | None = None

    def __init__(
        self,
        rmax: float,
        bins: int | None = None,
        *,
        topology: Path | Mapping[str, ArrayLike] | None = None,
        ref: str = "all",
        sel: str | Sequence[str] | None = None,
        **keywords: "Unpack[SharedKeywords]",
    ) -> None:
        if rmax is None:
            raise TypeError("an RDF needs rmax, since it cannot know the cells to come")
        given = checked("RDF", keywords, SharedKeywords)
        given.update(rmax=rmax, bins=bins, ref=ref, sel=sel)
        if topology is not None and not isinstance(topology, Mapping):
            # The result names the file, so that `save` does not overwrite it.
            given["topology"] = topology
        self._start(options(given), None if topology is None else columns_of(topology), warns=True)

    def accumulate(
        self,
        positions: ArrayLike,
        cell: ArrayLike,
        others: ArrayLike | None = None,
        *,
        periodic: bool | Sequence[bool] = True,
        progress: Progress = None,
    ) -> None:
        """Adds all the frames, or none of them if it raises or is interrupted.

        Args:
            positions: One frame as (N, 3), or several as (F, N, 3), of any real type and layout.
                They are rounded to float32, and need not lie inside the cell. An array of CuPy,
                PyTorch or JAX stays on its GPU, and must be float32 or float64. With plane="xy",
                an array on the host may also be (N, 2) or (F, N, 2).
            cell: Three lengths; those and three angles in degrees; or three vectors as the rows of
                a 3x3 array. With a leading axis of F, each frame has its own. In two dimensions:
                two lengths, those and an angle, or a 2x2 array.
            others: The neighbours of `positions`, as (M, 3) or (F, M, 3), with no atom in common.
                Either every call has them, or none. A lone frame of either set goes with every
                frame of the other.
            periodic: Whether the cell repeats: one value, or one for each of its vectors.
            progress: As for `gofr.compute`.

        Raises:
            TypeError: An array does not hold real numbers.
            gofr.Error: A shape or a value is bad, or the backend fails.
        """
        is_plain = others is None and periodic is True and not progress
        if is_plain and self._add_quickly(positions, cell):
            return
        given_twice, flat = others is positions, False
        if self._keywords.get("plane") == [b"xy"]:
            positions, flat = lifted(positions, "positions")
            others = None if others is None else lifted(others, "others")[0]
            flat = flat or has_two_axes(cell)
        first = frames_of(positions, "positions")
        second = None if others is None else frames_of(others, "others")
        if second is not None and (given_twice or _are_one_set(first, second)):
            raise UsageError("for a set against itself, leave out others=")
        if second is not None and len(second) != len(first) and 1 not in (len(first), len(second)):
            raise UsageError(f"positions has {len(first)} frames, but others has {len(second)}")
        if flat:
            cell, periodic = lifted_cells(cell, periodic, _count_frames(first, second))
        self._add(first, cell, second, periodic=periodic, progress=progress)

    def _add_quickly(self, positions: ArrayLike, cell: ArrayLike) -> bool:
        """Lets a small frame wait for others, which spares a loop most of the cost of each call."""
        if self._torn or isinstance(cell, np.ma.MaskedArray):
            return False
        if type(positions) is np.ndarray and positions.flags.aligned:
            frame: object = positions
        elif is_on_gpu(positions):
            frame = DeviceFrames(positions, "positions").capsule()
        else:
            return False
        numbers = cell.tolist() if isinstance(cell, np.ndarray) else cell
        with self._lock:
            if self._busy or not self._core.add_quickly(frame, numbers):
                return False
            self._result = None
            return True

    def _add(
        self,
        first: _Frames,
        cell: ArrayLike,
        second: _Frames | None,
        *,
        periodic: bool | Sequence[bool],
        progress: Progress,
    ) -> None:
        if self._refusal is not None:
            raise self._refusal
        given = [first] if second is None else [first, second]
        sets = [one.capsule() if isinstance(one, DeviceFrames) else one for one in given]
        cells = cells_of(cell, _count_frames(first, second))
        if np.shape(periodic) not in ((), (3,)) or np.asarray(periodic).dtype.kind not in "biu":
            raise UsageError(f"periodic takes one truth value or three, not {periodic!r}")
        axes = [bool(axis) for axis in np.broadcast_to(periodic, 3)]
        with self._turn(), reporter(progress) as report:
            self._result = None
            self._core.accumulate(sets, cells, axes, report)

    @property
    def result(self) -> Result:
        """All that follows from the frames so far, to plot or save. Later ones do not change it."""
        with self._turn():
            if self._result is None:
                self._result = Result(self._core.result())
            return self._result

    @property
    def r(self) -> Floats:
        """The bins' centres."""
        return self.result.r

    @property
    def edges(self) -> Floats:
        """The bins' edges: one more than there are bins."""
        return self.result.edges

    @property
    def g(self) -> Floats:
        """g(r), which is 0 until there are pairs."""
        return self.result.g

    @property
    def g_error(self) -> Floats:
        """The standard error of g, from blocks of frames. NaN until there are two frames."""
        return self.result.g_error

    @property
    def n(self) -> Floats:
        """The mean number of neighbours within each bin's upper edge."""
        return self.result.n

    @property
    def counts(self) -> NDArray[np.int64]:
        """Ordered pairs in each bin, summed over frames."""
        return self.result.counts

    @property
    def frames(self) -> int:
        """How many frames were added."""
        return self.result.frames

    def __repr__(self) -> str:
        return f"<gofr.RDF: {len(self.r)} bins to {self.edges[-1]:g}, {self.frames} frames>"

    def __getstate__(self) -> _State:
        with self._turn():
            return self._keywords, self._core.state().json(), self._columns

    def __setstate__(self, state: _State | tuple[list[bytes], str]) -> None:
        keywords, text, columns = state if len(state) == 3 else _from_version_1(*state)
        try:
            self._start(keywords, columns)
        except Error as refusal:
            # An earlier release may have counted what this one refuses. Its sums still open.
            kept = {name: keywords[name] for name in _SHAPING if name in keywords}
            self._start(kept, None)
            self._keywords, self._columns, self._refusal = keywords, columns, refusal
        self._core.restore(_core.parse(text))

    def _start(self, keywords: Keywords, columns: _Columns, *, warns: bool = False) -> None:
        self._keywords, self._columns = keywords, columns
        self._core = _core.RdfState(keywords, columns, warns)
        self._result = None
        self._lock = threading.RLock()
        self._busy = False
        self._torn = False
        _living[id(self)] = self

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if self._torn:
            raise Error(
                "this process was forked while another thread was using this RDF; "
                "fork between its calls, or make a new one"
            )
        with self._lock:
            if self._busy:
                raise UsageError("an RDF cannot be used from within its own accumulate")
            try:
                self._busy = True
                yield
            finally:
                self._busy = False

    def _stop_backend(self) -> None:
        if self._lock.acquire(blocking=False):
            try:
                if not self._busy:
                    self._core.restore(self._core.state())
            finally:
                self._lock.release()


_living: weakref.WeakValueDictionary[int, RDF] = weakref.WeakValueDictionary()
_torn: list[RDF] = []


def _prepare_for_fork() -> None:
    """A child has none of its parent's threads or GPU streams, so both start theirs anew."""
    for reference in _living.valuerefs():
        if (rdf := reference()) is not None:
            rdf._stop_backend()
    _core.stop_threads()


def _disown_after_fork() -> None:
    """An RDF that another thread was using is half updated, and that thread will never finish.

    It is kept alive, since its destructor would wait for threads that the child does not have.
    """
    for rdf in _living.values():
        if rdf._lock.acquire(blocking=False):
            rdf._lock.release()
        else:
            rdf._torn = True
            _torn.append(rdf)


os.register_at_fork(before=_prepare_for_fork, after_in_child=_disown_after_fork)
