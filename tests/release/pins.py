"""How the output of today's gofr is compared with what its releases gave."""

import csv
import json
import math
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
RECORDED = HERE / "recorded"
STORED = HERE / "stored"

# A value whose place matches one of these patterns must be present, but may differ. A place is
# like "weights/g.json/rdfs/0/kb". CHANGELOG.md lists each change, and other tests have the values.
FREE = [
    r"/(build|version|device|seconds)$",
    # All images are now found by the neighbour search, and no longer by trying every pair.
    r"^all-images.*/kernel$",
    # The errors of S(q) at a short range were too small.
    r"/(total[._])?(s|s_fz|f)_error(_\d+)?$",
    # The limit must now be steady and well known, and its error allows for drift.
    r"^(structure-factor/.*|cpp/stdout.json/oxygen)/kb_limit_error$",
    r"^(several/g.json|from_files/one)/rdfs/0/kb_limit(_error)?$",
    # A selection by position has no bulk, and nor has a cell with an open axis.
    r"^(expression|from_arrays/result)/.*/(kb|kb_error|cell_corrected)$",
    # These have frames with an open axis, whose ideal gas is now confined.
    r"^from_arrays/(one|two|result/rdfs/0)/(g|g_error)$",
    r"^cpp/stdout.json/(two|moved) (g|g_error)$",
    # Each site of a surface now has the bulk of all the sites together.
    r"^surface-each/g.csv/((g|kb)(_error)?|bulk_density)$",
    # Merged slices now have the errors of one plain run.
    r"^/merged/rdfs/0/(g|n)_error$",
    # The range of these ends before g has levelled off.
    r"^(from_files/all images|/memory)/rdfs/0/pair_entropy(_error)?$",
    # These are of mixtures, which have no pair entropy.
    r"^(plain.json|partials|weights|times|one-frame|cell|execution).*/pair_entropy(_error)?$",
    r"^from_files/(saved|partials|cell)/.*/pair_entropy(_error)?$",
    r"^(analyses/total|analyses/times|stored_results/interrupted)/.*/pair_entropy(_error)?$",
]
# Version 0.1.0 derived these wrongly.
FREE_OF_FIRST_RELEASE = [*FREE, r"/(kb|kb_error|s|pair_entropy_error|coordination_error)$"]
_NEW_LAST_COLUMNS = ("ideal_gas", "errors_are_lower_bounds")
_INTEGERS = ("counts", "excluded", "frames")


def differences(
    got: Any, pinned: Any, where: str, free: list[str], tolerance: float
) -> Iterator[str]:
    """A dict may gain keys, and has no order. Floats are close, and all else is equal."""
    while isinstance(got, list) and got and got[-1] in _NEW_LAST_COLUMNS:
        got = got[:-1]
    if isinstance(got, dict) and isinstance(pinned, dict):
        for key, value in pinned.items():
            place = f"{where}/{key}"
            if key not in got:
                yield f"{place} is missing"
            elif not any(re.search(pattern, place) for pattern in free):
                yield from differences(got[key], value, place, free, tolerance)
    elif isinstance(got, list) and isinstance(pinned, list) and len(got) == len(pinned):
        for i, pair in enumerate(zip(got, pinned, strict=True)):
            found = differences(*pair, f"{where}/{i}", free, tolerance)
            if isinstance(pair[1], dict | list):
                yield from found
            elif first := next(found, None):
                yield first
                return
    elif not _same(got, pinned, tolerance):
        yield f"{where} is {got!r:.200}, and was {pinned!r:.200}"


def _same(got: Any, pinned: Any, tolerance: float) -> bool:
    if isinstance(got, float) and isinstance(pinned, float):
        both_nan = math.isnan(got) and math.isnan(pinned)
        return both_nan or math.isclose(got, pinned, rel_tol=tolerance)
    return type(got) is type(pinned) and got == pinned


def require_same(
    got: Any, pinned: Any, where: str = "", free: list[str] = FREE, tolerance: float = 1e-12
) -> None:
    if found := list(differences(got, pinned, where, free, tolerance)):
        raise AssertionError(
            "\n".join([f"{len(found)} differences from the release:", *found[:40]])
        )


def _value(column: str, text: str) -> int | float | str:
    try:
        return int(text) if column.startswith(_INTEGERS) else float(text)
    except ValueError:
        return text


def _columns(names: list[str], rows: list[list[str]]) -> dict[str, Any]:
    columns = zip(names, zip(*rows, strict=True), strict=True)
    return {"names": names} | {name: [_value(name, x) for x in xs] for name, xs in columns}


def _table(text: str, last_comment_has_names: bool) -> dict[str, Any]:
    lines = text.splitlines()
    notes = [line for line in lines if line[0] in "#@"]
    rows = [line.split() for line in lines if line[0] not in "#@"]
    names = [str(i) for i in range(len(rows[0]))]
    if notes and last_comment_has_names:
        names = notes.pop().split()[1:]
    return _columns(names, rows)


def _figure(text: str) -> dict[str, Any]:
    root = ElementTree.fromstring(text)
    return {"root": root.tag, "has curves": root.find(".//{*}polyline") is not None}


def parse(name: str, text: str) -> Any:
    """What is pinned of a file, which its extension decides."""
    match Path(name).suffix:
        case ".json":
            return json.loads(text)
        case ".csv":
            names, *rows = csv.reader(text.splitlines())
            return _columns(names, rows)
        case ".dat" | ".sq" | ".gr" | ".xvg":
            return _table(text, not name.endswith(".xvg"))
        case ".svg":
            return _figure(text)
        case _:
            return text


def read(path: Path) -> Any:
    return parse(path.name, path.read_text("utf-8"))


def furnish(folder: Path) -> None:
    """Copies in the inputs and the recordings, so that paths are relative and nothing is spoilt."""
    for pattern in (
        "data/argon.dcd",
        "data/salt-water/md.[gx]*",
        "data/salt-water/index.ndx",
        "data/*/peptide.*",
        "data/*/bilayer.[gx]*",
        "data/glass/glass.lammpstrj",
        "tests/fixtures/brine.*",
        "tests/fixtures/dimers.*",
    ):
        for path in HERE.parent.parent.glob(pattern):
            shutil.copy(path, folder)
    for kept in (RECORDED, STORED):
        shutil.copytree(kept, folder / kept.name)
