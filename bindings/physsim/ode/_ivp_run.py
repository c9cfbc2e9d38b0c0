"""An integration for `solve_ivp`, with scipy's rules where they differ from those of `ODE`."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray
from .._library import failed_in_c
from .._progress import Progress
from ..errors import ArgumentError, CallbackError, Error, NumericalError
from ._counters import read_counters
from ._event_functions import evaluator
from ._events import Event
from ._recording import Recorder, Trajectory
from ._result import ODEResult
from ._sensitivities import Extension, extension
from ._solver import ODE

_MESSAGES = {0: "The end of the span was reached.", 1: "A terminal event stopped the run."}

_EventFunction = Callable[[float, FloatArray], float]


def is_failed_integration(ode: ODE, error: Error) -> bool:
    """False for a bad argument, and for an exception from a callback."""
    if not failed_in_c(error):
        return False
    if isinstance(error, ArgumentError):  # either the options, or f is not finite at the start
        return error.status == "PS_EINVAL" and read_counters(ode, "evaluations") != [0]
    return isinstance(error, NumericalError | CallbackError)


def _zero_until_defined(function: _EventFunction, start: float) -> Callable[..., float]:
    """For an event that is NaN at first. A function that starts at zero has no sign yet either."""
    defined_after = math.inf

    def event(time: float, state: FloatArray, *_args: Any) -> float:
        nonlocal defined_after
        value, elapsed = function(float(time), state), abs(time - start)
        if not math.isnan(value):
            defined_after = min(defined_after, elapsed)
        return 0.0 if elapsed < defined_after else value

    return event


class Run:
    def __init__(
        self,
        ode: ODE,
        start: tuple[float, FloatArray],
        end: float,
        times: FloatArray | None,
        dense: bool,
    ) -> None:
        self._ode, self._end, self._times, self._dense = ode, end, times, dense
        (self._start, self._state), self._size = start, ode._size
        self._events: tuple[Event, ...] = ode._options.get("events", ())
        self._at_start: dict[int, tuple[float, FloatArray]] = {}
        self._stops_at_start = False
        self._recorder: Recorder | None = None
        self._failure: str | None = None

    def solve(self, progress: Progress, by: Any, dtype: Any, with_events: bool) -> ODEResult:
        """`by` names the sensitivities that are wanted, if any are."""
        if self._events:
            self._attempt(self._prepare_events)
        if by is None:
            return self._result(self._record(progress).trajectory(dtype), dtype, with_events)
        with extension(self._ode, by) as extended:
            self._ode, self._state = extended.ode, extended.ode._get_state()
            result = self._result(self._record(progress).trajectory(), dtype, with_events)
        return _with_sensitivities(result, extended)

    def _attempt(self, action: Callable[..., object], *arguments: Any) -> None:
        try:
            action(*arguments)
        except Error as error:
            out_of_steps = self._recorder and error is self._recorder.limit_error
            if not (out_of_steps or is_failed_integration(self._ode, error)):
                raise
            self._failure = str(error)
            if error.status == "PS_ESTEPLIMIT":
                self._failure = (
                    f"step_limit={self._ode._option('step_limit')} was reached at "
                    f"t = {self._ode.time!r}; raise it, unless the problem is at fault"
                )

    def _record(self, progress: Progress) -> Recorder:
        end, times = self._end, self._times
        if self._stops_at_start:
            end, times = self._start, None if times is None else times[times == self._start]
        recorder = self._recorder = Recorder(
            self._ode, (self._start, self._state), end, times, self._dense
        )
        if not self._failure:
            self._attempt(recorder.run, progress)
        return recorder

    def _leaving_zero(self, zeros: dict[int, _EventFunction], state: FloatArray) -> list[int]:
        """Of the events that start at zero, those that leave it in their direction."""
        ode, start, events = self._ode, self._start, self._events
        if not any(events[index].direction for index in zeros):
            return list(zeros)
        ode.step(self._end)
        soon = start + (ode.time - start) / ode._option("event_samples")
        next_state = ode.interpolate(soon)
        ode.reset(state, start)
        return [i for i, g in zeros.items() if g(soon, next_state) * events[i].direction >= 0]

    def _prepare_events(self) -> None:
        """scipy counts a zero at the start as an occurrence and allows NaN, and C does neither."""
        ode, start, events = self._ode, self._start, list(self._events)
        if ode._options.get("mass") is not None:
            ode.advance(start)
        state, functions = ode._get_state(), [evaluator(ode, event) for event in events]
        values = [function(start, state) for function in functions]
        if undefined := [index for index, value in enumerate(values) if math.isnan(value)]:
            for i in undefined:
                events[i] = replace(events[i], function=_zero_until_defined(functions[i], start))
            ode.configure(events=events)
        zeros = {index: functions[index] for index, value in enumerate(values) if value == 0}
        self._at_start = dict.fromkeys(self._leaving_zero(zeros, state), (start, state))
        self._stops_at_start = any(events[index].terminal == 1 for index in self._at_start)
        if self._at_start and not self._stops_at_start:
            for i in self._at_start:
                events[i] = replace(events[i], terminal=max(0, events[i].terminal - 1))
            ode.configure(events=events)

    def _within_span(self, times: Any) -> Any:
        """A fixed step may pass the end, to cover the last output time."""
        return times <= self._end if self._end >= self._start else times >= self._end

    def _occurrences(self, dtype: Any) -> tuple[list[FloatArray], list[NDArray[Any]]]:
        log = self._ode.take_events()
        t_events, y_events = [], []
        for index in range(len(self._events)):
            chosen = (log.event == index) & self._within_span(log.t)
            times, states = log.t[chosen], log.states[chosen, : self._size]
            if index in self._at_start:
                start, state = self._at_start[index]
                times, states = np.append(start, times), np.vstack([state, states])
            t_events.append(times)
            y_events.append(states.view(dtype) if len(times) else np.empty(0))
        return t_events, y_events

    def _result(self, trajectory: Trajectory, dtype: Any, with_events: bool) -> ODEResult:
        stopped = self._stops_at_start or (
            trajectory.event is not None and self._within_span(trajectory.step_times[-1])
        )
        no_span = self._stops_at_start or self._end == self._start
        if no_span and self._times is None and not self._failure:  # scipy has one empty step
            t, states = trajectory.t.repeat(2), trajectory.states.repeat(2, axis=0)
            trajectory = replace(trajectory, t=t, states=states)
        result = as_result(trajectory, -1 if self._failure else int(stopped), self._failure)
        if result["status"] == 0 and self._ode._options.get("step"):
            result["message"] = f"The fixed steps ended at t = {trajectory.step_times[-1]:.15g}."
        if with_events:
            result["t_events"], result["y_events"] = self._occurrences(dtype)
        result["nfev"], result["njev"], result["nlu"] = read_counters(
            self._ode, "evaluations", "jacobians", "factorizations"
        )
        return result


def _with_sensitivities(result: ODEResult, extended: Extension) -> ODEResult:
    states, *slopes = extended.split(result["y"].T)
    result["y"] = states.T
    for name, values in zip(("dy_dargs", "dy_dy0"), slopes, strict=True):
        result[name] = None if values is None else values.transpose(1, 2, 0)
    if result["sol"] is not None:
        result["sol"] = result["sol"]._of_first(extended.n)
    return result


def as_result(trajectory: Trajectory, status: int, failure: str | None = None) -> ODEResult:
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
