"""A backend on the CPU obeys --threads: threads_test.py PROGRAM BACKEND"""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM, BACKEND = sys.argv[1:]
SAMPLE = Path(__file__).resolve().parents[2] / "data/argon.dcd"


def most_threads(backend):
    command = [PROGRAM, SAMPLE, "--backend", backend, "--devices", "host", "--threads", "1"]
    most = 0
    with subprocess.Popen(
        [*command, "--stop", "4"],
        stdout=subprocess.DEVNULL,
        env=os.environ | {"OMP_NUM_THREADS": "8"},
    ) as process:
        while process.poll() is None:
            most = max(most, len(list(Path(f"/proc/{process.pid}/task").iterdir())))
    if process.returncode != 0:
        sys.exit(f"{backend} ended with {process.returncode}")
    return most


# The program has helpers of its own, which do no counting.
found, helpers = most_threads(BACKEND), most_threads("serial")
sys.exit(f"{found} threads, where serial has {helpers}" if found > helpers else 0)
