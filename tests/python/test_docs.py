"""Runs the Python examples of the README and the docs, and requires what they show."""

import doctest
import inspect

import pytest

import gofr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_do_what_they_show(pytestconfig, page):
    text = (pytestconfig.rootpath / page).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0


def test_all_that_is_public_has_a_docstring():
    for name in gofr.__all__:
        item = getattr(gofr, name)
        members = vars(item).items() if inspect.isclass(item) else []
        for part in [item, *(member for key, member in members if not key.startswith("_"))]:
            assert part.__doc__, (name, part)


@pytest.mark.parametrize("function", [gofr.compute, gofr.RDF, gofr.RDF.accumulate])
def test_each_argument_is_described(function):
    for name in inspect.signature(function).parameters.keys() - {"self"}:
        assert f" {name}: " in function.__doc__
