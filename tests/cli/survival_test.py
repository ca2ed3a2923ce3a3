"""Signals, kills and a full disk: survival_test.py PROGRAM"""

import contextlib
import os
import random
import resource
import signal
import time
import unittest

from processes import FRAMES, GOFR, RESUMING, SAVING, ProcessTest


class Survival(ProcessTest):
    def resume(self) -> None:
        self.end(self.start(GOFR, self.deck, "--resume", "g.json"))
        self.assert_same(self.result(), self.plain)

    def test_a_signal_saves_the_finished_frames(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            before = self.frames_saved()
            process = self.start(GOFR, self.deck, "--backend", "serial", *RESUMING)
            self.wait_until(lambda before=before: self.frames_saved() > before)
            process.send_signal(number)
            said = self.end(process, 4)[1]
            self.assertIn(f"{self.frames_saved()} of {FRAMES} frames are saved in g.json", said)
            self.assertFalse(self.result()["complete"])
        self.resume()

    def test_kills_at_random_moments_leave_a_result_that_resumes(self) -> None:
        # So many bins that much of the time goes to saving.
        job = [GOFR, self.deck, "--bins", "20000", "--threads", "1"]
        self.end(self.start(*job, "-o", "plain.json"))
        moments = random.Random(1)
        killed = 0
        while killed < 16 and self.frames_saved() < FRAMES:
            before = self.frames_saved()
            process = self.start(*job, "--kernel", "naive", *RESUMING)
            if killed % 2:
                self.wait_until(lambda before=before: self.frames_saved() > before)
            time.sleep(moments.uniform(0, 0.4))
            process.kill()
            process.communicate()
            self.assertGreaterEqual(self.frames_saved(), before)
            killed += 1
        self.assertGreater(killed, 2)
        self.end(self.start(*job, *RESUMING))
        self.assert_same(self.result(), self.result("plain.json"))

    def test_a_full_disk_leaves_the_last_checkpoint(self) -> None:
        process = self.start(GOFR, self.deck, "--backend", "serial", *SAVING)
        self.wait_until(self.frames_saved)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
        self.assertIn("g.json: cannot be written", process.stderr.readline())
        kept = self.result()
        process.terminate()
        self.assertIn(f"{kept['frames']} of {FRAMES} frames are saved", self.end(process, 1)[1])
        self.assertEqual(self.result(), kept)
        self.assertEqual(self.names(), ["g.json"])
        self.resume()

    def test_saving_goes_on_once_the_disk_has_room_again(self) -> None:
        def limit(size: int, pid: int = 0) -> None:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        job = [GOFR, self.deck, "--backend", "serial", *SAVING]
        process = self.start(*job, preexec_fn=lambda: limit(1000))
        self.assertIn("the run goes on", process.stderr.readline())
        self.assertEqual(self.names(), [])
        limit(resource.RLIM_INFINITY, process.pid)
        self.wait_until(self.frames_saved)
        process.terminate()
        self.end(process, 4)

    def test_a_signal_ends_indexing(self) -> None:
        (self.folder / "t.xyz").write_text(("100000\n\n" + "Ar 1 2 3\n" * 100_000) * 20)
        # Indexing would get to the missing file after 100 GB.
        process = self.start(GOFR, *["t.xyz"] * 5000, "missing.xyz", "-o", "g.json")
        self.wait_for_handlers(process.pid)
        process.terminate()
        self.assertIn("before it finished a frame", self.end(process, 4)[1])
        self.assertEqual(self.names(), ["t.xyz"])

    def test_a_later_ctrl_c_ends_a_run_that_is_stuck(self) -> None:
        unread, full = os.pipe()
        self.addCleanup(os.close, unread)
        self.addCleanup(os.close, full)
        os.set_blocking(full, False)
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(full, bytes(4096))
        os.set_blocking(full, True)
        process = self.start(GOFR, self.deck, "--backend", "serial", stderr=full)
        self.addCleanup(process.kill)
        self.wait_for_handlers(process.pid)
        for number in (signal.SIGINT, signal.SIGINT, signal.SIGTERM):
            process.send_signal(number)
            time.sleep(0.01)
        time.sleep(1.5)
        self.assertIsNone(process.poll())
        process.send_signal(signal.SIGINT)
        self.end(process, -signal.SIGINT)


if __name__ == "__main__":
    unittest.main()
