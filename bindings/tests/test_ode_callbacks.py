"""Python and compiled callbacks: what they get, what they may return, and how they fail."""

import ctypes
import math
import pickle
import signal
import threading
import traceback

import numba
import numpy as np
import pytest
import scipy
from numba.types import CPointer, float64, intc, voidptr
from numpy.testing import assert_allclose, assert_array_equal

import physsim as ps

DOUBLES = CPointer(float64)
RHS = intc(float64, DOUBLES, DOUBLES, DOUBLES)


@numba.cfunc(RHS)
def compiled_decay(t, y, dydt, k):
    dydt[0] = -k[0] * y[0]
    return 0


@numba.cfunc(RHS)
def compiled_jacobian(t, y, dfdy, k):
    dfdy[0] = -k[0]
    return 0


@numba.cfunc(float64(float64, DOUBLES, voidptr))
def compiled_half(t, y, user):
    return y[0] - 0.5


@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        lambda f: f.astype(np.float32),
        lambda f: f.astype(int),
        lambda f: f.astype(">f8"),
        lambda f: f.repeat(2)[::2],
        lambda f: f[:, None],
        lambda f: [[value] for value in f],
        lambda f: np.broadcast_to(f, (2,)),
    ],
)
def test_results_as_people_have_them(convert):
    ode = ps.ODE(lambda t, y: convert(np.array([1.0, -2.0])), [0, 0])
    assert_allclose(ode.solve([3]), [[3, -6]], rtol=1e-13)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (None, "None"),
        ([1, None], "real numbers"),
        (1.0, r"\(2,\), not \(\)"),
        (np.ones(1), r"\(2,\), not \(1,\)"),
        ([1, 2, 3], r"\(2,\), not \(3,\)"),
        (np.ones(2, complex), "complex"),
        ([1j, 1], "complex"),
        ([np.complex128(1j), 1], "complex"),
        (["1", "2"], "real numbers"),
    ],
)
def test_wrong_results_are_named(result, message):
    with pytest.raises(ps.ArgumentError, match=message):
        ps.solve_ivp(lambda t, y: result, (0, 1), [0, 0])


def test_callbacks_may_keep_and_change_their_state():
    kept = []

    def spoil(y, result):
        y[:] = len(kept)
        kept.append(y)
        return result

    clean = ps.solve_ivp(lambda t, y: -y, (0, 1), [1], "Radau", jac=lambda t, y: -1)
    spoilt = ps.solve_ivp(
        lambda t, y: spoil(y, -y),
        (0, 1),
        [1],
        "Radau",
        jac=lambda t, y: spoil(y, -1),
        events=lambda t, y: spoil(y, 1),
    )
    assert_array_equal(spoilt.y, clean.y)
    assert_array_equal(np.concatenate(kept), np.arange(len(kept)))


@pytest.mark.parametrize("role", ["fun", "jac", "events"])
def test_exception_reaches_the_caller_and_the_run_can_go_on(role):
    functions = {"fun": lambda t, y: -y, "jac": lambda t, y: -1, "events": lambda t, y: 1}
    good, errors = functions[role], [KeyError("once")]

    def fails_once(t, y):
        if t > 0.3 and errors:
            raise errors.pop()
        return good(t, y)

    ode = ps.ODE(y0=1, method="Rodas5P", rtol=1e-9, **functions | {role: fails_once})
    with pytest.raises(KeyError, match="once") as caught:
        ode.advance(2)
    assert traceback.extract_tb(caught.tb)[-1].name == "fails_once"
    assert_allclose(ode.solve([2]), math.exp(-2), rtol=1e-7)


def test_failure_of_an_inner_solver_is_not_taken_for_the_outer_one():
    def nested(t, y):
        return ps.ODE(lambda t, y: y**2, 1).solve([2])[0]

    with pytest.raises(ps.NumericalError):
        ps.solve_ivp(nested, (0, 1), [1])
    with pytest.raises(ps.NumericalError):
        ps.ODE(nested, 1).sweep([1])


@pytest.mark.parametrize(
    "action",
    [
        lambda ode: ode.close(),
        lambda ode: ode.advance(1),
        lambda ode: ode.configure(jac=None),
        lambda ode: ode.configure(args=()),
    ],
)
def test_callback_cannot_use_its_own_solver(action):
    ode = ps.ODE(lambda t, y: action(ode), 1)
    with pytest.raises(ps.BusyError):
        ode.advance(1)
    assert ode.state == 1


@pytest.mark.parametrize("fun", [compiled_decay, lambda t, y, k: -k * y])
def test_interrupt_stops_a_long_run_and_leaves_it_usable(fun):
    ode = ps.ODE(fun, 1, args=(1e-9,), method="Euler", step=1, step_limit=10**10)
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        ode.advance(1e10)
    timer.join()
    ode.advance(ode.time + 10)
    assert_allclose(ode.state, math.exp(-1e-9 * ode.time), rtol=1e-8)


@pytest.mark.parametrize(
    "wrap", [lambda f: f, lambda f: f.ctypes, lambda f: scipy.LowLevelCallable(f.ctypes)]
)
def test_compiled_functions_find_args_behind_the_user_pointer(wrap):
    result = ps.solve_ivp(
        wrap(compiled_decay),
        (0, 9),
        [1],
        "Rodas5P",
        events=ps.Event(wrap(compiled_half), direction=-1, terminal=True),
        args=(3,),
        jac=wrap(compiled_jacobian),
        rtol=1e-9,
        atol=0,
    )
    assert_allclose(result.t[-1], math.log(2) / 3, rtol=1e-7)


def test_low_level_callable_keeps_its_user_data():
    rate = ctypes.c_double(2)
    data = ctypes.cast(ctypes.pointer(rate), ctypes.c_void_p)
    fun = scipy.LowLevelCallable(compiled_decay.ctypes, data)
    ode = ps.ODE(fun, 1, jac=compiled_jacobian, method="Rodas5P", rtol=1e-9)
    assert_allclose(ode.solve([1]), math.exp(-2), rtol=1e-7)
    with pytest.raises(ps.ArgumentError, match="user_data"):
        ps.ODE(fun, 1, args=(1,))
    with pytest.raises(ps.ArgumentError, match="user_data"):
        ps.ODE(compiled_decay, 1, jac=fun)


def test_mistakes_with_compiled_functions_are_errors():
    with pytest.raises(ps.ArgumentError, match="signature"):
        ps.ODE(compiled_half, 1)
    with pytest.raises(ps.ArgumentError, match="only if fun is too"):
        ps.ODE(lambda t, y, k: -k * y, 1, args=(1,), jac=compiled_jacobian)
    with pytest.raises(ps.ArgumentError, match=r"\(1,\), not \(2,\)"):
        ps.ODE(compiled_decay, 1, args=(1,)).configure(args=(1, 2))
    assert not ps.solve_ivp(compiled_decay, (0, 1), [1]).success  # args are missing


def test_solver_with_cfuncs_can_be_pickled():
    ode = ps.ODE(compiled_decay, 1, args=(2,), jac=compiled_jacobian, events=compiled_half)
    twin = pickle.loads(pickle.dumps(ode))
    assert_array_equal(twin.solve([1]), ode.solve([1]))
    assert_allclose(twin.take_events().t, [math.log(2) / 2], rtol=1e-5)


def test_compiled_sweep_has_the_same_bits_on_threads():
    rates = np.linspace(0.1, 3, 200)
    ode = ps.ODE(compiled_decay, 1, args=(0,), rtol=1e-9)
    alone = ode.sweep([1], args=rates)
    assert_allclose(alone.states[:, 0, 0], np.exp(-rates), rtol=1e-7)
    ode.threads = 3
    assert_array_equal(ode.sweep([1], args=rates).states, alone.states)
    with pytest.raises(ps.ArgumentError, match=r"\(200, 1\), not \(200, 2\)"):
        ode.sweep([1], args=np.ones((200, 2)))


def test_repeated_calls_with_compiled_functions_do_not_affect_each_other():
    calls = [
        {"args": (1,)},
        {"args": (np.nan,)},
        {"args": (5000,)},
        {"args": (2, 0)},
        {"args": (2,), "rtol": 1e-9},
        {"args": (2,), "method": "Rodas5P"},
        {"args": (2,), "method": "Rodas5P", "jac": compiled_jacobian},
        {"args": (2,), "method": "Euler", "step": 1e-4, "step_limit": 3000},
    ]
    for options in calls * 2:
        again = ps.solve_ivp(compiled_decay, (0, 1), [1], **options)
        fresh = ps.solve_ivp(scipy.LowLevelCallable(compiled_decay.ctypes), (0, 1), [1], **options)
        assert_array_equal(again.y, fresh.y)
        assert (again.nfev, again.message) == (fresh.nfev, fresh.message)
    for rate in (1, 2, 3):
        result = ps.solve_ivp(compiled_decay, (rate, rate + 1), [rate], args=(rate,), rtol=1e-6)
        assert_allclose(result.y[0, -1], rate * math.exp(-rate), rtol=1e-4)


def test_compiled_sweep_has_the_same_bits_in_other_processes(process_pool):
    ode = ps.ODE(compiled_decay, 1, args=(0,), jac=compiled_jacobian, events=compiled_half)
    rates = np.geomspace(0.1, 1e5, 9)
    there = ode.sweep([0.5, 1], args=rates, executor=process_pool)
    assert there.success.all()
    assert_array_equal(there.states, ode.sweep([0.5, 1], args=rates).states)
