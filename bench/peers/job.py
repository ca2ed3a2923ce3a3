"""What every program is asked to count, what it answers, and how it is timed."""

import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Floats = NDArray[np.float64]

ENOUGH_SECONDS = 1.0
MOST_REPEATS = 5


class Skipped(Exception):
    """The program cannot do this job here. The message says why."""


@dataclass(frozen=True)
class Job:
    """All pairs of atoms in each frame of a DCD file, whose cell is one fixed cube."""

    name: str
    path: Path
    rmax: float
    bins: int
    positions: NDArray[np.float32]  # by frame and atom, as stored
    side: float

    @property
    def frames(self) -> int:
        return len(self.positions)

    @property
    def all_images(self) -> bool:
        return self.rmax > self.side / 2 * (1 + 1e-6)

    @property
    def width(self) -> float:
        return self.rmax / self.bins


def load_job(name: str, path: Path, rmax: float, bins: int) -> Job:
    with import_module("MDAnalysis.lib.formats.libdcd").DCDFile(str(path)) as file:
        frames = file.readframes()
    return Job(name, path, rmax, bins, frames.xyz, float(frames.unitcell[0, 0]))


@dataclass(frozen=True)
class Seconds:
    wall: float
    cpu: float


@dataclass(frozen=True)
class Answer:
    """Unordered pairs in each bin, and the time of the counting, of the whole process, or both."""

    counts: Floats
    counting: Seconds | None = None
    process: Seconds | None = None
    # How far printing may have moved the running sum of the counts, in pairs.
    print_error: Floats | float = 0.0
    # How many of the job's bins make one of its own.
    merged: int = 1

    def surplus(self, exact: Floats) -> Floats:
        """The pairs below each of its edges, less those of the exact histogram."""
        return np.cumsum(self.counts - exact.reshape(-1, self.merged).sum(axis=1))

    @property
    def seconds(self) -> Seconds:
        seconds = self.counting or self.process
        assert seconds
        return seconds


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def repeat(work: Callable[[], T]) -> list[tuple[T, Seconds]]:
    """Times `work`, and again if it is short, so that a cold first call does not decide."""
    runs: list[tuple[T, Seconds]] = []
    while len(runs) < MOST_REPEATS and sum(s.cpu for _, s in runs) < ENOUGH_SECONDS:
        wall, cpu = time.perf_counter(), cpu_seconds()
        result = work()
        runs.append((result, Seconds(time.perf_counter() - wall, cpu_seconds() - cpu)))
    return runs


def least(times: Sequence[Seconds]) -> Seconds:
    return Seconds(min(s.wall for s in times), min(s.cpu for s in times))


def run_program(*command: object, cwd: Path | None = None) -> str:
    """Returns the standard output. A failure carries the end of the program's own message."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input="", capture_output=True, text=True, cwd=cwd, check=False)
    if done.returncode:
        message = " ".join(done.stderr.split())[-400:]
        raise RuntimeError(f"{words[0]} ended with status {done.returncode}: {message}")
    return done.stdout
