"""Models as text and as batches, against closed-form solutions."""

import ctypes
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physsim as ps

SPRING = "param omega = 2; param zeta = 0; x' = v; v' = -omega^2*x - 2*zeta*omega*v"
TIGHT = {"rtol": 1e-9, "atol": 1e-12}
TIMES = np.linspace(0, 2, 5)


def spring(t, y, omega, zeta):
    return [y[1], -(omega**2) * y[0] - 2 * zeta * omega * y[1]]


def spring_jacobian(t, y, omega, zeta):
    return [[0, 1], [-(omega**2), -2 * zeta * omega]]


MODELS = {
    "text": (SPRING, {}),
    "traced": (spring, {"compile": True}),
    "batch": (ps.Batch(spring), {}),
    "batch with jac": (ps.Batch(spring, spring_jacobian), {"method": "Rodas5P"}),
}


@pytest.fixture(params=MODELS)
def model(request):
    fun, options = MODELS[request.param]
    return ps.ODE(fun, [1, 0], args=(2, 0), **TIGHT, **options)


@pytest.mark.parametrize(("args", "omega"), [(None, 2), ((3, 0), 3), ({"omega": 5}, 5)])
def test_args_replace_the_defaults_of_a_text(args, omega):
    result = ps.solve_ivp(SPRING, (0, 2), [1, 0], t_eval=TIMES, args=args, **TIGHT)
    assert_allclose(result.y[0], np.cos(omega * TIMES), atol=1e-7)


def test_a_text_has_names():
    ode = ps.ODE(SPRING, [1, 0], args={"zeta": 0.5})
    assert (ode.components, ode.parameters) == (["x", "v"], {"omega": 2, "zeta": 0.5})
    ode.configure(args={"omega": 3})
    assert ode.parameters == {"omega": 3, "zeta": 0.5}
    ode.configure(args=None)
    assert ode.parameters == {"omega": 2, "zeta": 0}
    with pytest.raises(TypeError):  # it would change only a copy
        ode.parameters["omega"] = 1


def test_the_interpreter_can_be_chosen_and_gives_the_same_bits(monkeypatch):
    usual = ps.ODE(SPRING, [1, 0]).solve(TIMES)
    monkeypatch.setenv("PHYSSIM_JIT", "0")
    interpreted = ps.ODE(SPRING, [1, 0])
    assert not interpreted.is_machine_code
    assert_array_equal(interpreted.solve(TIMES), usual)


@pytest.mark.parametrize(
    ("text", "y0", "options", "words"),
    [
        ("x' = -k*x", [1], {}, "column"),
        ("x' = -x\0 + 1", [1], {}, "NUL"),
        (SPRING, [1], {}, r"state is \(x, v\)"),
        (SPRING, [1, 0], {"args": (1,)}, "takes 2: omega, zeta"),
        (SPRING, [1, 0], {"args": {"w": 1}}, "no parameter 'w'"),
        (SPRING, [1j, 0], {}, "real"),
        (spring, [1, 0], {"args": (1, 0), "events": "x"}, "only if the model is"),
        (ps.Batch(lambda t, y: [y[0]]), [1, 0], {}, "2 rows"),
    ],
)
def test_a_fault_is_named(text, y0, options, words):
    with pytest.raises(ps.ArgumentError, match=words):
        ps.solve_ivp(text, (0, 1), y0, **options)


def test_an_event_may_be_text_or_a_function():
    events = ["x", ps.Event("v > omega/2", direction=1, terminal=True), lambda t, y: y[1]]
    result = ps.solve_ivp(SPRING, (0, 9), [1, 0], events=events, **TIGHT)
    assert result.status == 1
    for found, phases in zip(result.t_events, [[1 / 2], [7 / 6], [0, 1]], strict=True):
        assert_allclose(2 * found, np.pi * np.array(phases), atol=1e-7)


def test_evaluate_names_what_it_needs():
    with pytest.raises(ps.ArgumentError, match="compile=True"):
        ps.ODE(spring, [1, 0], args=(1, 0)).evaluate(0, [1, 0])


def test_a_model_evaluates_its_function_with_the_present_args(model):
    model.configure(args=(3, 0.5))
    assert_array_equal(model.evaluate(0, [1, 2]), [2, -15])


def test_a_pickle_continues_with_the_same_bits(model):
    model.advance(1)
    model.configure(args=(3, 0.1))
    twin = pickle.loads(pickle.dumps(model))
    assert_array_equal(twin.solve([2]), model.solve([2]))


def test_a_sweep_gives_each_member_its_args_wherever_it_runs(model, process_pool):
    omega = np.linspace(0.5, 3, 11)
    rows = np.stack([omega, 0 * omega], axis=1)
    sweep = model.sweep(TIMES, args=rows)
    assert_allclose(sweep.states[:, :, 0], np.cos(np.outer(omega, TIMES)), atol=1e-7)
    again = model.sweep(TIMES, args=rows.tolist(), executor=process_pool, parts=3)
    assert_array_equal(again.states, sweep.states)


def test_a_text_sweeps_by_name_on_a_cluster(dask_executor):
    ode, omega = ps.ODE(SPRING, [1, 0], events=ps.Event("x", 0, True), **TIGHT), np.arange(1, 5)
    sweep = ode.sweep([9], args={"omega": omega}, executor=dask_executor, parts=2)
    assert_allclose(sweep.end_times, np.pi / 2 / omega, rtol=1e-7)


def test_a_python_event_is_not_swept_with_the_wrong_args():
    ode = ps.ODE(SPRING, [1, 0], args=(1, 0), events=lambda t, y, omega, zeta: t - omega)
    with pytest.raises(ps.ArgumentError, match="each member's args"):
        ode.sweep([1], args={"omega": [1, 2]})


def test_a_batch_may_be_compiled():
    doubles = ctypes.POINTER(ctypes.c_double)

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, *[doubles] * 4, ctypes.c_void_p)
    def decay(lanes, t, y, rates, dydt, user):
        for k in range(lanes):
            dydt[k] = -rates[k] * y[k]
        return 0

    sweep = ps.ODE(ps.Batch(decay), 1, args=(1,), **TIGHT).sweep([1], args=[1, 2, 3])
    assert_allclose(sweep.end_states[:, 0], np.exp([-1, -2, -3]), rtol=1e-7)
