"""A replacement for `scipy.integrate.solve_ivp`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._progress import Progress
from ..errors import ArgumentError
from . import _scipy_arguments as scipy_arguments
from ._complex_states import real_function, real_options
from ._dense_output import DenseOutput
from ._events import as_events
from ._ivp_run import Run, as_result
from ._models import is_model
from ._recording import Trajectory
from ._result import ODEResult
from ._reuse import with_solver
from ._solver import ODE


def solve_ivp(
    fun: Any,
    t_span: ArrayLike,
    y0: ArrayLike,
    method: Any = None,
    t_eval: ArrayLike | None = None,
    dense_output: bool = False,
    events: Any = None,
    vectorized: bool = False,
    args: Any = None,
    *,
    progress: Progress = False,
    sensitivities: Any = None,
    **options: Any,
) -> ODEResult:
    """Solve `M y' = fun(t, y, *args)` over `t_span`, as `scipy.integrate.solve_ivp` does.

    Bad arguments raise ValueError, and an exception in a callback reaches the caller. A failed
    integration is reported through `success` and `message` in the `ODEResult`.

    Args:
        fun: A Python function, a compiled one, or a model given as text.
        t_span: The initial and the final time.
        y0: The initial state, which may be complex.
        method: By default it detects stiffness and chooses for itself. It takes the methods of
            `ODE`, and scipy's names: "RK23" and "RK45" mean "Tsit5", "BDF" means "stiff", and
            "LSODA" means "auto".
        t_eval: The times at which to return the state. The default is every step.
        dense_output: Whether the result's `sol` gives the state at any time.
        events: A function or an `Event`, or a list of them.
        vectorized: Whether `fun` takes states as columns. It is given one at a time.
        args: Further arguments of the functions, or the parameters of a text.
        progress: True shows a bar, and a function is called with the fraction that is done.
        sensitivities: "args", "y0" or a list of both. The result then has the derivatives of the
            solution with respect to those, as `dy_dargs` and `dy_dy0`.
        **options: Those of `ODE`, such as `jac`, `mass`, `breaks` and `compile`. `rtol` and `atol`
            default to 1e-3 and 1e-6, as in scipy.

    >>> result = ps.solve_ivp(lambda t, y: -y, (0, 2), [1], t_eval=[1, 2], rtol=1e-8)
    >>> result.success, result.y.round(4).tolist()  # exp(-t)
    (True, [[0.3679, 0.1353]])
    >>> ps.solve_ivp("x' = v; v' = -x", (0, 2), [1, 0], events="x").t_events[0].round(2)
    array([1.57])
    """
    start, end = scipy_arguments.as_span(t_span)
    state = scipy_arguments.as_initial_state(y0)
    times = None if t_eval is None else scipy_arguments.as_output_times(t_eval, start, end)
    if args is not None:
        options["args"] = args
    if events is not None:
        options["events"] = as_events(events)
    options = scipy_arguments.translate_options(method, options, abs(end - start))
    if not len(state):
        return _without_equations(state, (start, end), times, dense_output, options.get("events"))
    if vectorized:
        fun = scipy_arguments.one_column_at_a_time(fun)
    real_state = state
    if state.dtype.kind == "c":
        if is_model(fun) or options.get("compile") or sensitivities is not None:
            raise ArgumentError("text, a Batch, compile=True and sensitivities need a real y0")
        real_state = state.view(float)
        fun, options = real_function("fun", fun, len(state)), real_options(options, len(state))

    def integrate(ode: ODE) -> ODEResult:
        run = Run(ode, (start, real_state), end, times, dense_output)
        return run.solve(progress, sensitivities, state.dtype, events is not None)

    return with_solver(fun, real_state, start, options, integrate)


def _without_equations(
    state: NDArray[Any], span: tuple[float, float], times: Any, dense: bool, events: Any
) -> ODEResult:
    if events:
        raise ArgumentError("events need a state, and y0 is empty")
    ends = np.array(span)
    t = ends if times is None else times.copy()
    sol = DenseOutput(ends, np.empty((1, 1, 0))) if dense else None
    return as_result(Trajectory(t, np.empty((len(t), 0), state.dtype), ends, sol, None), 0)
