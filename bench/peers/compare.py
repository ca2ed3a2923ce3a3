"""Times gofr and its peers on the same inputs, and checks that their histograms agree."""

import argparse
import json
import multiprocessing
import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from agreement import allowance, disagreement
from job import Answer, Floats, Job, Skipped, load_job, run_program
from programs import CPU_PEERS, GPU_PEERS, Count, Program, count_gofr, gofr_program
from report import Row, make_row, markdown

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))

# The slowest peers set these lengths. A GPU needs more frames to be busy.
DECKS = {"bootcamp": (1, 30.456, 2000), "short": (1, 12.0, 240)}
GPU_SCALE = 100


def write_small_cell(path: Path, frames: int) -> Path:
    """Writes 192 points in a cube of 12.4 Å, as an ab initio run of 64 waters has."""
    side, atoms = 12.4, 192
    with import_module("MDAnalysis.lib.formats.libdcd").DCDFile(str(path), "w") as file:
        file.write_header("", atoms, 0, 1, 1.0, 1)
        for points in np.random.default_rng(1).uniform(0, side, (frames, atoms, 3)):
            file.write(points, [side, 90, side, 90, 90, side])
    return path


def make_job(name: str, scale: int, gofr: Path, folder: Path) -> Job:
    if name == "argon":
        return load_job(name, ROOT / "data/argon.dcd", 15.0, 300)
    if name == "small":
        return load_job(
            name, write_small_cell(folder / f"small-{scale}.dcd", 20 * scale), 12.0, 240
        )
    frames, rmax, bins = DECKS[name]
    path = folder / f"{name}-{scale}.dcd"
    run_program(gofr, "generate", name, "--frames", frames * scale, "-o", path)
    return load_job(name, path, rmax, bins)


def gpu_backend(backends: str) -> str | None:
    """The first of cuda and hip that has a device, in the output of `gofr backends`."""
    found = re.search(r"^(cuda|hip) .*\n +device 0", backends, re.MULTILINE)
    return found[1] if found else None


def silence_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def count_apart(count: Count, job: Job, threads: int) -> Answer:
    """Counts in a new process: thread pools are sized on import, and a peer may crash."""
    os.environ.update(
        OMP_NUM_THREADS=str(threads), OVITO_THREAD_COUNT=str(threads), OPENBLAS_NUM_THREADS="1"
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), silence_output) as pool:
        return pool.submit(count, job, threads).result()


@dataclass
class Comparison:
    """The results so far."""

    rows: list[Row] = field(default_factory=list)
    slower_settings: list[Row] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def installed(self, programs: list[Program]) -> list[Program]:
        for program in programs:
            try:
                self.versions[program.name] = program.version()
            except Skipped as reason:
                self.skipped[program.name] = str(reason)
        return [program for program in programs if program.name in self.versions]

    def fail(self, message: str) -> None:
        print(message, file=sys.stderr)
        self.failures.append(message)

    def attempt(
        self, label: str, count: Count, job: Job, threads: int, exact: Floats, allowed: Floats
    ) -> Answer | None:
        """Returns the answer only if it agrees with the exact counts."""
        print(label, file=sys.stderr)
        try:
            answer = count_apart(count, job, threads)
        except Skipped as reason:
            self.skipped[label] = str(reason)
            return None
        except Exception as error:  # noqa: BLE001 (a peer may raise anything)
            self.fail(f"{label} failed: {error!r}")
            return None
        if fault := disagreement(exact, answer, allowed):
            self.fail(f"{label} disagrees, so it has no time: {fault}")
            return None
        return answer

    def run(
        self, job: Job, programs: list[Program], columns: Sequence[int | str], gofr: Path
    ) -> None:
        """Times the programs against the first, at each number of threads or on the "GPU"."""
        exact = count_gofr(gofr, "simd", "tuned", job, CORES).counts
        settings = {program.name: program.settings(job) for program in programs}
        for column in columns:
            threads = column if isinstance(column, int) else CORES
            ours = None
            for program in programs:
                if job.all_images and not program.all_images:
                    self.skipped[f"{program.name} on {job.name}"] = (
                        "it is not set up for all images"
                    )
                    continue
                if threads > 1 and not program.threaded:
                    self.skipped[f"{program.name} on {threads} threads"] = "it uses only one"
                    continue
                allowed = allowance(exact, job.width, job.side, program.roundoff)
                rows = []
                for setting, count in settings[program.name].items():
                    label = f"{program.name} ({setting}) on {job.name}, threads = {column}"
                    if answer := self.attempt(label, count, job, threads, exact, allowed):
                        ours = ours or answer
                        rows.append(make_row(job.name, column, program.name, setting, answer, ours))
                        if column != columns[0]:
                            break
                if not ours:
                    return
                rows.sort(key=lambda row: row.cpu_ratio if column == 1 else row.wall_ratio)
                self.rows += rows[:1]
                self.slower_settings += rows[1:]
                if column == columns[0] and rows:
                    # Later numbers of threads take the fastest setting that can use them.
                    tried = settings[program.name]
                    settings[program.name] = {row.setting: tried[row.setting] for row in rows}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    inputs = [*DECKS, "argon", "small"]
    peers = [peer.name.split()[0].lower() for peer in CPU_PEERS]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("gofr", type=Path, help="the program, such as build/default/gofr")
    add("--inputs", nargs="+", choices=inputs, default=inputs)
    add("--peers", nargs="+", choices=peers, default=peers)
    add("--threads", nargs="*", type=positive, default=sorted({1, CORES}), help="[1, and all]")
    add("--scale", type=positive, default=1, help="multiplies the decks' frames [1]")
    add("--json", type=Path, default=ROOT / "build/peers.json", help="[build/peers.json]")
    arguments = parser.parse_args()
    if not (arguments.gofr.is_file() and os.access(arguments.gofr, os.X_OK)):
        parser.error(f"{arguments.gofr} is not a program")
    arguments.json.parent.mkdir(parents=True, exist_ok=True)
    return arguments


def main() -> int:
    arguments = parse_arguments()
    gofr = arguments.gofr.resolve()
    comparison = Comparison()

    def with_peers(backend: str, peers: list[Program]) -> list[Program]:
        chosen = [peer for peer in peers if peer.name.split()[0].lower() in arguments.peers]
        return comparison.installed([gofr_program(gofr, backend), *chosen])

    backends = run_program(gofr, "backends")
    on_cpu = with_peers("simd", CPU_PEERS)
    gpu = gpu_backend(backends)
    on_gpu = with_peers(gpu, GPU_PEERS) if gpu else []
    if not gpu:
        comparison.skipped["the GPU runs of gofr and CADISHI"] = "this gofr finds no GPU"

    load_before = os.getloadavg()[0]
    jobs = []
    with TemporaryDirectory() as folder:
        for name in arguments.inputs:
            naive = [gofr_program(gofr, "serial", "naive")] if name == "bootcamp" else []
            for programs, columns, scale in [
                (on_cpu + naive, arguments.threads, arguments.scale),
                (on_gpu, ["GPU"], arguments.scale * GPU_SCALE),
            ]:
                if programs and columns:
                    job = make_job(name, scale, gofr, Path(folder))
                    comparison.run(job, programs, columns, gofr)
                    sizes = {"frames": job.frames, "rmax": job.rmax, "bins": job.bins}
                    jobs.append({"name": name, "threads": columns} | sizes)
    load = [load_before, os.getloadavg()[0]]

    notes = [
        *(f"{failure}." for failure in comparison.failures),
        *(f"Skipped {what}: {why}." for what, why in comparison.skipped.items()),
        "Versions: " + "; ".join(" ".join(pair) for pair in comparison.versions.items()) + ".",
        f"Load average on {CORES} cores: {load[0]:.1f} before, {load[1]:.1f} after.",
    ]
    print(markdown(comparison.rows, notes))
    context = {"backends": backends, "cores": CORES, "load_average": load, "jobs": jobs}
    arguments.json.write_text(json.dumps(context | asdict(comparison), indent=1) + "\n")
    return 1 if comparison.failures else 0


if __name__ == "__main__":
    sys.exit(main())
