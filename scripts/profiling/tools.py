"""Finds and runs NVIDIA's profilers, and saves pictures."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[2]


def find_tool(name: str) -> str:
    """Looks on the PATH, then in Nsight Compute's folder, which holds a copy of nsys too."""
    if found := shutil.which(name):
        return found
    for folder in (ROOT / "build/toolchains/nsight", Path("/opt/nvidia"), Path("/usr/local/cuda")):
        for depth in ("nsight-compute*", "nsight-compute/*"):
            for place in ("", "/host/target-linux-x64"):
                for path in sorted(folder.glob(f"{depth}{place}/{name}"), reverse=True):
                    return str(path)
    sys.exit(f"profile: {name} was not found; install Nsight, or run scripts/setup nsight")


def run(command: list[str]) -> str:
    """Returns the command's output. Its messages, such as gofr's summary, are passed on."""
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace", check=False)
    if done.returncode != 0:
        causes = [line for line in done.stdout.splitlines() if "ERR" in line]
        sys.exit("\n".join([*causes, f"profile: {command[0]} ended with {done.returncode}"]))
    return done.stdout


def new_figure(width: float, height: float) -> "Figure":
    try:
        import matplotlib
        from matplotlib.figure import Figure
    except ImportError:
        sys.exit("profile: a picture needs matplotlib; run scripts/setup compare")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gofr", "font.size": 9})
    matplotlib.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: "Figure", path: Path) -> None:
    figure.savefig(path, metadata={"Date": None, "Creator": None})
    print(f"The picture is {path}.")
