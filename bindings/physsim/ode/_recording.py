"""Collects the steps of a run, which C writes in blocks."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import FloatArray, new_result
from .._declarations import CONSTANTS
from .._library import require_memory
from .._progress import Progress, reporter
from ..errors import NumericalError
from ._dense_output import DenseOutput
from ._derivatives import retry_with_grown_pattern
from ._event_functions import stopping_event
from ._options import nonnegative_components

if TYPE_CHECKING:
    from ._solver import ODE

_FIRST_BLOCK_STEPS = 1024
_BLOCK_VALUES = 1 << 22


@dataclass(repr=False, eq=False)
class Trajectory:
    """The result of `ODE.record`.

    Attributes:
        t: The output times.
        states: A row of the state for each time.
        step_times: The start and the end of every step.
        sol: The dense output, or None if it was not asked for.
        event: The number of the event that stopped the run, or None.
    """

    t: FloatArray
    states: FloatArray
    step_times: FloatArray
    sol: DenseOutput | None
    event: int | None

    @property
    def y(self) -> FloatArray:
        """A row for each component, as `solve_ivp` has it."""
        return self.states.T

    def __repr__(self) -> str:
        times = self.step_times
        return (
            f"<Trajectory of {len(self.t)} states of size {self.states.shape[1]}, "
            f"in {len(times) - 1} steps from {times[0]:g} to {times[-1]:g}>"
        )


class Recorder:
    """One run to `end`. What it has recorded stays good whatever ends the run."""

    def __init__(
        self,
        ode: ODE,
        start: tuple[float, FloatArray],
        end: float,
        times: FloatArray | None,
        dense: bool,
    ) -> None:
        self._ode, self._end, self._times = ode, end, times
        self._terms: int = ode._value("ps_ode_interpolant_terms") if dense else 0
        self._keeps_steps = times is None or dense
        self._outputs = None if times is None else new_result(len(times), ode._size)
        self._outputs_done = self._steps = 0
        self._step_times = [np.array(start[:1])]
        self._states = [start[1][None]]
        self._interpolants: list[FloatArray] = []
        self._share_done = 0.0
        self._status = 0
        self.limit_error: NumericalError | None = None

    def run(self, progress: Progress = False) -> None:
        ode = self._ode
        if ode._options.get("mass") is not None:  # the first row is the consistent state
            retry_with_grown_pattern(ode, lambda: ode._run("ps_ode_advance", ode.time))
            self._states = [ode._get_state()[None]]
        if not progress:
            self._record_blocks(False)
            return
        with reporter(progress, "ODE") as listener:
            self._record_blocks(self._for_whole_run(listener) if listener else False)

    def _for_whole_run(self, listener: Callable[[float], object]) -> Callable[[float], object]:
        return lambda share: listener(self._share_done + (1 - self._share_done) * share)

    def _record_blocks(self, progress: Progress) -> None:
        """C counts the step limit for each block, and here it is held over all of them."""
        ode = self._ode
        retry_with_grown_pattern(ode, lambda: self._record_block(progress))
        if self._status != CONSTANTS["PS_FULL"]:
            return
        limit, start = int(ode._option("step_limit")), self._step_times[0][0]
        try:
            while self._status == CONSTANTS["PS_FULL"]:
                if self._steps >= limit:
                    self.limit_error = step_limit_error(limit, ode.time)
                    raise self.limit_error
                held = 8 * self._width() * (self._steps + self._capacity())
                require_memory("keeping every step (give output times instead)", 2 * held)
                self._share_done = (ode.time - start) / (self._end - start)
                ode._call("ps_ode_set_step_limit", limit - self._steps)
                retry_with_grown_pattern(ode, lambda: self._record_block(progress))
            ode._call("ps_ode_set_step_limit", limit)
        except BaseException:  # perhaps from a signal handler, within the line above
            ode._call("ps_ode_set_step_limit", limit)
            raise

    def _width(self) -> int:
        """The values that are kept of a step. They are held twice while the blocks are joined."""
        return 1 + self._ode._size * (self._terms + self._keeps_steps)

    def _capacity(self) -> int:
        return max(1, min(max(_FIRST_BLOCK_STEPS, self._steps), _BLOCK_VALUES // self._width()))

    def _remaining_outputs(self) -> tuple[Any, ...]:
        if self._times is None or self._outputs is None or self._outputs_done == len(self._times):
            return 0, None, None
        done = self._outputs_done
        return len(self._times) - done, self._times[done:], self._outputs[done:]

    def _record_block(self, progress: Progress) -> None:
        capacity, size = self._capacity(), self._ode._size
        times = np.empty(capacity)
        states = np.empty((capacity, size)) if self._keeps_steps else None
        interpolants = np.empty((capacity, self._terms, size)) if self._terms else None
        outputs, count = ctypes.c_size_t(), ctypes.c_size_t()
        try:
            self._status = self._ode._run(
                "ps_ode_record",
                *(self._end, *self._remaining_outputs(), ctypes.byref(outputs)),
                *(capacity, times, states, interpolants, ctypes.byref(count)),
                progress=progress,
            )
        finally:
            self._outputs_done += outputs.value
            self._steps += count.value
            self._step_times.append(times[: count.value])
            if states is not None:
                self._states.append(states[: count.value])
            if interpolants is not None:
                self._interpolants.append(interpolants[: count.value])

    def _dense_output(self, step_times: FloatArray, dtype: Any) -> DenseOutput:
        if not self._steps:
            return DenseOutput(step_times.repeat(2), self._states[0][None].copy(), (), dtype)
        nonnegative = nonnegative_components(self._ode._option("nonnegative"), self._ode._size)
        interpolants, ends = np.concatenate(self._interpolants), np.concatenate(self._states)
        return DenseOutput(step_times, interpolants, nonnegative, dtype, ends)

    def trajectory(self, dtype: Any = float) -> Trajectory:
        step_times = np.concatenate(self._step_times)
        if self._times is None or self._outputs is None:
            times, states = step_times.copy(), np.concatenate(self._states)
        else:
            times = self._times[: self._outputs_done].copy()
            states = self._outputs[: self._outputs_done]
        dense = self._dense_output(step_times, dtype) if self._terms else None
        event = stopping_event(self._ode, self._status)
        return Trajectory(times, states.view(dtype), step_times, dense, event)


def step_limit_error(limit: int, time: float) -> NumericalError:
    error = NumericalError(f"the limit of {limit} steps was reached at t = {time!r}")
    error.status = "PS_ESTEPLIMIT"
    return error
