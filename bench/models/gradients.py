"""The derivatives of kinetics by all their rate constants."""

import ctypes
import weakref
from ctypes import c_bool, c_double, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from .. import native
from ..ode.calibration import Solve, Solver
from ..ode.cases import Case
from ..ode.compiled_solvers import SUNDIALS_CONFIGURATION
from ..paths import PEERS, ROOT
from . import solves
from .texts import REACTIONS


@cache
def _reference(case: Case) -> np.ndarray:
    """CVODES confirms it, by reaching the digits that are asked for."""
    return solves.prepare(case, 1e-11, gradients=True)(1).copy()


@dataclass(frozen=True)
class Gradients(Case):
    def digits(self, y: np.ndarray | None) -> float:
        """Those of the worst k dy/dk, beside the size of y."""
        if y is None or not np.isfinite(y).all():
            return 0
        n, reference = len(self.start()), _reference(self)
        rates = [reaction[0] for reaction in REACTIONS[self.problem]]
        errors = abs(y - reference)[n:].reshape(n, -1) * rates
        worst = (errors / (self.scale + abs(reference[:n, None]))).max()
        return float(-np.log10(max(worst, 1e-17)))


CASES = [Gradients("rober", "rober", 40), Gradients("pollu", "pollu", 60)]


@cache
def _library(case: Case) -> ctypes.CDLL:
    sundials = PEERS / "sundials"
    rows = (f"{{{rate!r},{{{str(rest)[1:-1]}}}}}" for rate, *rest in REACTIONS[case.problem])
    flags = [f"-DSPECIES={len(case.start())}", f"-DREACTIONS={','.join(rows)}"]
    flags += [f"-isystem{sundials / 'include'}"]
    flags += native.link_from(sundials / "lib", "sundials_core", "sundials_cvodes")
    library = native.load(["bench/models/cvodes.c"], flags)
    native.declare(library.gradients_create, c_void_p, c_bool, c_double, c_double)
    native.declare(library.gradients_destroy, None, c_void_p)
    arguments = c_void_p, native.DOUBLES, c_double, c_size_t, native.DOUBLES
    native.declare(library.gradients_solve, c_bool, *arguments)
    return library


def _prepare(staggered: bool, case: Case, rtol: float) -> Solve:
    library, start = _library(case), case.start()
    solver = library.gradients_create(staggered, rtol, case.scale * rtol)
    y = np.empty(len(start) * (1 + len(REACTIONS[case.problem])))

    def solve(repeats: int) -> np.ndarray | None:
        return y if library.gradients_solve(solver, start, case.end, repeats, y) else None

    weakref.finalize(solve, library.gradients_destroy, solver)
    return solve


def cvodes() -> list[Solver]:
    if not SUNDIALS_CONFIGURATION.exists():
        return [Solver("CVODES")]
    version = native.fingerprint([SUNDIALS_CONFIGURATION, ROOT / "bench/models/cvodes.c"])
    return [
        Solver("CVODES", setting, partial(_prepare, setting == "staggered"), version)
        for setting in ("staggered", "simultaneous")
    ]
