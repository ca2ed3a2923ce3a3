"""The command lines that are pinned, and how one is run."""

import hashlib
import shlex
import subprocess
import tempfile
from pathlib import Path

import pins

WATER = "md.xtc -s md.gro"
FEW = "--rmax 6 --bins 6"
OXYGEN = f"{WATER} --ref 'name OW' --rmax 6 --bins 12"
DIMERS = "dimers.lammpstrj -s dimers.data --rmax 5 --bins 5"

# Version 0.1.0 stored each of these twice: whole as NAME.json, and interrupted as NAME.part.json.
LONG_RUNS = {
    "plain": f"{WATER} {FEW} --blocks 3",
    "partials": f"{WATER} {FEW} --blocks 2 --ref water --partials element --exclude residue"
    " --structure-factor",
    "selections": f"{WATER} -n index.ndx {FEW} --blocks 2 --sel 'group Ions' --sel 'z < 20'"
    " --norm product --cell 25 25 25",
    "bootcamp": "md.xtc --bootcamp --rmax 8 --bins 8 --blocks 2 --stop 50",
    "all-images": f"{WATER} --ref 'name OW' --all-images --rmax 14 --bins 7 --blocks 2",
}

PEPTIDE = "peptide.xtc -s peptide.gro --ref 'protein and not name H*' --sel 'name OW' --stop 6"
SODIUM = f"{WATER} --ref 'resname NA' --sel 'name OW' --stop 12 --blocks 2"
GLASS = "glass.lammpstrj --rmax 6 --bins 12 --blocks 2"
TABLES = "-o g.dat -o g.csv -o g.json"

# The files that each writes, and its table on standard output, are in recorded/NAME/. An entry may
# read the recordings of those above it, and `&&` joins commands.
COMMANDS = {
    "plain": f"{OXYGEN} --stop 8 --blocks 2 {TABLES} -o g.xvg -o g.svg",
    "structure-factor": f"{WATER} --ref 'name OW' --bins 30 --blocks 2 --structure-factor"
    f" --temperature 298 {TABLES} -o g.sq",
    "several": "md.xtc --topology md.gro --index index.ndx --ref 'group Water_oxygens' --rmax 4.2"
    " --bin-width 0.5 --sel 'resname NA CL' --sel 'name HW*' --exclude residue --step 10"
    f" --blocks 2 {TABLES} -o g.xvg",
    "partials": f"{WATER} {FEW} --stop 4 --blocks 2 --ref water --partials element"
    f" --exclude residue --structure-factor {TABLES}",
    "each": f"{WATER} --ref 'resid 493:495' --sel 'name OW' --stop 6 --blocks 2 --rmax 4 --bins 4"
    f" --each atom --cutoff 3.15 {TABLES}",
    "windows": f"{SODIUM} --rmax 4 --bins 4 --windows 2 --cutoff 3.15 {TABLES}",
    "cutoff": f"{SODIUM} --rmin 2 --rmax 5 --bin-width 0.25 --cutoff 3.15 --temperature 298"
    f" {TABLES} -o g.svg --plot g,pmf,distribution",
    "surface": f"{PEPTIDE} --surface --cutoff 3.5 --rmax 10 --bins 10 --blocks 2 {TABLES}",
    "surface-each": f"{PEPTIDE} --surface --each residue --cutoff 3.5 --rmax 6 --bins 3 -o g.csv",
    "plane": "bilayer.xtc -s bilayer.gro --ref 'name HEAD and z > 44' --plane xy --rmax 20"
    f" --bins 10 --stop 8 --blocks 2 {TABLES}",
    "weights": f"{GLASS} --weights neutron --qmax 3 --lorch {TABLES} -o g.sq -o g.gr",
    "weights-windows": f"{GLASS} --weights xray --qmax 2 --windows 2 -o g.sq -o g.gr -o g.json",
    "all-images": f"{WATER} --ref 'name OW' --all-images --rmax 14 --bins 7 --stop 4 --blocks 2"
    f" {TABLES}",
    "times": f"{WATER} {FEW} --begin 30 --end 0.034ns --norm product --blocks 1 -o g.json",
    "slice": f"argon.dcd {FEW} --start -9 --stop -2 --step 3",
    "one-frame": f"brine.gro {FEW} --stop 1 {TABLES}",
    "bonds": f"brine.dcd -s brine.prmtop {FEW} --exclude bonds:1 --ref 'mass > 0.5'",
    "cell": f"--cell 14 15 16 80 75 100 dimers.xyz --format xyz --unit A --frame-time 2fs {FEW}"
    " --drop-repeats --blocks 1 -o g.json",
    "types": f"{DIMERS} --types 1=Si,2=O --partials name --exclude molecule",
    "com": f"{WATER} {FEW} --stop 2 --ref water --com residue --com-weights equal",
    "expression": f"{WATER} {FEW} --stop 2 --ref 'resid 1:90 and not (element H or index 0 to 9)'"
    " --sel 'name OW and same residue as (around 6 resname NA)'",
    "execution": f"{DIMERS} --backend serial --kernel naive --threads 1 --devices host --verify"
    " --blocks 1 -o g.json --resume g.json --save-every 0 --quiet --sketch",
    "bootcamp": "argon.dcd --bootcamp --bins 20",
    "generate": "generate short --frames 1 -o deck.dcd && deck.dcd --rmax 6 --bins 6",
    "merged": f"{OXYGEN} --start 8 --stop 12 --blocks 1 -o new.json"
    " && merge recorded/plain/g.json new.json --blocks 2 -o g.json",
    "merged-weights": "merge recorded/weights/g.json --weights xray --isotopes O=O2- --qmax 2"
    " --no-lorch -o g.sq -o g.gr",
}

# The exit code, what the message must name if anything, and the command line.
REFUSALS = [
    (2, "--nonsense", "md.xtc --nonsense"),
    (2, "TRAJECTORY", "--rmax 5"),
    (2, "--rmax", "md.xtc --rmax far"),
    (2, "-1", "md.xtc --rmax -1"),
    (1, "--all-images", "md.xtc --rmax 20"),
    (2, "", "md.xtc --bins 0"),
    (2, "", "md.xtc --bin-width 0"),
    (2, "--bin-width", "md.xtc --bins 5 --bin-width 1"),
    (2, "", "md.xtc --step 0"),
    (1, "--start", "md.xtc --start 50"),
    (2, "--blocks", "md.xtc --blocks 0"),
    (2, "--cell", "md.xtc --cell 30 30"),
    (1, "--cell", "dimers.xyz"),
    (2, "--norm", "md.xtc --norm other"),
    (2, "other", "md.xtc --format other"),
    (2, "", f"{WATER} --ref 'name OW and'"),
    (1, "name XX", f"{WATER} --sel 'name XX'"),
    (1, "-s", "md.xtc --ref 'name OW'"),
    (1, "-n", f"{WATER} --ref 'group Ions'"),
    (2, "--partials", f"{WATER} --partials name --sel all"),
    (2, "--exclude", f"{WATER} --exclude bonds:0"),
    (2, "--com", f"{WATER} --com atom"),
    (2, "--norm", "md.xtc --bootcamp --norm pairs"),
    (2, "--bootcamp", f"{WATER} --bootcamp --exclude residue"),
    (2, "--verify-frames", "md.xtc --verify-frames 0"),
    (2, "other", "md.xtc --backend other"),
    (2, "--kernel", "md.xtc --kernel other"),
    (2, "--threads", "md.xtc --threads 0"),
    (2, "--devices", "md.xtc --devices first"),
    (1, "serial", "md.xtc --backend serial --devices 0,1"),
    (2, "--save-every", "md.xtc --save-every 1"),
    (2, "g.txt", "md.xtc -o g.txt"),
    (1, "absent.xtc", "absent.xtc"),
    (1, "brine.gro", "md.xtc -s brine.gro"),
    (1, "absent.json", "md.xtc --resume absent.json"),
    (1, "--bins", f"{WATER} --rmax 6 --bins 7 --blocks 3 --resume stored/plain.part.json"),
    (1, "--ref", "merge stored/plain.json stored/all-images.json"),
    (1, "plain.part.json", "merge stored/plain.json stored/plain.part.json"),
    (1, "md.gro", "merge md.gro"),
    (2, "--blocks", "merge stored/plain.json --blocks 0"),
    (2, "other", "generate other -o deck.dcd"),
    (2, "deck.xtc", "generate short -o deck.xtc"),
    (1, "absent.xtc", "info absent.xtc"),
]


def run(program: str, line: str, status: int = 0) -> tuple[dict[str, str], str]:
    """The new files by name, standard output among them; and standard error."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pins.furnish(folder)
        inputs = set(folder.iterdir())
        for command in line.split("&&"):
            words = [program, *shlex.split(command)]
            done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8")
            if done.returncode != status:
                raise AssertionError(f"'{command}' exits with {done.returncode}: {done.stderr}")
        files = {}
        for path in set(folder.iterdir()) - inputs:
            if path.suffix == ".dcd":
                files[f"{path.name}.sha256"] = hashlib.sha256(path.read_bytes()).hexdigest() + "\n"
            else:
                files[path.name] = path.read_text("utf-8")
    if done.stdout:
        files["stdout" + {"#": ".dat", "{": ".json"}.get(done.stdout[0], ".txt")] = done.stdout
    return files, done.stderr


def layout_of(program: str, line: str) -> dict[str, list[str]]:
    """The files that a command writes, with the names of their columns if they are tables."""
    parsed = {name: pins.parse(name, text) for name, text in run(program, line)[0].items()}
    return {name: content.get("names", []) for name, content in parsed.items()}
