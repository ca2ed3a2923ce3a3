"""Times every analysis, format and front end against its yardstick, and prints the worst first.

Each system is an XTC file and its topology, with a protein and with water whose oxygens are OW.
With simd, a time is CPU time on one thread. With any other backend it is wall time, so choose the
cores with taskset. The time of the same job on its first frames is subtracted.
"""

import argparse
import gzip
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module, util
from pathlib import Path

import files

PEPTIDE = Path(__file__).resolve().parents[2] / "data/peptide/peptide"
OXYGENS = "--ref 'name OW'"
HEAVY = "--ref 'protein and not name H*' --sel 'name OW'"
LAYER = "--ref 'name OW and 20 < z < 30'"
# Each has its options, its yardstick, and the most that it may take of that on a CPU and on a GPU.
ANALYSES: dict[str, tuple[str, str, float | None, float | None]] = {
    "plain": (OXYGENS, "", None, None),
    "two sets": (f"{OXYGENS} --sel 'name OW and all'", "plain", None, None),
    "cutoff 3.5": (f"{OXYGENS} --cutoff 3.5", "plain", 1.5, 2),
    "cutoff 10": (f"{OXYGENS} --cutoff 10", "plain", 3, None),
    "angles": (f"{OXYGENS} --cutoff 3.5 --angles", "cutoff 3.5", 2, 2),
    "surface": (f"{HEAVY} --surface", "plain", None, 2),
    "surface to 8 Å": (f"{HEAVY} --surface --rmax 8", "plain", None, 2),
    "surface of each residue": (
        f"{HEAVY} --surface --each residue --rmax 8",
        "surface to 8 Å",
        4,
        5,
    ),
    "each atom": (f"{HEAVY} --each atom", "plain", None, 5),
    "around": ("--ref 'name OW and around 5 protein' --sel 'name OW'", "plain", None, 2),
    "layer": (f"{LAYER} --sel 'name OW'", "plain", None, 1.5),
    "layer in a plane": (f"{LAYER} --plane xy", "plain", None, 1.5),
    "slab": (f"{OXYGENS} --slab z", "plain", None, 2),
    "no cell": (f"{OXYGENS} --cell none", "plain", None, 2),
    "excluded protein": (
        "--ref protein --sel protein --sel 'name OW' --exclude molecule",
        "plain",
        None,
        2,
    ),
    "centres": ("--ref water --com residue", "plain", None, None),
    "windows": (f"{OXYGENS} --windows 50", "plain", None, 1.5),
    "one lag": (f"{OXYGENS} --lags 8", "two sets", 1.3, 1.3),
    "four lags": (f"{OXYGENS} --lags 1,2,4,8", "two sets", 4 * 1.3, 4 * 1.3),
}
# Each has its form, its atoms, its options, and the most that it may take of a plain read on a GPU.
FORMATS: dict[str, tuple[Callable[[files.Gas], files.Frame], int, str, float | None]] = {
    "md.lammpstrj": (files.dump, 32_000, "--partials type --rmax 10", 4),
    "md.xyz": (files.xyz, 32_000, "--partials name --rmax 10", 3.5),
    "small.xyz": (files.xyz, 192, "--partials name", 6),
    "md.gro": (files.gro, 32_000, "--partials name --rmax 10", None),
    "md.pdb": (files.pdb, 32_000, "--partials name --rmax 10", None),
    "XDATCAR": (files.xdatcar, 32_000, "--rmax 10", None),
    "md.trr": (files.trr, 32_000, "--rmax 10", None),
    "md.nc": (files.netcdf, 32_000, "--rmax 10", None),
    "md.gsd": (files.gsd, 32_000, "--rmax 10", None),
}


@dataclass(frozen=True)
class Row:
    job: str
    seconds: float
    yardstick: str
    ratio: float
    target: float | None

    @property
    def badness(self) -> float:
        return self.ratio / self.target if self.target else 0


class Bench:
    def __init__(self, given: argparse.Namespace, folder: Path) -> None:
        self.given, self.folder = given, folder
        self.on_cpu = given.backend == "simd"
        self.bytes = given.scale * (2e7 if self.on_cpu else 1e9)

    def wants(self, job: str) -> bool:
        return re.search(self.given.only, job) is not None

    def seconds(self, work: Callable[[], object]) -> float:
        """Returns the least time of a few runs."""

        def clock() -> float:
            children = resource.getrusage(resource.RUSAGE_CHILDREN)
            cpu = time.process_time() + children.ru_utime + children.ru_stime
            return cpu if self.on_cpu else time.perf_counter()

        def once() -> float:
            start = clock()
            work()
            return clock() - start

        return min(once() for _ in range(self.given.repeats))

    def run(self, *command: object) -> str:
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{shlex.join(words)} failed: {done.stderr}")
        return done.stdout

    def gofr(self, options: str, first: int = 1) -> float:
        """Returns the time after start-up. `first` frames are the fewest that the job can have."""
        command = [self.given.gofr, *shlex.split(options), "--backend", self.given.backend]
        command += ["-o", "g.xvg", *(["--threads", 1] if self.on_cpu else [])]
        whole = self.seconds(partial(self.run, *command))
        return whole - self.seconds(partial(self.run, *command, "--stop", first))

    def read(self, name: str) -> float:
        return self.seconds(partial(self.run, "dd", f"if={name}", "of=/dev/null", "bs=1M"))

    def analyses(self, xtc: Path, topology: Path) -> Iterator[Row]:
        frames = files.write_long_xtc(xtc, self.folder / "long.xtc", 1.6 * self.bytes)

        @cache
        def seconds(name: str) -> float:
            if not name:
                return self.read("long.xtc")
            options = ANALYSES[name][0]
            options += "" if "--rmax" in options else " --rmax 12"
            first = 50 if "--windows" in options else 9 if "--lags" in options else 1
            whole = f"long.xtc -s {shlex.quote(str(topology))} {options}"
            return self.gofr(whole, first) * frames / (frames - first)

        for name, (_, beside, on_cpu, on_gpu) in ANALYSES.items():
            # A GRO file does not say which residues make a molecule.
            lacks_bonds = "molecule" in ANALYSES[name][0] and topology.suffix == ".gro"
            if self.wants(job := f"{xtc.stem}: {name}") and not lacks_bonds:
                yardstick = "plain" if beside == "surface to 8 Å" and not self.on_cpu else beside
                ratio = seconds(name) / seconds(yardstick)
                yield Row(
                    job, seconds(name), yardstick or "dd", ratio, on_cpu if self.on_cpu else on_gpu
                )
        (self.folder / "long.xtc").unlink()

    def formats(self) -> Iterator[Row]:
        for name, (form, atoms, options, target) in FORMATS.items():
            if self.wants(name):
                files.write_gas(self.folder / name, form, atoms, self.bytes)
                seconds = self.gofr(f"{name} {options}")
                yield Row(
                    name, seconds, "dd", seconds / self.read(name), None if self.on_cpu else target
                )
                (self.folder / name).unlink()
        if self.wants(name := "md.dcd"):
            self.run(
                self.given.gofr,
                "generate",
                "short",
                "--frames",
                max(2, round(self.bytes / 1.2e6)),
                "-o",
                name,
            )
            seconds = self.gofr(f"{name} --rmax 12")
            yield Row(name, seconds, "dd", seconds / self.read(name), None)
            (self.folder / name).unlink()
        if self.wants(name := "md.lammpstrj.gz"):
            files.write_gas(text := self.folder / "text", files.dump, 32_000, self.bytes / 10)
            (self.folder / name).write_bytes(packed := gzip.compress(text.read_bytes(), 1))
            seconds = self.gofr(f"{name} --partials type --rmax 10")
            ratio = seconds / self.seconds(partial(gzip.decompress, packed))
            yield Row(name, seconds, "zlib", ratio, None if self.on_cpu else 0.7)
        if self.wants(name := "small.xyz with all images"):
            files.write_gas(self.folder / "small.xyz", files.xyz, 192, 0.07 * self.bytes)
            seconds = self.gofr("small.xyz --partials name --all-images --rmax 12")
            yield Row(
                name,
                seconds,
                "half the cell",
                seconds / self.gofr("small.xyz --partials name"),
                None,
            )

    def calls(self) -> Iterator[Row]:
        program = self.given.gofr.with_name("gofr_calls_bench")
        for atoms, frames in ((250, 4000), (11_000, 256 if self.on_cpu else 1000)):
            target = 1.5 if self.on_cpu and atoms == 250 else None
            for language in ("C++", "Python"):
                if not self.wants(job := f"{language}: {atoms} atoms, one frame a call"):
                    continue
                if language == "Python" and util.find_spec("gofr") is None:
                    print(f"skipped {job}: the package is not installed", file=sys.stderr)
                    continue
                runs = [
                    self.time_calls(language, program, atoms, frames)
                    for _ in range(self.given.repeats)
                ]
                at_once, singly = map(min, zip(*runs, strict=True))
                yield Row(job, singly, "all at once", singly / at_once, target)

    def time_calls(self, language: str, program: Path, atoms: int, frames: int) -> list[float]:
        """Returns the seconds for a frame with all of them in one call, and with one a call."""
        if language == "C++":
            return [
                float(word) for word in self.run(program, self.given.backend, atoms, frames).split()
            ]
        gofr, np = import_module("gofr"), import_module("numpy")
        side = (atoms / 0.0334) ** (1 / 3)
        cell = np.array([side] * 3)
        positions = np.random.default_rng(1).uniform(0, side, (frames, atoms, 3)).astype(np.float32)
        seconds = []
        for calls in ([positions], positions):
            rdf = gofr.RDF(min(12, side / 2), 240, backend=self.given.backend)
            rdf.accumulate(positions[:256], cell)
            start = time.perf_counter()
            for some in calls:
                rdf.accumulate(some, cell)
            assert rdf.frames == 256 + frames
            seconds.append((time.perf_counter() - start) / frames)
        return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add, absolute = parser.add_argument, lambda text: Path(text).resolve()
    add("gofr", type=absolute, help="the program, such as build/default/gofr")
    add(
        "--system",
        nargs=2,
        type=absolute,
        action="append",
        default=[],
        metavar=("XTC", "TOPOLOGY"),
        help="a system beside data/peptide",
    )
    add("--backend", default="simd")
    add("--only", default="", metavar="REGEX", help="the jobs to time")
    add("--scale", type=float, default=1, help="multiplies the files' lengths")
    add("--repeats", type=int, default=3)
    given = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(given, Path(folder))
        systems = [*given.system, (PEPTIDE.with_suffix(".xtc"), PEPTIDE.with_suffix(".gro"))]
        for part in (
            *(bench.analyses(*system) for system in systems),
            bench.formats(),
            bench.calls(),
        ):
            for row in part:
                print(f"{row.job}: {row.seconds:.3g} s", file=sys.stderr, flush=True)
                rows.append(row)
    print("| Job | Seconds | Yardstick | Ratio | Target |\n|---|--:|---|--:|--:|")
    for row in sorted(rows, key=lambda row: -row.badness):
        target = f"{row.target:g}" if row.target else ""
        print(f"| {row.job} | {row.seconds:.3g} | {row.yardstick} | {row.ratio:.2f} | {target} |")
    return 1 if any(row.badness > 1 for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
