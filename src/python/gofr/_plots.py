"""Draws panels with matplotlib. The core decides what they show, as it does for an .svg file."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel = dict[str, Any]

_MOST_NAMES = 21
_COLOURS = 10
# A legend with longer names would cover the curves, so it goes above them, in rows of this width.
_LONGEST_INNER_NAME = 20
_LEGEND_WIDTH = 90


def _literal(text: str) -> str:
    # Between dollar signs, matplotlib would read a selection as a formula.
    return text.replace("$", r"\$")


def _label(symbol: str, unit: str, words: str) -> str:
    return (f"${symbol}$" if symbol else _literal(words)) + (f" ({_literal(unit)})" if unit else "")


def _legend(ax: "Axes") -> None:
    names = ax.get_legend_handles_labels()[1]
    if not 0 < len(names) <= _MOST_NAMES:
        return
    longest = max(map(len, names))
    if len(names) <= 4 and longest <= _LONGEST_INNER_NAME:
        ax.legend(frameon=False, fontsize="small")
    else:
        columns = max(1, _LEGEND_WIDTH // (longest + 9))
        place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
        ax.legend(frameon=False, fontsize="small", ncols=columns, **place)


def _lines(panel: Panel, ax: "Axes", keywords: dict[str, Any]) -> None:
    is_fresh = not ax.has_data() and ax.get_autoscaley_on()
    for k, (name, x, y, error) in enumerate(panel["lines"]):
        usual: dict[str, Any] = {"label": "_" if np.isnan(y).all() else _literal(name)}
        if panel["has_bars"]:
            usual |= {"marker": "o", "markersize": 4}
        if k >= _COLOURS and not {"linestyle", "ls"} & keywords.keys():
            usual["linestyle"] = ("--", "-.", ":")[(k // _COLOURS - 1) % 3]
        (line,) = ax.plot(x, y, **usual | keywords)
        if len(error):
            ax.fill_between(x, y - error, y + error, color=line.get_color(), alpha=0.25, lw=0)
    for guide in panel["guides"]:
        ax.axhline(guide, color="0.6", linewidth=0.8, zorder=0)
    ax.margins(x=0)
    ax.locator_params(axis="x", integer=bool(panel["has_bars"]))
    # What is drawn later may still change these ranges.
    if is_fresh and panel["has_bars"]:
        ax.set_xlim(*panel["x"], auto=None)
        ax.set_ylim(0, 1.05 * panel["y"][1], auto=None)
    elif is_fresh and panel["is_fitted"]:
        room = 0.05 * np.ptp(panel["y"])
        ax.set_ylim(panel["y"][0] - room, panel["y"][1] + room, auto=None)
    ax.set_ylabel(_label(*panel["y_label"]))
    _legend(ax)


def _heat_map(panel: Panel, ax: "Axes", keywords: dict[str, Any]) -> None:
    from matplotlib import colormaps

    cmap = colormaps["YlGnBu"].with_extremes(bad="#d9d9d9")
    names, values = zip(*panel["rows"], strict=True)
    extent = (*panel["x"], len(names) - 0.5, -0.5)
    usual: dict[str, Any] = {"aspect": "auto", "cmap": cmap, "extent": extent}
    if "norm" not in keywords:
        usual["vmin"], usual["vmax"] = panel["y"]
    image = ax.imshow(np.array(values), **usual | keywords)
    # A name takes about a fifth of an inch.
    room = max(1, int(5 * ax.bbox.height / ax.figure.dpi))
    named = range(0, len(names), -(-len(names) // room))
    ax.set_yticks(named, [_literal(names[i]) for i in named])
    ax.set_title(_literal(panel["title"]), loc="left", fontsize="medium")
    extend = "max" if (np.array(values) > image.get_clim()[1]).any() else "neither"
    ax.figure.colorbar(image, ax=ax, label=_label(*panel["y_label"]), extend=extend)


def bare_panels(old: dict[str, Any]) -> dict[str, list[Panel]]:
    """Returns plain panels for the curves in a pickle of an earlier release, which has none."""
    panels = {}
    for name in ("g", "n", "density", "kb", "pmf", "reduced_g", "s", "s_fz", "f"):
        along = "q" if name in ("s", "s_fz", "f") else "r"
        if old.get(name) is not None and old.get(along) is not None:
            x = old["edges"][1:] if name in ("n", "kb") else old[along]
            line = (old["label"], x, old[name], old.get(f"{name}_error", ()))
            labels = {"x_label": (along, "", ""), "y_label": ("", "", name)}
            plain = dict.fromkeys(("rows", "guides", "has_bars", "is_fitted"), ())
            panels[name] = [{"lines": [line]} | labels | plain]
    return panels


def draw(panels: list[Panel], ax: "Axes | None", keywords: dict[str, Any]) -> "Axes":
    """Several panels share the room of `ax`, one above the other. It returns the first."""
    if ax is None:
        from matplotlib import pyplot

        width, height = pyplot.rcParams["figure.figsize"]
        size = (width, height * max(1, len(panels) / 2))
        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    places = [ax] * len(panels)
    if len(panels) > 1 and (room := ax.get_subplotspec()) is not None:
        grid = room.subgridspec(len(panels), 1)
        ax.set_subplotspec(grid[0])
        places[1:] = [ax.figure.add_subplot(grid[k]) for k in range(1, len(panels))]
    for panel, place in zip(panels, places, strict=True):
        (_heat_map if panel["rows"] else _lines)(panel, place, keywords)
        place.set_xlabel(_label(*panel["x_label"]))
    return ax
