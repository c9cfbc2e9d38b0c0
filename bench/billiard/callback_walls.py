"""Counts how often a wall that is given as a function is evaluated."""

import ctypes
from collections import Counter
from collections.abc import Callable
from ctypes import POINTER, c_double, c_int, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..comparison import require
from ..library import Handle
from .tables import particles_of, scattered, trace

_ORBIT_ROWS = 51


@dataclass(frozen=True)
class Wall:
    function: Callable[[Any, Any], Any]
    gradient: Callable[[Any, Any], tuple[Any, Any]]
    half_width: float
    half_height: float
    hessian_bound: float  # each of these is largest at a corner of the bounds


WALLS = {
    "ellipse": Wall(lambda x, y: 1 - x * x / 4 - y * y, lambda x, y: (-x / 2, -2 * y), 2, 1, 2),
    "superellipse": Wall(
        lambda x, y: 1 - x**4 - y**4, lambda x, y: (-4 * x**3, -4 * y**3), 1, 1, 12
    ),
    "Cassini oval": Wall(
        lambda x, y: 1.5 - ((x - 1) ** 2 + y * y) * ((x + 1) ** 2 + y * y),
        lambda x, y: (-4 * x * (x * x + y * y - 1), -4 * y * (x * x + y * y + 1)),
        1.5,
        0.62,
        29.3,
    ),
}


def _check(wall: Wall, rows: np.ndarray) -> None:
    position, velocity = rows[:, 1:3], rows[:, 3:]
    require(np.abs(wall.function(*position[1:].T)).max() < 1e-10, "a collision is off the wall")
    shares = np.linspace(0, 1, 33)[:, None, None]
    flights = position[:-1] + shares * np.diff(position, axis=0)
    require(wall.function(*flights.T).min() > -1e-10, "a flight leaves the table")
    normal = np.column_stack(wall.gradient(*position[1:].T))
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    mirrored = velocity[:-1] - 2 * np.sum(velocity[:-1] * normal, axis=1, keepdims=True) * normal
    require(np.abs(mirrored - velocity[1:]).max() < 1e-9, "a reflection is wrong")


def _counting_callbacks(wall: Wall, calls: Counter[str]) -> tuple[Any, Any]:
    @ctypes.CFUNCTYPE(c_double, c_double, c_double, c_void_p)
    def function(x: float, y: float, user: None) -> float:
        calls["function"] += 1
        return wall.function(x, y)

    @ctypes.CFUNCTYPE(c_int, c_double, c_double, POINTER(c_double), c_void_p)
    def gradient(x: float, y: float, result: Any, user: None) -> int:
        calls["gradient"] += 1
        result[0], result[1] = wall.gradient(x, y)
        return 0

    return function, gradient


def pairs_per_collision(wall: Wall, orbits: int) -> float:
    """A call of the function without its gradient counts as a whole pair."""
    calls: Counter[str] = Counter()
    callbacks = _counting_callbacks(wall, calls)
    bounds = np.array([-1.0, -1.0, 1.0, 1.0]) * ([wall.half_width, wall.half_height] * 2)
    shape = Handle(
        "shape", "create_implicit_detailed", *callbacks, None, bounds, wall.hessian_bound, 0
    )
    billiard = scattered(shape, orbits)
    starts = particles_of(billiard)
    calls.clear()
    for start in starts:
        rows = np.full((_ORBIT_ROWS, 5), np.nan)
        trace(billiard, start, rows)
        _check(wall, rows)
    return max(calls.values()) / (orbits * (_ORBIT_ROWS - 1))
