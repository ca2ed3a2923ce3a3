"""The keywords follow the table of options, and what a message suggests is code that runs."""

import inspect

import pytest

import gofr
from gofr import _core
from gofr._arguments import OPTIONS, options


def values_to_suggest(name):
    form = OPTIONS[name][0]
    if form and _core.spell(name, "3") == f"{name}=3" or form.split(",")[0] == "T":
        return ["3"]
    return form.replace("bonds:N", "bonds:2").split("|")


def test_compute_takes_every_option_of_the_table_and_no_other():
    names = inspect.signature(gofr.compute).parameters.keys()
    assert names - {"trajectory", "progress"} == OPTIONS.keys()


@pytest.mark.parametrize("name", OPTIONS)
def test_what_a_message_suggests_is_a_keyword_with_that_value(name):
    for value in values_to_suggest(name):
        keywords = eval(f"dict({_core.spell(name, value)})", {"A": 9, "B": 9, "C": 9})
        inspect.signature(gofr.compute).bind("md.xtc", **keywords)
        if name == "cell":
            assert keywords == {"cell": (9, 9, 9)}
        else:
            assert options(keywords)[name] in ([value.encode()], [3], [True] * (not value))


def test_a_message_quotes_text():
    with pytest.raises(gofr.UsageError, match="needs weights='neutron'"):
        gofr.RDF(4, 4, isotopes="H=D")


@pytest.mark.parametrize("call", [lambda: gofr.RDF(4, stop=3), lambda: gofr.compute("x", rmx=3)])
def test_an_unknown_keyword_is_a_type_error(call):
    with pytest.raises(TypeError, match="unexpected keyword argument"):
        call()


def test_an_rdf_takes_groups_from_an_index_file():
    rdf = gofr.RDF(4, 4, topology="md.gro", index="index.ndx", ref="group Ions")
    assert rdf.result.rdfs[0].ref == "group Ions"
