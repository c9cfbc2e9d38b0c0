"""The picture of a solution."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import physsim as ps
from physsim.plot import solution


def test_step_sizes_are_the_solvers_even_with_output_times():
    result = ps.solve_ivp(lambda t, y: -y, (0, 1), [1, 2], "RK4", [0.3, 1], step=0.125)
    ax = Figure().subplots()
    second, steps = solution(result, components=[1], labels=["b"], ax=ax)
    assert_array_equal(second.get_data(), [result.t, result.y[1]])
    assert_array_equal(steps.get_data(), [np.arange(9) / 8, [0.125] * 9])
    assert (second.axes, steps.axes.get_yscale()) == (ax, "log")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["b", "step size"]


def test_dense_output_smooths_the_lines():
    run = ps.ODE(lambda t, y: np.cos(t), 0, method="DOP853").record(9, dense_output=True)
    line, steps = solution(run, log_time=True, ax=Figure().subplots())
    times, values = line.get_data()
    assert times[0] > 0
    assert_array_equal(steps.get_xdata(), run.t[1:])
    assert np.diff(times).max() < 0.05
    assert_allclose(values, np.sin(times), atol=1e-4)


def test_complex_component_has_two_lines():
    result = ps.solve_ivp(lambda t, y: 1j * y, (0, 1), [1 + 0j])
    real, imaginary = solution(result, step_sizes=False, ax=Figure().subplots())
    assert_array_equal(real.get_ydata() + 1j * imaginary.get_ydata(), result.y[0])


def test_missing_component_is_refused():
    with pytest.raises(ps.ArgumentError, match="0 to 0"):
        solution(ps.solve_ivp(lambda t, y: -y, (0, 1), [1]), components=[1])
