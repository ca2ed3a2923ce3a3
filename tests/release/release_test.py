"""Holds the programs to their recordings: release_test.py PROGRAM CommandLine|Cpp"""

import json
import re
import sys
import unittest
from pathlib import Path
from typing import Any

import pins
from commands import COMMANDS, LONG_RUNS, REFUSALS, layout_of, run

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
FIRST = pins.FREE_OF_FIRST_RELEASE


def require_recorded(name: str, line: str) -> None:
    got = {file: pins.parse(file, text) for file, text in run(PROGRAM, line)[0].items()}
    pinned = {path.name: pins.read(path) for path in (pins.RECORDED / name).iterdir()}
    pins.require_same(got | {"files": sorted(got)}, pinned | {"files": sorted(pinned)}, name)


def result_of(line: str) -> Any:
    return json.loads(run(PROGRAM, f"{line} -o g.json")[0]["g.json"])


def totals(result: Any) -> Any:
    rdfs = [[rdf.get(key) for key in ("counts", "excluded", "g", "n")] for rdf in result["rdfs"]]
    return [result["frames"], result["complete"], rdfs]


def names(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


class CommandLine(unittest.TestCase):
    def test_commands_write_what_they_wrote(self) -> None:
        for name, line in COMMANDS.items():
            with self.subTest(name):
                require_recorded(name, line)

    def test_the_commands_of_the_docs_write_the_same_files_and_columns(self) -> None:
        for line, layout in pins.read(pins.RECORDED / "examples.json").items():
            with self.subTest(line):
                pins.require_same(layout_of(PROGRAM, line), layout)

    def test_results_of_the_second_release_open_whole(self) -> None:
        for path in pins.RECORDED.glob("*/g.json"):
            with self.subTest(name := path.parent.name):
                got = result_of(f"merge recorded/{name}/g.json")
                pins.require_same(got, pins.read(path), f"{name}/g.json")

    def test_refusals_keep_their_code_name_the_culprit_and_write_nothing(self) -> None:
        for status, culprit, line in REFUSALS:
            with self.subTest(line):
                files, message = run(PROGRAM, line, status)
                self.assertEqual(files, {})
                self.assertTrue(names(message, culprit) if culprit else message, message)

    def test_running_loading_and_resuming_give_the_stored_result(self) -> None:
        for name, line in LONG_RUNS.items():
            pinned = pins.read(pins.STORED / f"{name}.json")
            for way in (
                line,
                f"merge stored/{name}.json",
                f"{line} --resume stored/{name}.json",
            ):
                with self.subTest(way):
                    pins.require_same(result_of(way), pinned, f"{name}.json", FIRST)

    def test_an_interrupted_run_resumes_to_the_result_of_a_plain_one(self) -> None:
        for name, line in LONG_RUNS.items():
            with self.subTest(name):
                pinned = pins.read(pins.STORED / f"{name}.json")
                got = result_of(f"{line} --resume stored/{name}.part.json")
                pins.require_same(totals(got), totals(pinned), tolerance=1e-12)
                # The part was counted by the slowest kernel, to leave time for a signal.
                del pinned["backend"], pinned["kernel"]
                # The sums were added in another order, and an error bar magnifies their last bits.
                pins.require_same(got, pinned, f"{name}.json", FIRST, tolerance=1e-9)

    def test_an_interrupted_result_merges_with_the_rest_of_its_frames(self) -> None:
        for name, line in LONG_RUNS.items():
            with self.subTest(name):
                part = f"stored/{name}.part.json"
                done = pins.read(pins.HERE / part)["frames"]
                got = result_of(f"{line} --start {done} -o rest.json && merge {part} rest.json")
                pins.require_same(totals(got), totals(pins.read(pins.STORED / f"{name}.json")))

    def test_help_lists_every_option_of_its_command(self) -> None:
        for command, options in pins.read(pins.RECORDED / "options.json").items():
            text = run(PROGRAM, f"{command} --help")[0]["stdout.txt"]
            self.assertEqual([option for option in options if not names(text, option)], [])

    def test_version_and_backends(self) -> None:
        self.assertRegex(run(PROGRAM, "--version")[0]["stdout.txt"], r"^gofr \d+\.\d+\.\d+\S*\n$")
        listed = run(PROGRAM, "backends")[0]["stdout.txt"]
        self.assertEqual(re.findall(r"^\w+", listed, re.MULTILINE)[:2], ["serial", "simd"])


class Cpp(unittest.TestCase):
    def test_the_program_prints_and_saves_what_it_did(self) -> None:
        require_recorded("cpp", "")


if __name__ == "__main__":
    unittest.main()
