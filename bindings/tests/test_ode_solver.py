"""The class ODE: methods, output, events, options and the handle's life."""

import copy
import gc
import math
import pickle
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physsim as ps

ADAPTIVE = ["auto", "stiff", "Tsit5", "DOP853", "Rodas5P", "Radau", "Radau5", "Radau9", "Radau13"]

# From Radau IIA and Rodas in 128-bit arithmetic, which agree to 14 digits.
ROBERTSON_AT_40 = [7.1582706871940505e-01, 9.1855347645577643e-06, 2.8416374574583037e-01]


def decay(t, y, k=1.0):
    return -k * y


def oscillator(t, y):
    return [y[1], -y[0]]


def robertson(t, y):
    slow, fast = 0.04 * y[0] - 1e4 * y[1] * y[2], 3e7 * y[1] ** 2
    return [-slow, slow - fast, fast]


def fall(t, q, v):
    return [-10.0]


def height(t, y):
    return y[0]


def circle(t):
    return np.stack([np.cos(t), -np.sin(t)], axis=-1)


@pytest.mark.parametrize("method", ADAPTIVE)
@pytest.mark.parametrize("end", [3, -3])
def test_adaptive_methods_land_on_the_time(method, end):
    ode = ps.ODE(oscillator, [1, 0], method=method, rtol=1e-9, atol=1e-9)
    assert ode.advance(end) is None
    assert ode.time == end
    assert_allclose(ode.state, circle(end), atol=1e-7)
    assert ode.last_step * end > 0
    assert method in ("auto", "stiff", "Radau") or ode.last_method == method


@pytest.mark.parametrize(
    ("method", "factor"),
    [
        ("Euler", 1 - 1.5),
        ("LinearizedEuler", 1 / (1 + 1.5)),
        ("ImplicitEuler", 1 / (1 + 1.5)),
        ("RK4", sum((-1.5) ** k / math.factorial(k) for k in range(5))),
    ],
)
def test_fixed_steps_multiply_by_the_stability_function(method, factor):
    ode = ps.ODE(decay, 1, args=(1000,), method=method, step=0.0015, jac=[[-1000]])
    run = ode.record(0.016)
    assert_allclose(run.t, 0.0015 * np.arange(11), rtol=1e-14)
    assert_allclose(run.states[:, 0], factor ** np.arange(11), rtol=1e-12)


def test_stiffness_is_found_and_the_work_is_counted():
    calls = []
    ode = ps.ODE(lambda t, y: calls.append(t) or robertson(t, y), [1, 0, 0], rtol=1e-8, atol=1e-14)
    steps = len(ode.record(40).t) - 1
    assert_allclose(ode.state, ROBERTSON_AT_40, rtol=1e-6)
    work = ode.counters
    assert work["evaluations"] == len(calls)
    assert 0 < work["implicit_steps"] <= work["steps"] == steps < 1000
    assert work["factorizations"] >= work["jacobians"] > 0
    ode.reset([1, 0, 0])
    assert set(ode.counters.values()) == {0}


def test_all_kinds_of_output_come_from_the_same_steps():
    times = np.linspace(0, 7, 29)
    ode = ps.ODE(oscillator, [1, 0], rtol=1e-9, atol=1e-9)
    solved = ode.solve(times)
    assert_allclose(solved, circle(times), atol=1e-7)
    ode.reset([1, 0])
    run = ode.record(7, times=times, dense_output=True)
    assert_array_equal(run.states, solved)
    assert_allclose(run.sol(times), run.y, atol=1e-13)
    ode.reset([1, 0])
    for end in run.step_times[1:]:
        ode.step(7)
        assert ode.time == end
        middle = end - ode.last_step / 2
        assert_allclose(ode.interpolate(middle), circle(middle), atol=1e-7)


def test_a_run_of_many_blocks_is_recorded_whole():
    shares = []
    ode = ps.ODE(oscillator, [1, 0], method="RK4", step=1e-3)
    run = ode.record(5, dense_output=True, progress=shares.append)
    assert_allclose(run.t, np.arange(5001) / 1000, rtol=1e-14)
    assert_allclose(run.states, circle(run.t), atol=1e-12)
    assert_allclose(run.sol(run.t[1:] - 4e-4).T, circle(run.t[1:] - 4e-4), atol=1e-11)
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1


@pytest.mark.parametrize("limit", [10, 1024, 3000])
def test_step_limit_holds_over_a_recording_and_keeps_what_was_done(limit):
    ode = ps.ODE(decay, 1, method="Euler", step=1e-3, step_limit=limit)
    with pytest.raises(ps.NumericalError, match="limit") as caught:
        ode.record(100)
    assert caught.value.status == "PS_ESTEPLIMIT"
    assert_allclose(caught.value.partial.states[:, 0], 0.999 ** np.arange(limit + 1), rtol=1e-11)
    ode.advance(2e-3 * limit)
    assert ode.counters["steps"] == 2 * limit


def test_blow_up_keeps_the_rows_before_it():
    with pytest.raises(ps.NumericalError) as caught:
        ps.ODE(lambda t, y: y**2, 1).solve([0.5, 0.75, 2])
    assert_allclose(caught.value.partial, [[2], [4]], rtol=1e-4)


def test_ball_bounces_with_a_change_of_state():
    ode = ps.ODE.second_order(fall, 5, 0, events=ps.Event(height, direction=-1, terminal=True))
    while ode.advance(2.8) == 0:
        ode.state = [0, -0.5 * ode.state[1]]
    log = ode.take_events()
    assert_allclose(log.t, [1, 2, 2.5, 2.75], rtol=1e-9)
    assert_allclose(log.states[:, 1], [-10, -5, -2.5, -1.25], rtol=1e-9)
    assert log.event.tolist() == [0] * 4
    assert len(ode.take_events().t) == 0


def test_event_samples_find_two_zeros_in_one_step():
    def dip(t, y):
        return (y[0] - 0.51) * (y[0] - 0.53)

    ode = ps.ODE(lambda t, y: 1, 0, first_step=1, events=dip, event_samples=200)
    ode.advance(1)
    assert ode.counters["steps"] == 1
    assert_allclose(ode.take_events().t, [0.51, 0.53], rtol=1e-12)


def test_nonnegative_components_stay_so_in_the_dense_output():
    run = ps.ODE(lambda t, y: [-1, -1], [1, 1], nonnegative=[0]).record(3, dense_output=True)
    times = np.linspace(0, 3, 1001)
    assert run.sol(times)[0].min() >= 0
    assert_allclose(run.sol(times), [np.maximum(1 - times, 0), 1 - times], atol=1e-5)


def test_args_can_change_between_runs():
    ode = ps.ODE(decay, 1, args=(1,), rtol=1e-9, atol=0)
    ode.advance(1)
    ode.configure(args=(3,))
    ode.advance(2)
    assert_allclose(ode.state, math.exp(-4), rtol=1e-7)


def test_refused_options_leave_the_others_as_they_were():
    ode = ps.ODE(decay, [1, 1], method="Tsit5", jac=lambda t, y: -np.eye(2))
    with pytest.raises(ps.ArgumentError):
        ode.configure(method="DOP853", lband=5)
    ode.advance(1)
    assert ode.last_method == "Tsit5"
    assert ode.check_jacobian().error < 1e-6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "rk45"}, "Tsit5"),
        ({"rtl": 1e-3}, "rtl"),
        ({"atol": [1, 2, 3]}, r"\(2,\), not \(3,\)"),
        ({"rtol": -1}, "-1"),
        ({"args": 5}, r"args=\(5,\)"),
        ({"mass": np.eye(3)}, r"\(2, 2\), not \(3, 3\)"),
        ({"jac": np.eye(3)}, r"\(2, 2\), not \(3, 3\)"),
        ({"nonnegative": [2]}, "0 to 1"),
        ({"events": [3]}, "callable"),
        ({"events": ps.Event(height, terminal=-1)}, "terminal"),
        ({"lband": 1, "jac_sparsity": np.eye(2)}, "either"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ps.ArgumentError, match=message):
        ps.ODE(decay, [1, 1], **options)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_continues_with_the_same_bits(clone):
    atol = np.full(3, 1e-10)
    ode = ps.ODE(robertson, [1, 0, 0], atol=atol, events=ps.Event(height), threads=2)
    atol[:] = 1  # the solver has its own copy
    for _ in range(40):
        ode.step(40)
    twin = clone(ode)
    assert_array_equal(twin.record(40).states, ode.record(40).states)
    assert twin.counters == ode.counters
    assert twin.threads == 2


def test_checkpoint_of_another_problem_is_refused(tmp_path):
    ps.ODE(decay, [1, 2], t0=3).save(tmp_path / "state")
    same = ps.ODE(decay, [0, 0])
    same.restore(tmp_path / "state")
    assert (same.time, same.state.tolist(), same.size) == (3, [1, 2], 2)
    with pytest.raises(ps.CheckpointError):
        ps.ODE(decay, 1).restore(tmp_path / "state")


def test_state_cannot_be_edited_in_vain():
    with pytest.raises(ValueError, match="read-only"):
        ps.ODE(decay, 1).state[0] = 2


def test_solver_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        ode = ps.ODE(decay, 1, jac=lambda t, y: -1, events=height)
        ode.record(1)
        reference = weakref.ref(ode)
        del ode
        assert reference() is None
    finally:
        gc.enable()


def test_dense_output_is_right_at_very_many_times():
    trajectory = ps.ODE(lambda t, y: -y, [1, 2], rtol=1e-10).record(1, dense_output=True)
    times = np.linspace(0, 1, 300_000)
    np.testing.assert_allclose(trajectory.sol(times), np.outer([1, 2], np.exp(-times)), rtol=1e-7)


def test_repr_tells_where_the_solver_is():
    with ps.ODE(decay, [1, 2], t0=3) as ode:
        assert repr(ode) == "<ODE: size 2, method 'auto', at t = 3>"
    assert "closed" in repr(ode)
