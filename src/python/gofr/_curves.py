"""What is derived from a result's sums: the curves of each RDF, and their weighted total."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _plots
from ._arguments import Floats
from ._errors import Error

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Quantities:
    """Each quantity of a report is an attribute, whether or not a subclass declares it."""

    def __init__(self, **values: Any) -> None:
        self.__setstate__(values)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # What is declared but does not apply is None.
        vars(self).update(dict.fromkeys(getattr(self, "__dataclass_fields__", ())) | state)

    def __repr__(self) -> str:
        return f"<gofr.{type(self).__name__}: {', '.join(vars(self))}>"


class _Drawable(Quantities):
    # A slot keeps this out of `vars`, which then has only the quantities.
    __slots__ = ("_panels",)
    #: Returns the panels of the quantity with this name, or those of all quantities by their names.
    _panels: Callable[[str | None], dict[str, list[_plots.Panel]]]

    def _plot(self, name: str, ax: "Axes | None", keywords: dict[str, Any]) -> "Axes":
        panels = self._panels(name)
        if name not in panels:
            raise Error(f"these pickled curves have no plot of {name!r}; plot their Result")
        return _plots.draw(panels[name], ax, keywords)

    def __getstate__(self) -> dict[str, Any]:
        # The panels go into a pickle, and the whole result stays out of it.
        return vars(self) | {"_kept": self._panels(None)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        kept, live = state.pop("_kept", None), state.pop("_panels", None)
        # Older pickles lack this.
        state.setdefault("missing", {})
        super().__setstate__(state)
        object.__setattr__(self, "_panels", live or (lambda _: kept or _plots.bare_panels(state)))


@dataclass(frozen=True, init=False)
class Shell(Quantities):
    """The first coordination shell: the peak of g, the minimum after it, and n there."""

    peak_r: float
    peak_g: float
    minimum_r: float
    minimum_g: float
    coordination: float
    coordination_error: float


@dataclass(frozen=True, init=False, eq=False)
class Cutoff(Quantities):
    """The neighbours within the distance `r`.

    Attributes:
        coordination: Their mean number, with `coordination_error`.
        distribution: The share of the centres that have 0, 1, 2 … of them. For a surface, that is
            the share of the frames.
        coordination_reverse: The same with centres and neighbours swapped, with
            `coordination_reverse_error` and `distribution_reverse`.
    """

    r: float
    coordination: float
    coordination_error: float
    distribution: Floats
    coordination_reverse: float
    coordination_reverse_error: float
    distribution_reverse: Floats


@dataclass(frozen=True, init=False, eq=False)
class Angles(Quantities):
    """The angles at each centre, between every two of its neighbours within the cutoff.

    Attributes:
        theta: The bins' centres, in degrees.
        counts: The angles in each bin, summed over frames.
        p: The probability for each degree, with `p_error`.
        counts_reverse: For a partial, the same at the second species, with `p_reverse` and
            `p_reverse_error`; or None.
    """

    theta: Floats
    counts: NDArray[np.int64]
    p: Floats
    p_error: Floats
    counts_reverse: NDArray[np.int64] | None
    p_reverse: Floats | None
    p_reverse_error: Floats | None


@dataclass(frozen=True, init=False)
class Bulk(Quantities):
    """What a surface's g is divided by: the `density` beyond the distance `start`.

    If there is no bulk, `start` is 0 and the density is NaN.
    """

    density: float
    start: float


@dataclass(frozen=True, kw_only=True)
class Window:
    """A stretch of time: its `number` from 1, and its first and last frame and time, in ps.

    `times` is None if the frames have none, and so is `frames` if a run did not get that far.
    """

    number: int
    frames: tuple[int, int] | None
    times: tuple[float, float] | None


@dataclass(frozen=True, init=False)
class Species(Quantities):
    """A species of a total: what it scatters as, and its f at Q = 0, in electrons or in fm."""

    name: str
    scatters_as: str
    concentration: float
    f: float


_GROUPS = {
    "first_shell": Shell,
    "cutoff": Cutoff,
    "angles": Angles,
    "bulk": Bulk,
    "species": Species,
}


def nested(flat: dict[str, Any], kind: type[Quantities] = Quantities) -> dict[str, Any]:
    """Makes an object of each group of dotted names, and a tuple of one whose names are numbers."""
    values: dict[str, Any] = {}
    groups: dict[str, dict[str, Any]] = {}
    for name, value in flat.items():
        head, _, rest = name.partition(".")
        (groups.setdefault(head, {}) if rest else values)[rest or head] = value
    for name, members in groups.items():
        own = _GROUPS.get(name, kind)
        inner = nested(members, own)
        values[name] = tuple(inner.values()) if "0" in inner else own(**inner)
    return values


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Curves(_Drawable):
    """One RDF. Arrays are read-only, and a standard error that cannot be estimated is NaN.

    Attributes:
        ref: The selection of the centres.
        sel: The selection of the neighbours.
        site: With `each`, the atom, residue or molecule that it is of, as in "ARG2"; or None.
        lag: With `lags`, the time from the centres' frame to the neighbours', in ps; or None.
        window: With `windows`, its stretch of time; or None.
        label: Its name in a legend, as in "Li–S".
        r: The bins' centres, with their `edges`, in the `unit` of length.
        dimensions: 2 with `plane`, and else 3.
        counts: Ordered pairs in each bin, summed over frames.
        g: g(r), with `g_error`.
        n: The mean number of neighbours within each bin's upper edge, with `n_error`.
        n_reverse: The same with centres and neighbours swapped.
        density: The number density of neighbours in each shell.
        kb: The Kirkwood-Buff integral to each bin's upper edge, with `kb_error`.
        kb_limit: Its value for an infinite system, with `kb_limit_error`; None if it still drifts.
        cell_corrected: Whether `kb` and `s` are corrected for the closed cell.
        excluded: The pairs that `exclude` left out, with `g_excluded` and `n_excluded`; or None.
        s: S(q) at `q`, with `s_error`; None without `structure_factor`.
        s_fz: The same in Faber and Ziman's convention, with `s_fz_error`; None without `weights`.
        pmf: −k_B T ln g in `energy_unit`, with `pmf_error`; NaN where g is 0. Needs `temperature`.
        pair_entropy: Per atom in k_B, with `pair_entropy_error`; None unless of a set with itself.
        first_shell: None if no shell stands out from the noise.
        cutoff: None without `cutoff`.
        angles: None without `angles`.
        self_counts: With `lags`, each atom's distance from itself, and in `self_p` that as a
            probability for each unit of length, with `self_p_error`; or None.
        bulk: None without `surface`.
        ideal_gas: What g is divided by: "cell", "box", "leaflets", or a slab as in "slab along z".
        p: For a cluster, the share of the pairs for each unit of length, with `p_error`; or None.
        preference: The preferential interaction at a surface against the first of several `sel`,
            with `preference_error`; or None.
        errors_are_lower_bounds: Whether the run is too short to tell the true errors.
        ref_number_density: The mean of N / V for the centres, with `sel_number_density`.
        missing: Why a curve is all NaN or a number is None, by its name, as "kb" is in a film.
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
    kb_limit: float | None
    kb_limit_error: float | None
    cell_corrected: bool
    excluded: NDArray[np.int64] | None
    g_excluded: Floats | None
    n_excluded: Floats | None
    s: Floats | None
    s_error: Floats | None
    pair_entropy: float | None
    pair_entropy_error: float | None
    first_shell: Shell | None
    r: Floats
    edges: Floats
    q: Floats | None
    unit: str
    dimensions: int
    label: str
    site: str | None
    window: Window | None
    s_fz: Floats | None
    s_fz_error: Floats | None
    pmf: Floats | None
    pmf_error: Floats | None
    cutoff: Cutoff | None
    angles: Angles | None
    lag: float | None
    self_counts: NDArray[np.int64] | None
    self_p: Floats | None
    self_p_error: Floats | None
    bulk: Bulk | None
    preference: Floats | None
    preference_error: Floats | None
    errors_are_lower_bounds: bool
    ideal_gas: str | None
    p: Floats | None
    p_error: Floats | None
    energy_unit: str
    missing: dict[str, str]
    ref_number_density: float
    sel_number_density: float

    def plot(self, quantity: str = "g", ax: "Axes | None" = None, **keywords: Any) -> "Axes":
        """Draws one curve with a band of one standard error, and returns matplotlib's axes.

        Args:
            quantity: "g", "n", "density", "kb", "pmf", "s", "s_fz", "distribution", "angles",
                "angles_reverse" or "self_p".
            ax: Where to draw. By default in a new figure, which a script shows with `pyplot.show`.
            **keywords: For matplotlib's `plot`, such as `color` and `label`.
        """
        return self._plot(quantity, ax, keywords)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Older pickles lack these.
        state.setdefault("cell_corrected", False)
        state.setdefault("energy_unit", "kJ/mol")
        super().__setstate__(state)

    def __repr__(self) -> str:
        window = f", window {self.window.number}" if self.window else ""
        lag = "" if self.lag is None else f", lag {self.lag:g} ps"
        return f"<gofr.Curves: {self.sel!r} around {self.site or self.ref!r}{lag}{window}>"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Total(_Drawable):
    """What a diffraction experiment sees. Each curve has a standard error, as in `s_error`.

    Attributes:
        weights: "xray" or "neutron".
        s: S(Q) at `q`, in Faber and Ziman's convention.
        f: F(Q) = Q (S − 1).
        g: The partials' g at `r`, with the weights of Q = 0.
        reduced_g: G(r) = 4πρr (g − 1).
        divisor: "squared_mean" for ⟨f⟩², or "mean_square" for ⟨f²⟩ where ⟨f⟩ is next to 0.
        density: ρ, of all the species.
        species: What each scatters as.
        windows: With `windows`, the total of each, which has its `window`.
        label: Its name in a legend.
        unit: That of length.
        missing: Why the curves are all NaN, by their names, if the atoms are no bulk.
    """

    weights: str
    q: Floats
    s: Floats
    s_error: Floats
    f: Floats
    f_error: Floats
    r: Floats
    g: Floats
    g_error: Floats
    reduced_g: Floats
    reduced_g_error: Floats
    divisor: str
    errors_are_lower_bounds: bool
    density: float
    species: tuple[Species, ...]
    windows: tuple["Total", ...]
    window: Window | None
    label: str
    unit: str
    missing: dict[str, str]

    def plot(self, quantity: str = "s", ax: "Axes | None" = None, **keywords: Any) -> "Axes":
        """As `Curves.plot`, for "s", "f", "g" or "reduced_g"."""
        return self._plot(quantity, ax, keywords)

    def __repr__(self) -> str:
        return f"<gofr.Total: {self.weights}, of {', '.join(each.name for each in self.species)}>"
