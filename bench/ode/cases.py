"""The problems of tests/ode/problems.c, each up to one time that has reference values."""

import ctypes
import math
from ctypes import c_char_p, c_double, c_size_t, c_void_p
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from .. import native
from ..paths import ROOT

_REFERENCE = bytes(ROOT / "tests" / "ode" / "reference.tsv")


class Problem(ctypes.Structure):
    """The leading members of problem_t."""

    _fields_ = (
        ("name", c_char_p),
        ("n", c_size_t),
        ("scale", c_double),
        ("end_count", c_size_t),
        ("ends", c_double * 2),
        ("break_time", c_double),
        ("mass", c_void_p),
        ("start", c_void_p),
        ("fill_start", c_void_p),
        ("rhs", ctypes.CFUNCTYPE(ctypes.c_int, c_double, c_void_p, c_void_p, c_void_p)),
    )


@cache
def problems() -> ctypes.CDLL:
    """Built once, so that every solver calls the same machine code."""
    library = native.load(["tests/ode/problems.c"])
    native.declare(library.problem_named, ctypes.POINTER(Problem), c_char_p)
    native.declare(library.problem_start, None, c_void_p, native.DOUBLES)
    native.declare(library.problem_digits, c_double, c_void_p, c_char_p, c_double, native.DOUBLES)
    return library


@dataclass(frozen=True)
class Case:
    name: str
    problem: str
    end: float
    tiny_rung: int = 24  # a tiny run uses this tolerance instead of searching for one
    first_rung: int = 8  # of that search
    reference: bytes = field(default=_REFERENCE, repr=False)  # calibrations are named by the repr

    @property
    def pointer(self) -> "ctypes._Pointer[Problem]":
        return problems().problem_named(self.problem.encode())

    @property
    def scale(self) -> float:
        return self.pointer.contents.scale

    def start(self) -> np.ndarray:
        y = np.empty(self.pointer.contents.n)
        problems().problem_start(self.pointer, y)
        return y

    def digits(self, y: np.ndarray | None) -> float:
        """The correct digits of the state at the end. A failed run has none."""
        if y is None:
            return 0
        found = problems().problem_digits(self.pointer, self.reference, self.end, np.array(y))
        return 0 if math.isnan(found) else found


STIFF = [
    Case("rober-40", "rober", 40),
    Case("rober-1e11", "rober", 1e11),
    Case("vdpol", "vdpol", 2),
    Case("hires", "hires", 321.8122),
    Case("orego", "orego", 360),
    Case("pollu", "pollu", 60),
]
BANDED = Case("bruss1d", "bruss1d", 10)
SPARSE = Case("bruss2d", "bruss2d", 11.5, tiny_rung=18)
ARENSTORF = Case("arenstorf", "arenstorf", 17.0652165601579625588917206249, tiny_rung=36)
PLEIADES = Case("pleiades", "pleiades", 3, tiny_rung=32)
