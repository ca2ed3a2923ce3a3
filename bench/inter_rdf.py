"""Times gofr's InterRDF beside MDAnalysis's on 10,000 waters, and checks that they agree."""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import MDAnalysis
import numpy as np
from MDAnalysis.analysis.rdf import InterRDF

import gofr.mdanalysis

WATERS = 10_000
SIDE = (WATERS / 0.0334) ** (1 / 3)
JOBS: dict[str, tuple[str, dict[str, Any]]] = {
    "O-O, the default 75 bins to 15 Å": ("name OW", {"exclusion_block": (1, 1)}),
    "O-H of other molecules": ("name HW*", {"exclude_same": "residue"}),
    "O-O, 200 bins from 2 to 8 Å": ("name OW", {"nbins": 200, "range": (2, 8)}),
}


def write_waters(path: Path, frames: int) -> Any:
    """Molecules at random places, at the density of the liquid, read back from an XTC file."""
    universe = MDAnalysis.Universe.empty(
        3 * WATERS, WATERS, atom_resindex=np.arange(3 * WATERS) // 3, trajectory=True
    )
    universe.add_TopologyAttr("names", ["OW", "HW1", "HW2"] * WATERS)
    universe.dimensions = [SIDE, SIDE, SIDE, 90, 90, 90]
    random = np.random.default_rng(1)
    with MDAnalysis.Writer(str(path), 3 * WATERS) as writer:
        for _ in range(frames):
            bonds = random.normal(size=(WATERS, 3, 3))
            bonds *= np.array([[0], [1], [1]]) / np.linalg.norm(bonds, axis=2, keepdims=True)
            oxygens = random.uniform(0, SIDE, (WATERS, 1, 3))
            universe.atoms.positions = (oxygens + bonds).reshape(-1, 3)
            writer.write(universe.atoms)
    return universe.load_new(str(path))


def timed(kind: Any, groups: list[Any], options: dict[str, Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    counts = kind(*groups, **options).run().results.count
    return time.perf_counter() - start, counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=3)
    parser.add_argument("--repetitions", type=int, default=1)
    parser.add_argument("--backend", default="simd", help="gofr's; limit its cores with taskset")
    arguments = parser.parse_args()
    print(f"MDAnalysis {MDAnalysis.__version__}; {len(os.sched_getaffinity(0))} cores allowed")
    print(f"{arguments.backend}: {gofr.backends()[arguments.backend]}\n")
    print("| Job | MDAnalysis, ms a frame | gofr | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        universe = write_waters(Path(folder, "water.xtc"), arguments.frames)
        for name, (selection, options) in JOBS.items():
            groups = [universe.select_atoms(text) for text in ("name OW", selection)]
            sides = {InterRDF: {}, gofr.mdanalysis.InterRDF: {"backend": arguments.backend}}
            runs = [
                [timed(kind, groups, options | own) for kind, own in sides.items()]
                for _ in range(arguments.repetitions)
            ]
            # The two round differently at the edges of bins.
            (_, expected), (_, found) = runs[0]
            if np.abs(np.cumsum(found - expected)).max() > 1e-4 * expected.sum():
                sys.exit(f"{name}: the counts differ")
            theirs, ours = (
                1000 * statistics.median(run[side][0] for run in runs) / arguments.frames
                for side in (0, 1)
            )
            print(f"| {name} | {theirs:,.0f} | {ours:.1f} | {theirs / ours:.0f} |", flush=True)


if __name__ == "__main__":
    main()
