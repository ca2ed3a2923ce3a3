"""Made recorded/ from 0.2.0: record.py GOFR CPP_PROGRAM DOCS, run by the Python that has it."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

import program
from commands import COMMANDS, layout_of, run
from pins import RECORDED, furnish

GOFR, CPP_PROGRAM = (str(Path(path).resolve()) for path in sys.argv[1:3])
DOCS = Path(sys.argv[3])


def store(name: str, text: str) -> None:
    (RECORDED / name).parent.mkdir(exist_ok=True)
    (RECORDED / name).write_text(text, "utf-8")


def store_json(name: str, content: dict) -> None:
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()]
    store(name, "{\n" + ",\n".join(lines) + "\n}\n")


def record_examples() -> None:
    """Takes the commands and the Python examples from the release's own docs."""
    pages = "".join((DOCS / page).read_text("utf-8") for page in ("cookbook.md", "scattering.md"))
    lines: list[str] = []
    for line in re.findall(r"^\$ gofr (.*)", pages, re.MULTILINE):
        # A merge reads what the command before it wrote.
        lines.append(f"{lines.pop()} && {line}" if line.startswith("merge") else line)
    store_json("examples.json", {line: layout_of(GOFR, line) for line in lines})
    text = (DOCS / "python.md").read_text("utf-8")
    store("examples.txt", "".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL)))


def record_programs() -> None:
    for name, line in (COMMANDS | {"cpp": ""}).items():
        for file, text in run(CPP_PROGRAM if name == "cpp" else GOFR, line)[0].items():
            store(f"{name}/{file}", text)
    options = {}
    for command in ("", "info", "backends", "generate", "merge"):
        text = run(GOFR, f"{command} --help")[0]["stdout.txt"]
        options[command] = ",".join(re.findall(r"^  (-\S+)", text, re.MULTILINE)).split(",")
    store_json("options.json", options)


def record_package() -> None:
    for part in program.PARTS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            furnish(Path())
            store_json(f"python/{part.__name__}.json", program.seen(part()))


RECORDED.mkdir()  # Fails if there are recordings, which are never made again.
record_examples()
record_programs()
record_package()
