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


# A format gives a frame's head, from its number, and its body, which serves many frames.
Frame = tuple[Callable[[int], bytes], bytes]


def _text(head: str, lines: list[str], tail: str = "") -> Frame:
    return lambda step: head.format(step).encode(), ("\n".join(lines) + "\n" + tail).encode()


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
    def head(step: int) -> bytes:
        sizes = [0, 0, 36, 0, 0, 0, 0, 12 * gas.atoms, 0, 0, gas.atoms, step, 0]
        return struct.pack(">3i12s13i2f", 1993, 13, 12, b"GMX_trn_file", *sizes, step, 0)

    box = [gas.side / 10 * (k % 4 == 0) for k in range(9)]
    values = box + [v / 10 for point in gas.points() for v in point[2:]]
    return head, struct.pack(f">{len(values)}f", *values)


def write_gas(path: Path, form: Callable[[Gas], Frame], atoms: int, size: float) -> None:
    """Writes about `size` bytes. The frames take turns at a few sets of positions."""
    frames = [form(Gas(atoms, seed)) for seed in range(3)]
    with path.open("wb") as file:
        for step in range(max(2, round(size / len(frames[0][1])))):
            head, body = frames[step % len(frames)]
            file.write(head(step) + body)
