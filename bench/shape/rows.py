"""What is compared with what, and the targets."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from physsim import Shape

from ..billiard.shapes import SMOOTH
from ..comparison import OURS, Comparison, Contender, Row
from . import builds

_SUPERELLIPSE_AREA = 4 * math.gamma(1.25) ** 2 / math.gamma(1.5)
_SIDES = 10_000


def _fits(tiny: bool) -> Iterator[Comparison]:
    """A polygon of so many sides follows a smooth wall only to seven digits."""
    sides = 100 if tiny else _SIDES
    area = sides * math.sin(2 * math.pi / sides) / 2
    for source, limit in (("", 5), (", C callback", 5), (", Python", 100)):
        both = [
            builds.contender(OURS, SMOOTH["superellipse" + source], _SUPERELLIPSE_AREA),
            builds.contender(f"{sides:,}-gon", partial(Shape.regular_polygon, sides), area),
        ]
        yield Comparison(
            f"superellipse{source or ', formula'}", both, beside=(both[1].name,), at_most=limit
        )


def _growth(
    work: str, make: Callable[[str, int], Contender], few: int, tiny: bool
) -> Iterator[Comparison]:
    few = 20 if tiny else few
    both = [make(OURS, 10 * few), make(f"{few:,}", few)]
    yield Comparison(f"{10 * few:,} {work}, per wall", both, beside=(both[1].name,), at_most=3)


ROWS: dict[str, Row] = {
    "shape/fit": _fits,
    "shape/star": partial(_growth, "sides of a star", builds.star, 5000),
    "shape/slats": partial(_growth, "slanted slats", builds.slats, 1000),
}

TABLES = {"shape": "Making a shape"}
