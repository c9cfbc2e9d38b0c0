"""What the animations share."""

import math

from .._arrays import as_float
from ..errors import ArgumentError


def frame_interval(fps: float) -> float:
    """The time between frames in milliseconds, as matplotlib takes it."""
    rate = as_float("fps", fps)
    if not 0 < rate < math.inf:
        raise ArgumentError(f"fps is {rate}; it must be positive and finite")
    return 1000 / rate
