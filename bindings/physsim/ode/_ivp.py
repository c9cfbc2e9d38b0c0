"""A replacement for `scipy.integrate.solve_ivp`."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray
from .._library import failed_in_c
from .._progress import Progress
from ..errors import ArgumentError, CallbackError, Error, NumericalError
from . import _problem
from . import _scipy_arguments as scipy_arguments
from ._arguments import as_arguments
from ._complex_states import real_function, real_options
from ._counters import read_counters
from ._dense_output import DenseOutput
from ._events import Event, as_events
from ._recording import Recorder, Trajectory
from ._result import ODEResult
from ._reuse import with_solver
from ._solver import ODE

_MESSAGES = {0: "The end of the span was reached.", 1: "A terminal event stopped the run."}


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
    **options: Any,
) -> ODEResult:
    """Solve M y' = fun(t, y, *args) over `t_span`, with the arguments and result of scipy's.

    With no `method` it detects stiffness and chooses its own. scipy's names give the nearest one:
    "RK23" and "RK45" are Tsit5, "BDF" is "stiff" and "LSODA" is "auto". The methods and options of
    `ODE` work too, such as `mass`, or `method="Euler", step=0.01`, and so do compiled functions.
    `rtol` and `atol` default to 1e-3 and 1e-6.

    Bad arguments raise ValueError, and an exception in a callback is passed on. A failed
    integration is reported through `success` and `message` in the `ODEResult`.
    """
    start, end = scipy_arguments.as_span(t_span)
    state = scipy_arguments.as_initial_state(y0)
    times = None if t_eval is None else scipy_arguments.as_output_times(t_eval, start, end)
    if args is not None:
        options["args"] = as_arguments(args)
    if events is not None:
        options["events"] = as_events(events)
    options = scipy_arguments.translate_options(method, options, abs(end - start))
    if not len(state):
        return _without_equations(state, (start, end), times, dense_output, options.get("events"))
    if vectorized:
        fun = scipy_arguments.one_column_at_a_time(fun)
    real_state = state
    if state.dtype.kind == "c":
        real_state = state.view(float)
        fun, options = real_function("fun", fun, len(state)), real_options(options, len(state))

    def integrate(ode: ODE) -> ODEResult:
        run = _Run(ode, (start, real_state), end, times, dense_output)
        run.integrate(progress)
        return run.result(state.dtype, events is not None)

    return with_solver(fun, real_state, start, options, integrate)


class _Run:
    """An integration, with scipy's rules where they differ from those of `ODE`."""

    def __init__(
        self,
        ode: ODE,
        start: tuple[float, FloatArray],
        end: float,
        times: FloatArray | None,
        dense: bool,
    ) -> None:
        self._ode, self._end, self._times, self._dense = ode, end, times, dense
        self._start = start[0]
        self._events: tuple[Event, ...] = ode._options.get("events", ())
        self._recorder = Recorder(ode, start, end, times, dense)
        self._at_start: dict[int, tuple[float, FloatArray]] = {}
        self._stops_at_start = False
        self._failure: str | None = None

    def integrate(self, progress: Progress) -> None:
        try:
            if self._events:
                self._report_zeros_at_start()
            self._recorder.run(progress)
        except Error as error:
            if not self._is_failed_integration(error):
                raise
            self._failure = str(error)
            if error.status == "PS_ESTEPLIMIT":
                self._failure = (
                    f"step_limit={self._ode._option('step_limit')} is used up at "
                    f"t = {self._ode.time!r}; raise it, unless the problem is at fault"
                )

    def _is_failed_integration(self, error: Error) -> bool:
        if error is self._recorder.limit_error:
            return True
        if not failed_in_c(error):
            return False
        if isinstance(error, ArgumentError):  # either the options, or f is not finite at the start
            return error.status == "PS_EINVAL" and read_counters(self._ode, "evaluations") != [0]
        return isinstance(error, NumericalError | CallbackError)

    def _zeros_at_start(self, start: float, state: FloatArray) -> list[int]:
        """The events that start at zero and leave it in their direction."""
        ode, events = self._ode, self._events
        zeros = [
            index
            for index in range(len(events))
            if _problem.event_value(ode, index, start, state) == 0
        ]
        if not any(events[index].direction for index in zeros):
            return zeros
        ode.step(self._end)
        soon = start + (ode.time - start) / ode._option("event_samples")
        next_state = ode.interpolate(soon)
        ode.reset(state, start)
        return [
            i
            for i in zeros
            if _problem.event_value(ode, i, soon, next_state) * events[i].direction >= 0
        ]

    def _report_zeros_at_start(self) -> None:
        """scipy counts a zero at the start as an occurrence, and C does not."""
        ode = self._ode
        if ode._options.get("mass") is not None:
            ode.advance(ode.time)
        start, state = ode.time, ode._get_state()
        self._at_start = dict.fromkeys(self._zeros_at_start(start, state), (start, state))
        self._stops_at_start = any(self._events[index].terminal == 1 for index in self._at_start)
        if self._stops_at_start:
            times = None if self._times is None else self._times[self._times == start]
            self._recorder = Recorder(ode, (start, state), start, times, self._dense)
        elif self._at_start:
            ode.configure(
                events=[
                    replace(event, terminal=max(0, event.terminal - (index in self._at_start)))
                    for index, event in enumerate(self._events)
                ]
            )

    def _within_span(self, times: Any) -> Any:
        """A fixed step may pass the end, to cover the last output time."""
        return times <= self._end if self._end >= self._start else times >= self._end

    def _occurrences(self, dtype: Any) -> tuple[list[FloatArray], list[NDArray[Any]]]:
        log = self._ode.take_events()
        t_events, y_events = [], []
        for index in range(len(self._events)):
            chosen = (log.event == index) & self._within_span(log.t)
            times, states = log.t[chosen], log.states[chosen]
            if index in self._at_start:
                start, state = self._at_start[index]
                times, states = np.append(start, times), np.vstack([state, states])
            t_events.append(times)
            y_events.append(states.view(dtype) if len(times) else np.empty(0))
        return t_events, y_events

    def result(self, dtype: Any, with_events: bool) -> ODEResult:
        trajectory = self._recorder.trajectory(dtype)
        stopped = self._stops_at_start or (
            trajectory.event is not None and self._within_span(trajectory.step_times[-1])
        )
        no_span = self._stops_at_start or self._end == self._start
        if no_span and self._times is None and not self._failure:  # scipy has one empty step
            t, states = trajectory.t.repeat(2), trajectory.states.repeat(2, axis=0)
            trajectory = replace(trajectory, t=t, states=states)
        result = _result(trajectory, -1 if self._failure else int(stopped), self._failure)
        if result["status"] == 0 and self._ode._options.get("step"):
            result["message"] = f"The fixed steps ended at t = {trajectory.step_times[-1]:.15g}."
        if with_events:
            result["t_events"], result["y_events"] = self._occurrences(dtype)
        result["nfev"], result["njev"], result["nlu"] = read_counters(
            self._ode, "evaluations", "jacobians", "factorizations"
        )
        return result


def _result(trajectory: Trajectory, status: int, failure: str | None = None) -> ODEResult:
    result = ODEResult(
        message=failure or _MESSAGES[status],
        success=status >= 0,
        status=status,
        t=trajectory.t,
        y=trajectory.y,
        sol=trajectory.sol,
        t_events=None,
        y_events=None,
        nfev=0,
        njev=0,
        nlu=0,
    )
    result.step_times = trajectory.step_times
    return result


def _without_equations(
    state: NDArray[Any], span: tuple[float, float], times: Any, dense: bool, events: Any
) -> ODEResult:
    if events:
        raise ArgumentError("events need a state, and y0 is empty")
    ends = np.array(span)
    t = ends if times is None else times.copy()
    sol = DenseOutput(ends, np.empty((1, 1, 0))) if dense else None
    return _result(Trajectory(t, np.empty((len(t), 0), state.dtype), ends, sol, None), 0)
