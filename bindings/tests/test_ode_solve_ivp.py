"""solve_ivp beside scipy's: the same call must give the same fields, shapes and values."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, linalg, sparse

import physsim as ps

SCIPY_METHODS = ["RK23", "RK45", "DOP853", "Radau", "BDF", "LSODA"]
TIGHT = {"rtol": 1e-9, "atol": 1e-11}

needs_klu = pytest.mark.skipif(not ps.has_feature("klu"), reason="built without KLU")


def oscillator(t, y, omega=1.0):
    return np.array([omega * y[1], -omega * y[0]])


def event(function, **attributes):
    vars(function).update(attributes)
    return function


def assert_same(ours, theirs):
    assert np.shape(ours) == np.shape(theirs)
    assert ours.dtype == theirs.dtype
    assert_allclose(ours, theirs, rtol=1e-6, atol=1e-6)


def compare(*arguments, **options):
    """Solve with both, check all that does not depend on the steps, and return our result."""
    ours = ps.solve_ivp(*arguments, **TIGHT | options)
    theirs = integrate.solve_ivp(*arguments, **TIGHT | options)
    assert ours.keys() == theirs.keys()
    assert (ours.status, ours.success) == (theirs.status, theirs.success)
    assert ours.y.shape == (len(theirs.y), len(ours.t))
    common = slice(None) if options.get("t_eval") is not None else [0, -1]
    assert_same(ours.t[common], theirs.t[common])
    assert_same(ours.y[:, common], theirs.y[:, common])
    for name in ("sol", "t_events", "y_events"):
        assert (ours[name] is None) == (theirs[name] is None)
    for name in ("t_events", "y_events"):
        for mine, reference in zip(ours[name] or [], theirs[name] or [], strict=True):
            assert_same(mine, reference)
    if theirs.sol is not None:
        assert_allclose(
            [ours.sol.t_min, ours.sol.t_max], [theirs.sol.t_min, theirs.sol.t_max], 1e-6
        )
        times = np.random.default_rng(1).uniform(theirs.sol.t_min, theirs.sol.t_max, 9)
        assert_same(ours.sol(times), theirs.sol(times))
        assert_same(ours.sol(times[0]), theirs.sol(times[0]))
    return ours


@pytest.mark.parametrize("method", [*SCIPY_METHODS, integrate.Radau])
@pytest.mark.parametrize("span", [(0, 0.5), (0.5, 0)])
def test_every_method_in_both_directions(method, span):
    result = compare(oscillator, span, [1, 0], method, dense_output=True)
    assert result.t[[0, -1]].tolist() == list(span)
    assert_array_equal(result.sol.ts, result.t)
    assert (result.nlu > 0) == (method in ("Radau", "BDF", integrate.Radau))


@pytest.mark.parametrize(
    ("span", "t_eval"),
    [((0, 5), [0, 1, 5]), ((0, 5), [2.0]), ((5, 0), [5.0, 4.9, 0.1]), ((5, -1), range(4, -2, -1))],
)
def test_output_times(span, t_eval):
    result = compare(oscillator, span, [1, 0], t_eval=np.array(t_eval, float), dense_output=True)
    assert_array_equal(ps.solve_ivp(oscillator, span, [1, 0], t_eval=t_eval, **TIGHT).y, result.y)


@pytest.mark.parametrize("direction", [-1, 0, 0.5])
@pytest.mark.parametrize("terminal", [False, True, 2, 50])
@pytest.mark.parametrize("end", [11, -11])
def test_events_with_direction_and_count(direction, terminal, end):
    events = [
        event(lambda t, y: y[0] - 0.3, direction=direction, terminal=terminal),
        lambda t, y: abs(t) - 3,
        lambda t, y: 1,
    ]
    compare(oscillator, (0, end), [1, 0], "DOP853", events=events, dense_output=True)


@pytest.mark.parametrize("direction", [-1, 0, 1])
@pytest.mark.parametrize("terminal", [False, True, 2])
@pytest.mark.parametrize("t_eval", [None, np.linspace(0, 10, 7)])
def test_event_that_is_zero_at_the_start(direction, terminal, t_eval):
    crossing = event(lambda t, y: y[0], direction=direction, terminal=terminal)
    compare(oscillator, (0, 10), [0, 1], "DOP853", t_eval, events=crossing)


def test_endless_span_ends_at_a_terminal_event():
    landing = event(lambda t, y: y[0], terminal=True, direction=-1)
    result = compare(lambda t, y: [y[1], -10], (0, np.inf), [0, 10], events=landing)
    assert_allclose(result.t[-1], 2)


def test_args_reach_every_function():
    result = compare(
        oscillator,
        (0, 1),
        [1, 0],
        "Radau",
        args=[3],
        jac=lambda t, y, omega: [[0, omega], [-omega, 0]],
        events=lambda t, y, omega: y[0] * omega,
    )
    assert_allclose(result.t_events, [[np.pi / 6]])
    assert result.njev > 0


def test_vectorized_function_gets_columns():
    compare(lambda t, y: np.vstack([y[1, :], -y[0, :]]), (0, 1), [1, 0], "Radau", vectorized=True)


N = 36
CHAIN = sparse.diags([30.0, -100.0, 60.0], [-1, 0, 1], (N, N)).tocsc()


def chain_options(scale):
    matrix = scale * CHAIN
    packed = scale * np.repeat([[60.0], [-100.0], [30.0]], N, axis=1)
    return {
        "dense": {"jac": matrix.toarray()},
        "dense function": {"jac": lambda t, y: matrix.toarray()},
        "band": {"lband": 1, "uband": 1},
        "band function": {"lband": 1, "uband": 1, "jac": lambda t, y: packed},
        "sparse": {"jac": matrix},
        "sparse function": {"jac": lambda t, y: matrix},
        "sparse pattern": {"jac_sparsity": CHAIN != 0},
    }


FORMS = [pytest.param(f, marks=[needs_klu] * ("sparse" in f)) for f in chain_options(1)]


@pytest.mark.parametrize("form", FORMS)
def test_jacobians_in_scipys_forms(form):
    method = "LSODA" if "band" in form else "Radau"
    compare(lambda t, y: CHAIN @ y, (0, 0.02), np.ones(N), method, **chain_options(1)[form])


@pytest.mark.parametrize("form", FORMS)
def test_complex_jacobians_reach_c_entry_for_entry(form):
    scale, start = 1 + 2j, np.exp(1j * np.arange(N))
    options = {"method": "LinearizedEuler", "step": 1, **chain_options(scale)[form]}
    result = ps.solve_ivp(lambda t, y: scale * CHAIN @ y, (0, 1), start, **options)
    expected = np.linalg.solve(np.eye(N) - scale * CHAIN.toarray(), start)
    assert_allclose(result.y[:, -1], expected, atol=1e-13 if "jac" in options else 1e-6)


@pytest.mark.parametrize("method", ["RK45", "BDF"])
@pytest.mark.parametrize("t_eval", [None, [0.5, 1.0]])
def test_complex_states(method, t_eval):
    compare(
        lambda t, y: [2j * y[0], y[0] - y[1]],
        (0, 1),
        [1 + 0j, 2],
        method,
        t_eval,
        dense_output=True,
        events=lambda t, y: y[0].real,
        atol=[1e-11, 1e-10],
    )


@pytest.mark.parametrize("mass", [[1j, 2], [[1j, 1], [0, 2]]])
def test_complex_mass(mass):
    result = ps.solve_ivp(lambda t, y: y, (0, 1), [1j, 1], mass=mass, **TIGHT)
    inverse = np.linalg.inv(mass if np.ndim(mass) == 2 else np.diag(mass))
    assert_allclose(result.y[:, -1], linalg.expm(inverse) @ [1j, 1], rtol=1e-7)


def test_empty_span_and_empty_state():
    assert compare(oscillator, (4, 4), [2.0, 3.0], dense_output=True).t.tolist() == [4, 4]
    assert compare(lambda t, y: y, (0, 9), np.zeros(0), dense_output=True).t.tolist() == [0, 9]
    assert ps.solve_ivp(oscillator, (4, 4), [2, 3], t_eval=[4]).y.tolist() == [[2], [3]]
    assert ps.solve_ivp(oscillator, (0, 1), [2, 3], t_eval=[]).y.shape == (2, 0)


@pytest.mark.parametrize("method", [None, *SCIPY_METHODS])
def test_first_and_largest_step(method):
    result = ps.solve_ivp(oscillator, (1, 0), [1, 0], method, first_step=0.01, max_step=0.05)
    assert_allclose(result.t[1], 0.99)
    assert np.abs(np.diff(result.t)).max() <= 0.05 + 1e-15


def test_each_component_has_its_own_tolerance():
    result = ps.solve_ivp(lambda t, y: [0, -y[1]], (0, 9), [1, 1e-20], rtol=1e-8, atol=[1, 1e-34])
    assert_allclose(result.y[1, -1], 1e-20 * np.exp(-9), rtol=1e-6)


def test_input_as_people_have_it():
    clean = ps.solve_ivp(oscillator, (0.0, 2.0), np.array([1.0, 2.0]))
    frozen = np.broadcast_to([1.0, 2.0], (2,))
    for y0 in ((1, 2), np.float32([1, 2]), np.array([1.0, 0, 2])[::2], frozen):
        assert_array_equal(ps.solve_ivp(oscillator, np.array([0, 2]), y0).y, clean.y)


def test_fixed_steps_are_all_returned():
    result = ps.solve_ivp(lambda t, y: -1000 * y, (0, 1), [1], method="Euler", step=0.0015)
    assert_allclose(result.t, 0.0015 * np.arange(667), rtol=1e-14)
    assert_allclose(result.y[0], (-0.5) ** np.arange(667), rtol=1e-12)
    assert "t = 0.999" in result.message


def test_fixed_steps_cover_every_output_time():
    beyond = ps.Event(lambda t, y: t - 1.1, terminal=True)
    result = ps.solve_ivp(lambda t, y: 2, (0, 1), [0], "Euler", [0.5, 1], events=beyond, step=0.3)
    assert_allclose(result.y, [[1, 2]])
    assert (result.status, len(result.t_events[0])) == (0, 0)


def test_singular_mass():
    result = ps.solve_ivp(
        lambda t, y: [-y[0], y[0] + y[1] - 1], (0, 2), [1, 0], mass=np.diag([1, 0]), **TIGHT
    )
    assert_allclose(result.y, [np.exp(-result.t), 1 - np.exp(-result.t)], atol=1e-8)


@pytest.mark.parametrize(
    ("fun", "options", "last"),
    [
        (lambda t, y: y**2, {}, 1),
        (lambda t, y: [np.nan if t > 1 else 1], {}, 1),
        (lambda t, y: [np.nan], {}, 0),
        (lambda t, y: [1], {"events": lambda t, y: np.nan if t else 1}, 0),
        (lambda t, y: [1], {"step_limit": 5, "step": 0.1, "method": "RK4"}, 0.5),
        (lambda t, y: [1], {"step_limit": 1024, "step": 1e-3, "method": "RK4"}, 1.024),
    ],
)
def test_failure_is_reported_with_the_steps_before_it(fun, options, last):
    result = ps.solve_ivp(fun, (0, 2), [1], dense_output=True, **options)
    assert (result.success, result.status) == (False, -1)
    assert "t = " in result.message
    assert_allclose(result.t[-1], last, atol=1e-2)
    assert np.isfinite(result.y).all()
    assert result.sol(0) == 1


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"method": "rk45"}, ValueError),
        ({"t_span": (0, 1, 2)}, ValueError),
        ({"y0": [[1, 0]]}, ValueError),
        ({"y0": 1}, ValueError),
        ({"y0": [1, np.nan]}, ValueError),
        ({"t_eval": [0, 2]}, ValueError),
        ({"t_eval": [0.5, 0.2]}, ValueError),
        ({"t_eval": [[0.5]]}, ValueError),
        ({"atol": -1}, ValueError),
        ({"atol": [1, 2, 3]}, ValueError),
        ({"first_step": 0}, ValueError),
        ({"max_step": 0}, ValueError),
        ({"method": "Radau", "jac": np.eye(3)}, ValueError),
        ({"events": event(lambda t, y: 1, terminal=1.5)}, ValueError),
        ({"args": 1}, TypeError),
    ],
)
def test_bad_arguments_raise_what_scipy_raises(change, kind):
    call = {"fun": oscillator, "t_span": (0, 1), "y0": [1, 0]} | change
    with pytest.raises(kind):
        integrate.solve_ivp(**call)
    with pytest.raises(kind) as caught:
        ps.solve_ivp(**call)
    assert isinstance(caught.value, ps.Error)


@pytest.mark.parametrize("options", [{"method": "Euler"}, {"step": 0.1}])
def test_options_that_do_not_suit_each_other_raise(options):
    with pytest.raises(ps.ArgumentError, match="step"):
        ps.solve_ivp(oscillator, (0, 1), [1, 0], **options)


@pytest.mark.parametrize(("name", "value"), [("min_step", 1e-9), ("rtol", 1e-20)])
def test_warnings_point_at_the_caller(name, value):
    with pytest.warns(UserWarning, match=name) as caught:
        result = ps.solve_ivp(oscillator, (0, 1), [1, 0], **{name: value})
    assert result.success
    assert caught[0].filename == __file__


def test_result_is_a_dictionary_that_pickles():
    result = ps.solve_ivp(oscillator, (0, 1), [1, 0], t_eval=[1], dense_output=True)
    twin = pickle.loads(pickle.dumps(result))
    assert_array_equal(twin["y"], result.y)
    assert_array_equal(twin.step_times, result.sol.ts)
    assert_array_equal(twin.sol(0.5), result.sol(0.5))
    assert "success: True" in repr(twin)
    assert not hasattr(twin, "x")


def test_scipy_is_not_needed():
    script = (
        "import sys; sys.modules['scipy'] = None; import physsim;"
        "assert physsim.solve_ivp(lambda t, y: -y, (0, 1), [1], 'BDF', dense_output=True).success"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(ps.__file__).parents[1])


def test_a_run_lands_on_its_breaks_and_misses_no_pulse():
    result = ps.solve_ivp(lambda t, y: 100.0 * (24 <= t < 24.01), (0, 48), [0], breaks=[24.01, 24])
    assert {24, 24.01} <= set(result.t)
    assert result.y[0, -1] == pytest.approx(1, rel=1e-9)


def test_a_tolerance_of_one_item_stands_for_all_components():
    runs = [ps.solve_ivp(lambda t, y: -y, (0, 1), [1, 2], rtol=rtol) for rtol in ([1e-7], 1e-7)]
    np.testing.assert_array_equal(runs[0].y, runs[1].y)


def test_an_event_may_be_nan_until_it_has_a_value():
    def event(t, y):
        return np.log(t - 1) if t > 1 else np.nan

    result = ps.solve_ivp(lambda t, y: -y, (0, 3), [1], events=event, max_step=0.5)
    assert result.success
    assert result.t_events[0] == pytest.approx([2])


@pytest.mark.parametrize("t_eval", [None, [20]])
def test_dense_output_gives_each_steps_own_state_at_its_end(t_eval):
    arguments = lambda t, y: [y[1], -y[0]], (0, 20), [1, 0], "DOP853"
    steps, dense = ps.solve_ivp(*arguments), ps.solve_ivp(*arguments, t_eval, dense_output=True)
    np.testing.assert_array_equal(dense.sol(steps.t), steps.y)
