"""The arguments that several methods of a billiard share."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, as_count, as_float, as_pair
from ..errors import ArgumentError, OutOfMemoryError

Limits = tuple[float, int]  # a duration and a number of collisions
UNLIMITED = 2**64 - 1
ABSENT: Any = None  # a field of a result that was pickled before it had that field


def as_limits(duration: float | None, collisions: int | None) -> Limits:
    """The limits of a run as C takes them."""
    time = math.inf if duration is None else as_float("duration", duration)
    if time == math.inf and collisions is None:
        raise ArgumentError("give collisions= or a finite duration=")
    return time, UNLIMITED if collisions is None else as_count("collisions", collisions)


def as_duration(value: float) -> float:
    duration = as_float("duration", value)
    if not 0 < duration < math.inf:
        raise ArgumentError(f"duration is {duration}; it must be positive and finite")
    return duration


def as_particles(value: ArrayLike) -> FloatArray:
    """Rows of (x, y, vx, vy). One particle may be given without the outer brackets."""
    rows = as_array("particles", value)
    return as_array("particles", rows[None] if rows.shape == (4,) else rows, (None, 4))


def as_start(position: ArrayLike, velocity: ArrayLike) -> FloatArray:
    return np.array([*as_pair("position", position), *as_pair("velocity", velocity)])


def allocate(name: str, shape: tuple[int, ...], dtype: Any = np.float64) -> NDArray[Any]:
    """Zeros, for a result whose size the user chose."""
    try:
        return np.zeros(shape, dtype)
    except (MemoryError, ValueError):
        raise OutOfMemoryError(
            f"an array of shape {shape} does not fit in memory; reduce {name}"
        ) from None
