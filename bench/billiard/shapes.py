"""The tables that have no plain loop beside them."""

import ctypes
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from physsim import Shape

from .. import native

_SQUARE = (-1.1, -1.1, 1.1, 1.1)
_RADIUS, _ANGLE = "hypot(x, y)", "atan2(y, x)"
# The image of the unit disc under z + 0.35 z^2.
_ROBNIK = "u = x^2 + y^2; u + 0.7*x + 0.1225 - (u - 0.1225)^2"


def _formula(text: str, bounds: tuple[float, ...] = _SQUARE) -> Callable[[], Shape]:
    return lambda: Shape.formula(text, bounds=bounds)


def _c_callback() -> Shape:
    function = native.load(["bench/billiard/walls.c"]).superellipse
    native.declare(function, ctypes.c_double, ctypes.c_double, ctypes.c_double, ctypes.c_void_p)
    return Shape.implicit(function, _SQUARE)


SMOOTH: dict[str, Callable[[], Shape]] = {
    "superellipse": _formula("1 - x^4 - y^4"),
    "superellipse, C callback": _c_callback,
    "superellipse, Python": lambda: Shape.implicit(lambda x, y: 1 - x**4 - y**4, _SQUARE),
    "Cassini oval": _formula("1.5 - ((x-1)^2 + y^2) * ((x+1)^2 + y^2)", (-1.6, -0.7, 1.6, 0.7)),
    "Robnik": _formula(_ROBNIK, (-0.9, -1.3, 1.5, 1.3)),
    "quadrupole": _formula(f"1 + 0.1*cos(2*{_ANGLE}) - {_RADIUS}", (-1.2, -1.2, 1.2, 1.2)),
}
KINKED = _formula("min(1 - x^4 - y^4, 0.8 - abs(y - 0.3*x^2))")
WAVY = _formula(f"1 + 0.03*cos(20*{_ANGLE}) - {_RADIUS}")


def comb(teeth: int) -> Shape:
    """Teeth that slant by 45 degrees, so that the box of each covers most of the others."""
    left = np.arange(teeth)[::-1, None] / teeth
    x = left + np.array([0.5, 0.5, 0, 0]) / teeth + (0, 1, 1, 0)
    edge = np.stack([x, np.broadcast_to([0.0, 1, 1, 0], x.shape)], axis=-1).reshape(-1, 2)
    return Shape.polygon(np.vstack([(0, -0.5), (1, -0.5), edge]))


def fitted_obstacles(count: int) -> Shape:
    side, obstacle = math.isqrt(count), SMOOTH["superellipse"]()
    places = [(4 * i + 2, 4 * j + 2) for i in range(side) for j in range(side)]
    obstacles = [obstacle.rotated(number).translated(place) for number, place in enumerate(places)]
    return Shape.rectangle(0, 0, 4 * side, 4 * side) - obstacles


stadium = partial(Shape.stadium, 1, 2)
sinai = partial(Shape.sinai, 2, 0.5)
mushroom = partial(Shape.mushroom, 1, 1, 1)
square = partial(Shape.rectangle, -1, -1, 1, 1)
ellipse = partial(Shape.ellipse, 2, 1)


def lorentz_gas() -> Shape:
    return Shape.lorentz_gas(1, (2.2, 0), (1.1, 1.1 * math.sqrt(3)))
