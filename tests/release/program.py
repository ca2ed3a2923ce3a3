"""A user's program with the names and keywords that the docs of version 0.2.0 give.

It runs in a folder that `pins.furnish` has filled. Each function of `PARTS` returns what it saw.
"""

import pickle
import warnings
from pathlib import Path

import MDAnalysis
import numpy as np
import pins
from matplotlib.figure import Figure

import gofr
from gofr.mdanalysis import InterRDF, InterRDF_s

ATTRIBUTES = {
    "Shell": "peak_r peak_g minimum_r minimum_g coordination coordination_error",
    "Cutoff": "r coordination coordination_error distribution coordination_reverse"
    " coordination_reverse_error distribution_reverse",
    "Bulk": "density start",
    "Window": "number frames times",
    "Species": "name scatters_as concentration f",
    "Curves": "ref sel counts g g_error n n_error n_reverse density kb kb_error excluded"
    " g_excluded n_excluded s s_error pair_entropy pair_entropy_error first_shell kb_limit"
    " kb_limit_error cell_corrected r q site window s_fz s_fz_error pmf pmf_error cutoff bulk",
    "Total": "weights q s s_error f f_error r g g_error reduced_g reduced_g_error divisor density"
    " species windows window",
    "Result": "rdfs r edges q frames complete times total",
    "RDF": "r edges g g_error n counts frames",
}
WATER = {"trajectory": "md.xtc", "topology": "md.gro"}
DIMERS = {"trajectory": "dimers.lammpstrj", "topology": "dimers.data", "rmax": 5, "bins": 4}
CUBE = [10, 10, 10]


def seen(value):
    """As plain lists, dicts and numbers. Arrays of floats stay floats, and integers integers."""
    for kind, names in ATTRIBUTES.items():
        if isinstance(value, getattr(gofr, kind)):
            return {name: seen(getattr(value, name)) for name in names.split()}
    if isinstance(value, dict):
        return {key: seen(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [seen(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def positions(seed, *shape):
    """Coordinates from -4 to 12. NumPy keeps this generator's numbers the same for good."""
    return np.random.RandomState(seed).uniform(-4, 12, (*shape, 3))


def oxygens(**keywords):
    return gofr.compute(**WATER, ref="name OW", rmax=6, bins=12, structure_factor=True, **keywords)


def from_files():
    calls = []
    one = oxygens(start=2, stop=20, step=3, blocks=2, progress=lambda *call: calls.append(call))
    serial = gofr.compute(
        **DIMERS, backend="serial", kernel="naive", threads=1, devices="host", verify=True
    )
    for extension in ("dat", "csv", "xvg", "svg", "json"):
        serial.save(Path(f"g.{extension}"))
    axes = Figure().add_subplot()
    return {
        "one": one,
        "its own": [one.g, one.g_error, one.n, one.counts, one.counts.dtype.name],
        "writeable": [one.g.flags.writeable, one.counts.flags.writeable],
        "progress": calls[-1],
        "ran": [serial.backend, bool(serial.device)],
        "times": {name: time >= 0 for name, time in serial.seconds.items()},
        "saved": {path.name: pins.read(path) for path in Path().glob("g.*")},
        "plot": [one.plot(ax=axes) is axes, axes.lines[0].get_ydata()],
        "new plot": one.plot().lines[0].get_xdata(),
        "notebook": pins.parse("g.svg", one._repr_svg_()),
        "several": gofr.compute(
            **WATER,
            index="index.ndx",
            ref="group Water_oxygens",
            sel=["group Ions", "name HW*"],
            exclude="residue",
            rmax=4,
            bin_width=1,
            norm="product",
            stop=4,
        ),
        "partials": gofr.compute(**DIMERS, partials="type", verify_frames=1, progress=False),
        "com": gofr.compute(**DIMERS, com="molecule", backend="simd", devices="all"),
        "all images": gofr.compute([Path("brine.xtc")], rmax=12, bins=4, all_images=True),
        "cell": gofr.compute("dimers.xyz", format="xyz", cell=np.diag([13, 14, 15]), bins=4),
        "bootcamp": gofr.compute("argon.dcd", bootcamp=True, bins=4),
    }


def analyses():
    sodium = {**WATER, "ref": "resid 493:494", "sel": "name OW", "rmax": 4, "bins": 4, "stop": 8}
    peptide = {"topology": "peptide.gro", "ref": "protein and not name H*", "sel": "name OW"}
    glass = {"trajectory": "glass.lammpstrj", "rmax": 6, "bins": 6, "qmax": 2}
    sites = gofr.compute(**sodium, each="atom", windows=2, cutoff=3, temperature=298)
    total = gofr.compute(**glass, weights="neutron", lorch=True, isotopes={"O": 5.8}, windows=2)
    table = sites.to_dataframe()
    return {
        "sites": sites,
        "table": {name: table[name].to_numpy() for name in ("r", "g", "counts", "site", "pmf")},
        "columns": list(table.columns),
        "total": total,
        "weighted again": gofr.merge(total, weights="xray", lorch=False).total.s,
        "surface": gofr.compute("peptide.xtc", **peptide, surface=True, rmax=10, bins=5, stop=4),
        "times": gofr.compute(**WATER, ref=np.arange(0, 90, 3), rmin=2, bins=4, begin="0.06ns"),
        "types": gofr.compute(**DIMERS, types={1: "Si", 2: "O"}, ref="element O", frame_time=2),
        "plots": [
            bool(axes.lines)
            for axes in (
                sites.plot("n", color="red"),
                sites.plot(quantity="pmf"),
                sites.rdfs[0].plot(),
                total.plot("s_fz"),
                total.total.plot(),
            )
        ],
    }


def from_arrays():
    empty = gofr.RDF(4.5, 3)
    one = gofr.RDF(rmax=4.5, bins=3, backend="simd", kernel="tuned", threads=2, devices="all")
    one.accumulate(positions(1, 40), CUBE)
    one.accumulate(positions(2, 4, 30).astype(np.float32), [11, 12, 13, 80, 75, 100], progress=True)
    one.accumulate(positions(3, 2, 30), [CUBE, [11, 12, 13]], periodic=False)
    two = gofr.RDF(4, bin_width=1, norm="product", backend="serial", kernel="naive", verify=True)
    two.accumulate(positions(4, 20), CUBE, positions(5, 2, 30))
    two.accumulate(
        positions=positions(6, 20).astype(int),
        cell=[[10, 0, 0], [2, 10, 0], [0, 0, 12]],
        others=positions(7, 30),
        periodic=[True, True, False],
    )
    far = gofr.RDF(12, 4, all_images=True, norm="pairs")
    far.accumulate(positions(8, 2, 20), CUBE)
    flat = gofr.RDF(4, 3, rmin=1, plane="xy", blocks=2, devices="host")
    flat.accumulate(positions(9, 3, 30)[..., :2], [10, 10])
    columns = {"types": [1, 2] * 10, "residues": np.arange(20) // 2}
    pairs = gofr.RDF(4, 2, topology=columns, com="residue", com_weights="equal", cutoff=2)
    pairs.accumulate(positions(10, 20).repeat(2, axis=0)[:20], CUBE)
    fed = {"empty": empty, "one": one, "two": two, "far": far, "flat": flat}
    return fed | {"result": two.result, "pairs": pairs.result}


def stored_results():
    fresh = gofr.RDF(4.5, 5, norm="product")
    fresh.accumulate(positions(9, 2, 40), CUBE)
    return {
        "interrupted": gofr.load("stored/partials.part.json"),
        "with files": gofr.merge([gofr.load("stored/merged.json")], oxygens(start=30, stop=34)),
        "with memory": gofr.merge("stored/memory.json", fresh.result, blocks=2),
    }


def faults():
    def raised(call):
        kinds = (gofr.UsageError, gofr.Error, FileNotFoundError, TypeError, AttributeError)
        try:
            call()
        except kinds as error:
            return next(kind.__name__ for kind in kinds if isinstance(error, kind)), str(error)
        return "nothing", ""

    rdf = gofr.RDF(4, 4)
    # Each with what its message must name.
    calls = [
        ("-1", lambda: gofr.RDF(-1, 4)),
        ("bins", lambda: gofr.RDF(4, 0)),
        ("bin_width", lambda: gofr.RDF(4, 4, bin_width=1)),
        ("norm", lambda: gofr.RDF(4, 4, norm="other")),
        ("threads", lambda: gofr.RDF(4, 4, threads=0)),
        ("device", lambda: gofr.compute(**DIMERS, backend="serial", devices=[0, 1])),
        ("positions", lambda: rdf.accumulate(np.zeros((5, 2)), CUBE)),
        ("positions", lambda: rdf.accumulate([["a"] * 3], CUBE)),
        ("cell", lambda: rdf.accumulate(positions(1, 5), [10, 10])),
        ("cell", lambda: rdf.accumulate(positions(1, 5), [5, 5, 5])),
        ("all_images", lambda: gofr.compute("md.xtc", rmax=20)),
        ("absent.xtc", lambda: gofr.compute("absent.xtc")),
        ("topology", lambda: gofr.compute("md.xtc", ref="name OW")),
        ("cell", lambda: gofr.compute("dimers.xyz")),
        ("step", lambda: gofr.compute("md.xtc", step=0)),
        ("partials", lambda: gofr.compute(**WATER, partials="name", sel="all")),
        ("rdfs", lambda: gofr.load("stored/partials.json").g),
        ("md.gro", lambda: gofr.load("md.gro")),
        ("blocks", lambda: gofr.merge("stored/plain.json", blocks=0)),
        ("ref", lambda: gofr.merge("stored/plain.json", "stored/all-images.json")),
    ]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rounded = gofr.RDF(4.2, bin_width=1)
    errors = (gofr.UsageError, gofr.NoDeviceError, gofr.VerificationError)
    return {
        "raised": [(kind, word, word in text) for word, f in calls for kind, text in [raised(f)]],
        "warned": [rounded.edges, [warning.category is gofr.InputWarning for warning in caught]],
        "bases": [issubclass(kind, gofr.Error) for kind in errors]
        + [issubclass(gofr.Error, ValueError), issubclass(gofr.InputWarning, UserWarning)],
    }


def names():
    return {
        "exported": dict.fromkeys(gofr.__all__ + gofr.mdanalysis.__all__, True),
        "version": isinstance(gofr.__version__, str),
        "backends": {name: len(gofr.backends()[name]) for name in ("serial", "simd")},
        "default bins": len(gofr.RDF(4).r),
    }


def inter_rdf():
    universe = MDAnalysis.Universe("md.gro", "md.xtc")
    select = universe.select_atoms
    oxygen, hydrogen, ions = select("name OW"), select("name HW*"), select("resname NA CL")
    waters, low = select("resid 1:60"), select("name OW and prop z < 10", updating=True)
    near = {"nbins": 6, "range": (0, 6)}
    jobs = {
        "defaults, past half the cell": InterRDF(ions, oxygen),
        "with itself": InterRDF(g1=oxygen, g2=oxygen, **near, verbose=False),
        "from 2": InterRDF(oxygen, oxygen, 5, (2, 7), "rdf", (1, 1)),
        "from off the grid": InterRDF(oxygen, hydrogen, nbins=7, range=(1.2345, 6.1)),
        "from below 0": InterRDF(oxygen, oxygen, nbins=5, range=(-1.5, 6), norm="none"),
        "edges": InterRDF(oxygen, ions, nbins=np.linspace(2, 5, 4), norm="density"),
        "blocks": InterRDF(oxygen, hydrogen, **near, exclusion_block=(1, 2), backend="simd"),
        "blocks that do not fit": InterRDF(oxygen, waters, **near, exclusion_block=(2, 5)),
        "residue": InterRDF(waters, waters, nbins=6, range=(0.7, 5), exclude_same="residue"),
        "segment": InterRDF(oxygen, ions, **near, exclude_same="segment", backend="OpenMP"),
        "overlapping": InterRDF(oxygen, waters, **near),
        "updating": InterRDF(low, oxygen, **near),
        "small cell": InterRDF(waters, waters, nbins=6, range=(3, 27), exclude_same="residue"),
        "tiny cell": InterRDF(ions, ions, nbins=6, range=(0, 60), exclusion_block=(1, 1)),
    }
    skewed = MDAnalysis.Universe("brine.pdb").atoms
    jobs["skewed"] = InterRDF(skewed, skewed, nbins=6, range=(0.5, 7))
    jobs["small skewed cell"] = InterRDF(skewed, skewed, nbins=6, range=(0.5, 12))
    lattice = MDAnalysis.Universe.empty(64, trajectory=True)
    lattice.atoms.positions = 2 * np.indices((4, 4, 4)).reshape(3, -1).T
    jobs["lattice without a box"] = InterRDF(lattice.atoms, lattice.atoms, 3, (1, 4), "none")
    found = {}
    for name, job in jobs.items():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results = job.run(step=17).results
        found[name] = {key: results[key] for key in ("bins", "edges", "count", "rdf")}
        found[name]["warns"] = any(warning.category is gofr.InputWarning for warning in caught)
    sites = InterRDF_s(universe, [[ions[:2], oxygen[:40]]], nbins=2, range=(0, 10)).run(step=17)
    return found | {"sites": [sites.results.count, sites.results.rdf, sites.get_cdf()]}


def unpickled():
    """What the pickles of version 0.1.0 hold, also after they have been fed further frames."""
    found = {}
    for path in Path("stored/pickles").iterdir():
        value = pickle.loads(path.read_bytes())
        found[path.stem] = seen(value)
        if isinstance(value, gofr.RDF):
            others = positions(11, 25) if path.stem == "two" else None
            value.accumulate(positions(10, 2, 30), CUBE, others)
            value.result.save("on.json")
            saved = pins.read(Path("on.json"))
            keys = ["options", "verified_frames", "kernel"] + ["backend"] * (path.stem != "empty")
            found[f"{path.stem}, fed"] = pickle.loads(pickle.dumps(value))
            found[f"{path.stem}, saved"] = {key: saved[key] for key in keys}
        elif path.stem == "result":
            found["merged"] = gofr.merge(value, oxygens(start=8, stop=10, exclude="residue"))
    return found


PARTS = [from_files, analyses, from_arrays, stored_results, faults, names, inter_rdf]
