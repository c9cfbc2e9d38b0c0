"""Finds the tolerance at which a solver gives so many correct digits.

Solvers differ by two digits and more at the same tolerance, so they are compared at equal error.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..comparison import OURS, Contender, require
from ..native import fingerprint
from ..paths import WORK
from .cases import Case

# Solves so many times, and returns the final state, or None on failure.
Solve = Callable[[int], np.ndarray | None]

# The relative tolerances are 10^(-rung / 4).
LADDER = range(8, 58)
# Errors can cancel by luck, so a rung counts only if the next two are accurate enough too.
_RUNGS_IN_A_ROW = 3


@dataclass(frozen=True)
class Solver:
    name: str
    setting: str = ""
    prepare: Callable[[Case, float], Solve] | None = None  # None if it is not installed
    version: str = ""  # changes whenever its results may


def _tolerance(rung: int) -> float:
    return 10 ** (-rung / 4)


def _remembered_digits(solver: Solver, case: Case, rung: int) -> float:
    path = WORK / "digits" / f"{fingerprint([], solver.version, solver.setting, case)}.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    if str(rung) not in known:
        known[str(rung)] = case.digits(solver.prepare(case, _tolerance(rung))(1))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(known))
    return known[str(rung)]


def _loosest_rung(solver: Solver, case: Case, digits: float) -> int | None:
    rung, streak = case.first_rung, 0
    while rung > LADDER.start and _remembered_digits(solver, case, rung) >= digits:
        rung -= 1
    while rung in LADDER:
        lacking = digits - _remembered_digits(solver, case, rung)
        streak = streak + 1 if lacking <= 0 else 0
        if streak == _RUNGS_IN_A_ROW:
            return rung + 1 - streak
        rung += 2 if lacking > 1.5 else 1
    return rung - streak if streak else None


def at_rung(solver: Solver, case: Case, rung: int) -> Contender:
    if solver.prepare is None:
        return Contender(solver.name)
    solve = solver.prepare(case, _tolerance(rung))
    if (y := solve(1)) is None:
        return Contender(solver.name, absence="failed")
    first = y.copy()

    def run(repeats: int) -> int:
        # Nothing learnt in one run, such as a good first step, may help the next.
        same = np.array_equal(solve(repeats), first)
        require(same, f"{solver.name} {solver.setting} does not repeat its result on {case.name}")
        return repeats

    return Contender(solver.name, run, solver.setting, digits=case.digits(y), rung=rung)


def at_digits(solver: Solver, case: Case, digits: float, rung: int | None = None) -> Contender:
    """The solver at the loosest tolerance that suffices, or else at the given rung, checked."""
    if solver.prepare is None:
        return Contender(solver.name)
    rung = rung or _loosest_rung(solver, case, digits)
    if rung is None:
        require(solver.name != OURS, f"{OURS} does not reach {digits} digits on {case.name}")
        return Contender(solver.name, absence="does not get there")
    contender = at_rung(solver, case, rung)
    found = contender.digits or 0
    require(
        found >= digits,
        f"{solver.name} {solver.setting} has {found:.1f} digits on {case.name}, not {digits}",
    )
    return contender
