"""Hands a boundary function and its gradient to C."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import as_float, as_pair
from .._callbacks import Callback
from ..errors import ArgumentError

_Pair = ctypes.c_double * 2


def _adapt_function(function: Callable[[float, float], Any]) -> Callable[..., float]:
    def evaluate(x: float, y: float, _user: int) -> float:
        value = function(x, y)
        if isinstance(value, float):
            return value
        if isinstance(value, bool | np.bool_):  # False would count as 0, which is inside
            raise ArgumentError(
                f"the boundary function returned {value}; it must return a number that is "
                "positive inside and negative outside"
            )
        return as_float("the boundary function's value", value)

    return evaluate


def _adapt_gradient(gradient: Callable[[float, float], Any]) -> Callable[..., int]:
    def evaluate(x: float, y: float, address: int, _user: int) -> int:
        value = gradient(x, y)
        plain = type(value) is tuple and tuple(map(type, value)) == (float, float)
        slopes = _Pair.from_address(address)
        slopes[0], slopes[1] = value if plain else as_pair("the gradient", value)
        return 0

    return evaluate


def wrap_boundary(function: Any, gradient: Any) -> tuple[Callback, Callback | None, int | None]:
    """The two callbacks, and the user pointer that they share."""
    value = Callback("function", "ps_boundary_fn", function, _adapt_function)
    if gradient is None:
        return value, None, value.user
    slope = Callback("gradient", "ps_gradient_fn", gradient, _adapt_gradient)
    if value.user and slope.user and value.user != slope.user:
        raise ArgumentError("function and gradient must have the same user_data")
    return value, slope, value.user or slope.user
