"""The C handle behind a Spectrum."""

import ctypes
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .._arrays import FloatArray, as_float, choose
from .._declarations import CONSTANTS
from .._progress import Progress
from .._simulator import Call, Simulator
from ..errors import ArgumentError
from ..shape import Shape

Symmetry = Mapping[str, str] | Mapping[float, str] | Mapping[str | float, str]

_PARITIES = {"even": CONSTANTS["PS_PARITY_EVEN"], "odd": CONSTANTS["PS_PARITY_ODD"]}
# The angle of the mirror line that reverses each coordinate.
_MIRRORS = {"x": math.pi / 2, "y": 0.0}


def _angle(mirror: str | float) -> float:
    if isinstance(mirror, str):
        return choose("a mirror that is not an angle", mirror, _MIRRORS)
    return as_float("a mirror's angle", mirror)


def as_mirrors(symmetry: Symmetry | None) -> list[tuple[float, int]]:
    """The angle and the parity of each."""
    if symmetry is None:
        return []
    if not isinstance(symmetry, Mapping):
        raise ArgumentError(f"symmetry must be like {{'x': 'odd', 'y': 'even'}}, not {symmetry!r}")
    return [(_angle(key), choose("a parity", value, _PARITIES)) for key, value in symmetry.items()]


@dataclass(frozen=True)
class Request:
    shape: Shape
    mirrors: list[tuple[float, int]]
    find: Call
    threads: int


class Search(Simulator):
    """A handle that has found the levels of a request."""

    _prefix = "ps_spectrum"
    _creation_reports = True

    def __init__(self, request: Request, progress: Progress = False) -> None:
        self._create("ps_spectrum_create", request.shape)
        self.threads = request.threads
        for angle, parity in request.mirrors:
            self._call("ps_spectrum_add_mirror", angle, parity)
        self._run(*request.find, progress=progress)

    def levels(self) -> tuple[FloatArray, FloatArray]:
        k, error = np.empty((2, self._value("ps_spectrum_level_count")))
        self._call("ps_spectrum_get_levels", len(k), k, error)
        return k, error

    def weyl_excess(self) -> float:
        excess, allowed = ctypes.c_double(), ctypes.c_double()
        self._call("ps_spectrum_get_weyl_excess", ctypes.byref(excess), ctypes.byref(allowed))
        return excess.value

    def weyl_counts(self, k: FloatArray) -> FloatArray:
        counts = np.empty(k.shape)
        self._call("ps_spectrum_get_weyl_counts", k.size, k, counts)
        return counts

    def eigenfunction(self, index: int, points: FloatArray) -> FloatArray:
        values = np.empty(points.shape[:-1])
        self._run("ps_spectrum_get_eigenfunction", index, values.size, points, values)
        return values
