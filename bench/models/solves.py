"""Single solves of models from text, repeated on one handle or each from the start."""

import ctypes
import os
import weakref
from ctypes import c_bool, c_char_p, c_double, c_size_t, c_void_p
from functools import cache, partial
from unittest.mock import patch

import numpy as np

from .. import native
from ..comparison import OURS
from ..ode.calibration import Solve, Solver
from ..ode.cases import Case
from ..paths import LIBRARY
from .texts import REACTIONS, TEXTS


@cache
def _library() -> ctypes.CDLL:
    library = native.load(["bench/models/formula.c"], native.LINK_OURS)
    native.declare(library.model_create, c_void_p, c_char_p, c_double, c_double, c_void_p, c_bool)
    native.declare(library.model_solve, c_bool, c_void_p, c_void_p, c_double, c_size_t, c_void_p)
    native.declare(library.model_destroy, None, c_void_p)
    return library


def prepare(
    case: Case, rtol: float, jit: bool = True, afresh: bool = False, gradients: bool = False
) -> Solve:
    library, text, start = _library(), TEXTS[case.problem].encode(), case.start()
    if gradients:
        start = np.pad(start, (0, len(start) * len(REACTIONS[case.problem])))
    y = np.empty_like(start)
    source, target = start.ctypes.data, y.ctypes.data
    create = partial(library.model_create, text, rtol, case.scale * rtol, source, gradients)
    with patch.dict(os.environ, PHYSSIM_JIT=str(int(jit))):
        ode = create()

    def solve_again(repeats: int) -> np.ndarray | None:
        return y if library.model_solve(ode, start.ctypes.data, case.end, repeats, target) else None

    def solve_afresh(repeats: int) -> np.ndarray | None:
        for _ in range(repeats):
            solved = library.model_solve(new := create(), start.ctypes.data, case.end, 1, target)
            library.model_destroy(new)
        return y if solved else None

    weakref.finalize(start, library.model_destroy, ode)
    return solve_afresh if afresh else solve_again


def ours(name: str = OURS, **options: bool) -> Solver:
    version = native.fingerprint([LIBRARY], TEXTS, options)
    return Solver(name, "", partial(prepare, **options), version)
