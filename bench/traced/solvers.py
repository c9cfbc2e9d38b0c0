"""The ways to call a compiled solve from Python, from a first call to a solver that is kept."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import physsim
from physsim.ode import _reuse

from ..comparison import OURS
from ..native import fingerprint
from ..ode import callbacks, equations, pollu
from ..ode.calibration import Solve, Solver
from ..ode.cases import Case
from ..paths import LIBRARY


def _functions(case: Case, numba: bool) -> tuple[Any, dict[str, Any]]:
    if numba:
        rhs, jacobian = callbacks.cfuncs(case)
        return rhs, {"jac": jacobian}
    return callbacks.interpreted(case)[0], {"compile": True}


def _whole_calls(case: Case, rtol: float, *, first: bool, numba: bool = False) -> Solve:
    (rhs, options), start = _functions(case, numba), case.start()
    options |= {"rtol": rtol, "atol": case.scale * rtol}

    def solve(repeats: int) -> np.ndarray | None:
        for _ in range(repeats):
            if first:
                _reuse._idle.clear()
            solution = physsim.solve_ivp(rhs, (0, case.end), start, **options)
        return solution.y[:, -1] if solution.success else None

    return solve


def _kept_solver(case: Case, rtol: float) -> Solve:
    (rhs, options), start = _functions(case, numba=False), case.start()
    ode = physsim.ODE(rhs, start, rtol=rtol, atol=case.scale * rtol, **options)

    def solve(repeats: int) -> np.ndarray | None:
        try:
            for _ in range(repeats):
                ode.reset(start)
                run = ode.record(case.end)
        except physsim.NumericalError:
            return None
        return run.states[-1]

    return solve


def _solver(prepare: Any, form: str) -> Solver:
    sources = [Path(module.__file__) for module in (callbacks, equations, pollu)]
    return Solver(OURS, "", prepare, fingerprint([LIBRARY, *sources], form))


def first_traced() -> Solver:
    return _solver(partial(_whole_calls, first=True), "traced")


def later_traced() -> Solver:
    return _solver(partial(_whole_calls, first=False), "traced")


def kept_traced() -> Solver:
    return _solver(_kept_solver, "traced")


def first_with_numba() -> Solver:
    return _solver(partial(_whole_calls, first=True, numba=True), "cfuncs")
