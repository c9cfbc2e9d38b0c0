"""`odeint` takes scipy's arguments, and gives its results."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate
from scipy.linalg import expm

import physsim as ps

A = np.diag([-1e4, -2, -1e3, -3, -1.0]) + np.diag([1e4, 1, 5e2, 2], 1) + np.diag([1, 9, 0.5], -2)
PACKED = np.array([np.append(0, np.diag(A, 1)), np.diag(A), np.zeros(5), [*np.diag(A, -2), 0, 0]])
TIMES = np.linspace(0, 2, 9)


def spring(y, t, omega):
    return [y[1], -(omega**2) * y[0]]


def test_the_signature_is_scipys():
    ours, theirs = (inspect.signature(f).parameters.values() for f in (ps.odeint, integrate.odeint))
    assert [(p.name, p.default) for p in ours][:-1] == [(p.name, p.default) for p in theirs]


@pytest.mark.parametrize("full_output", [False, True])
@pytest.mark.parametrize("times", [TIMES, -TIMES, [0, 0, 1, 1, 2], [0, 0], [0]])
def test_it_gives_a_row_for_each_time(times, full_output):
    found = ps.odeint(spring, [1, 0], times, (3,), full_output=full_output)
    phase = 3 * np.array(times)
    expected = np.stack([np.cos(phase), -3 * np.sin(phase)], axis=1)
    assert_allclose(found[0] if full_output else found, expected, atol=1e-6)


def test_a_number_is_a_state_and_time_may_come_first():
    found = ps.odeint(lambda t, y: -2 * t * y[0], 1, TIMES, tfirst=True, rtol=[1e-10], atol=1e-12)
    assert_allclose(found, np.exp(-(TIMES[:, None] ** 2)), rtol=1e-8)


@pytest.mark.parametrize("col_deriv", [False, True])
@pytest.mark.parametrize(("matrix", "band"), [(A, {}), (PACKED, {"ml": 2, "mu": 1})])
def test_each_form_of_jacobian_is_read_rightly(matrix, band, col_deriv):
    """Rodas5P has its order only with the right matrix."""
    given = matrix.T if col_deriv else matrix
    options = {"Dfun": lambda y, t: given, "col_deriv": col_deriv, "method": "Rodas5P", **band}
    found, info = ps.odeint(lambda y, t: A @ y, np.ones(5), TIMES, full_output=True, **options)
    assert_allclose(found, [expm(t * A).sum(axis=1) for t in TIMES], rtol=1e-6, atol=1e-7)
    assert info["nst"][-1] < 300


def test_full_output_follows_the_work():
    calls = []

    def counted(y, t):
        calls.append(t)
        return A @ y

    found, info = ps.odeint(counted, np.ones(5), TIMES, full_output=True)
    theirs = integrate.odeint(lambda y, t: A @ y, np.ones(5), TIMES, full_output=True)[1]
    assert {k: np.shape(v) for k, v in info.items()} == {k: np.shape(v) for k, v in theirs.items()}
    assert info["message"] == theirs["message"]
    assert info["nfe"][-1] == len(calls)
    assert np.all((info["tcur"] - info["hu"] < TIMES[1:]) & (TIMES[1:] <= info["tcur"]))
    assert info["mused"][-1] == 2
    assert 0 < info["tsw"][-1] < 2
    assert_array_equal(found, ps.odeint(counted, np.ones(5), TIMES))


def test_tcrit_keeps_a_short_pulse_from_being_missed():
    found = ps.odeint(lambda y, t: 100.0 * (24 < t < 24.01), 0, [0, 48], tcrit=[24, 24.01])
    assert found[-1, 0] == pytest.approx(1, rel=1e-9)


def test_the_step_options_act():
    info = ps.odeint(lambda y, t: 1, 0, [0, 1e-4, 1], h0=1e-3, hmax=0.01, full_output=True)[1]
    assert info["hu"][0] == pytest.approx(1e-3)
    assert info["nst"][-1] >= 100


@pytest.mark.parametrize("full_output", [False, True])
@pytest.mark.parametrize(
    ("function", "end", "options", "words"),
    [
        (lambda y, t: y * y, 2, {}, "failed"),
        (lambda y, t: y * y if t < 0.6 else np.cos(200 * t), 2, {"mxstep": 30}, "Excess work"),
        (lambda y, t: y * y if t < 0.6 else np.cos(t), 1e9, {"mxstep": 30}, "Excess work"),
    ],
)
def test_a_failure_warns_and_leaves_nan(function, end, options, words, full_output):
    with pytest.warns(ps.ODEintWarning, match=words):
        found = ps.odeint(function, 1, [0, 0.5, end], full_output=full_output, **options)
    assert_allclose((found[0] if full_output else found).ravel(), [1, 2, np.nan], rtol=1e-6)


def test_bad_arguments_and_exceptions_are_raised():
    with pytest.raises(ValueError, match="monotonic"):
        ps.odeint(spring, [1, 0], [0, 2, 1], (1,))
    with pytest.raises(ValueError, match="y0"):
        ps.odeint(spring, [[1, 0]], TIMES, (1,))
    with pytest.raises(ValueError, match="use solve_ivp"):
        ps.odeint(spring, [1, 0], TIMES, (1,), events=lambda t, y, k: y[0])
    with pytest.raises(ZeroDivisionError):
        ps.odeint(lambda y, t: 1 / 0, 1, TIMES)
