"""A GPU's counters for its kernels, from Nsight Compute."""

import csv
import sys
from collections.abc import Iterable
from pathlib import Path

from .tools import find_tool, run

DURATION = "gpu__time_duration.sum"
COUNTERS = {
    DURATION: "duration",
    "smsp__issue_active.avg.pct_of_peak_sustained_active": "issue slots in use",
    "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed": "shared memory and L1",
    "sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active": "square-root unit",
    "sm__inst_executed_pipe_fp64.avg.pct_of_peak_sustained_active": "float64 unit",
    "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_elapsed": "float64 pipe",
    "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed": "busiest L2 atomic unit",
    "lts__throughput.avg.pct_of_peak_sustained_elapsed": "L2 cache and global atomics",
    "sm__warps_active.avg.pct_of_peak_sustained_active": "occupancy",
    "launch__registers_per_thread": "registers",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum": "loads from global memory",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": "their sectors of 32 bytes",
    "lts__t_sectors_op_red.sum": "sectors of global atomics",
    "smsp__inst_executed.sum": "instructions",
    "smsp__inst_executed_op_shared_atom.sum": "shared atomics",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum": "their passes, with bank conflicts",
}


def measure(job: list[str], metrics: Iterable[str], report: Path, *options: str) -> str:
    """A CSV table with a row of units, and then one for each launch."""
    ncu = find_tool("ncu")
    report.unlink(missing_ok=True)
    wanted = ["--clock-control", "none", "--metrics", ",".join(metrics), *options]
    run([ncu, *wanted, "-o", str(report), *job])
    if not report.exists():
        sys.exit("profile: no kernel ran on a GPU; name a backend, as in -- FILE --backend cuda")
    return run([ncu, "--import", str(report), "--page", "raw", "--csv", "--print-units", "base"])


def number(launch: dict[str, str], metric: str) -> float:
    return float(launch[metric].replace(",", ""))


def profile_kernel(job: list[str], output: Path) -> None:
    report = Path(f"{output}.ncu-rep")
    # The first launches hold the sorts of every worker's first batch, and a sweep.
    table = measure(job, COUNTERS, report, "--launch-count", "36")
    units, *launches = csv.DictReader(table.splitlines())
    longest = max(launches, key=lambda launch: number(launch, DURATION))
    print(f"\nThe longest of the first kernels: {longest['Kernel Name'].split('(')[0]}")
    for metric, label in COUNTERS.items():
        name = metric.partition(".")[0]
        print(f"{label:<36}{number(longest, metric):>12.4g} {units[metric]:<16}{name}")
    print(f"\nThe report is {report}.")
