"""The solution as a function of time."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, blocks, new_result
from ..errors import ArgumentError


class DenseOutput:
    """The solution as a function of time, used like scipy's `OdeSolution`.

    Calling it with one time gives shape (n,), and with k times (n, k). Outside `t_min` to `t_max`
    it extrapolates the polynomial of the nearest step, with no error control.

    Attributes:
        ts: The start and the end of every step.
        n_segments: The number of steps.
        t_min: The earliest time that it covers.
        t_max: The latest.
    """

    _ends: FloatArray | None = None  # the state at each of `ts`

    def __init__(
        self,
        ts: FloatArray,
        coefficients: FloatArray,
        nonnegative: Any = (),
        dtype: Any = float,
        ends: FloatArray | None = None,
    ) -> None:
        self.ts = ts
        self.n_segments = len(coefficients)
        self.t_min, self.t_max = sorted((float(ts[0]), float(ts[-1])))
        self._coefficients = coefficients  # by step, power and component
        self._nonnegative = list(nonnegative)
        self._dtype, self._ends = dtype, ends

    def __call__(self, t: ArrayLike) -> NDArray[Any]:
        times = as_array("t", t)
        if times.ndim > 1:
            raise ArgumentError(f"t must have shape () or (n,), not {times.shape}")
        series, size = times.ravel(), self._coefficients.shape[2]
        values = new_result(len(series), size)
        for part in blocks(len(series), size):
            values[part] = self._evaluate(series[part])
        states: NDArray[Any] = values.view(self._dtype)
        return states.T if times.ndim else states.ravel()

    def _evaluate(self, times: FloatArray) -> FloatArray:
        if self.ts[-1] >= self.ts[0]:
            steps = np.searchsorted(self.ts[1:-1], times)
        else:
            steps = self.n_segments - 1 - np.searchsorted(self.ts[-2:0:-1], times, "right")
        widths = self.ts[steps + 1] - self.ts[steps]
        x = ((times - self.ts[steps]) / np.where(widths == 0, np.inf, widths))[:, None]
        states: FloatArray = self._coefficients[steps, -1]
        for power in reversed(range(self._coefficients.shape[1] - 1)):
            states *= x
            states += self._coefficients[steps, power]
        if self._ends is not None:  # a polynomial meets them only to rounding
            at_end = np.flatnonzero(times == self.ts[steps + 1])
            states[at_end] = self._ends[steps[at_end] + 1]
        if self._nonnegative:
            states[:, self._nonnegative] = np.maximum(states[:, self._nonnegative], 0)
        return states

    def _of_first(self, count: int) -> DenseOutput:
        """The same for the first components only."""
        ends = None if self._ends is None else self._ends[:, :count].copy()
        return DenseOutput(self.ts, self._coefficients[:, :, :count].copy(), ends=ends)

    def __repr__(self) -> str:
        return f"<DenseOutput of {self.n_segments} steps, from {self.ts[0]:g} to {self.ts[-1]:g}>"
