"""Shows a running job's progress and warnings."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from ._errors import InputWarning, reworded

Progress = bool | Callable[[float, int], object] | None

_QUIET_SECONDS = 1.0


def warn(message: bytes) -> None:
    # Past this function and the public one that ran the job.
    warnings.warn(reworded(message), InputWarning, stacklevel=3)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def reporter(progress: Progress) -> Iterator[Callable[[float, int], object]]:
    """The function that gets the frames done and in all, for an argument `progress`."""
    if callable(progress):
        yield progress
        return
    shown_from = monotonic() + (_QUIET_SECONDS if progress is None else 0)
    bar: Any = None

    def show(done: float, total: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif monotonic() >= shown_from and (_is_watched() if progress is None else progress):
            from tqdm import tqdm

            # Fractions count, since one large frame can be the whole job.
            layout = "{l_bar}{bar}| {n:.0f}/{total} frames, {remaining} left"
            bar = tqdm(desc="gofr", total=total, initial=done, leave=False, bar_format=layout)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
