"""gofr.compute and its results, against the command that is installed with them."""

import inspect
import json
import os
import pickle
import re
import shlex
import subprocess
import sysconfig
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import gofr

pytestmark = pytest.mark.filterwarnings("ignore::gofr.InputWarning")
WATER = {"topology": "md.gro", "ref": "name OW", "rmax": 6}


def command(arguments):
    program = Path(sysconfig.get_path("scripts"), "gofr")
    return subprocess.run([program, *shlex.split(arguments)], capture_output=True, text=True)


def stored(path):
    return {
        key: value for key, value in json.loads(Path(path).read_text()).items() if key != "seconds"
    }


def test_compute_has_a_keyword_for_every_option():
    described = command("--help").stdout.partition("Other commands")[0]
    names = {
        name.replace("-", "_")
        for name in re.findall(r"^\s+(?:-\w,\s*)?--([a-z-]+)", described, re.M)
    }
    keywords = inspect.signature(gofr.compute).parameters.keys() - {"trajectory", "progress"}
    of_outputs = {"output", "plot", "quiet", "sketch", "resume", "save_every"}
    assert keywords == names - {"help", "version"} - of_outputs


def test_a_cell_file_gives_cells_and_times(tmp_path):
    (tmp_path / "t.xyz").write_text(2 * "2\n\nAr 1 1 1\nAr 8.7 1 1\n")
    (tmp_path / "t.cell").write_text(
        "0 0 10 0 0 0 10 0 0 0 10 1000\n5 2.5 11 0 0 0 10 0 0 0 10 1100\n"
    )
    result = gofr.compute(tmp_path / "t.xyz", cell=tmp_path / "t.cell", rmax=4, bins=4)
    assert result.counts.tolist() == [0, 0, 2, 2]
    assert result.times == (0, 0.0025)
    assert gofr.compute(tmp_path / "t.xyz", cell=[9, 9, 9]).times is None


def test_the_command_has_the_version_and_the_exit_codes():
    assert command("--version").stdout == f"gofr {gofr.__version__}\n"
    assert [command(text).returncode for text in ("md.xtc", "no.xtc", "--no")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({}, ""),
        ({"ref": "name OW", "exclude": "residue"}, "--ref 'name OW' --exclude residue"),
        ({"sel": ["name NA", "name CL"], "bins": 7}, "--sel 'name NA' --sel 'name CL' --bins 7"),
        ({"partials": "element", "bin_width": 0.3}, "--partials element --bin-width 0.3"),
        ({"com": "residue", "norm": "product"}, "--com residue --norm product"),
        ({"start": -20, "stop": -2, "blocks": 3}, "--start -20 --stop -2 --blocks 3"),
        (
            {"cell": (25, 26, 27, 80, 90, 90), "format": "xtc"},
            "--cell 25 26 27 80 90 90 --format xtc",
        ),
        ({"begin": "0.01ns", "end": 30, "frame_time": 2}, "--begin 10 --end 30 --frame-time 2"),
        ({"unit": "bohr", "drop_repeats": True, "bins": 5}, "--unit bohr --drop-repeats --bins 5"),
        ({"cell": [0, 20, 20, 20, 0, 20, 20, 20, 0]}, "--cell 0 20 20 20 0 20 20 20 0"),
        ({"com": "residue", "com_weights": "equal"}, "--com residue --com-weights equal"),
        ({"types": {"OW": "S"}, "ref": "element S"}, "--types OW=S --ref 'element S'"),
        ({"index": Path("index.ndx"), "structure_factor": True}, "-n index.ndx --structure-factor"),
        (
            {"ref": "name NA", "rmax": 30, "all_images": True},
            "--ref 'name NA' --rmax 30 --all-images",
        ),
        ({"bootcamp": True, "verify": True}, "--bootcamp --verify"),
        ({"backend": "serial", "kernel": "naive"}, "--backend serial --kernel naive"),
        (
            {"threads": 1, "devices": "host", "verify_frames": 2},
            "--threads 1 --devices host --verify-frames 2",
        ),
    ],
)
def test_compute_gives_the_command_s_result(keywords, options):
    assert command(f"md.xtc -s md.gro --step 5 {options} -o command.json").returncode == 0
    result = gofr.compute("md.xtc", topology="md.gro", step=5, **keywords)
    result.save("python.json")
    expected = stored("command.json")
    assert stored("python.json") == expected
    for name in ("r", "edges", "q", "frames", "complete", "backend", "device"):
        assert np.array_equal(getattr(result, name), expected.get(name)), name
    shared = expected | {"unit": expected["units"]["length"], "dimensions": 3}
    shared["energy_unit"] = expected["units"]["energy"]
    for rdf, fields in zip(result.rdfs, expected["rdfs"], strict=True):
        for name in vars(rdf).keys() - {"label"}:
            value = getattr(rdf, name)
            value = vars(value) if isinstance(value, gofr.Shell) else value
            plain = json.dumps(value, default=np.ndarray.tolist).replace("NaN", "null")
            assert json.loads(plain) == (shared | fields).get(name), name


@pytest.mark.parametrize("name", ["info", "-o", "[a,b].xtc", "Å b.xtc", os.fsdecode(b"\xff.xtc")])
def test_a_file_s_name_is_only_a_name(name):
    expected = gofr.compute("md.xtc", **WATER).counts
    Path("md.xtc").rename(name)
    Path("md.gro").rename(name + ".gro")
    for path in (name, Path(name), os.fsencode(name), iter([name])):
        result = gofr.compute(path, **WATER | {"topology": name + ".gro"})
        assert result.counts.tolist() == expected.tolist()
    result.save(name + ".json")
    assert gofr.load(name + ".json").counts.tolist() == expected.tolist()


def test_several_files_are_one_trajectory_and_a_cell_may_be_vectors():
    twice = gofr.compute(["md.xtc", Path("md.xtc")], cell=25 * np.eye(3), **WATER)
    once = gofr.compute("md.xtc", cell=[25, 25, 25], **WATER)
    assert twice.counts.tolist() == once.counts.tolist()
    assert "left out 50 frames" in twice.notes[0]


@pytest.mark.parametrize(
    ("keywords", "kind", "message"),
    [
        ({"trajectory": "absent.xtc"}, FileNotFoundError, "absent.xtc"),
        ({"topology": "absent.gro"}, FileNotFoundError, "absent.gro"),
        ({"trajectory": []}, gofr.UsageError, "no trajectory"),
        ({"trajectory": np.zeros((5, 3))}, TypeError, "trajectory"),
        ({"trajectory": "index.ndx"}, gofr.Error, "index.ndx"),
        ({"rmax": 20}, gofr.Error, "md.xtc, frame .*, or all_images="),
        ({"ref": "name OW"}, gofr.Error, "topology="),
        ({"ref": "name (", "topology": "md.gro"}, gofr.UsageError, "selection"),
        ({"ref": "name --bins", "topology": "md.gro"}, gofr.Error, "'name --bins'"),
        ({"ref": ["all"]}, TypeError, "ref="),
        ({"ref": ""}, gofr.UsageError, "selection"),
        ({"sel": []}, gofr.UsageError, "sel= is empty"),
        ({"exclude": "atoms"}, gofr.UsageError, "exclude= takes"),
        ({"bins": True}, TypeError, "bins="),
        ({"start": 50}, gofr.Error, "start=, stop= and step= choose none"),
    ],
)
def test_faults_are_named_in_python_s_terms(keywords, kind, message):
    with pytest.raises(kind, match=message) as caught:
        gofr.compute(**{"trajectory": "md.xtc"} | keywords)
    assert type(pickle.loads(pickle.dumps(caught.value))) is type(caught.value)


def test_warnings_are_python_s_and_point_at_the_caller():
    Path("cut.xtc").write_bytes(Path("md.xtc").read_bytes()[:-100])
    with pytest.warns(gofr.InputWarning, match="ends inside this frame") as caught:
        assert gofr.compute("cut.xtc", rmax=3).frames == 49
    assert caught[0].filename == __file__
    with warnings.catch_warnings(), pytest.raises(gofr.InputWarning):
        warnings.simplefilter("error")
        gofr.compute("cut.xtc", rmax=3)


def test_a_result_survives_a_file_and_a_pickle():
    result = gofr.compute("md.xtc", exclude="residue", **WATER)
    result.save(Path("g.json"))
    for twin in (gofr.load(Path("g.json")), pickle.loads(pickle.dumps(result))):
        assert twin.seconds == result.seconds
        for name in ("g", "g_error", "n", "counts", "r"):
            assert getattr(twin, name).tolist() == getattr(result, name).tolist()
    with pytest.raises(gofr.Error, match="md.gro: .*not a result"):
        gofr.load("md.gro")


def test_saving_spares_the_inputs_and_names_what_fails():
    Path("md.xtc").rename("md.dat")
    result = gofr.compute("md.dat", **WATER)
    for path, message in [("md.dat", "input"), ("g.png", r"\.svg"), ("no/g.dat", "no/g.dat")]:
        with pytest.raises(gofr.Error, match=message):
            result.save(path)
    result.save("g.dat")
    assert np.loadtxt("g.dat")[:, 1].tolist() == result.g.tolist()


def test_merged_slices_equal_one_run():
    whole = gofr.compute("md.xtc", **WATER)
    head = gofr.compute("md.xtc", stop=20, **WATER)
    gofr.compute("md.xtc", start=20, **WATER).save("tail.json")
    merged = gofr.merge(head, "tail.json")
    assert merged.counts.tolist() == whole.counts.tolist()
    assert merged.g == pytest.approx(whole.g, rel=1e-12)
    assert np.isnan(gofr.merge(head, "tail.json", blocks=1).g_error).all()
    with pytest.raises(gofr.Error, match="same frames"):
        gofr.merge(head, whole)
    with pytest.raises(gofr.Error, match="bins= is"):
        gofr.merge(head, gofr.compute("md.xtc", start=20, bins=3, **WATER))


def test_a_plot_has_a_curve_for_each_rdf():
    result = gofr.compute("md.xtc", sel=["name NA", r"name CL $\x$"], **WATER)
    axes = result.plot()
    assert result.plot(ax=axes) is axes
    axes.figure.savefig("g.png")
    for line, rdf in zip(axes.lines, result.rdfs, strict=False):
        assert line.get_ydata().tolist() == rdf.g.tolist()
    assert axes.get_legend().get_texts()[0].get_text() == "name OW – name NA"
    assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
    with pytest.raises(AttributeError, match=r"2 RDFs.*\.rdfs"):
        _ = result.g


def test_curves_have_a_limit_of_kb_unless_they_were_pickled_without_one():
    curves = gofr.compute("md.xtc", topology="md.gro", ref="name OW").rdfs[0]
    assert (curves.kb_limit, curves.cell_corrected) == (pytest.approx(-28.6, abs=1), True)
    for name in ("kb_limit", "kb_limit_error", "cell_corrected"):
        del vars(curves)[name]
    older = pickle.loads(pickle.dumps(curves))
    assert (older.kb_limit, older.kb_limit_error, older.cell_corrected) == (None, None, False)
