"""Turns Python's values into what the library takes: options, columns, positions and cells."""

import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import UsageError

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Floats = NDArray[np.float64]
Positions = NDArray[np.floating[Any]]
Keywords = dict[str, list[int | float | bytes]]

OPTIONS = _core.option_table()

# By DLPack's numbers for CUDA, ROCm and CUDA's managed memory: its number for the default stream.
_DEFAULT_STREAMS = {2: 1, 10: 0, 13: 1}
_COLUMNS = {"names": str, "types": str, "elements": str, "residue_names": str, "masses": float}


def _value(name: str, value: object) -> int | float | bytes:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name}= does not take a value of type {type(value).__name__}")
    if isinstance(value, numbers.Integral) and int(value).bit_length() < 64:
        return int(value)
    return float(value)


def several(value: object) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | os.PathLike):
        return list(value)
    return [value]


def options(given: Mapping[str, object]) -> Keywords:
    """The values of each of the library's options. None leaves one out."""
    keywords: Keywords = {}
    for name, value in given.items():
        form, _, repeats = OPTIONS[name]
        if not form:
            keywords[name] = [True] if value else []
        elif "=" in form and isinstance(value, Mapping):
            keywords[name] = [_value(name, ",".join(f"{k}={v}" for k, v in value.items()))]
        elif ",…" in form and value is not None:
            keywords[name] = [_value(name, ",".join(map(str, several(value))))]
        elif value is not None:
            values = several(value) if repeats else [value]
            if not values:
                raise UsageError(f"{name}= is empty")
            keywords[name] = [_value(name, item) for item in values]
    return keywords


def columns_of(topology: Path | Mapping[str, ArrayLike]) -> dict[str, Any]:
    """A topology as plain lists, which can be pickled wherever its file has gone."""
    if not isinstance(topology, Mapping):
        return _core.read_columns(existing(topology))
    columns: dict[str, Any] = {"has_bonds": "bonds" in topology}
    for name, values in topology.items():
        if name in ("residues", "molecules"):
            values = np.unique(values, return_inverse=True)[1]
        elif name not in (known := [*_COLUMNS, "residue_numbers", "bonds"]):
            raise UsageError(
                f"topology= takes {', '.join(known)}, residues and molecules, not {name!r}"
            )
        columns[name] = np.asarray(values, _COLUMNS.get(name)).tolist()
    return columns


def existing(path: Path) -> bytes:
    """The path, after raising Python's own OSError if there is no such file."""
    os.stat(os.fsdecode(path))  # noqa: PTH116 (pathlib would tidy the name in the message)
    return os.fsencode(path)


def real_array(values: ArrayLike, name: str) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise UsageError(f"{name} has masked values; leave those out")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise UsageError(
            f"{name} has rows of different lengths; add frames of different sizes one by one"
        ) from error
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


class DeviceFrames:
    """Positions on a GPU, which are taken through DLPack."""

    def __init__(self, array: Any, name: str) -> None:
        self._array = array
        _check_shape(tuple(array.shape), name)

    def __len__(self) -> int:
        return int(self._array.shape[0]) if len(self._array.shape) == 3 else 1

    def capsule(self) -> object:
        """The array's own stream is made to finish before the default one, which gofr waits for."""
        array = self._array.detach() if hasattr(self._array, "requires_grad") else self._array
        return array.__dlpack__(stream=_DEFAULT_STREAMS[int(array.__dlpack_device__()[0])])


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) not in (2, 3) or shape[-1] != 3:
        flat = "; with plane='xy', arrays on the host may have two axes" * (shape[-1:] == (2,))
        raise UsageError(f"{name} must have the shape (N, 3) or (F, N, 3), not {shape}{flat}")


def is_on_gpu(array: object) -> bool:
    where = getattr(array, "__dlpack_device__", None)
    return bool(where and not isinstance(array, np.ndarray) and int(where()[0]) in _DEFAULT_STREAMS)


def frames_of(positions: ArrayLike, name: str) -> Positions | DeviceFrames:
    """As (F, N, 3). Native float32 and float64 are not copied, whatever their strides."""
    if is_on_gpu(positions):
        return DeviceFrames(positions, name)
    array = real_array(positions, name)
    _check_shape(array.shape, name)
    if array.dtype not in (np.float32, np.float64) or not array.flags.aligned:
        # What overflows becomes infinite, and is refused with its frame.
        with np.errstate(over="ignore"):
            array = array.astype(np.float32)
    return array if array.ndim == 3 else array[np.newaxis]


def cells_of(cell: ArrayLike, frames: int) -> Floats:
    """One cell, or one a frame: each as three vectors, or as a row of lengths and one of angles."""
    if cell is None:
        raise UsageError("there is no cell, which g(r) needs")
    array = real_array(cell, "cell").astype(np.float64, order="C")
    if array.shape == (9,):
        array = array.reshape(1, 3, 3)
    shape = array.shape
    if shape == (3, 3) and frames == 3 and (array > 0).all():
        raise UsageError(
            "a (3, 3) cell could be three vectors, or the lengths of these three frames; give "
            "vectors as (1, 3, 3), or lengths and angles as (3, 6)"
        )
    if shape in ((3,), (6,), (3, 3)):
        array = array[np.newaxis]
    if array.shape[1:] not in ((3,), (6,), (3, 3)) or len(array) not in (1, frames):
        each = f", or ({frames}, 3), ({frames}, 6) or ({frames}, 3, 3)" if frames > 1 else ""
        raise UsageError(
            "cell must have the shape (3,) for lengths, (6,) for lengths and angles, or (3, 3) for "
            f"vectors by rows{each}; not {shape}"
        )
    if array.shape[1:] == (3,):
        array = np.hstack([array, np.full_like(array, 90)])
    return array.reshape(len(array), 2, 3) if array.ndim == 2 else array
