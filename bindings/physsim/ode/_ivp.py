"""A replacement for `scipy.integrate.solve_ivp`."""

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
    """Solve M y' = fun(t, y, *args) over `t_span`, with the arguments and result of scipy's.

    With no `method` it detects stiffness and chooses its own. scipy's names give the nearest one:
    "RK23" and "RK45" are Tsit5, "BDF" is "stiff" and "LSODA" is "auto". The methods and options of
    `ODE` work too, such as `mass`, or `method="Euler", step=0.01`, and so do compiled functions,
    text and `compile=True`. `rtol` and `atol` default to 1e-3 and 1e-6.

    `sensitivities` may be "args", "y0" or a list of both. The result then has the derivatives of
    the solution by those, as `dy_dargs` and `dy_dy0`.

    Bad arguments raise ValueError, and an exception in a callback is passed on. A failed
    integration is reported through `success` and `message` in the `ODEResult`.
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
            raise ArgumentError("text, batches, compile and sensitivities need a real y0")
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
