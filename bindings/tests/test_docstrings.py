"""What help() shows: readable signatures, and examples that work."""

import doctest
import inspect
import pydoc
import re

import numpy as np
import pytest

import physsim as ps
import physsim.plot

PUBLIC = {
    f"{module.__name__}.{name}": value
    for module in (ps, ps.plot)
    for name in module.__all__
    if callable(value := getattr(module, name))
}
EXAMPLES = [
    example
    for name, value in PUBLIC.items()
    for example in doctest.DocTestFinder().find(value, name, globs={"np": np, "ps": ps})
    if example.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_the_example_prints_what_it_shows(example):
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


def test_the_main_calls_have_examples():
    calls = "Shape Shape.formula Billiard Billiard.trace Membrane ODE solve_ivp odeint spectrum"
    assert {f"physsim.{name}" for name in calls.split()} <= {example.name for example in EXAMPLES}


@pytest.mark.parametrize("name", PUBLIC)
def test_help_is_complete_and_does_not_expand_type_aliases(name):
    value = PUBLIC[name]
    members = vars(value).items() if inspect.isclass(value) else ()
    calls = [m for n, m in members if n[0] != "_" and isinstance(m, property | staticmethod)]
    calls += [m for n, m in members if n[0] != "_" and inspect.isfunction(m)]
    assert all(item.__doc__ for item in [value, *calls])
    text = pydoc.plain(pydoc.render_doc(value))
    assert not re.findall(r".*(?:numpy\._typing|numpy\.ndarray\[|collections\.abc\.).*", text)


def test_help_on_a_package_lists_its_calls():
    assert "spectrum(" in pydoc.plain(pydoc.render_doc(ps))
    assert "phase_portrait(" in pydoc.plain(pydoc.render_doc(ps.plot))
