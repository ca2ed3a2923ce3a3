"""Writes the long files of the benchmark of breadth. It needs only Python's own library."""

import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_STEP = 8
_PACKED_SIZE = 88


def write_long_xtc(short: Path, long: Path, size: float) -> int:
    """Repeats the frames up to about `size` bytes, and returns how many there then are.

    Their clock runs on, since gofr counts a true repeat once.
    """
    data = bytearray(short.read_bytes())
    starts, at = [], 0
    while at < len(data):
        starts.append(at)
        (packed,) = struct.unpack_from(">I", data, at + _PACKED_SIZE)
        at += _PACKED_SIZE + 4 + (packed + 3) // 4 * 4
    copies = max(round(size / len(data)), 60 // len(starts) + 1)
    with long.open("wb") as file:
        for copy in range(copies):
            for frame, start in enumerate(starts, copy * len(starts)):
                struct.pack_into(">if", data, start + _STEP, frame, frame)
            file.write(data)
    return copies * len(starts)


@dataclass(frozen=True)
class Gas:
    """Random points at the density of water, with two hydrogens for each oxygen."""

    atoms: int
    seed: int

    @property
    def side(self) -> float:
        return round(float((self.atoms / 0.1) ** (1 / 3)), 3)

    def points(self) -> list[tuple[int, str, float, float, float]]:
        draw, side = random.Random(self.seed).uniform, self.side
        return [
            (i + 1, "OHH"[i % 3], draw(0, side), draw(0, side), draw(0, side))
            for i in range(self.atoms)
        ]


# A format gives a frame's head, from its number and the number of frames, and its body, which
# serves many frames. The first head includes the file's own.
Frame = tuple[Callable[[int, int], bytes], bytes]


def _text(head: str, lines: list[str], tail: str = "") -> Frame:
    return lambda step, _: head.format(step).encode(), ("\n".join(lines) + "\n" + tail).encode()


def dump(gas: Gas) -> Frame:
    lines = [f"{i} {1 + (name == 'H')} {x:g} {y:g} {z:g}" for i, name, x, y, z in gas.points()]
    random.Random(gas.seed).shuffle(lines)
    head = f"ITEM: TIMESTEP\n{{}}\nITEM: NUMBER OF ATOMS\n{gas.atoms}\nITEM: BOX BOUNDS pp pp pp\n"
    return _text(head + 3 * f"0 {gas.side}\n" + "ITEM: ATOMS id type x y z\n", lines)


def xyz(gas: Gas) -> Frame:
    lattice = " 0 0 0 ".join(3 * [str(gas.side)])
    lines = [f"{name} {x:.8f} {y:.8f} {z:.8f}" for _, name, x, y, z in gas.points()]
    return _text(f'{gas.atoms}\nLattice="{lattice}" Time={{}}\n', lines)


def gro(gas: Gas) -> Frame:
    lines = [
        f"{(i + 2) // 3:5}SOL  {name:>5}{i:5}{x / 10:8.3f}{y / 10:8.3f}{z / 10:8.3f}"
        for i, name, x, y, z in gas.points()
    ]
    return _text(f"gas t= {{}}\n{gas.atoms}\n", lines, 3 * f"{gas.side / 10:10.5f}" + "\n")


def pdb(gas: Gas) -> Frame:
    lines = [
        f"ATOM  {i:5}  {name}   SOL A{(i + 2) // 3 % 10000:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
        for i, name, x, y, z in gas.points()
    ]
    cell = "CRYST1" + 3 * f"{gas.side:9.3f}" + 3 * "  90.00" + " P 1\n"
    return _text("TITLE     gas t= {}\n" + cell + "MODEL        1\n", lines, "ENDMDL\n")


def xdatcar(gas: Gas) -> Frame:
    lines = ["".join(f"{v / gas.side:12.8f}" for v in point[2:]) for point in gas.points()]
    head = f"gas\n{gas.side}\n1 0 0\n0 1 0\n0 0 1\nO\n{gas.atoms}\nDirect configuration= {{}}\n"
    return _text(head, lines)


def trr(gas: Gas) -> Frame:
    def head(step: int, _frames: int) -> bytes:
        sizes = [0, 0, 36, 0, 0, 0, 0, 12 * gas.atoms, 0, 0, gas.atoms, step, 0]
        return struct.pack(">3i12s13i2f", 1993, 13, 12, b"GMX_trn_file", *sizes, step, 0)

    box = [gas.side / 10 * (k % 4 == 0) for k in range(9)]
    values = box + [v / 10 for point in gas.points() for v in point[2:]]
    return head, struct.pack(f">{len(values)}f", *values)


def _coordinates(gas: Gas, order: str, shift: float = 0) -> bytes:
    values = [v - shift for point in gas.points() for v in point[2:]]
    return struct.pack(f"{order}{len(values)}f", *values)


def netcdf(gas: Gas) -> Frame:
    """Amber's conventions, with offsets of 64 bits."""

    def numbers(*values: int) -> bytes:
        return struct.pack(f">{len(values)}i", *values)

    def name(text: str) -> bytes:
        return numbers(len(text)) + text.encode() + bytes(-len(text) % 4)

    def header(frames: int, start: int) -> bytes:
        lengths = {"frame": 0, "atom": gas.atoms, "spatial": 3}
        # Each variable has its dimensions, its type and its bytes in a frame.
        variables = {
            "time": ([0], 5, 4),
            "cell_lengths": ([0, 2], 6, 24),
            "cell_angles": ([0, 2], 6, 24),
            "coordinates": ([0, 1, 2], 5, 12 * gas.atoms),
        }
        text = b"CDF\2" + numbers(frames, 10, len(lengths))
        text += b"".join(name(key) + numbers(length) for key, length in lengths.items())
        text += numbers(12, 1) + name("Conventions") + numbers(2) + name("AMBER")
        text += numbers(11, len(variables))
        for key, (shape, kind, size) in variables.items():
            text += name(key) + numbers(len(shape), *shape, 0, 0, kind, size, 0, start)
            start += size
        return text

    def head(step: int, frames: int) -> bytes:
        first = header(frames, len(header(frames, 0))) if step == 0 else b""
        return first + struct.pack(">f6d", step, *3 * [gas.side], 90, 90, 90)

    return head, _coordinates(gas, ">")


def gsd(gas: Gas) -> Frame:
    """HOOMD's schema, in version 2 of the file layer."""
    # Each chunk has its rows, its columns, its type and its bytes.
    chunks = {
        "configuration/step": (1, 1, 4, 8),
        "configuration/box": (6, 1, 9, 24),
        "particles/N": (1, 1, 3, 4),
        "particles/position": (gas.atoms, 3, 9, 12 * gas.atoms),
    }

    def header(frames: int) -> bytes:
        entries = frames * len(chunks)
        places = (0x65DF65DF65DF65DF, 384, entries, 256, 2)
        parts = [struct.pack("<5Q2I64s64s80x", *places, 0x10004, 0x20000, b"gofr", b"hoomd")]
        parts.append("\0".join(chunks).encode().ljust(128, b"\0"))
        at = 384 + 32 * entries
        for frame in range(frames):
            for number, (rows, columns, kind, size) in enumerate(chunks.values()):
                parts.append(struct.pack("<2QqIHBx", frame, rows, at, columns, number, kind))
                at += size
        return b"".join(parts)

    def head(step: int, frames: int) -> bytes:
        first = header(frames) if step == 0 else b""
        return first + struct.pack("<Q6fI", step, *3 * [gas.side], 0, 0, 0, gas.atoms)

    return head, _coordinates(gas, "<", gas.side / 2)


def write_gas(path: Path, form: Callable[[Gas], Frame], atoms: int, size: float) -> None:
    """Writes about `size` bytes. The frames take turns at a few sets of positions."""
    frames = [form(Gas(atoms, seed)) for seed in range(3)]
    count = max(2, round(size / len(frames[0][1])))
    with path.open("wb") as file:
        for step in range(count):
            head, body = frames[step % len(frames)]
            file.write(head(step, count) + body)
