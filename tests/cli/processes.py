"""Runs the program that the first argument names, on a deck that is slow for the serial backend."""

import json
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

GOFR = str(Path(sys.argv.pop(1)).resolve())
FRAMES = 48
PATIENCE = 120
SAVING = ["-o", "g.json", "--save-every", "0"]
RESUMING = [*SAVING, "--resume", "g.json"]


class ProcessTest(unittest.TestCase):
    deck: str
    plain: Any

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.deck = f"{folder.name}/deck.dcd"
        plain = Path(folder.name, "plain.json")
        generate = [GOFR, "generate", "bootcamp", "--frames", str(FRAMES), "-o", cls.deck]
        for command in (generate, [GOFR, cls.deck, "-o", str(plain)]):
            subprocess.run(command, check=True, capture_output=True)
        cls.plain = json.loads(plain.read_text())

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, *command: str, **options: Any) -> "subprocess.Popen[str]":
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        process = subprocess.Popen(command, cwd=self.folder, text=True, **options)
        self.addCleanup(process.communicate, timeout=PATIENCE)
        self.addCleanup(process.terminate)
        return process

    def end(self, process: "subprocess.Popen[str]", status: int = 0) -> tuple[str, str]:
        out, err = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, err)
        return out, err

    def wait_until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def wait_for_handlers(self, pid: int) -> None:
        def catches() -> int:
            status = Path(f"/proc/{pid}/status").read_text()
            return int(status.split("SigCgt:")[1].split()[0], 16) >> signal.SIGTERM - 1 & 1

        self.wait_until(catches)

    def result(self, name: str = "g.json") -> Any:
        return json.loads((self.folder / name).read_text())

    def frames_saved(self) -> int:
        return self.result()["frames"] if (self.folder / "g.json").exists() else 0

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def assert_same(self, got: Any, plain: Any) -> None:
        self.assertTrue(got["complete"])
        self.assertEqual(got["frames"], plain["frames"])
        for ours, theirs in zip(got["blocks"], plain["blocks"], strict=True):
            self.assertEqual(ours["frames"], theirs["frames"])
        for ours, theirs in zip(got["rdfs"], plain["rdfs"], strict=True):
            self.assertEqual(ours["counts"], theirs["counts"])
            for key in ("g", "g_error"):
                pairs = zip(ours[key], theirs[key], strict=True)
                self.assertLess(max(abs(a - b) if a != b else 0 for a, b in pairs), 1e-12)
