"""The problems of large_problems.c, beside CVODE with whichever linear solver suits it best."""

import ctypes
from collections.abc import Iterator
from ctypes import c_char_p
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from .. import native
from ..comparison import Comparison, Row
from . import compiled_solvers
from .calibration import at_digits
from .cases import Case, Problem

_REFERENCE = bytes(Path(__file__).with_name("large_reference.tsv"))


@cache
def _problems() -> ctypes.CDLL:
    library = native.load(["bench/ode/large_problems.c"])
    native.declare(library.large_problem_named, ctypes.POINTER(Problem), c_char_p)
    return library


@dataclass(frozen=True)
class _LargeCase(Case):
    """Scored on 100 random components, for which CVODE ran at a tolerance of 1e-10 or less."""

    reference: bytes = field(default=_REFERENCE, repr=False)

    @property
    def pointer(self) -> "ctypes._Pointer[Problem]":
        return _problems().large_problem_named(self.problem.encode())


# Each with CVODE's linear solvers that suit it, and the targets. KLU fills in on the meshes.
_CASES = [
    (_LargeCase("brusselator", "brusselator", 5), ("GMRES", "BiCGStab"), {4: 2, 7: 1}),
    (_LargeCase("fisher", "fisher", 0.25), ("GMRES", "BiCGStab"), {4: 2, 7: 1}),
    (_LargeCase("plume", "plume", 1), ("GMRES", "BiCGStab"), {4: 1, 7: 1}),
    (_LargeCase("network", "network", 100), ("with the Jacobian",), {4: 1, 7: 1}),
]


def _line(
    case: Case, settings: tuple[str, ...], digits: int, target: float, tiny: bool
) -> Iterator[Comparison]:
    if tiny and digits > 4:
        return
    told, untold = compiled_solvers.ours_by_knowledge()
    solvers = [replace(told, setting="")]
    if "GMRES" in settings:
        solvers.append(replace(untold, name="without its pattern", setting=""))
    peers = compiled_solvers.cvode_variants()
    solvers += [peer for peer in peers if peer.setting in settings or peer.prepare is None]
    case = replace(case, end=case.end / 100) if tiny else replace(case, first_rung=4 * digits - 3)
    contenders = [
        at_digits(solver, case, 2, 18) if tiny else at_digits(solver, case, digits)
        for solver in solvers
    ]
    yield Comparison(
        f"{case.name}, {digits} digits", contenders, beside=("CVODE",), at_least=target
    )


ROWS: dict[str, Row] = {
    f"ode/large/{case.name}/{digits}": partial(_line, case, settings, digits, target)
    for case, settings, targets in _CASES
    for digits, target in targets.items()
}
