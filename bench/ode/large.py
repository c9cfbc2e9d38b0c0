"""The problems of large_problems.c, beside CVODE with whichever linear solver suits it best."""

import ctypes
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from ctypes import c_char_p
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from .. import native
from ..comparison import Comparison, Contender, Row, require
from ..machine import status_bytes
from . import compiled_solvers
from .calibration import Solver, at_digits, at_rung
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


# With the targets.  KLU takes ten times as long as the Krylov solvers on a mesh, or far longer.
_MESHES = {
    _LargeCase("brusselator", "brusselator", 5): {4: 2, 7: 1},
    _LargeCase("fisher", "fisher", 0.25): {4: 2, 7: 1},
    _LargeCase("plume", "plume", 1): {4: 1, 7: 1},
}
_NETWORK = _LargeCase("network", "network", 100)
_M_MMAP_THRESHOLD = -3
_KRYLOV = ("GMRES", "BiCGStab")


def _calibrated(solvers: list[Solver], case: Case, digits: int, tiny: bool) -> list[Contender]:
    if tiny:
        return [at_digits(each, replace(case, end=case.end / 100), 2, 18) for each in solvers]
    return [at_digits(each, replace(case, first_rung=4 * digits - 3), digits) for each in solvers]


def _network(digits: int, tiny: bool) -> Iterator[Comparison]:
    if not (tiny and digits > 4):
        solvers = compiled_solvers.ours() + compiled_solvers.cvode()
        both = _calibrated(solvers, _NETWORK, digits, tiny)
        yield Comparison(f"network, {digits} digits", both, beside=("CVODE",), at_least=1)


def _mesh_solvers() -> list[Solver]:
    """Ours with the pattern and without, and then the peers."""
    peers = compiled_solvers.cvode_variants()
    peers = [peer for peer in peers if peer.setting in _KRYLOV or peer.prepare is None]
    return compiled_solvers.ours_by_knowledge() + peers


def _growth(index: int, case: Case, rung: int) -> int:
    solver, _ = _mesh_solvers()[index], case.pointer  # both load code
    ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 17)  # so that what is freed is given back
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before = status_bytes("VmRSS")
    require(at_rung(solver, case, rung).run is not None, f"{solver.name} fails on {case.name}")
    return status_bytes("VmHWM") - before


def _peak_memory(index: int, contender: Contender, case: Case) -> Contender:
    """The growth of a new process's resident set, from before the solver is made to the end."""
    if contender.rung is None:
        return contender
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        growth = process.submit(_growth, index, case, contender.rung).result()
    return Contender(contender.name, setting=contender.setting, samples=[growth])


def _pair_of_lines(work: str, contenders: list[Contender], **target: Any) -> Iterator[Comparison]:
    """Of contenders that have been measured."""
    told, untold, *peers = (replace(each, run=None) for each in contenders)
    for ours, way in (told, "with its pattern"), (untold, "without"):
        line = [replace(ours, setting=""), *peers]
        yield Comparison(f"{work}, {way}", line, beside=("CVODE",), **target)


def _mesh(case: Case, digits: int, target: float, tiny: bool) -> Iterator[Comparison]:
    if tiny and digits > 4:
        return
    contenders = _calibrated(_mesh_solvers(), case, digits, tiny)
    yield Comparison(case.name, contenders)  # all take turns here, for the lines that follow
    yield from _pair_of_lines(f"{case.name}, {digits} digits", contenders, at_least=target)
    case = replace(case, end=case.end / 100) if tiny else case
    sizes = [_peak_memory(index, each, case) for index, each in enumerate(contenders)]
    yield from _pair_of_lines(f"memory of {case.name}, {digits} digits", sizes, unit="B", at_most=2)


ROWS: dict[str, Row] = {
    **{
        f"ode/large/{case.name}/{digits}": partial(_mesh, case, digits, target)
        for case, targets in _MESHES.items()
        for digits, target in targets.items()
    },
    **{f"ode/large/network/{digits}": partial(_network, digits) for digits in (4, 7)},
}
