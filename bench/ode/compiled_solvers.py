"""The solvers that are called from C, through solver.h."""

import ctypes
import shutil
import subprocess
import weakref
from collections.abc import Sequence
from ctypes import c_bool, c_double, c_int, c_size_t, c_void_p
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from .. import native
from ..comparison import OURS
from ..paths import LIBRARY, PEERS, ROOT
from .calibration import Solve, Solver
from .cases import Case, problems

_SUNDIALS = PEERS / "sundials"
SUNDIALS_CONFIGURATION = _SUNDIALS / "include" / "sundials" / "sundials_config.h"
_SUNDIALS_PARTS = ["core", "cvode", "sunlinsolklu"]


def _load(source: str, flags: Sequence[str], *more: str) -> ctypes.CDLL:
    sources = [f"bench/ode/{name}" for name in (source, *more, "driver.c")]
    library = native.load(sources, [problems()._name, *flags])
    native.declare(library.solver_create, c_void_p, c_void_p, c_int, c_double)
    native.declare(library.solver_destroy, None, c_void_p)
    native.declare(
        library.solve_repeatedly, c_bool, c_void_p, c_void_p, c_double, c_size_t, c_void_p
    )
    return library


def _prepare(library: ctypes.CDLL, variant: int, case: Case, rtol: float) -> Solve:
    problem, y = case.pointer, case.start()
    solver = library.solver_create(problem, variant, rtol)
    if not solver:
        raise RuntimeError(f"{Path(library._name).name} cannot be set up for {case.name}")
    address = y.ctypes.data

    def solve(repeats: int) -> np.ndarray | None:
        return y if library.solve_repeatedly(solver, problem, case.end, repeats, address) else None

    weakref.finalize(solve, library.solver_destroy, solver)
    return solve


def _variants(name: str, library: ctypes.CDLL, version: str, *settings: str) -> list[Solver]:
    sources = [*sorted((ROOT / "bench/ode").glob("*.c")), ROOT / "tests/ode/problems.c"]
    version = native.fingerprint(sources, name, version, native.FLAGS)
    return [
        Solver(name, setting, partial(_prepare, library, variant), f"{version}{variant}")
        for variant, setting in enumerate(settings)
    ]


@cache
def ours_by_knowledge() -> list[Solver]:
    library, version = _load("ours.c", native.LINK_OURS), native.fingerprint([LIBRARY])
    return _variants(OURS, library, version, "with the Jacobian", "without")


def ours() -> list[Solver]:
    return [replace(ours_by_knowledge()[0], setting="")]


@cache
def cvode_variants() -> list[Solver]:
    if not SUNDIALS_CONFIGURATION.exists():
        return [Solver("CVODE")]
    flags = [f"-isystem{_SUNDIALS / folder}" for folder in ("include", "include/suitesparse")]
    flags += native.link_from(_SUNDIALS / "lib", *(f"sundials_{part}" for part in _SUNDIALS_PARTS))
    version = native.fingerprint([SUNDIALS_CONFIGURATION])
    library = _load("cvode.c", flags, "cvode_vectors.c")
    return _variants("CVODE", library, version, "with the Jacobian", "without", "GMRES", "BiCGStab")


def cvode() -> list[Solver]:
    return [replace(cvode_variants()[0], setting="")]


def ask_about_gsl(*options: str) -> list[str]:
    """The words that gsl-config prints, or none if GSL is not installed."""
    if not shutil.which("gsl-config"):
        return []
    return subprocess.check_output(["gsl-config", *options], text=True).split()


@cache
def gsl(*methods: str) -> list[Solver]:
    if not (flags := ask_about_gsl("--cflags", "--libs")):
        return [Solver("GSL")]
    library, (version,) = _load("gsl.c", flags), ask_about_gsl("--version")
    solvers = _variants("GSL", library, version, "msbdf", "bsimp", "rk8pd")
    return [solver for solver in solvers if solver.setting in methods]


@cache
def lsoda() -> list[Solver]:
    found = next(PEERS.glob("python/lib/*/site-packages/numbalsoda/liblsoda.so"), None)
    if found is None:
        return [Solver("LSODA")]
    library = _load("lsoda.c", native.link_from(found.parent, "lsoda"))
    return _variants("LSODA", library, native.fingerprint([found]), "")
