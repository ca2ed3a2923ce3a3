"""The types of the keywords of `compute` and `RDF`. Their help is in the table of options."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

from ._arguments import OPTIONS, Path

_Function = TypeVar("_Function", bound=Callable[..., Any])


class SharedKeywords(TypedDict, total=False):
    """Both `compute` and `RDF` take these."""

    index: Path | None
    types: str | Mapping[int, str] | Mapping[str, str] | None
    partials: Literal["name", "type", "element", "resname"] | None
    exclude: str | None
    com: Literal["residue", "molecule"] | None
    com_weights: Literal["mass", "equal"] | None
    plane: Literal["xy", "xz", "yz"] | None
    slab: Literal["x", "y", "z", "none"] | None
    surface: bool
    each: Literal["atom", "residue", "molecule"] | None
    windows: int | None
    cutoff: float | None
    angles: bool
    angle_bins: int | None
    lags: float | str | Iterable[float | str] | None
    frame_time: float | str | None
    temperature: float | None
    weights: Literal["xray", "neutron"] | None
    isotopes: str | Mapping[str, str | float] | None
    qmax: float | None
    lorch: bool
    rmin: float | None
    bin_width: float | None
    all_images: bool
    norm: Literal["pairs", "product"] | None
    blocks: int | None
    structure_factor: bool
    backend: str | None
    kernel: Literal["naive", "tiled", "tuned"] | None
    threads: int | None
    devices: int | Sequence[int] | Literal["all", "host"] | None
    verify: bool
    verify_frames: int | None


class FileKeywords(SharedKeywords, total=False):
    """`compute` also takes these."""

    format: str | None
    start: int | None
    stop: int | None
    step: int | None
    begin: float | str | None
    end: float | str | None
    drop_repeats: bool
    unit: Literal["A", "nm", "bohr", "lj"] | None
    rmax: float | None
    bins: int | None
    bootcamp: bool


def checked(function: str, given: Mapping[str, Any], known: type) -> dict[str, Any]:
    """Returns the keywords, after raising Python's own TypeError for one that is unknown."""
    for name in given.keys() - known.__annotations__.keys():
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    return dict(given)


def takes_options(known: type) -> Callable[[_Function], _Function]:
    """Lists a function's `**keywords` one by one, for `help` and for a notebook's completion."""

    def describe(target: Any) -> Any:
        function = vars(target)["__init__"] if isinstance(target, type) else target
        signature = inspect.signature(function)
        *parameters, rest = signature.parameters.values()
        text, raises, after = inspect.cleandoc(target.__doc__ or "").partition("\n\nRaises:")
        for name, kind in known.__annotations__.items():
            form, line, _ = OPTIONS[name]
            default = None if form else False
            parameters.append(type(rest)(name, rest.KEYWORD_ONLY, default=default, annotation=kind))
            text += "" if f" {name}: " in text else f"\n    {name}: {line}."
        function.__signature__ = signature.replace(parameters=parameters)
        target.__doc__ = text + raises + after
        return target

    return describe
