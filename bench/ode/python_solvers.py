"""The two `solve_ivp`s, called as a user would and timed for the whole call."""

import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import physsim

from ..comparison import OURS
from ..native import fingerprint
from ..paths import LIBRARY
from . import callbacks, equations, pollu
from .calibration import Solve, Solver
from .cases import Case

Form = Callable[[Case], callbacks.Pair]
_SOURCES = [Path(module.__file__) for module in (callbacks, equations, pollu)]


def _prepare(solve_ivp: Callable[..., Any], form: Form, case: Case, rtol: float) -> Solve:
    (rhs, jacobian), start, atol = form(case), case.start(), case.scale * rtol

    def solve(repeats: int) -> np.ndarray | None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a run at too loose a tolerance may overflow
            for _ in range(repeats):
                solution = solve_ivp(rhs, (0, case.end), start, jac=jacobian, rtol=rtol, atol=atol)
        return solution.y[:, -1] if solution.success else None

    return solve


def has_numba() -> bool:
    return find_spec("numba") is not None


def ours(form: Form) -> Solver:
    version = fingerprint([LIBRARY, *_SOURCES], form.__name__)
    return Solver(OURS, "", partial(_prepare, physsim.solve_ivp, form), version)


def scipy_methods(form: Form) -> list[Solver]:
    methods = ("Radau", "BDF", "LSODA")
    if find_spec("scipy") is None:
        return [Solver(method) for method in methods]
    import scipy.integrate

    def solver(method: str) -> Solver:
        prepare = partial(_prepare, partial(scipy.integrate.solve_ivp, method=method), form)
        version = fingerprint(_SOURCES, form.__name__, method, scipy.__version__)
        return Solver(method, "", prepare, version)

    return [solver(method) for method in methods]
