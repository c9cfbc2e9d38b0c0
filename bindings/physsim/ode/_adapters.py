"""Gives Python functions the signatures of ode.h.

These run at every evaluation, so they do as little as is safe. The user's function gets a copy of
the state, which it may keep or change.
"""

import struct
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from .._arrays import FloatArray, as_array, from_python_code, view
from ..errors import ArgumentError
from ._layouts import Layout

ArgumentsByUser = Mapping[int | None, tuple[Any, ...]]


class _Views(dict[int, Any]):
    """Views of C's arrays by address. One may be touched only while C is passing its address."""

    def __init__(self, make: Callable[[int], Any]) -> None:
        self._make = make

    def __missing__(self, address: int) -> Any:
        if len(self) >= 512:
            self.clear()
        found = self[address] = self._make(address)
        return found

    def __repr__(self) -> str:  # a debugger must not read the stale ones
        return f"<{len(self)} views>"


@lru_cache(maxsize=16)
def _arrays(count: int) -> _Views:
    return _Views(lambda address: view(address, count))


@lru_cache(maxsize=16)
def _buffers(count: int) -> _Views:
    return _Views(lambda address: view(address, count).data)


def as_vector(name: str, value: Any, n: int) -> FloatArray:
    """n values. A column or a row will do, and so will a number if n is 1."""
    array = as_array(name, value)
    if array.size != n or max(array.shape, default=1) != n:
        raise ArgumentError(f"{name} must have shape ({n},), not {array.shape}")
    return array.ravel()


def rhs(name: str, function: Any, size: int, n: int, by_user: ArgumentsByUser) -> Any:
    states, results = _arrays(size), _buffers(n)
    pack, ndarray = struct.Struct(f"{n}d").pack_into, np.ndarray
    sequence: type | None = None  # the first is checked in full, since pack takes numpy's complex

    def evaluate(t: float, y: int, dydt: int, user: int | None) -> int:
        nonlocal sequence
        args = by_user[user]
        result = function(t, states[y].copy(), *args) if args else function(t, states[y].copy())
        kind = type(result)
        try:  # unlike numpy's assignment, these two neither broadcast nor turn None into NaN
            if kind is ndarray:
                results[dydt][:] = result
                return 0
            if kind is sequence:
                pack(results[dydt], 0, *result)
                return 0
        except (TypeError, ValueError, struct.error) as error:
            if from_python_code(error):
                raise
        results[dydt][:] = as_vector(f"the result of {name}", result, n)
        sequence = kind if kind in (list, tuple) else None
        return 0

    return evaluate


def force(function: Any, n: int, by_user: ArgumentsByUser) -> Any:
    arrays = _arrays(n)

    def evaluate(t: float, q: int, v: int, out: int, user: int | None) -> int:
        result = function(t, arrays[q].copy(), arrays[v].copy(), *by_user[user])
        if not (type(result) is np.ndarray and result.shape == (n,) and result.dtype.char == "d"):
            result = as_vector("the result of force", result, n)
        arrays[out][:] = result
        return 0

    return evaluate


def jacobian(function: Any, layout: Layout, by_user: ArgumentsByUser) -> Any:
    states, results, arrange = _arrays(layout.n), _arrays(layout.count), layout.arrange

    def evaluate(t: float, y: int, dfdy: int, user: int | None) -> int:
        values = arrange("the result of jac", function(t, states[y].copy(), *by_user[user]))
        if len(values):
            results[dfdy][:] = values
        return 0

    return evaluate


def as_matrix_pair(name: str, pair: Any) -> tuple[Any, Any]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise ArgumentError(f"{name} must be a pair (df/dq, df/dv), with None for a zero matrix")
    return pair[0], pair[1]


def force_jacobian(function: Any, layout: Layout, by_user: ArgumentsByUser) -> Any:
    states, results, name = _arrays(layout.n), _arrays(layout.count), "the result of jac"

    def evaluate(t: float, q: int, v: int, dfdq: int, dfdv: int, user: int | None) -> int:
        pair = as_matrix_pair(name, function(t, states[q].copy(), states[v].copy(), *by_user[user]))
        for address, matrix in zip((dfdq, dfdv), pair, strict=True):
            if matrix is not None and len(values := layout.arrange(name, matrix)):
                results[address][:] = values
        return 0

    return evaluate


def time_derivative(function: Any, size: int, n: int, by_user: ArgumentsByUser) -> Any:
    return rhs("time_derivative", function, size, n, by_user)


def product(function: Any, size: int, n: int, by_user: ArgumentsByUser) -> Any:
    arrays = _arrays(n)

    def evaluate(t: float, y: int, v: int, out: int, user: int | None) -> int:
        result = function(t, arrays[y].copy(), arrays[v].copy(), *by_user[user])
        arrays[out][:] = as_vector("the result of jac_product", result, n)
        return 0

    return evaluate


def preconditioner(function: Any, size: int, n: int, by_user: ArgumentsByUser) -> Any:
    arrays = _arrays(n)

    def evaluate(t: float, y: int, shift: float, r: int, out: int, user: int | None) -> int:
        result = function(t, arrays[y].copy(), shift, arrays[r].copy(), *by_user[user])
        arrays[out][:] = as_vector("the result of preconditioner", result, n)
        return 0

    return evaluate


def preconditioner_setup(function: Any, size: int, n: int, by_user: ArgumentsByUser) -> Any:
    states = _arrays(size)

    def evaluate(t: float, y: int, shift: float, user: int | None) -> int:
        function(t, states[y].copy(), shift, *by_user[user])
        return 0

    return evaluate


def event(function: Any, size: int, by_user: ArgumentsByUser) -> Any:
    states = _arrays(size)

    def evaluate(t: float, y: int, user: int | None) -> float:
        value = function(t, states[y].copy(), *by_user[user])
        if isinstance(value, float):
            return value
        return float(as_vector("the result of an event function", value, 1)[0])

    return evaluate
