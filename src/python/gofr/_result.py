"""Results: their curves, their plots and their files."""

import operator
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _plots
from ._arguments import Floats, Path, existing, options, several
from ._curves import Curves, Total, nested
from ._errors import UsageError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


# These columns may have gaps.
_KINDS = dict.fromkeys(("first_frame", "last_frame"), "Int64")
_KINDS |= dict.fromkeys(("first_time", "last_time"), "float64")
# These labels are numbers.
_NUMBERS = {"lag": "float64", "window": "int64"}


def _key_of(rdf: Curves) -> tuple[str | float, ...]:
    places = (rdf.lag, rdf.window.number if rdf.window else None)
    return (rdf.site or rdf.ref, rdf.sel, *(place for place in places if place is not None))


class Result:
    """What `compute`, `load`, `merge` and `RDF.result` give. It never changes.

    `rdfs` holds each RDF. Where there is just one, `g`, `g_error`, `n` and `counts` are its own.
    `result["Na", "Cl"]` finds one by its species or selections.
    """

    # Python would otherwise try to iterate through `__getitem__`.
    __iter__ = None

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
        """One for each `sel` or pair of species, at each site and lag, and in each window."""
        self._warn_of_curves()
        return tuple(self._curves(own) for own in self._core.reports())

    def __getitem__(self, key: tuple[str | float, ...]) -> Curves:
        """Finds the RDF of the second species or selection around the first.

        A site's name may stand for the first. Further items choose a site, a lag in ps and a
        window, in that order, as in `result["Na", "Cl", 2]` for the second window. Partials can be
        had in either direction, except at a lag, where the first species is that of the origin.

        Raises:
            KeyError: No RDF matches, or several do.
        """
        if not isinstance(key, tuple) or len(key) < 2:
            raise TypeError('a Result takes two names, as in result["Na", "Cl"], or use .rdfs[k]')
        ref, sel, *places = (
            os.fsencode(f"{item:.12g}" if isinstance(item, float) else str(item)) for item in key
        )
        for first, second in ((ref, sel), (sel, ref)):
            found = self._core.find(first, second, places)
            if len(found) > 1 and (first == ref or self._core.reversed(found[0])):
                raise KeyError(f"{len(found)} RDFs match {key}; add a site, a lag or a window")
            if found and first == ref:
                return self.rdfs[found[0]]
            if found and (turned := self._core.reversed(found[0])) is not None:
                curves = self._curves(turned.reports(found[0])[0])
                if curves.lag:
                    raise KeyError(
                        f"this partial has {key[1]!r} at the origin, and {key[0]!r} a lag later; "
                        "ask for it in that order, or compute the other with ref= and sel="
                    )
                return curves
        some = ", ".join(repr(_key_of(rdf)) for rdf in self.rdfs[:10])
        raise KeyError(
            f"no RDF matches {key}; there are {some}{' and more' * (len(self.rdfs) > 10)}"
        )

    @cached_property
    def blocks(self) -> tuple["Result", ...]:
        """A result for each error-bar block that has frames, with the RDFs of its window."""
        return tuple(Result(core) for core in self._core.blocks())

    @property
    def densities(self) -> dict[str, float]:
        """The mean number density of each species or selection."""
        return self._core.densities()

    @property
    def volume(self) -> float:
        """The harmonic mean of the cell's volume, or of its area with `plane`: N over density."""
        return self._core.volume()

    @cached_property
    def total(self) -> Total | None:
        """The total structure factor and G(r) of all the frames, or None without `weights`."""
        totals = [self._fields(own) for own in self._core.totals()]
        if not totals:
            return None
        self._warn_of_curves()
        return Total(**totals[0], windows=tuple(Total(**own, windows=()) for own in totals[1:]))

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
    def warnings(self) -> list[str]:
        """Those of every run that went into it, and of its curves, as a result file has them."""
        return self._core.warnings()

    @property
    def notes(self) -> list[str]:
        """What the runs decided by default, such as to count a repeated frame once."""
        return self._core.notes()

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

    def save(self, path: Path, plot: str | Iterable[str] = ()) -> None:
        """Writes a .dat, .csv, .xvg, .json, .svg, .sq or .gr file, whole or not at all.

        Only .json holds all of the result, and can be read by `gofr.load`.

        Args:
            path: Its extension chooses the format.
            plot: The quantities that an .svg file shows. By default, what the options ask for.
        """
        self._core.save(os.fsencode(path), [str(name) for name in several(plot)])

    def to_dataframe(self, along: str = "r") -> "DataFrame":
        """A long table with those columns of the CSV that run along one coordinate.

        Args:
            along: "r" gives a row for each bin of each RDF, "q" the structure factors, "theta" the
                angles, and "neighbours" the distributions at the cutoff.

        Raises:
            ImportError: pandas is not installed.
        """
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_dataframe needs pandas: pip install pandas") from error
        parts = self._core.table(along)
        sizes = [len(part[along]) for part in parts]
        columns = {}
        for name, first in parts[0].items():
            values = [part[name] for part in parts]
            if isinstance(first, np.ndarray):
                # A distribution ends with its last share that is not 0.
                sized = zip(values, sizes, strict=True)
                columns[name] = np.concatenate(
                    [v if len(v) == n else np.pad(v, (0, n - len(v))) for v, n in sized]
                )
            else:
                columns[name] = pandas.Series(values, dtype=_KINDS.get(name)).array.repeat(sizes)
        table = pandas.DataFrame(columns)
        return table.astype({name: kind for name, kind in _NUMBERS.items() if name in table})

    def plot(self, quantity: str = "g", ax: "Axes | None" = None, **keywords: Any) -> "Axes":
        """Draws a curve of each RDF with a band of one standard error, and returns the axes.

        Many sites, lags or windows make heat maps instead. Several maps, or distributions that lie
        far apart, divide the room of the axes among them.

        Args:
            quantity: One that `Curves.plot` takes, or one of `Total.plot` after "total_", as in
                "total_s".
            ax: Where to draw. By default in a new figure, which a script shows with `pyplot.show`.
            **keywords: For matplotlib's `plot`, such as `linestyle`, or for a heat map's `imshow`.
        """
        if not isinstance(quantity, str):
            raise TypeError("plot takes a quantity's name first, so give the axes as ax=")
        self._warn_of_curves()
        return _plots.draw(self._core.panels(quantity), ax, keywords)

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

    def _fields(self, own: dict[str, Any]) -> dict[str, Any]:
        return {"r": self.r, "q": self.q, "unit": self._core.unit} | nested(own)

    def _curves(self, own: dict[str, Any]) -> Curves:
        return Curves(edges=self.edges, **self._fields(own))

    def _warn_of_curves(self) -> None:
        if "_has_warned" not in vars(self):
            vars(self)["_has_warned"] = True
            self._core.warn_of_curves()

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


def merge(
    *results: Result | Path | Iterable[Result | Path],
    blocks: int | None = None,
    structure_factor: bool | None = None,
    weights: str | None = None,
    isotopes: str | Mapping[str, str | float] | None = None,
    qmax: float | None = None,
    lorch: bool | None = None,
    temperature: float | None = None,
) -> Result:
    """Adds up results of the same analysis, or their .json files, error bars included.

    The keywords from `structure_factor` on are those of `compute`. They derive other curves from
    the same sums, also of a single result. None keeps what was stored.

    Args:
        *results: Slices of a trajectory, or replicas; one by one, or in lists.
        blocks: Joins neighbouring error-bar blocks into this many. By default all are kept.

    Raises:
        gofr.Error: The analyses differ, or two hold the same frame of a file, or `weights` is
            asked of sums without partials.
    """
    if blocks is not None and operator.index(blocks) < 1:
        raise UsageError("blocks= must be at least 1")
    named = []
    for i, item in enumerate(each for given in results for each in several(given)):
        if not isinstance(item, Result | str | bytes | os.PathLike):
            raise TypeError(
                f"merge takes results and paths, not {type(item).__name__}; of an RDF, give .result"
            )
        name = os.fsencode(f"result {i}" if isinstance(item, Result) else item)
        named.append((name, (item if isinstance(item, Result) else load(item))._core))
    values = {"weights": weights, "isotopes": isotopes, "qmax": qmax, "temperature": temperature}
    changes = {name: given[0] for name, given in options(values).items()}
    switches = {"structure_factor": structure_factor, "lorch": lorch}
    changes |= {name: bool(on) for name, on in switches.items() if on is not None}
    return Result(_core.merge(named, blocks, changes))
