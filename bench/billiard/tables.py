"""Billiard tables, each as a libphyssim shape and as a plain loop."""

import ctypes
import itertools
import math
from collections.abc import Callable
from ctypes import c_double, c_size_t, c_uint64
from dataclasses import dataclass
from functools import cache

import numpy as np

from physsim import Shape

from .. import native
from ..library import Handle

_DISC_RADIUS = 0.25  # at one disc per unit of area, so that they cover a fifth of it


@dataclass(frozen=True)
class Table:
    shape: Handle
    area: float = math.nan
    perimeter: float = math.nan
    advance: Callable[[int, np.ndarray, float], int] | None = None
    trace: Callable[[np.ndarray, int, np.ndarray], None] | None = None

    @property
    def mean_flight(self) -> float:
        return math.pi * self.area / self.perimeter


@cache
def _loops() -> ctypes.CDLL:
    loops = native.load(["bench/billiard/loops.c"])
    ensemble = (c_uint64, c_size_t, native.DOUBLES, c_double)
    native.declare(loops.stadium_advance, *ensemble)
    native.declare(loops.sinai_advance, *ensemble)
    native.declare(loops.discs_advance, *ensemble, c_double, c_size_t, native.DOUBLES)
    for trace in (loops.stadium_trace, loops.sinai_trace, loops.ellipse_trace):
        native.declare(trace, None, native.DOUBLES, c_size_t, native.DOUBLES)
    return loops


def stadium() -> Table:
    shape, loops = Handle("shape", "create_stadium", 1, 2, 0, 0), _loops()
    return Table(shape, 4 + math.pi, 4 + 2 * math.pi, loops.stadium_advance, loops.stadium_trace)


def sinai() -> Table:
    shape, loops = Handle("shape", "create_sinai", 2, 0.5, 0, 0), _loops()
    return Table(shape, 4 - math.pi / 4, 8 + math.pi, loops.sinai_advance, loops.sinai_trace)


def ellipse() -> Table:
    return Table(Handle("shape", "create_ellipse", 2, 1, 0, 0), trace=_loops().ellipse_trace)


def _place_discs(count: int, half_side: float) -> np.ndarray:
    """Random sequential addition: a disc that would touch another or the rim is drawn again."""
    random, reach = np.random.default_rng(count), half_side - 1.01 * _DISC_RADIUS
    cells: dict[tuple[int, int], list[tuple[float, float]]] = {}
    discs = []
    while len(discs) < count:
        for x, y in random.uniform(-reach, reach, (count - len(discs), 2)).tolist():
            i, j = math.floor(x), math.floor(y)
            around = itertools.product((i - 1, i, i + 1), (j - 1, j, j + 1))
            near = (center for cell in around for center in cells.get(cell, ()))
            if all(math.dist(center, (x, y)) > 2.02 * _DISC_RADIUS for center in near):
                cells.setdefault((i, j), []).append((x, y))
                discs.append((x, y, _DISC_RADIUS))
    return np.array(discs)


def random_discs(count: int) -> Table:
    half_side = math.sqrt(count) / 2
    discs = _place_discs(count, half_side)
    square = Handle("shape", "create_rectangle", -half_side, -half_side, half_side, half_side)

    def advance(particle_count: int, particles: np.ndarray, duration: float) -> int:
        return _loops().discs_advance(particle_count, particles, duration, half_side, count, discs)

    return Table(
        Handle("shape", "create_with_discs", square, count, discs),
        area=count * (1 - math.pi * _DISC_RADIUS**2),
        perimeter=8 * half_side + count * 2 * math.pi * _DISC_RADIUS,
        advance=advance,
    )


def particles_of(billiard: Handle) -> np.ndarray:
    particles = np.empty((billiard.read("particle_count"), 4))
    billiard.call("get_particles", len(particles), particles)
    return particles


def scattered(shape: Handle | Shape, count: int) -> Handle:
    """A billiard with so many particles of unit speed, uniform in position and direction."""
    billiard = Handle("billiard", "create", shape)
    billiard.call("scatter", count, 1)
    return billiard


def trace(billiard: Handle, start: np.ndarray, rows: np.ndarray) -> int:
    """Fill rows of (t, x, y, vx, vy), and return how many."""
    return billiard.fetch("trace", c_size_t, start, math.inf, len(rows), rows, None, None)
