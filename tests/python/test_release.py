"""The package does what version 0.1.0 did. tests/release holds the program and the recordings."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "release"))
import pins
import program


@pytest.mark.parametrize("part", program.PARTS, ids=lambda part: part.__name__)
def test_the_program_sees_what_it_saw(part):
    pins.furnish(Path())
    pinned = pins.read(pins.RECORDED / "python" / f"{part.__name__}.json")
    pins.require_same(program.seen(part()), pinned)
