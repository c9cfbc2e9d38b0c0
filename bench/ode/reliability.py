"""Counts the wrong answers and the failures of each solver on the models of tests/ode/corpus.

Run it as `python -m bench.ode.reliability`; docs/reliability.md explains the table.
"""

import argparse
import ctypes
import warnings
from collections.abc import Callable
from ctypes import c_bool, c_double, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from .. import native
from ..paths import ROOT
from . import compiled_solvers
from .calibration import Solver
from .cases import Case, Problem

_FAMILIES = 11
_TOLERANCES = (1e-3, 1e-5, 1e-7, 1e-9)
_MODELS_IN_TESTS = 15 * _FAMILIES
_MOST_EVALUATIONS = 200_000


@cache
def _corpus() -> ctypes.CDLL:
    library = native.load(["tests/ode/corpus/models.c"])
    native.declare(library.model_create, ctypes.POINTER(Problem), c_size_t)
    native.declare(
        library.model_is_wrong, c_bool, c_void_p, c_double, native.DOUBLES, native.DOUBLES
    )
    return library


@dataclass(frozen=True)
class _Model(Case):
    number: int = 0
    absolute: float = 1e-3  # the absolute tolerance over the relative one

    @property
    def pointer(self) -> "ctypes._Pointer[Problem]":
        return _create(self.number, self.absolute)


@cache
def _create(number: int, absolute: float) -> "ctypes._Pointer[Problem]":
    pointer = _corpus().model_create(number)
    pointer.contents.scale = absolute
    return pointer


def _model(number: int, absolute: float = 1e-3) -> _Model:
    problem = _create(number, absolute).contents
    return _Model(problem.name.decode(), "", problem.ends[0], number=number, absolute=absolute)


Run = Callable[[_Model, float], np.ndarray | None]


def _run_compiled(solver: Solver, model: _Model, rtol: float) -> np.ndarray | None:
    return solver.prepare(model, rtol)(1)


def _run_scipy(method: str, model: _Model, rtol: float) -> np.ndarray | None:
    from scipy.integrate import solve_ivp

    pointer, budget = model.pointer, iter(range(_MOST_EVALUATIONS))
    rhs, y, dydt = pointer.contents.rhs, model.start(), model.start()
    arguments = y.ctypes.data, dydt.ctypes.data, pointer

    def rates(t: float, state: np.ndarray) -> np.ndarray:
        if next(budget, None) is None:
            raise ValueError("too much work")
        y[:] = state
        rhs(t, *arguments)
        return dydt.copy()

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            found = solve_ivp(
                rates, (0, model.end), model.start(), method, rtol=rtol, atol=model.scale * rtol
            )
        except ValueError:
            return None
    return found.y[:, -1].copy() if found.success else None


@cache
def _reference(number: int) -> np.ndarray | None:
    """Rounding in the forces of the springs is above the finer absolute tolerance."""
    model = _model(number, 10 if _model(number).name == "stiff springs" else 1e-5)
    return _run_compiled(compiled_solvers.cvode()[0], model, 1e-12)


def _row(name: str, run: Run, count: int) -> str:
    numbers = [number for number in range(count) if _reference(number) is not None]
    wrong, failed = [0] * len(_TOLERANCES), 0
    for number in numbers:
        model = _model(number)
        for column, rtol in enumerate(_TOLERANCES):
            if (y := run(model, rtol)) is None:
                failed += 1
            else:
                wrong[column] += _corpus().model_is_wrong(
                    model.pointer, rtol, _reference(number), y
                )
    return "| " + " | ".join(map(str, [name, len(numbers) * len(wrong), *wrong, failed])) + " |"


def _write_references() -> None:
    lines = ["model\tfinal state"]
    for number in range(_MODELS_IN_TESTS):
        if (y := _reference(number)) is not None:
            lines.append("\t".join([str(number), *(f"{value:.11g}" for value in y)]))
    (ROOT / "tests/ode/corpus/reference.tsv").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.ode.reliability", description=__doc__)
    parser.add_argument("--each", type=int, default=200, help="models of each family")
    parser.add_argument("--scipy", nargs="*", default=[], help="its methods to include")
    parser.add_argument("--references", action="store_true", help="write those of the tests")
    options = parser.parse_args()
    if compiled_solvers.cvode()[0].prepare is None:
        parser.error("the references need CVODE: run bench/install-peers")
    if options.references:
        _write_references()
        return
    solvers = compiled_solvers.ours_by_knowledge() + compiled_solvers.cvode_variants()[:2]
    runs = {f"{each.name}, {each.setting}": partial(_run_compiled, each) for each in solvers}
    runs |= {f"scipy {method}": partial(_run_scipy, method) for method in options.scipy}
    print("| Solver | Runs |", *(f"Wrong at {rtol:.0e} |" for rtol in _TOLERANCES), "Failed |")
    print("|---" * (3 + len(_TOLERANCES)) + "|")
    for name, run in runs.items():
        print(_row(name, run, options.each * _FAMILIES), flush=True)


if __name__ == "__main__":
    main()
