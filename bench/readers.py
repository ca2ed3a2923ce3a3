"""Compares gofr's readers with other programs' on one core, and with their targets.

Usage: python3 bench/readers.py build/PRESET/gofr_readers_bench
It needs NumPy, MDAnalysis, gsd and chemfiles, and exits with 1 if a target is missed.
"""

import gzip
import io
import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import chemfiles
import gsd.hoomd
import MDAnalysis
import numpy as np
from MDAnalysis.lib.formats.libmdaxdr import XTCFile
from numpy.typing import NDArray

Frame = NDArray[np.float64]

WATERS_PER_SIDE = 22
ATOMS = 3 * WATERS_PER_SIDE**3
SIDE = 3.1 * WATERS_PER_SIDE
FRAMES = 20
REPEATS = 3

# The peer that each file is measured against, and the least ratio to it.
TARGETS = {
    "md.dcd": ("plain read", 0.5),
    "md.gsd": ("plain read", 0.5),
    "md.nc": ("plain read", 0.5),
    "md.xtc": ("xdrfile", 1.5),
    "md.lammpstrj": ("chemfiles", 2.5),
    "md.xyz": ("chemfiles", 2.5),
}


def water(random: np.random.Generator) -> Frame:
    """Molecules, not random points, since XTC packs the two differently."""
    sites = 3.1 * np.indices(3 * [WATERS_PER_SIDE]).reshape(3, -1).T
    oxygens = random.permutation(sites) + random.uniform(0, 1, sites.shape)
    bonds = random.normal(size=(len(sites), 3, 3))
    bonds *= 0.96 / np.linalg.norm(bonds, axis=2, keepdims=True)
    bonds[:, 0] = 0
    return np.reshape(oxygens[:, None] + bonds, (-1, 3))


def table(rows: Frame, row_format: str) -> str:
    text = io.StringIO()
    np.savetxt(text, rows, row_format)
    return text.getvalue()


def text_frames(frame: Frame, random: np.random.Generator) -> dict[str, str]:
    numbered = np.column_stack([np.arange(1, ATOMS + 1), frame])
    in_nm = np.column_stack([numbered[:, 0], frame / 10])
    return {
        "md.xyz": f"{ATOMS}\n\n" + table(frame, "O %g %g %g"),
        "md.lammpstrj": f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{ATOMS}\n"
        + "ITEM: BOX BOUNDS pp pp pp\n"
        + 3 * f"0 {SIDE}\n"
        + "ITEM: ATOMS id type x y z\n"
        + table(random.permutation(numbered), "%d 1 %g %g %g"),
        "md.gro": f"water\n{ATOMS}\n"
        + table(in_nm, "    1SOL     OW%5d%8.3f%8.3f%8.3f")
        + 3 * f"{SIDE / 10:10.5f}"
        + "\n",
        "md.pdb": table(numbered, "ATOM  %5d  OW  SOL A   1    %8.3f%8.3f%8.3f  1.00  0.00")
        + "END\n",
        "XDATCAR": f"water\n{SIDE}\n1 0 0\n0 1 0\n0 0 1\nO\n{ATOMS}\nDirect configuration= 1\n"
        + table(frame / SIDE, "%12.8f%12.8f%12.8f"),
    }


def write_files(folder: Path) -> None:
    random = np.random.default_rng(1)
    frame = water(random)
    for name, text in text_frames(frame, random).items():
        (folder / name).write_text(FRAMES * text)
    (folder / "md.xyz.gz").write_bytes(gzip.compress((folder / "md.xyz").read_bytes(), 6))
    universe = MDAnalysis.Universe.empty(ATOMS, trajectory=True)
    universe.dimensions = [SIDE, SIDE, SIDE, 90, 90, 90]
    for name in ("md.dcd", "md.xtc", "md.trr", "md.nc"):
        with MDAnalysis.Writer(str(folder / name), ATOMS) as writer:
            for _ in range(FRAMES):
                universe.atoms.positions = water(random)
                writer.write(universe.atoms)
    with gsd.hoomd.open(folder / "md.gsd", "w") as file:
        for _ in range(FRAMES):
            snapshot = gsd.hoomd.Frame()
            snapshot.configuration.box = [SIDE, SIDE, SIDE, 0, 0, 0]
            snapshot.particles.N = ATOMS
            snapshot.particles.position = water(random)
            file.append(snapshot)


def read_with_chemfiles(path: Path) -> None:
    with chemfiles.Trajectory(str(path)) as trajectory:
        for _ in range(trajectory.nsteps):
            trajectory.read()


def read_with_xdrfile(path: Path) -> None:
    with XTCFile(str(path)) as frames:
        for _ in frames:
            pass


def rate(read: Callable[[Path], None], path: Path) -> float:
    """Atom-frames a second of CPU time, at best."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        read(path)
        seconds.append(time.process_time() - start)
    return ATOMS * FRAMES / min(seconds)


def gofr_rates(program: str, path: Path) -> dict[str, float]:
    options = [
        "--benchmark_format=json",
        "--benchmark_min_time=0.1",
        f"--benchmark_repetitions={REPEATS}",
    ]
    report = json.loads(subprocess.check_output([program, *options, path]))
    runs = [run for run in report["benchmarks"] if run["run_type"] == "iteration"]
    return {
        kind: max(run["items_per_second"] for run in runs if run["name"].endswith(kind))
        for kind in ("gofr", "step-10", "bytes")
    }


def measure(program: str, path: Path) -> bool:
    """Prints the file's row, and returns whether it meets its target."""
    ours = gofr_rates(program, path)
    peer, least = TARGETS.get(path.name, ("chemfiles", 0))
    if peer == "plain read" or path.name == "XDATCAR":
        peer, theirs = "plain read", ours["bytes"]
    else:
        theirs = rate(read_with_xdrfile if peer == "xdrfile" else read_with_chemfiles, path)
    ratio = ours["gofr"] / theirs
    print(
        f"| {path.name} | {ours['gofr'] / 1e6:.3g} | {ours['step-10'] / ours['gofr']:.1f} "
        f"| {peer} | {ratio:.2g} | {least or ''} |",
        flush=True,
    )
    return ratio >= least


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    print("| File | M atom-frames/s | Gain from --step 10 | Peer | Ratio | Target |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        met = [measure(sys.argv[1], path) for path in sorted(Path(folder).iterdir())]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
