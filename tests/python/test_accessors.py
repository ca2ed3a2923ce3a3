"""Finding an RDF by name, and a result's densities, volume and blocks."""

import numpy as np
import pytest

import gofr

SALT = {"trajectory": "md.xtc", "topology": "md.gro", "rmax": 6, "stop": 20}


def test_a_partial_is_found_in_either_direction():
    result = gofr.compute(**SALT, partials="element", cutoff=3.2)
    assert result["Na", "O"] is result["element Na", "element O"]
    assert result["Na", "O"] in result.rdfs
    turned = result["O", "Na"]
    direct = gofr.compute(**SALT, ref="element O", sel="element Na", cutoff=3.2).rdfs[0]
    assert (turned.ref, turned.sel, turned.label) == ("element O", "element Na", "O–Na")
    assert np.array_equal(turned.n, direct.n)
    assert np.array_equal(turned.cutoff.distribution, direct.cutoff.distribution)
    assert turned.kb == pytest.approx(direct.kb)
    assert np.array_equal(turned.plot("n").lines[0].get_ydata(), direct.n)
    with pytest.raises(KeyError, match="element Cl"):
        result["Na", "K"]


def test_sites_and_windows_choose_among_the_rdfs_of_one_pair():
    result = gofr.compute(**SALT, ref="name NA", sel="name OW", each="residue", windows=2)
    wanted = result.rdfs[3]
    assert result[wanted.site, "OW", 2] is result["NA", "name OW", wanted.site, 2] is wanted
    with pytest.raises(KeyError, match="18 RDFs match"):
        result["NA", "OW"]
    with pytest.raises(KeyError, match="no RDF"):
        result["OW", "NA"]


def test_the_densities_and_the_volume_are_those_of_the_frames():
    names = {"names": ["Na"] * 10 + ["Cl"] * 30}
    rdf = gofr.RDF(rmax=4, topology=names, partials="name")
    rdf.accumulate(np.random.default_rng(1).uniform(0, 10, (4, 40, 3)), [10, 10, 20])
    assert rdf.result.densities == pytest.approx({"Na": 0.005, "Cl": 0.015})
    assert rdf.result["Na", "Cl"].sel_number_density == pytest.approx(0.015)
    assert rdf.result.volume == pytest.approx(2000)


def test_each_block_is_the_result_of_its_own_frames():
    water = SALT | {"ref": "name OW"}
    result = gofr.compute(**water, windows=2, blocks=2)
    assert [block.frames for block in result.blocks] == [5] * 4
    last = gofr.compute(**water, start=15)
    assert np.array_equal(result.blocks[3].counts, last.counts)
    assert result.blocks[3].g == pytest.approx(last.g)
    result.blocks[3].save("block.json")
    assert gofr.load("block.json").frames == 5
