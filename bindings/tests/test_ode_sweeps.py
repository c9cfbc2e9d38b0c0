"""Sweeps, on threads and on executors."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physsim as ps

TIMES = [0.25, 0.5, 1]


def riccati(t, y, a):
    """y = y0 / (1 - a y0 t)."""
    return a * y**2


def reaches(t, y, a):
    return y[0] + a / 2


def test_members_have_their_own_state_args_and_status():
    ode = ps.ODE(riccati, 7, args=(0,), rtol=1e-9, events=ps.Event(reaches, terminal=True))
    sweep = ode.sweep(TIMES, y0=[[0.5], [1], [3]], args=[1, 3, -2])
    assert sweep.statuses[[0, 2]].tolist() == ["PS_OK", "PS_EVENT"]
    assert sweep.success.tolist() == [True, False, True]
    expected = [[4 / 7, 2 / 3, 1], [4, np.nan, np.nan], [1.2, np.nan, np.nan]]
    assert_allclose(sweep.states[:, :, 0], expected, rtol=1e-7)
    assert_allclose(sweep.end_times, [1, 1 / 3, 1 / 3], rtol=1e-7)
    assert_allclose(sweep.end_states[[0, 2], 0], [1, 1], rtol=1e-7)
    assert (ode.time, ode.state, ode.counters["steps"]) == (0, 7, 0)
    assert "3 members" in repr(sweep)


def test_member_has_the_bits_of_a_solver_of_its_own():
    sweep = ps.ODE(riccati, 1, args=(-1,)).sweep(TIMES, y0=[[2], [3]])
    assert_array_equal(sweep.states[1], ps.ODE(riccati, 3, args=(-1,)).solve(TIMES))


def test_python_args_may_be_any_objects():
    ode = ps.ODE(lambda t, y, rate, table: rate(t) * table["scale"], 0)
    sweep = ode.sweep([1], args=[(np.cos, {"scale": 2}), (np.exp, {"scale": 1})])
    assert_allclose(sweep.states.ravel(), [2 * np.sin(1), np.e - 1], rtol=1e-5)


def test_sweep_may_be_empty():
    sweep = ps.ODE(riccati, 1, args=(1,)).sweep(TIMES, args=[])
    assert sweep.states.shape == (0, 3, 1)


def test_bad_sweeps_are_refused():
    ode = ps.ODE(riccati, 1, args=(1,))
    with pytest.raises(ps.ArgumentError, match=r"\(3, 1\), not \(2, 1\)"):
        ode.sweep(TIMES, y0=[[1], [2]], args=[1, 2, 3])
    with pytest.raises(ps.ArgumentError):
        ode.sweep([0.2, 0.1, 0.3])
    with pytest.raises(ps.ArgumentError, match="step"):
        ps.ODE(riccati, 1, args=(1,), method="Euler").sweep(TIMES)


@pytest.mark.parametrize("threads", [1, 2])
def test_exception_in_a_member_reaches_the_caller(threads):
    ode = ps.ODE(lambda t, y, a: 1 / a, 0, threads=threads)
    with pytest.raises(ZeroDivisionError):
        ode.sweep(TIMES, args=[1] * 20 + [0] * 20)
    assert_allclose(ode.sweep([1], args=[2, 4]).states.ravel(), [0.5, 0.25])


def stiff(t, y, a):
    return [a * y[0] ** 2, -1e4 * (y[1] - y[0])]


def assert_same_bits_on(executor):
    ode = ps.ODE(stiff, [1, 0])
    rates, shares = np.linspace(-2, 1.3, 11), []
    here = ode.sweep(TIMES, args=rates)
    there = ode.sweep(TIMES, args=rates, executor=executor, parts=4, progress=shares.append)
    assert_allclose(there.states[:9, -1, 0], 1 / (1 - rates[:9]), rtol=1e-4)
    assert not there.success[-1]
    for name in ("states", "end_times", "end_states", "statuses"):
        assert getattr(there, name).tobytes() == getattr(here, name).tobytes()
    assert shares == [0.25, 0.5, 0.75, 1]


def test_thread_pool_gives_the_same_bits():
    with ThreadPoolExecutor(2) as threads:
        assert_same_bits_on(threads)


def test_other_processes_give_the_same_bits(executor):
    assert_same_bits_on(executor)


def test_a_result_beyond_the_usable_memory_is_refused_at_once():
    members = ps.usable_memory() // 8_000_000 + 1
    with pytest.raises(ps.OutOfMemoryError, match="GB can be used"):
        ps.ODE(lambda t, y: -y, 1).sweep(np.zeros(1_000_000), np.ones((members, 1)))
