"""Made recorded/ from version 0.1.0: record.py GOFR CPP_PROGRAM, run by the Python that has it."""

import json
import os
import pickle
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import program
from commands import COMMANDS, LONG_RUNS, run
from pins import RECORDED, furnish

GOFR, CPP_PROGRAM = (str(Path(path).resolve()) for path in sys.argv[1:])


def store(name: str, content: str | bytes) -> None:
    (RECORDED / name).parent.mkdir(exist_ok=True)
    (RECORDED / name).write_bytes(content.encode() if isinstance(content, str) else content)


def interrupted(line: str) -> str:
    """Sends SIGTERM ever later, until a run has finished some of its frames but not all."""
    slowly = "" if "--all-images" in line else "--backend serial --kernel naive"
    words = shlex.split(f"{line} {slowly} --threads 1 -o g.json --save-every 0")
    for hundredths in range(5, 300):
        with tempfile.TemporaryDirectory() as folder:
            furnish(Path(folder))
            process = subprocess.Popen([GOFR, *words], cwd=folder, stderr=subprocess.DEVNULL)
            time.sleep(hundredths / 100)
            process.terminate()
            saved = Path(folder, "g.json")
            if process.wait() == 4 and saved.exists():
                text = saved.read_text("utf-8")
                if 5 < json.loads(text)["frames"] < 50:
                    return text
    raise RuntimeError(f"'{line}' was never caught in the middle")


def record_programs() -> None:
    for name, line in LONG_RUNS.items():
        store(f"{name}.json", run(GOFR, f"{line} -o g.json")[0]["g.json"])
        store(f"{name}.part.json", interrupted(line))
    for name, line in ({"cpp": ""} | COMMANDS).items():
        for file, text in run(CPP_PROGRAM if name == "cpp" else GOFR, line)[0].items():
            store(f"{name}/{file}", text)
    options = {}
    for command in ("", "info", "backends", "generate", "merge"):
        text = run(GOFR, f"{command} --help")[0]["stdout.txt"]
        options[command] = ",".join(re.findall(r"^  (-\S+)", text, re.MULTILINE)).split(",")
    store("options.json", json.dumps(options) + "\n")


def record_package() -> None:
    def in_fresh_folder(function):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            furnish(Path())
            return function()

    for name, value in in_fresh_folder(program.to_pickle).items():
        store(f"pickles/{name}.pickle", pickle.dumps(value, protocol=4))
    for part in program.PARTS:
        seen = program.seen(in_fresh_folder(part))
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in seen.items()]
        store(f"python/{part.__name__}.json", "{\n" + ",\n".join(lines) + "\n}\n")


RECORDED.mkdir()  # Fails if there are recordings, which are never made again.
record_programs()
record_package()
