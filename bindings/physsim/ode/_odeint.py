"""A replacement for `scipy.integrate.odeint`."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_float, as_series, new_result
from .._compiled import is_compiled
from ..errors import ArgumentError, Error, ODEintWarning
from . import _scipy_arguments as scipy_arguments
from ._counters import read_counters
from ._ivp_run import is_failed_integration
from ._recording import Recorder, step_limit_error
from ._solver import ODE

_TOLERANCE = 1.49012e-8
_ORDERS = {"Tsit5": 5, "DOP853": 8, "Rodas5P": 5, "Radau5": 5, "Radau9": 9, "Radau13": 13, "RKC": 2}

# Programs compare the message with these two.
_SUCCESS, _NO_SPAN = "Integration successful.", "Nothing was done; the integration time was 0."


def odeint(
    func: Any,
    y0: ArrayLike,
    t: ArrayLike,
    args: Any = (),
    Dfun: Any = None,
    col_deriv: int = 0,
    full_output: int = 0,
    ml: int | None = None,
    mu: int | None = None,
    rtol: ArrayLike | None = None,
    atol: ArrayLike | None = None,
    tcrit: ArrayLike | None = None,
    h0: float = 0.0,
    hmax: float = 0.0,
    hmin: float = 0.0,
    ixpr: int = 0,
    mxstep: int = 0,
    mxhnil: int = 0,
    mxordn: int = 12,
    mxords: int = 5,
    printmessg: int = 0,
    tfirst: bool = False,
    **options: Any,
) -> Any:
    """Solve `y' = func(y, t, *args)` from t[0], as `scipy.integrate.odeint` does.

    It returns a row of the state for each time, and with `full_output` also a dict of statistics.
    `rtol` and `atol` default to 1.49012e-8. The solver steps exactly to each time in `tcrit`, and
    restarts there. `mxstep` limits the steps between two output times. `hmin`, `ixpr`, `mxhnil`,
    `mxordn` and `mxords` have no effect.

    It also takes text, compiled functions, which have t first, and the options of `ODE` other than
    `events`, such as `compile=True`.

    A failed integration gives an `ODEintWarning`, and NaN in the rows that it did not reach.

    >>> ps.odeint(lambda y, t: 2 * t, 0, [0, 1, 2, 3]).round(6).tolist()
    [[0.0], [1.0], [4.0], [9.0]]
    """
    if options.get("events") is not None:
        raise ArgumentError("odeint cannot report events; use solve_ivp")
    times, state = _as_times(t), as_series("y0", y0)
    states = new_result(len(times), len(state))
    states[:1], states[1:] = state, np.nan
    given = {
        "args": args,
        "jac": _time_first(Dfun, tfirst, transposed=bool(col_deriv)),
        "breaks": tcrit,
        **_tolerances(rtol, atol),
        **_band(ml, mu),
        **_step_options(h0, hmax, mxstep, times),
    }
    start = times[0] if len(times) else 0
    with ODE(_time_first(func, tfirst), state, start, **given | options) as ode:
        run = _Run(ode, times, states)
        failure = run.integrate(bool(full_output), as_count("mxstep", mxstep))
    message = failure or (_SUCCESS if len(times) and times[-1] != start else _NO_SPAN)
    if failure or printmessg:
        warnings.warn(message, ODEintWarning, stacklevel=2)
    return (states, run.information() | {"message": message}) if full_output else states


def _as_times(t: ArrayLike) -> FloatArray:
    times = as_array("t", t, (None,))
    if not (np.all(times[1:] >= times[:-1]) or np.all(times[1:] <= times[:-1])):
        raise ArgumentError("the values in t must be monotonically increasing or decreasing")
    return times


def _time_first(function: Any, tfirst: bool, transposed: bool = False) -> Any:
    if is_compiled(function) and transposed:
        raise ArgumentError("a compiled Dfun fills the Jacobian row by row, so col_deriv must be 0")
    if is_compiled(function) or not callable(function):
        return function
    swapped = function if tfirst else lambda t, y, *args: function(y, t, *args)
    return (lambda t, y, *args: np.transpose(swapped(t, y, *args))) if transposed else swapped


def _tolerances(rtol: Any, atol: Any) -> dict[str, Any]:
    rtol, atol = (_TOLERANCE if value is None else value for value in (rtol, atol))
    return {
        "rtol": scipy_arguments.capped("rtol", rtol, scipy_arguments.GREATEST_RTOL),
        "atol": scipy_arguments.capped("atol", atol, scipy_arguments.HUGE),
    }


def _band(lower: int | None, upper: int | None) -> dict[str, int]:
    given = {"lband": lower, "uband": upper}
    return {name: width for name, width in given.items() if width is not None and width >= 0}


def _step_options(h0: float, hmax: float, mxstep: int, times: FloatArray) -> dict[str, Any]:
    options = {"first_step": abs(as_float("h0", h0)) or None}
    if as_float("hmax", hmax):
        options["max_step"] = hmax
    limit = scipy_arguments.step_limit(options, float(np.ptp(times)) if len(times) else 0)
    if mxstep:  # C counts rejected steps too
        limit = min(2 * as_count("mxstep", mxstep) * len(times) + 100, 2**63)
    return options | {"step_limit": limit}


class _Run:
    """Fills `states`, and keeps a row of the work so far for each step if that is asked for."""

    def __init__(self, ode: ODE, times: FloatArray, states: FloatArray) -> None:
        self._ode, self._times, self._states = ode, times, states
        self._sign = -1 if len(times) and times[-1] < times[0] else 1
        self._step_times: Any = list(times[:1])
        # Evaluations, Jacobians, implicit steps and the order.
        self._work: list[tuple[int, ...]] = [(0, 0, 0, 0)]

    def integrate(self, step_by_step: bool, most_steps: int) -> str | None:
        """Why it failed, if it did."""
        failure = None
        try:
            if len(self._times) > 1:
                self._step() if step_by_step else self._record()
        except Error as error:
            if not (error.status == "PS_ESTEPLIMIT" or is_failed_integration(self._ode, error)):
                raise
            failure = f"The integration failed: {error}"
            if error.status == "PS_ESTEPLIMIT":
                failure = f"Excess work done on this call: {error}; raise mxstep"
        excess = np.flatnonzero(np.diff(self._steps_taken()) > (most_steps or np.inf))
        if len(excess):
            self._states[excess[0] + 1 :] = np.nan
            return (
                f"Excess work done on this call: more than mxstep={most_steps} steps before "
                f"t = {self._times[excess[0] + 1]:g}"
            )
        return failure

    def _record(self) -> None:
        start = self._times[0], self._states[0]
        recorder = Recorder(self._ode, start, self._times[-1], self._times, dense=False)
        try:
            recorder.run()
        finally:
            run = recorder.trajectory()
            self._states[: len(run.t)], self._step_times = run.states, run.step_times

    def _step(self) -> None:
        ode, end, limit = self._ode, self._times[-1], self._ode._option("step_limit")
        for row, time in enumerate(self._times):
            while self._sign * (time - self._step_times[-1]) > 0:
                if len(self._work) > limit:
                    raise step_limit_error(limit, ode.time)
                ode.step(end)
                counts = read_counters(ode, "evaluations", "jacobians", "implicit_steps")
                self._work.append((*counts, _ORDERS.get(ode.last_method, 0)))
                self._step_times.append(ode.time)
            self._states[row] = ode.interpolate(time)

    def _steps_taken(self) -> Any:
        """Up to each output time, or up to the failure."""
        ends = self._sign * np.asarray(self._step_times)
        return np.minimum(np.searchsorted(ends, self._sign * self._times), len(ends) - 1)

    def information(self) -> dict[str, Any]:
        """scipy's `infodict`, with an item for each output time but the first."""
        steps = self._steps_taken()[1:]
        ends = np.array(self._step_times or [0.0])
        evaluations, jacobians, implicit, orders = np.array(self._work, np.intc).T
        methods = 1 + np.diff(implicit, prepend=np.intc(0))
        switches = np.flatnonzero(np.diff(methods, append=methods[-1]))  # at these steps' ends
        latest = np.append(0, switches)[np.searchsorted(switches, steps)]
        return {
            "hu": np.diff(ends, prepend=ends[0])[steps],
            "tcur": ends[steps],
            "tolsf": np.zeros(len(steps)),
            "tsw": ends[latest],
            "nst": steps.astype(np.intc),
            "nfe": evaluations[steps],
            "nje": jacobians[steps],
            "nqu": orders[steps],
            "imxer": -1,
            "lenrw": 0,
            "leniw": 0,
            "mused": methods[steps],
        }
