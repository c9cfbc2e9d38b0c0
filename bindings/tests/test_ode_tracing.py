"""`compile=True` gives the function's own values, or says why it cannot."""

import itertools
import math
import pickle
import re

import numpy as np
import pytest
import styles
from numpy.testing import assert_allclose, assert_array_equal

import physsim as ps

START = np.array([0.3, 0.6, 0.8, 1.1])


@pytest.mark.parametrize("name", styles.TRACEABLE)
def test_a_trace_agrees_with_its_function_far_from_the_start(name):
    function, args = styles.TRACEABLE[name]
    ode, draws = ps.ODE(function, START, args=args, compile=True), np.random.default_rng(1)
    for t, *y in draws.uniform(-2, 2, (30, 5)).tolist():
        assert_allclose(ode.evaluate(t, y), function(t, np.array(y), *args), rtol=1e-11, atol=1e-13)


@pytest.mark.parametrize("function", styles.UNTRACEABLE)
def test_a_refusal_names_the_line_and_the_way_out(function):
    line = re.escape(styles.UNTRACEABLE[function])
    with pytest.raises(ps.TraceError, match=rf"line \d+ of .*styles.py, `.*{line}.*leave out"):
        ps.solve_ivp(function, (0, 1), START, compile=True)


def test_the_function_is_not_called_during_the_run_nor_pickled():
    def decay(t, y, rate):
        calls.append(t)
        return -rate * y

    calls = []
    ode = ps.ODE(decay, 1, args=(2,), compile=True, jac=lambda *_: 1 / 0, rtol=1e-9)
    calls.clear()
    assert_allclose(pickle.loads(pickle.dumps(ode)).solve(1), [[np.exp(-2)]], rtol=1e-7)
    assert not calls


def test_each_solve_sees_the_present_constants():
    rates = {}
    for rates["k"] in (1, 2):
        result = ps.solve_ivp(lambda t, y: -rates["k"] * y, (0, 1), [1], compile=True, rtol=1e-8)
        assert result.y[0, -1] == pytest.approx(np.exp(-rates["k"]), rel=1e-5)


def test_tracing_leaves_no_symbols_and_no_stand_ins_behind():
    neuron = styles.Neuron(0.5)
    ps.ODE(neuron, START, compile=True)
    assert type(neuron.latest) is float
    assert (styles.np, styles.math, styles.sin) == (np, math, math.sin)


def deceivers():
    draws, calls = np.random.default_rng(1), itertools.count()
    yield lambda t, y: -y + 1e-6 * draws.normal()
    yield lambda t, y: -y + next(calls)
    yield lambda t, y: y * y[1] if type(t) is float else 2 * y * y[1]  # alike at the start


@pytest.mark.parametrize("function", list(deceivers()))
def test_a_trace_that_differs_from_its_function_is_refused(function):
    with pytest.raises(ps.TraceError, match="its trace gives"):
        ps.ODE(function, [1, 0], compile=True)


def test_cancellation_is_not_taken_for_a_difference():
    matrix = np.random.default_rng(1).normal(size=(40, 40))
    start = np.linalg.solve(matrix, np.ones(40))
    ode = ps.ODE(lambda t, y: 1e9 * (matrix @ y - 1), start, compile=True)
    assert_allclose(ode.evaluate(0, start), 0, atol=1e-3)


def test_the_functions_own_exception_is_passed_on():
    with pytest.raises(IndexError):
        ps.solve_ivp(lambda t, y: [y[1]], (0, 1), [1], compile=True)


def test_an_argument_that_steers_the_function_cannot_change():
    ode = ps.ODE(lambda t, y, k, on: -k * y if on > 0 else y, 1, args=(1, 1), compile=True)
    sweep = ode.sweep([1], args=[(1, 1), (2, 1)])
    assert_allclose(sweep.end_states[:, 0], np.exp([-1, -2]), rtol=1e-5)
    with pytest.raises(ps.ArgumentError, match=r"args\[1\] is a constant"):
        ode.configure(args=(2, 0))
    with pytest.raises(ps.ArgumentError, match=r"args\[1\] is a constant"):
        ode.sweep([1], args=np.array([[1, 1], [1, 0]]))
    with pytest.raises(ps.ArgumentError, match=r"args\[1\] is a constant"):
        ode.sensitivities([1])
    assert_array_equal(ode.evaluate(0, 1), [-1])


def test_events_are_traced_where_they_can_be():
    def half(t, y, rate):
        return math.log(y[0]) + math.log(2) * rate

    events = [half, lambda t, y, rate: t - 0.25 if t > 0.1 else -1]
    options = {"args": (1,), "compile": True, "rtol": 1e-9, "atol": 1e-12}
    result = ps.solve_ivp(lambda t, y, rate: -rate * y, (0, 1), [1], events=events, **options)
    assert_allclose(result.t_events, [[math.log(2)], [0.25]], rtol=1e-7)
    ode = ps.ODE(lambda t, y, rate: -y, 1, events=ps.Event(half, terminal=True), **options)
    assert_allclose(ode.sweep([9], args=[1, 2]).end_times, np.log([2, 4]), rtol=1e-7)


def test_odeint_can_trace():
    found = ps.odeint(lambda y, t, k: [-k * math.sqrt(y[0])], 1, [0, 1], (1,), compile=True)
    assert found[-1, 0] == pytest.approx(0.25, rel=1e-6)


def test_a_function_of_too_many_operations_is_refused():
    matrix = np.ones((1001, 1001))
    with pytest.raises(ps.LimitError, match="1,000,000 operations"):
        ps.ODE(lambda t, y: matrix @ y, np.ones(1001), compile=True)
