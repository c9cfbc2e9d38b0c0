"""Each stiff problem's right-hand side and Jacobian, in the forms that the Python solvers take."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from . import equations, pollu
from .cases import Case

Pair = tuple[Any, Any]


def interpreted(case: Case) -> Pair:
    if case.problem == "pollu":
        return pollu.rhs, pollu.jacobian
    return getattr(equations, case.problem), getattr(equations, f"{case.problem}_jacobian")


@cache
def _fillers(case: Case) -> Pair:
    """Compiled functions that write into their third argument."""
    from numba import njit

    if case.problem == "pollu":
        return njit(pollu.fill_rhs), njit(pollu.fill_jacobian)
    rhs, jacobian = map(njit, interpreted(case))

    def fill_rhs(t: float, y: np.ndarray, dydt: np.ndarray) -> None:
        for i, value in enumerate(rhs(t, y)):
            dydt[i] = value

    def fill_jacobian(t: float, y: np.ndarray, dfdy: np.ndarray) -> None:
        for i, row in enumerate(jacobian(t, y)):
            for j, value in enumerate(row):
                dfdy[i, j] = value

    return njit(fill_rhs), njit(fill_jacobian)


def _wrap_both(case: Case, wrap: Callable[[Any, tuple[int, ...]], Any]) -> Pair:
    (fill_rhs, fill_jacobian), n = _fillers(case), len(case.start())
    return wrap(fill_rhs, (n,)), wrap(fill_jacobian, (n, n))


@cache
def jitted(case: Case) -> Pair:
    """Compiled functions that return arrays: the fastest form that scipy takes."""
    from numba import njit

    def wrap(fill: Any, shape: tuple[int, ...]) -> Any:
        @njit("(float64, float64[:])")
        def function(t: float, y: np.ndarray) -> np.ndarray:
            result = np.zeros(shape)
            fill(t, y, result)
            return result

        return function

    return _wrap_both(case, wrap)


@cache
def cfuncs(case: Case) -> Pair:
    """The same arithmetic behind libphyssim's C signature."""
    from numba import carray, cfunc

    def wrap(fill: Any, shape: tuple[int, ...]) -> Any:
        @cfunc("intc(float64, CPointer(float64), CPointer(float64), voidptr)")
        def function(t: float, y: Any, result: Any, user: Any) -> int:
            fill(t, carray(y, shape[0]), carray(result, shape))
            return 0

        return function

    return _wrap_both(case, wrap)
