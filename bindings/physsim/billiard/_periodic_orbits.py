"""Periodic orbits and their stability."""

from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_length
from ._arguments import allocate, as_start

if TYPE_CHECKING:
    from ._billiard import Billiard

# A trace this near to 2 or -2 counts as equal to it, to allow for rounding.
_MARGINAL = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class PeriodicOrbit:
    """The result of `Billiard.periodic_orbit`, with a row for each collision.

    Attributes:
        position: Rows of (x, y).
        velocity: The outgoing velocity.
        length: The path length of one period.
        duration: The time that one period takes.
        monodromy: The 2 x 2 matrix d(s', p') / d(s, p) over one period, from the first collision.
    """

    position: FloatArray
    velocity: FloatArray
    length: float
    duration: float
    monodromy: FloatArray

    @property
    def period(self) -> int:
        """The number of collisions."""
        return len(self.position)

    @property
    def trace(self) -> float:
        """The trace of the monodromy matrix."""
        return float(np.trace(self.monodromy))

    @property
    def stability(self) -> str:
        """One of "stable" (-2 < trace < 2), "marginal" and "unstable"."""
        excess = abs(self.trace) - 2
        return "stable" if excess < -_MARGINAL else "marginal" if excess < _MARGINAL else "unstable"

    @property
    def lyapunov(self) -> float:
        """The orbit's Lyapunov exponent per unit time, which is 0 unless it is unstable."""
        return math.acosh(max(abs(self.trace) / 2, 1)) / self.duration

    def __repr__(self) -> str:
        measures = f"length {self.length:g}, trace {self.trace:g}"
        return f"<PeriodicOrbit: {self.period} collisions, {measures}, {self.stability}>"


def find_periodic_orbit(
    billiard: Billiard, position: ArrayLike, velocity: ArrayLike, period: int
) -> PeriodicOrbit:
    guess, rows = as_start(position, velocity), allocate("period", (as_length("period", period), 4))
    length, duration, monodromy = ctypes.c_double(), ctypes.c_double(), np.empty((2, 2))
    results = rows, ctypes.byref(length), ctypes.byref(duration), monodromy
    billiard._run("ps_billiard_find_periodic_orbit", guess, len(rows), *results)
    return PeriodicOrbit(rows[:, :2], rows[:, 2:], length.value, duration.value, monodromy)
