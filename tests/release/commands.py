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

# Each is recorded twice: complete as NAME.json, and interrupted as NAME.part.json.
LONG_RUNS = {
    "plain": f"{WATER} {FEW} --blocks 3",
    "partials": f"{WATER} {FEW} --blocks 2 --ref water --partials element --exclude residue"
    " --structure-factor",
    "selections": f"{WATER} -n index.ndx {FEW} --blocks 2 --sel 'group Ions' --sel 'z < 20'"
    " --norm product --cell 25 25 25",
    "bootcamp": "md.xtc --bootcamp --rmax 8 --bins 8 --blocks 2 --stop 50",
    "all-images": f"{WATER} --ref 'name OW' --all-images --rmax 14 --bins 7 --blocks 2",
}

# The files that each writes, and its standard output, are in recorded/NAME/. An entry may read the
# recordings of those above it, and `&&` joins commands.
COMMANDS = {
    "defaults": "dimers.lammpstrj --stop 1 -o g.xvg",
    "formats": f"{OXYGEN} --stop 8 --structure-factor --blocks 2"
    " -o g.dat -o g.csv -o g.xvg -o g.svg --output g.json",
    "several": "md.xtc --topology md.gro --index index.ndx --ref 'group Water_oxygens' --rmax 4.2"
    " --bin-width 0.5 --sel 'resname NA CL' --sel 'name HW*' --exclude residue --step 10"
    " -o g.dat -o g.csv -o g.xvg -o g.svg",
    "slice": f"argon.dcd {FEW} --start -9 --stop -2 --step 3 --norm product",
    "one-frame": f"brine.gro {FEW} --stop 1 --norm pairs -o g.dat -o g.csv -o g.json",
    "joined": f"brine.xtc brine.trr -s brine.psf {FEW} --exclude molecule --blocks 2 -o g.json",
    "bonds": f"brine.dcd -s brine.prmtop {FEW} --exclude bonds:1 --ref 'mass > 0.5'",
    "cell": f"dimers.xyz --format xyz {FEW} --cell 13 14 15",
    "skewed-cell": f"--cell 14 15 16 80 75 100 dimers.xyz {FEW} --blocks 1 -o g.json",
    "by-name": f"brine.pdb {FEW} --ref 'name OW HW1' --partials name",
    "by-type": f"{DIMERS} --partials type --exclude none",
    "by-resname": f"brine.gro {FEW} --partials resname -o g.xvg",
    "com-residue": f"{WATER} {FEW} --stop 2 --ref water --com residue --blocks 1 -o g.json",
    "com-molecule": f"{DIMERS} --com molecule",
    "expression": f"{WATER} {FEW} --stop 2 --ref 'resid 1:90 and not (element H or index 0 to 9)'"
    " --sel '5 < x <= 20 and prop y > 3 and not protein'",
    "serial": f"{DIMERS} --backend serial --kernel naive --threads 1 --devices host --verify"
    " --blocks 1 -o g.json --save-every 0",
    "simd": f"{DIMERS} --backend simd --kernel tuned --threads 2 --devices all --verify-frames 2"
    " --blocks 1 -o g.json",
    "first-of-resumed": f"{DIMERS} --blocks 1 -o g.json --resume g.json",
    "bootcamp-defaults": "argon.dcd --bootcamp",
    "info": "info brine.xtc brine.trr -s brine.psf",
    "info-format": "info dimers.xyz --format xyz --topology dimers.data",
    "generate": "generate bootcamp --frames 2 -o deck.dcd && generate short --frames 1 --output"
    " short.dcd && deck.dcd --rmax 6 --bins 6",
    "merged": f"{OXYGEN} --start 8 --stop 12 --structure-factor --blocks 1 -o new.json"
    " && merge recorded/formats/g.json new.json -o g.json",
    "merged-again": f"{OXYGEN} --start 20 --stop 24 --structure-factor --blocks 2 -o new.json"
    " && merge recorded/merged/g.json new.json --blocks 2 --output g.json -o g.csv",
    "merged-incomplete": "merge recorded/plain.part.json",
    "merged-from-memory": "merge recorded/cpp/one.json -o g.json -o g.csv",
    "merged-bootcamp": "merge recorded/bootcamp.json",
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
    (2, "--verify", "md.xtc --all-images --verify"),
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
    (1, "--bins", f"{WATER} --rmax 6 --bins 7 --blocks 3 --resume recorded/plain.part.json"),
    (1, "--ref", "merge recorded/plain.json recorded/all-images.json"),
    (1, "plain.part.json", "merge recorded/plain.json recorded/plain.part.json"),
    (1, "md.gro", "merge md.gro"),
    (2, "--blocks", "merge recorded/plain.json --blocks 0"),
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
