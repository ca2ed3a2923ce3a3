"""Attends a running job: shows its progress, and ends it before Python exits."""

import atexit
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic, sleep
from typing import Any

Progress = bool | Callable[[float, int], object] | None

_QUIET_SECONDS = 1.0

_exiting = threading.Event()
_busy_threads: list[threading.Thread] = []


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _leave_if_exiting() -> None:
    if _exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit


@contextmanager
def reporter(progress: Progress) -> Iterator[Callable[[float, int], object]]:
    """Encloses a job, and gives the function that gets its frames done and in all."""
    shown_from = monotonic() + (_QUIET_SECONDS if progress is None else 0)
    bar: Any = None

    def report(done: float, total: int) -> None:
        nonlocal bar
        _leave_if_exiting()
        if callable(progress):
            progress(done, total)
        elif bar is not None:
            bar.update(done - bar.n)
        elif monotonic() >= shown_from and (_is_watched() if progress is None else progress):
            from tqdm import tqdm

            # Fractions count, since one large frame can be the whole job.
            layout = "{l_bar}{bar}| {n:.0f}/{total} frames, {remaining} left"
            bar = tqdm(desc="gofr", total=total, initial=done, leave=False, bar_format=layout)
            at_end.callback(bar.close)

    with ExitStack() as at_end:
        _busy_threads.append(threading.current_thread())
        at_end.callback(_busy_threads.remove, threading.current_thread())
        _leave_if_exiting()
        yield report


@atexit.register
def _end_jobs() -> None:
    """Python kills daemon threads as it exits, and one that is inside C++ would abort it."""
    _exiting.set()
    while any(thread.is_alive() for thread in _busy_threads.copy()):
        sleep(0.01)
