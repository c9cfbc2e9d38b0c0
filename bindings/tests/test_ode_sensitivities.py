"""Derivatives of a tank that fills and drains into another, against their closed forms."""

import ctypes

import numpy as np
import pytest
from numpy.testing import assert_allclose

import physsim as ps

K, S, START, TIMES = 2.0, 3.0, [0.5, 1.0], np.linspace(0, 1.5, 4)
TIGHT = {"rtol": 1e-9, "atol": 1e-11}


def inflow(t, y, k, s):
    return [s - k * y[0], k * y[0]]


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double, *[ctypes.POINTER(ctypes.c_double)] * 3)
def compiled_inflow(t, y, dydt, args):
    dydt[0], dydt[1] = inflow(t, y, args[0], args[1])
    return 0


def exact(t):
    """The two components add up to a + b + s t."""
    decay, (a, b) = np.exp(-K * t), START
    first = S / K + (a - S / K) * decay
    by_k, by_s = -S / K**2 * (1 - decay) - t * (a - S / K) * decay, (1 - decay) / K
    by_args = [[by_k, by_s], [-by_k, t - by_s]]
    by_start = [[decay, 0 * t], [1 - decay, 1 + 0 * t]]
    return np.array([first, a + b + S * t - first]), np.array(by_args), np.array(by_start)


FORMS = {
    "python": (inflow, {"args": (K, 3)}),
    "array": (lambda t, y, p: inflow(t, y, *p), {"args": (np.array([K, S]),)}),
    "compiled": (compiled_inflow, {"args": (K, S)}),
    "traced": (inflow, {"args": (K, S), "compile": True}),
    "batch": (ps.Batch(inflow), {"args": (K, S)}),
    "text": ("param k = 2; param s = 3; a' = s - k*a; b' = k*a", {}),
}


@pytest.mark.parametrize("method", [None, "Radau"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_function_has_them(form, method):
    fun, options = FORMS[form]
    result = ps.solve_ivp(
        fun, (0, 1.5), START, method, TIMES, sensitivities=["args", "y0"], **options, **TIGHT
    )
    for found, expected in zip(
        (result.y, result.dy_dargs, result.dy_dy0), exact(TIMES), strict=True
    ):
        assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("form", ["python", "text"])
def test_events_and_dense_output_are_those_of_the_state_alone(form):
    fun, options = FORMS[form]
    event = ps.Event(lambda t, y, *args: y[0] - 1, terminal=True)
    result = ps.solve_ivp(
        fun, (0, 9), START, events=event, dense_output=True, sensitivities="y0", **options, **TIGHT
    )
    assert result.dy_dargs is None
    assert result.t[-1] == pytest.approx(np.log(2) / K)
    assert_allclose(result.dy_dy0, exact(result.t)[2], atol=1e-6)
    assert_allclose(result.y_events[0], result.y[:, -1:].T)
    assert_allclose(result.sol(0.1), exact(0.1)[0], atol=1e-7)


def test_a_solver_gives_them_and_stays_as_it_is():
    ode = ps.ODE(inflow, START, args=(K, S), **TIGHT)
    found = ode.sensitivities(TIMES)
    assert found.dy_dy0 is None
    assert_allclose(found.dy_dargs, exact(TIMES)[1].transpose(2, 0, 1), atol=1e-6)
    assert_allclose(ode.solve(TIMES), found.states, atol=1e-7)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"args": (K, S), "sensitivities": True}, '"args", "y0" or'),
        ({"args": (), "sensitivities": "args"}, "at least one number"),
        ({"args": (K, "s"), "sensitivities": "args"}, r"args\[1\] does not hold"),
        ({"args": (K, S), "sensitivities": "args", "mass": [1, 0]}, "DAE"),
    ],
)
def test_what_has_none_is_refused_with_the_reason(options, words):
    with pytest.raises(ps.ArgumentError, match=words):
        ps.solve_ivp(lambda t, y, *args: -y, (0, 1), START, **options)
