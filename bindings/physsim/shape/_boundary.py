"""Hands the functions and formulas that describe a wall to C."""

import ctypes
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from .._arrays import as_float, as_pair, as_text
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


def _adapt_pair(name: str, function: Callable[..., Any]) -> Callable[..., int]:
    def evaluate(*arguments: Any) -> int:
        value = function(*arguments[:-2])
        plain = type(value) is tuple and tuple(map(type, value)) == (float, float)
        pair = _Pair.from_address(arguments[-2])
        pair[0], pair[1] = value if plain else as_pair(name, value)
        return 0

    return evaluate


def wrap_boundary(function: Any, gradient: Any) -> tuple[Callback, Callback | None, int | None]:
    """The two callbacks, and the user pointer that they share."""
    value = Callback("function", "ps_boundary_fn", function, _adapt_function)
    if gradient is None:
        return value, None, value.user
    slope = Callback("gradient", "ps_gradient_fn", gradient, partial(_adapt_pair, "the gradient"))
    if value.user and slope.user and value.user != slope.user:
        raise ArgumentError("function and gradient must have the same user_data")
    return value, slope, value.user or slope.user


def _adapt_radius(function: Callable[[float], Any]) -> Callable[..., float]:
    return lambda phi, _user: as_float("the radius", function(phi))


def wrap_radius(function: Any) -> Callback:
    return Callback("radius", "ps_radius_fn", function, _adapt_radius)


def wrap_curve(function: Any) -> Callback:
    return Callback("curve", "ps_curve_fn", function, partial(_adapt_pair, "the curve's point"))


def read_parameters(parameters: Mapping[str, Any] | None) -> tuple[dict[str, float], list[Any]]:
    """A copy of a formula's parameters, and their count, names and values for C."""
    if parameters is not None and not isinstance(parameters, Mapping):
        raise ArgumentError(f"parameters must be a dict, not {type(parameters).__name__}")
    given = {
        name: as_float(f"parameter {name}", value) for name, value in (parameters or {}).items()
    }
    names = (ctypes.c_char_p * len(given))(*(as_text("a parameter's name", name) for name in given))
    return given, [len(given), names, np.array([*given.values()], float)]
