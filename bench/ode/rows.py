"""What is compared with what, and the targets."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

from ..comparison import OURS, Comparison, Contender, Row
from ..timing import cost
from ..verdict import rival
from . import callbacks, compiled_solvers, large, python_solvers
from .calibration import LADDER, Solver, at_digits, at_rung
from .cases import ARENSTORF, BANDED, PLEIADES, SPARSE, STIFF, Case

_STIFF_DIGITS = (4, 7, 10)
_TINY_DIGITS = 2


def _lines(
    case: Case, solvers: list[Solver], levels: tuple[int, ...], tiny: bool, **target: object
) -> Iterator[Comparison]:
    for digits in [_TINY_DIGITS] if tiny else levels:
        rung = case.tiny_rung if tiny else None
        contenders = [at_digits(solver, case, digits, rung) for solver in solvers]
        yield Comparison(f"{case.name}, {digits} digits", contenders, **target)


def _stiff_solvers() -> list[Solver]:
    peers = compiled_solvers.cvode() + compiled_solvers.gsl("msbdf", "bsimp")
    return compiled_solvers.ours() + peers + compiled_solvers.lsoda()


def _stiff(case: Case, tiny: bool) -> Iterator[Comparison]:
    for digits in _STIFF_DIGITS[: 1 if tiny else None]:
        target = 4 if (case.name, digits) == ("pollu", 10) else 2
        yield from _lines(
            case, _stiff_solvers(), (digits,), tiny, beside=("CVODE",), at_least=target
        )


def _large(case: Case, digits: int, tiny: bool) -> Iterator[Comparison]:
    if not (tiny and digits > 4):
        solvers = compiled_solvers.ours() + compiled_solvers.cvode()
        yield from _lines(case, solvers, (digits,), tiny, beside=("CVODE",), at_least=0.5)


def _smooth(case: Case, levels: tuple[int, ...], tiny: bool) -> Iterator[Comparison]:
    solvers = compiled_solvers.ours() + compiled_solvers.gsl("rk8pd")
    return _lines(case, solvers, levels, tiny, beside=("GSL",), at_least=1.2)


def _curves(case: Case, tiny: bool) -> Iterator[Comparison]:
    """The points of a work-precision diagram."""
    for rung in [case.tiny_rung] if tiny else LADDER[4:-4:2]:
        yield Comparison(case.name, [at_rung(solver, case, rung) for solver in _stiff_solvers()])


def _with_python_callbacks(case: Case, tiny: bool) -> Iterator[Comparison]:
    solvers = [python_solvers.ours(callbacks.interpreted)]
    if not tiny or case is STIFF[0]:
        solvers += python_solvers.scipy_methods(callbacks.interpreted)
    return _lines(case, solvers, (4, 7), tiny, beside=("Radau", "BDF"), at_least=5)


def _with_numba_callbacks(case: Case, tiny: bool) -> Iterator[Comparison]:
    if tiny and case is not STIFF[0]:
        return
    if not python_solvers.has_numba():
        yield Comparison(case.name, [Contender(OURS, absence="numba is missing")], at_least=10)
        return
    solvers = [python_solvers.ours(callbacks.cfuncs)]
    solvers += python_solvers.scipy_methods(callbacks.jitted)
    yield from _lines(case, solvers, (4, 7), tiny, beside=("Radau", "BDF", "LSODA"), at_least=10)


def stiff_mean(lines: list[Comparison]) -> list[Comparison]:
    """The line that sums up the stiff cases, if all of them have been measured."""
    if len(lines) != len(STIFF) * len(_STIFF_DIGITS):
        return []

    def mean(name: str, contenders: list[Contender]) -> Contender:
        if not all(contender.samples for contender in contenders):
            return Contender(name)
        return Contender(name, samples=[geometric_mean(map(cost, contenders))])

    ours = mean(OURS, [line.contenders[0] for line in lines])
    theirs = mean("CVODE", [rival(line) for line in lines])
    return [Comparison("geometric mean", [ours, theirs], beside=("CVODE",), at_least=10)]


ROWS: dict[str, Row] = {
    **{f"ode/stiff/{case.name}": partial(_stiff, case) for case in STIFF},
    **{
        f"ode/large/{case.name}/{digits}": partial(_large, case, digits)
        for case in (BANDED, SPARSE)
        for digits in (4, 7)
    },
    **large.ROWS,
    "ode/smooth/arenstorf": partial(_smooth, ARENSTORF, (4, 7)),
    "ode/smooth/pleiades": partial(_smooth, PLEIADES, (4, 7, 10)),
    **{f"ode/python/{case.name}": partial(_with_python_callbacks, case) for case in STIFF},
    **{f"ode/numba/{case.name}": partial(_with_numba_callbacks, case) for case in STIFF},
    **{f"ode/curves/{case.name}": partial(_curves, case) for case in STIFF},
}

TABLES = {
    "ode/stiff": "Small stiff problems, from C",
    "ode/large": "Large stiff problems, from C",
    "ode/smooth": "Problems that are not stiff, from C",
    "ode/python": "`solve_ivp` with Python callbacks",
    "ode/numba": "`solve_ivp` with numba callbacks",
}
