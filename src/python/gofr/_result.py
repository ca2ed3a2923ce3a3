"""Results: their curves, their plots and their files."""

import dataclasses
import operator
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Floats, Path, existing, several
from ._errors import UsageError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_NAME = 32


@dataclass(frozen=True, kw_only=True)
class Shell:
    """The first coordination shell: the peak of g, the minimum after it, and n there."""

    peak_r: float
    peak_g: float
    minimum_r: float
    minimum_g: float
    coordination: float
    coordination_error: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Curves:
    """One RDF. Arrays are read-only, and a standard error that cannot be estimated is NaN.

    Attributes:
        ref: The selection of the centres.
        sel: The selection of the neighbours.
        counts: Ordered pairs in each bin, summed over frames.
        g: g(r), with `g_error`.
        n: The mean number of neighbours within each bin's upper edge, with `n_error`.
        n_reverse: The same with centres and neighbours swapped.
        density: The number density of neighbours in each shell.
        kb: The Kirkwood-Buff integral to each bin's upper edge, with `kb_error`.
        kb_limit: Its value for an infinite system, with `kb_limit_error`; None if it still drifts.
        cell_corrected: Whether `kb` and `s` are corrected for the closed cell.
        excluded: The pairs that `exclude` left out, with `g_excluded` and `n_excluded`; or None.
        s: S(q) at `Result.q`, with `s_error`; None without `structure_factor`.
        pair_entropy: Per atom in k_B, with `pair_entropy_error`; None unless of a set with itself.
        first_shell: None if no shell stands out from the noise.
    """

    ref: str
    sel: str
    counts: NDArray[np.int64]
    g: Floats
    g_error: Floats
    n: Floats
    n_error: Floats
    n_reverse: Floats
    density: Floats
    kb: Floats
    kb_error: Floats
    kb_limit: float | None = dataclasses.field(default_factory=lambda: None)
    kb_limit_error: float | None = dataclasses.field(default_factory=lambda: None)
    cell_corrected: bool = False
    excluded: NDArray[np.int64] | None
    g_excluded: Floats | None
    n_excluded: Floats | None
    s: Floats | None
    s_error: Floats | None
    pair_entropy: float | None
    pair_entropy_error: float | None
    first_shell: Shell | None

    def __setstate__(self, state: dict[str, object]) -> None:
        # The pickles of gofr 0.1.0 lack these.
        self.__dict__.update({"kb_limit": None, "kb_limit_error": None} | state)

    def __repr__(self) -> str:
        return f"<gofr.Curves: {self.sel!r} around {self.ref!r}>"


class Result:
    """What `compute`, `load`, `merge` and `RDF.result` give. It never changes.

    `rdfs` holds each RDF. Where there is just one, `g`, `g_error`, `n` and `counts` are its own.
    """

    def __init__(self, core: _core.Result) -> None:
        if not isinstance(core, _core.Result):
            raise TypeError("a Result comes from gofr.compute, gofr.load, gofr.merge or RDF.result")
        self._core = core

    def __setattr__(self, name: str, value: object) -> None:
        if name != "_core":
            raise AttributeError(f"a Result never changes, so its {name} cannot be set")
        super().__setattr__(name, value)

    @cached_property
    def rdfs(self) -> tuple[Curves, ...]:
        """One for each `sel`, or for each pair of species of `partials`."""
        return tuple(self._curves(i) for i in range(self._core.size()))

    @cached_property
    def r(self) -> Floats:
        """The bins' centres."""
        return self._core.r()

    @cached_property
    def edges(self) -> Floats:
        """The bins' edges: one more than there are bins."""
        return self._core.edges()

    @cached_property
    def q(self) -> Floats | None:
        """The wave numbers of S(q), or None without `structure_factor`."""
        return self._core.q()

    @property
    def g(self) -> Floats:
        """g(r) of the only RDF."""
        return self._only().g

    @property
    def g_error(self) -> Floats:
        """The standard error of `g`, or NaN where it cannot be estimated."""
        return self._only().g_error

    @property
    def n(self) -> Floats:
        """The only RDF's mean number of neighbours within each bin's upper edge."""
        return self._only().n

    @property
    def counts(self) -> NDArray[np.int64]:
        """The only RDF's ordered pairs in each bin, summed over frames."""
        return self._only().counts

    @property
    def frames(self) -> int:
        """How many frames were counted."""
        return self._core.frames()

    @property
    def times(self) -> tuple[float, float] | None:
        """The first and the last time of the chosen frames, in ps, or None if they have none."""
        return self._core.times()

    @property
    def complete(self) -> bool:
        """False for what an interrupted run saved."""
        return self._core.complete

    @property
    def backend(self) -> str:
        """The backend that really ran."""
        return self._core.backend()

    @property
    def device(self) -> str:
        """The processor that it ran on."""
        return self._core.device()

    @property
    def seconds(self) -> dict[str, float]:
        """The wall times "startup", "read", "count" and "total", which overlap."""
        return dict(zip(("startup", "read", "count", "total"), self._core.seconds(), strict=True))

    def save(self, path: Path) -> None:
        """Writes a .dat, .csv, .xvg, .json or .svg file, whole or not at all.

        Only .json holds all of the result, and can be read by `gofr.load`.
        """
        self._core.save(os.fsencode(path))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws each g(r) with a band of one standard error, and returns matplotlib's axes.

        Args:
            ax: Where to draw. By default in a new figure, which a script shows with `pyplot.show`.
        """
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(layout="constrained").add_subplot()
        for rdf, name in zip(self.rdfs, self._core.legends(_LONGEST_NAME), strict=True):
            # Between dollar signs, matplotlib would read a selection as a formula.
            (line,) = ax.plot(self.r, rdf.g, label=name.replace("$", r"\$"))
            low, high = rdf.g - rdf.g_error, rdf.g + rdf.g_error
            ax.fill_between(self.r, low, high, color=line.get_color(), alpha=0.25, linewidth=0)
        ax.axhline(1, color="0.6", linewidth=0.8, zorder=0)
        ax.margins(x=0)
        ax.set(xlabel=f"$r$ ({self._core.unit})", ylabel="$g(r)$")
        ax.legend(frameon=False)
        return ax

    def __repr__(self) -> str:
        return (
            f"<gofr.Result: {self._core.size()} RDF{'s' * (self._core.size() > 1)}, "
            f"{len(self.r)} bins to {self.edges[-1]:g} {self._core.unit}, {self.frames} frames"
            f"{'' if self.complete else ', incomplete'}>"
        )

    def _repr_svg_(self) -> str:
        return self._core.svg()

    def __getstate__(self) -> str:
        return self._core.json()

    def __setstate__(self, state: str) -> None:
        self._core = _core.parse(state)

    def _curves(self, rdf: int) -> Curves:
        absent = dict.fromkeys(field.name for field in dataclasses.fields(Curves))
        fields: dict[str, Any] = absent | self._core.curves(rdf)
        for name in ("ref", "sel"):
            fields[name] = os.fsdecode(fields[name])
        if fields["first_shell"] is not None:
            names = (field.name for field in dataclasses.fields(Shell))
            fields["first_shell"] = Shell(**dict(zip(names, fields["first_shell"], strict=True)))
        return Curves(**fields)

    def _only(self) -> Curves:
        if self._core.size() > 1:
            raise AttributeError(f"this result has {self._core.size()} RDFs; take one of its .rdfs")
        return self.rdfs[0]


def load(path: Path) -> Result:
    """Reads a .json file that `Result.save` or the command line wrote.

    Raises:
        OSError: The file does not exist.
        gofr.Error: It is no result, or is damaged, or is of a newer version.
    """
    return Result(_core.load(existing(path)))


def merge(*results: Result | Path | Iterable[Result | Path], blocks: int | None = None) -> Result:
    """Adds up results of the same analysis, or their .json files, error bars included.

    Args:
        *results: Slices of a trajectory, or replicas; one by one, or in lists.
        blocks: Joins neighbouring error-bar blocks into this many. By default all are kept.

    Raises:
        gofr.Error: The analyses differ, or two hold the same frame of a file.
    """
    if blocks is not None and operator.index(blocks) < 1:
        raise UsageError("blocks= must be at least 1")
    cores, names = [], []
    for i, item in enumerate(each for given in results for each in several(given)):
        if not isinstance(item, Result | str | bytes | os.PathLike):
            raise TypeError(
                f"merge takes results and paths, not {type(item).__name__}; of an RDF, give .result"
            )
        cores.append((item if isinstance(item, Result) else load(item))._core)
        names.append(os.fsencode(f"result {i}" if isinstance(item, Result) else item))
    return Result(_core.merge(cores, names, blocks))
