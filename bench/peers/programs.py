"""How to make gofr and each peer count a job, with the settings that are worth trying."""

import json
import math
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module, metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from agreement import FLOAT32, FLOAT64
from job import Answer, Job, Seconds, Skipped, least, repeat, run_program

DILUTING_SECONDS = 0.4

# Counts a job on a number of threads.
Count = Callable[[Job, int], Answer]


@dataclass(frozen=True)
class Program:
    name: str
    roundoff: float
    version: Callable[[], str]  # raises Skipped if it is not installed
    settings: Callable[[Job], dict[str, Count]]
    threaded: bool = True
    all_images: bool = False


def package_version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        raise Skipped("it is not installed; see scripts/setup peers") from None


def time_frames(count: Callable[[Any], Any], frames: Iterable[Any]) -> Answer:
    """Times one library call a frame. The frames are first put in the form that it wants."""
    ready = list(frames)
    runs = repeat(lambda: sum(count(frame) for frame in ready))
    return Answer(np.asarray(runs[-1][0], np.float64), least([s for _, s in runs]))


def inside_half(rmax: float, side: float) -> float:
    """Some peers refuse a range of exactly half the cell, so they get a rounding error less."""
    return min(rmax, float(np.nextafter(np.float32(side) / 2, np.float32(0))))


def spans_the_cell(job: Job) -> bool:
    """Whether a grid of cells as wide as the range would prune nothing."""
    return job.side < 4 * job.rmax


def write_passes(job: Job, path: Path, passes: int) -> None:
    """Writes the job's frames over and over into one DCD. gofr counts a file named twice once."""
    data = job.path.read_bytes()
    # A frame is a record of the cell and one for each axis, each between two markers of 4 bytes.
    frame_bytes = 56 + 3 * (8 + 4 * job.positions.shape[1])
    path.write_bytes(data + data[-job.frames * frame_bytes :] * (passes - 1))


def count_gofr(gofr: Path, backend: str, kernel: str, job: Job, threads: int) -> Answer:
    def run(path: Path) -> str:
        run_program(
            *(gofr, path, "--rmax", job.rmax, "--bins", job.bins),
            *("--backend", backend, "--kernel", kernel, "--threads", threads, "-o", output),
            *(["--all-images"] if job.all_images else []),
        )
        return output.read_text()

    with TemporaryDirectory() as folder:
        output = Path(folder, "result.json")
        runs = repeat(partial(run, job.path))
        # Only the whole process has a CPU time. Many passes over a short job dilute its start-up.
        passes = math.ceil(DILUTING_SECONDS / runs[-1][1].cpu)
        long_runs = runs
        if passes > 1:
            write_passes(job, long := Path(folder, "long.dcd"), passes)
            long_runs = repeat(partial(run, long))
            assert json.loads(long_runs[-1][0])["frames"] == passes * job.frames
    cpu = min(s.cpu for _, s in long_runs) / passes
    results = [json.loads(text) for text, _ in runs]
    process = least([s for _, s in runs])
    counting = Seconds(min(result["seconds"]["count"] for result in results), cpu)
    return Answer(np.array(results[-1]["rdfs"][0]["counts"]) / 2, counting, process)


def gofr_program(gofr: Path, backend: str, kernel: str = "tuned") -> Program:
    return Program(
        f"gofr {backend}",
        0,
        lambda: run_program(gofr, "--version").split()[1],
        lambda _: {kernel: partial(count_gofr, gofr, backend, kernel)},
        threaded=backend != "serial",
        all_images=True,
    )


def gmx_version() -> str:
    if not shutil.which("gmx"):
        raise Skipped("gmx is not on the PATH; see scripts/setup peers")
    return run_program("gmx", "--version").split("GROMACS version:")[1].split()[0]


def count_gmx(job: Job, _threads: int) -> Answer:
    frames, side = job.positions, job.side
    atoms = frames.shape[1]
    trr = import_module("MDAnalysis.lib.formats.libmdaxdr").TRRFile
    with TemporaryDirectory() as name:
        folder = Path(name)
        # It reads no DCD. TRR keeps float32, where XTC would round to a grid.
        with trr(str(folder / "in.trr"), "w") as file:
            for step, frame in enumerate(frames):
                file.write(frame / 10, None, None, np.eye(3) * side / 10, step, step, 0, atoms)
        # Left alone, gmx lowers its own priority, and starves on a busy machine.
        command = (
            *("gmx", "-nobackup", "rdf", "-nice", 0, "-f", "in.trr", "-ref", "all", "-sel", "all"),
            *("-rmax", job.rmax / 10, "-bin", job.width / 10, "-xvg", "none", "-cn", "n.xvg"),
        )
        runs = repeat(lambda: run_program(*command, cwd=folder))
        # Its g(r) is half a bin off, but its n(r) is at our edges.
        neighbours = np.loadtxt(folder / "n.xvg")[: job.bins, 1]
    pairs_per_neighbour = atoms * job.frames / 2
    # n(r) is a running sum in float32, printed with three decimals.
    error = 0.0005 + neighbours * 2 * FLOAT32 * math.sqrt(job.bins)
    return Answer(
        np.diff(neighbours, prepend=0) * pairs_per_neighbour,
        process=least([s for _, s in runs]),
        print_error=error * pairs_per_neighbour,
    )


def count_mdanalysis(method: str, job: Job, threads: int) -> Answer:
    """Does what InterRDF does, but visits each pair once where InterRDF visits it twice."""
    if method == "nsgrid" and threads > 1:
        raise Skipped("its grid search uses only one thread")
    distances = import_module("MDAnalysis.lib.distances")
    frames, side = job.positions, job.side
    box = np.array([side, side, side, 90, 90, 90], np.float32)

    def count(frame: Any) -> Any:
        if method == "nsgrid":
            found = distances.self_capped_distance(frame, job.rmax, box=box, method=method)[1]
        else:
            backend = "OpenMP" if threads > 1 else "serial"
            found = distances.self_distance_array(frame, box, backend=backend)
        return np.histogram(found, job.bins, (0, job.rmax))[0]

    return time_frames(count, frames)


def mdanalysis_settings(job: Job) -> dict[str, Count]:
    settings: dict[str, Count] = {}
    if not spans_the_cell(job):
        settings["nsgrid"] = partial(count_mdanalysis, "nsgrid")
    if job.positions.shape[1] <= 20_000:  # all distances are held at once: 1.6 GB
        settings["all distances"] = partial(count_mdanalysis, "all")
    return settings


def count_freud(merged: int, job: Job, threads: int) -> Answer:
    freud = import_module("freud")
    freud.parallel.set_num_threads(threads)
    frames, side = job.positions, job.side
    box = freud.box.Box.cube(side)
    rdf = freud.density.RDF(job.bins // merged, inside_half(job.rmax, side))
    # Its counts have 32 bits, so they are reset for each frame.
    answer = time_frames(
        lambda frame: rdf.compute((box, frame)).bin_counts / 2,
        (((frame.astype(np.float64) % side) - side / 2).astype(np.float32) for frame in frames),
    )
    return replace(answer, merged=merged)


def freud_settings(job: Job) -> dict[str, Count]:
    # freud 3.4 runs out of memory with 2,000 bins.
    merged = next(n for n in range(math.ceil(job.bins / 500), job.bins + 1) if job.bins % n == 0)
    return {f"{job.bins // merged} bins": partial(count_freud, merged)}


def count_corrfunc(refine: tuple[int, int, int], job: Job, threads: int) -> Answer:
    pair_counts = import_module("Corrfunc.theory").DD
    frames, side = job.positions, job.side
    edges = np.linspace(0, inside_half(job.rmax, side), job.bins + 1)
    options = {f"{axis}bin_refine_factor": n for axis, n in zip("xyz", refine, strict=True)}

    def count(xyz: Any) -> Any:
        ordered = pair_counts(1, threads, edges, *xyz, boxsize=side, **options)["npairs"]
        ordered[0] -= xyz.shape[1]  # it pairs each atom with itself
        return ordered / 2

    return time_frames(count, (np.ascontiguousarray(frame.T % side) for frame in frames))


def corrfunc_settings(_job: Job) -> dict[str, Count]:
    return {
        f"refine {x}×{y}×{z}": partial(count_corrfunc, (x, y, z))
        for x, y, z in [(2, 2, 1), (3, 3, 3)]
    }


def count_ovito(job: Job, _threads: int) -> Answer:
    """Takes its threads from OVITO_THREAD_COUNT."""
    data = import_module("ovito.data")
    modifier = import_module("ovito.modifiers").RadialDistributionFunctionModifier
    frames, side = job.positions, job.side
    atoms = frames.shape[1]
    shells = 4 / 3 * np.pi * np.diff(np.linspace(0, job.rmax, job.bins + 1) ** 3)
    ideal_pairs = shells * atoms**2 / side**3 / 2

    def collect(frame: Any) -> Any:
        collection = data.DataCollection()
        collection.create_cell(np.eye(3, 4) * side, pbc=(True, True, True))
        collection.create_particles(count=atoms).create_property("Position", data=frame)
        return collection

    def count(collection: Any) -> Any:
        copy = collection.clone()
        copy.apply(modifier(cutoff=job.rmax, number_of_bins=job.bins))
        return copy.tables["coordination-rdf"].xy()[:, 1] * ideal_pairs

    return time_frames(count, map(collect, frames))


def count_vesin(job: Job, _threads: int) -> Answer:
    """Takes its threads from OMP_NUM_THREADS."""
    neighbours = import_module("vesin").NeighborList(cutoff=job.rmax, full_list=False)
    box = np.eye(3) * job.side

    def count(frame: Any) -> Any:
        (distances,) = neighbours.compute(frame, box, periodic=True, quantities="d", copy=False)
        return np.bincount((distances / job.width).astype(np.intp), minlength=job.bins)[: job.bins]

    return time_frames(count, job.positions.astype(np.float64))


def count_cadishi(kernel: str, checked: bool, job: Job, threads: int) -> Answer:
    histograms = import_module(f"cadishi.kernel.{kernel}").histograms
    frames, side = job.positions, job.side
    # It needs no range check if the bins reach past the farthest image.
    bins = job.bins if checked else math.ceil(side * math.sqrt(3) / 2 / job.width) + 2
    options = {"n_threads": threads} if kernel == "pydh" else {}

    def count(frame: Any) -> Any:
        table = histograms(
            [frame],
            bins * job.width,
            bins,
            "single",
            check_input=checked,
            box=[side] * 3,
            **options,
        )
        return table[: job.bins, 1]

    if kernel == "cudh":
        count(frames[0].astype(np.float64))  # starts the device, which gofr's time leaves out too
    return time_frames(count, frames.astype(np.float64))


def cadishi_settings(kernel: str, job: Job) -> dict[str, Count]:
    settings: dict[str, Count] = {"float32, unchecked": partial(count_cadishi, kernel, False)}
    # On the CPU the check sends every pair that is out of range to one bin, which is slow.
    if kernel == "cudh" or spans_the_cell(job):
        settings["float32, checked"] = partial(count_cadishi, kernel, True)
    return settings


def cadishi_gpu_version() -> str:
    version = package_version("cadishi")
    if not import_module("cadishi.kernel.cudh").have_c_cudh:
        raise Skipped("it was built without CUDA")
    return version


def package(name: str, roundoff: float, settings: Callable[[Job], dict[str, Count]]) -> Program:
    distribution = {"freud": "freud-analysis"}.get(name, name)
    return Program(name, roundoff, partial(package_version, distribution), settings)


CPU_PEERS = [
    Program("gmx rdf", FLOAT32, gmx_version, lambda _: {"TRR": count_gmx}, threaded=False),
    package("MDAnalysis", FLOAT32, mdanalysis_settings),
    package("freud", FLOAT32, freud_settings),
    package("Corrfunc", FLOAT32, corrfunc_settings),
    package("OVITO", FLOAT64, lambda _: {"default": count_ovito}),
    replace(package("vesin", FLOAT64, lambda _: {"half list": count_vesin}), all_images=True),
    package("CADISHI", FLOAT32, partial(cadishi_settings, "pydh")),
]
GPU_PEERS = [
    Program("CADISHI GPU", FLOAT32, cadishi_gpu_version, partial(cadishi_settings, "cudh")),
]
