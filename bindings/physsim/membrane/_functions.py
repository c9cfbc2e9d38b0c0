"""Functions of time and of position, as users give them and as C takes them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from numpy.typing import ArrayLike

from .._arrays import as_array, as_float
from .._callbacks import Callback
from .._compiled import is_function
from ..errors import ArgumentError


@dataclass(frozen=True)
class Sinusoid:
    """The signal offset + amplitude sin(omega t + phase). It is evaluated in C, so it is fast.

    Attributes:
        amplitude: The largest distance from `offset`.
        omega: The angular frequency.
        phase: The phase at time 0, in radians.
        offset: The mean value.
    """

    amplitude: float
    omega: float
    phase: float = 0.0
    offset: float = 0.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = as_float(field.name, getattr(self, field.name))
            if not math.isfinite(value):
                raise ArgumentError(f"{field.name} is {value}; it must be finite")
            object.__setattr__(self, field.name, value)


# A number, a sinusoid, f(t), or a compiled double f(double t, void *user).
Signal = float | Sinusoid | Callable[[float], float]

# A number, an array of the grid's shape, f(x, y), or a compiled double f(double, double, void *).
Profile = ArrayLike | Callable[[float, float], float]


def is_number(name: str, value: Any) -> bool:
    return not is_function(value) and as_array(name, value).ndim == 0


def signal_callback(name: str, function: Any) -> Callback:
    def adapt(signal: Any) -> Callable[[float, int], float]:
        return lambda time, _user: as_float(f"the result of {name}", signal(time))

    return Callback(name, "ps_signal_fn", function, adapt)


def profile_callback(name: str, function: Any) -> Callback:
    def adapt(profile: Any) -> Callable[[float, float, int], float]:
        return lambda x, y, _user: as_float(f"the result of {name}", profile(x, y))

    return Callback(name, "ps_profile_fn", function, adapt)
