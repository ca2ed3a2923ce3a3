"""scripts/exercise with the course's solution and with wrong ones: exercise_test.py MODEL"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODEL = sys.argv.pop(1)

# As the lanes of a warp would, both threads read their bins before either writes.
IN_STEP = """for (int j = i + 1; j < n; j += 2) {
      const int a = bin_of(atoms[i], atoms[j], lattice, bins);
      const int b = j + 1 < n ? bin_of(atoms[i], atoms[j + 1], lattice, bins) : bins.count;
      const auto seen = b < bins.count ? histogram[b] : 0;
      if (a < bins.count) histogram[a] += 1;
      if (b < bins.count) histogram[b] = seen + 1;
    }
    for (int j = n; j < n; ++j)"""
# As the blocks of a GPU would, all threads read their bins before any writes.
ALL_AT_ONCE = "histogram[bin] = 1"
LEFT_OVER = "static unsigned k = 0; histogram[0] += ++k; if (bin < bins.count)"
NOW_AND_THEN = "static unsigned k = 0; if (bin < bins.count && ++k % 1009 != 0)"

MISTAKES = [
    ("j = i + 1", "j = i", "has 2 atoms", "paired with itself"),
    ("j = i + 1", "j = 0", "has 2 atoms", "from both ends"),
    ("j < n", "j < n && j < 256", "has 257 atoms", "pairs are left out"),
    ("histogram[bin] += 1", "histogram[bin] += 0", "should have", "nothing is counted"),
    ("histogram[bin]", "histogram[bin / 2]", "should have", "the wrong bins"),
    ("bin < bins.count", "bin < bins.count - 1", "should have", "the last bin is left out"),
    ("if (bin < bins.count)", "", "failed", "wrote past the histogram"),
    ("for (int j = i + 1; j < n; ++j)", IN_STEP, "a race", "the loss goes away"),
    ("histogram[bin] += 1", ALL_AT_ONCE, "a race", "the loss goes away"),
    ("if (bin < bins.count)", LEFT_OVER, "not start as zeros", "change from run to run"),
    ("histogram[bin]", "histogram[bin + 1]", "wrote past the histogram", "run from 0"),
    ("if (bin < bins.count)", NOW_AND_THEN, "a race", "change from run to run"),
    ("histogram[bin]", "histogram[bin + (1L << 44)]", "crashed", "past an array"),
]


class Exercise(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        # Below build/, the compiler's cache serves it.
        (ROOT / "build").mkdir(exist_ok=True)
        folder = tempfile.TemporaryDirectory(dir=ROOT / "build")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.welcome = cls.run_script().stdout
        (cls.kernel,) = cls.folder.glob("kernel.*")
        cls.start = cls.kernel.read_text()

    @classmethod
    def run_script(cls, *options, model=MODEL):
        command = [ROOT / "scripts/exercise", model, cls.folder, *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def check(self, source, status, *phrases):
        self.kernel.write_text(source)
        done = self.run_script()
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stdout)
        self.assertEqual(self.kernel.read_text(), source)

    def test_the_start_is_right_and_names_its_lesson(self):
        self.assertTrue(Path(self.welcome.split("with ")[1].split(" beside")[0]).is_file())
        self.check(self.start, 0, "counts are right", "ran on the CPU", "yours", "naive", "tiled")

    def test_the_solution_is_right(self):
        solution = ROOT / "docs/course/solutions" / (MODEL + self.kernel.suffix)
        self.check(solution.read_text(), 0, "counts are right")

    def test_each_mistake_is_named(self):
        # All the models share the checker, so one of them meets all its cases.
        for old, new, *phrases in MISTAKES if MODEL == "stdpar" else MISTAKES[:1]:
            with self.subTest(new):
                self.check(self.start.replace(old, new), 3, *phrases)

    def test_what_does_not_build_is_said_so(self):
        self.check(self.start.replace("bin_of", "bin of"), 1, "does not build")

    def test_options_reach_cmake_and_fast_math_is_refused(self):
        flags = "-DCMAKE_Fortran_FLAGS=" if "fortran" in MODEL else "-DCMAKE_CXX_FLAGS="
        self.addCleanup(self.run_script, flags)
        self.assertIn("IEEE arithmetic", self.run_script(flags + "-Ofast").stderr)

    def test_an_unknown_model_gets_the_list(self):
        done = self.run_script(model="fortran-cuda")
        self.assertEqual(done.returncode, 2)
        self.assertIn("fortran-openacc", done.stderr)


if __name__ == "__main__":
    unittest.main()
