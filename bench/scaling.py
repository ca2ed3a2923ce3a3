"""Strong scaling over MPI ranks on one machine, and the costs that limit it on many.

Usage: python3 bench/scaling.py build/mpi/gofr [RANKS...]
Each rank has one thread of simd. It exits with 1 if any run's counts differ from the first's.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MOST_REPEATS = 3
TEXT_ATOMS = 6720
TEXT_FRAMES = 1000


@dataclass
class Run:
    #: Seconds: of mpirun, of gofr's job, and of the slowest rank's counting.
    wall: float
    total: float
    count: float
    counts: list[int]
    device: str


def timed(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def run(gofr: str, deck: Path, ranks: int, *options: str) -> Run:
    output = deck.with_suffix(".json")
    job = ["--bins", "2000", "--backend", "simd", "--threads", "1", *options]
    wall = timed("mpirun", "-n", str(ranks), gofr, deck, *job, "-o", output)
    result = json.loads(output.read_text())
    if result["ranks"] != ranks:
        sys.exit(f"{gofr} did not share the job; build the mpi preset")
    seconds = result["seconds"]
    counts = result["rdfs"][0]["counts"]
    return Run(wall, seconds["total"], seconds["count"], counts, result["device"])


def show_scaling(gofr: str, deck: Path, all_ranks: list[int]) -> None:
    one = run(gofr, deck, 1)
    print(one.device)
    print("ranks  counting     job  efficiency  mpirun  efficiency")
    for ranks in [1, *all_ranks]:
        runs = [run(gofr, deck, ranks) if ranks > 1 else one for _ in range(ranks)[:MOST_REPEATS]]
        if any(each.counts != one.counts for each in runs):
            sys.exit(f"the counts of {ranks} ranks differ from those of one")
        count = statistics.median(each.count for each in runs)
        total = statistics.median(each.total for each in runs)
        wall = statistics.median(each.wall for each in runs)
        print(
            f"{ranks:5} {count:9.3f} {total:7.3f} {one.total / total / ranks:11.0%} "
            f"{wall:7.3f} {one.wall / wall / ranks:11.0%}",
            flush=True,
        )


def show_costs(gofr: str, deck: Path, ranks: int) -> None:
    print(f"indexing the deck: {timed(gofr, 'info', deck):.4f} s for the process")
    text = deck.with_suffix(".xyz")
    atoms = "Ar 12.34567 23.45678 34.56789\n" * TEXT_ATOMS
    text.write_text(f"{TEXT_ATOMS}\n\n{atoms}" * TEXT_FRAMES)
    print(f"indexing XYZ: {text.stat().st_size / timed(gofr, 'info', text) / 1e9:.2f} GB/s")
    split = run(gofr, deck, ranks, "--stop", "1")
    print(f"one frame on {ranks} ranks: counting {split.count:.4f} s, job {split.total:.4f} s")


def main() -> None:
    gofr = sys.argv[1]
    all_ranks = [int(ranks) for ranks in sys.argv[2:]] or [2, 4, 8, 16]
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder, "bootcamp.dcd")
        timed(gofr, "generate", "bootcamp", "-o", deck)
        show_scaling(gofr, deck, all_ranks)
        show_costs(gofr, deck, max(all_ranks))


if __name__ == "__main__":
    main()
