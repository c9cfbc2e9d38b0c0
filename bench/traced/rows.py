"""What is compared with what, and the targets."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

from ..comparison import OURS, Comparison, Contender, Row
from ..ode import callbacks, python_solvers
from ..ode.calibration import Solver, at_digits
from ..ode.cases import STIFF
from ..timing import cost
from . import solvers

_DIGITS, _TINY_DIGITS = 7, 2


def _mean(contenders: list[Contender]) -> Contender:
    return Contender(contenders[0].name, samples=[geometric_mean(map(cost, contenders))])


def _beside_lsoda(
    ours: Callable[[], Solver], form: python_solvers.Form, target: float, tiny: bool
) -> Iterator[Comparison]:
    """The tables `ode/python` and `ode/numba` show that LSODA is scipy's fastest on each case."""
    if form is callbacks.jitted and not python_solvers.has_numba():
        yield Comparison("all", [Contender(OURS, absence="numba is missing")], at_least=target)
        return
    lsoda = next(each for each in python_solvers.scipy_methods(form) if each.name == "LSODA")
    line, pairs = partial(Comparison, beside=("LSODA",), at_least=target), []
    for case in STIFF[:1] if tiny else STIFF:
        level = (_TINY_DIGITS, case.tiny_rung) if tiny else (_DIGITS,)
        pairs.append([at_digits(solver, case, *level) for solver in (ours(), lsoda)])
        yield line(case.name, list(pairs[-1]))
    if all(contender.samples for pair in pairs for contender in pair):  # they have been timed
        yield line("geometric mean", [_mean(list(side)) for side in zip(*pairs, strict=True)])


ROWS: dict[str, Row] = {
    "traced/first": partial(_beside_lsoda, solvers.first_traced, callbacks.interpreted, 10),
    "traced/later": partial(_beside_lsoda, solvers.later_traced, callbacks.interpreted, 10),
    "traced/kept": partial(_beside_lsoda, solvers.kept_traced, callbacks.interpreted, 50),
    "traced/numba": partial(_beside_lsoda, solvers.first_with_numba, callbacks.jitted, 10),
}

TABLES = {
    "traced/first": "A first `solve_ivp` with `compile=True`, at 7 digits",
    "traced/later": "A later `solve_ivp` with `compile=True`, which traces again",
    "traced/kept": "A repeated solve with a traced `ODE`",
    "traced/numba": "A first `solve_ivp` with numba callbacks, at 7 digits",
}
