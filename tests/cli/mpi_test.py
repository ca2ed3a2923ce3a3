"""Real ranks on this machine: mpi_test.py PROGRAM MPIEXEC"""

import gzip
import os
import signal
import struct
import subprocess
import sys
import unittest
from pathlib import Path

from processes import FRAMES, GOFR, RESUMING, ProcessTest

MPIEXEC = sys.argv.pop(1)
FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
os.environ |= {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


class Ranks(ProcessTest):
    def launch(self, ranks: int, *arguments: str) -> "subprocess.Popen[str]":
        return self.start(MPIEXEC, "-n", str(ranks), GOFR, *arguments)

    def launch_slowly(self, ranks: int) -> tuple["subprocess.Popen[str]", int]:
        """Returns once there is a new checkpoint, with the process number of the last rank."""
        before = self.frames_saved()
        job = [GOFR, self.deck, "--backend", "serial", "--kernel", "naive", *RESUMING]
        noting = ["sh", "-c", 'echo $$ >pid && exec "$@"', "sh"]
        process = self.start(MPIEXEC, "-n", str(ranks - 1), *job, ":", "-n", "1", *noting, *job)
        self.wait_until(lambda: self.frames_saved() > before)
        return process, int((self.folder / "pid").read_text())

    def assert_one_message(self, said: str, text: str) -> None:
        lines = [line for line in said.splitlines() if line.startswith("gofr:")]
        self.assertEqual(len(lines), 1, said)
        self.assertIn(text, lines[0])

    def test_one_two_and_three_ranks_give_the_plain_result(self) -> None:
        for frames in (FRAMES, 4, 1):
            job = [self.deck, "--stop", str(frames), "-o"]
            self.end(self.start(GOFR, *job, "plain.json"))
            for ranks in (1, 2, 3):
                self.end(self.launch(ranks, *job, "g.json"))
                self.assertEqual(self.result()["ranks"], ranks)
                self.assert_same(self.result(), self.result("plain.json"))

    def test_ranks_give_the_plain_result_of_confined_atoms_and_surfaces(self) -> None:
        data = FIXTURES.parents[1] / "data"
        for system, *options in (
            ("bilayer/bilayer", "--slab", "z"),
            ("bilayer/bilayer", "--plane", "xy", "--partials", "name"),
            ("salt-water/md", "--cell", "none", "--ref", "res_com of water", "--qmax", "3"),
            (
                "urea/urea",
                "--surface",
                "--ref",
                "protein",
                "--sel",
                "water",
                "--sel",
                "resname URE",
            ),
        ):
            for frames in ("20", "1"):
                job = [f"{data}/{system}.xtc", "-s", f"{data}/{system}.gro", *options]
                job += ["--bin-width", "0.2", "--stop", frames, "-o"]
                self.end(self.start(GOFR, *job, "plain.json"))
                self.end(self.launch(3, *job, "g.json"))
                got, plain = self.result(), self.result("plain.json")
                self.assert_same(got, plain)
                for key in ("ideal_gas", "p", "s", "errors_are_lower_bounds", "missing"):
                    self.assertEqual(got["rdfs"][-1].get(key), plain["rdfs"][-1].get(key))

    def test_ranks_share_a_compressed_file(self) -> None:
        text = (FIXTURES / "dimers.lammpstrj").read_bytes()
        later = [text.replace(b"TIMESTEP\n", b"TIMESTEP\n%d0" % k) for k in range(1, 6)]
        (self.folder / "t.dump.gz").write_bytes(gzip.compress(b"".join(later)))
        job = ["t.dump.gz", "--partials", "type", "--step", "2", "-o"]
        self.end(self.start(GOFR, *job, "plain.json"))
        self.end(self.launch(3, *job, "g.json"))
        self.assert_same(self.result(), self.result("plain.json"))

    def test_ranks_keep_what_a_merge_needs_to_count_a_frame_once(self) -> None:
        for frames in ("3", "1"):
            job = [str(FIXTURES / "brine.xtc"), "--rmax", "5", "--stop", frames, "-o"]
            self.end(self.start(GOFR, *job, "plain.json"))
            self.end(self.launch(2, *job, "g.json"))
            self.assertEqual(self.result()["marks"], self.result("plain.json")["marks"])

    def test_one_rank_writes(self) -> None:
        job = [self.deck, "--stop", "3", "--rmax", "5.01", "--verify"]
        table, said = self.end(self.launch(3, *job))
        rows = [line.split()[3] for line in table.splitlines() if not line.startswith("#")]
        self.assertEqual(len(rows), 100)
        self.assert_one_message(said, "no multiple of the bin width")
        self.assertEqual(said.count("verified: the counts of 3 frames"), 1)
        self.assertEqual(self.end(self.launch(2, "--version"))[0].count("gofr"), 1)

    def test_a_failure_on_any_rank_ends_all_with_one_message(self) -> None:
        damaged = bytearray(Path(self.deck).read_bytes())
        damaged[-8:-4] = struct.pack("f", float("nan"))
        (self.folder / "nan.dcd").write_bytes(damaged)
        sound = ["-n", "2", GOFR, self.deck, "-o", "g.json", ":", "-n", "1", GOFR]
        for command, status, text in (
            (["-n", "3", GOFR, "nan.dcd", "-o", "g.json"], 1, f"frame {FRAMES - 1}: a coordinate"),
            (["-n", "3", GOFR, self.deck, "-o", "none/g.json"], 1, "cannot be written"),
            (["-n", "3", GOFR, self.deck, "--bins", "x"], 2, "--bins takes"),
            ([*sound, "none.dcd"], 1, "(on rank 2, "),
            ([*sound, self.deck, "--rmax", "5"], 1, "different options"),
            ([*sound, "backends"], 2, "different commands"),
        ):
            self.assert_one_message(self.end(self.start(MPIEXEC, *command), status)[1], text)
            self.assertEqual(self.names(), ["nan.dcd"])

    def test_signals_and_kills_leave_a_result_that_other_ranks_resume(self) -> None:
        process, last_rank = self.launch_slowly(3)
        os.kill(last_rank, signal.SIGTERM)
        self.assertEqual(self.end(process, 4)[1].count("gofr: interrupted;"), 1)

        process, last_rank = self.launch_slowly(2)
        os.kill(last_rank, signal.SIGKILL)
        self.end(process, 128 + signal.SIGKILL)

        process, _ = self.launch_slowly(3)
        process.terminate()
        process.communicate()
        self.assertFalse(self.result()["complete"])

        self.end(self.launch(2, self.deck, *RESUMING))
        self.assert_same(self.result(), self.plain)

    def test_each_process_can_have_a_job_of_its_own(self) -> None:
        job = ["-n", "1", "env", "GOFR_NO_MPI=1", GOFR, self.deck, "--blocks", "1", "--stop"]
        self.end(self.start(MPIEXEC, *job, "1", "-o", "1.json", ":", *job, "2", "-o", "2.json"))
        self.assertEqual([self.result(name)["frames"] for name in self.names()], [1, 2])


if __name__ == "__main__":
    unittest.main()
