"""The time to make a shape."""

import math
from collections.abc import Callable

import numpy as np

from physsim import Shape

from ..comparison import Contender, require


def contender(name: str, make: Callable[[], Shape], area: float, walls: int = 1) -> Contender:
    """Its unit is one of `walls`."""
    require(math.isclose(make().area, area, rel_tol=1e-9), f"{name} has the wrong area")

    def run(batches: int) -> float:
        for _ in range(batches):
            make()
        return batches * walls

    return Contender(name, run)


def star(name: str, sides: int) -> Contender:
    angle = np.arange(sides) * 2 * np.pi / sides
    vertices = np.c_[np.cos(angle), np.sin(angle)]
    vertices[::2] *= 0.3
    area = 0.15 * sides * math.sin(2 * math.pi / sides)
    return contender(name, lambda: Shape.polygon(vertices), area, sides)


def slats(name: str, count: int) -> Contender:
    """They slant by 45 degrees, so that the box of each covers most of the others."""
    width, room = 0.5 / count, Shape.rectangle(-1, -1, 3, 2)
    slat = Shape.polygon([(0, 0), (width, 0), (width + 1, 1), (1, 1)])
    obstacles = [slat.translated((i / count, 0)) for i in range(count)]
    return contender(name, lambda: room - obstacles, 11.5, 4 * count)
