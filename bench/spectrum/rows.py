"""What is compared with what, and the targets."""

from collections.abc import Iterator

import physsim

from ..comparison import OURS, Comparison, Row
from . import grids, levels


def _stadium(tiny: bool) -> Iterator[Comparison]:
    both = levels.contenders(10, 5, 1 / 8) if tiny else levels.contenders(1000, 500, 1 / 32)
    title = "1,000 levels of the stadium, beside 500 modes of its grid at 1/32"
    yield Comparison(title, both, beside=("eigsh",), at_most=2)


def _modes(tiny: bool) -> Iterator[Comparison]:
    for title, shape, cells, count in (
        ("445 of a disc's 793 modes", physsim.Shape.circle(1), 16, 445),
        ("200 modes of the stadium at 1/24", physsim.Shape.stadium(1, 2), 24, 200),
    ):
        both = grids.mode_contenders(shape, 1 / (5 if tiny else cells), 8 if tiny else count)
        yield Comparison(title, both, beside=(both[1].name,), at_most=5)


def _sag(tiny: bool) -> Iterator[Comparison]:
    spacing = 1 / (8 if tiny else 160)
    both = [grids.sag(OURS, spacing / 10**0.5), grids.sag("a tenth of the nodes", spacing)]
    yield Comparison("sag of a disc of 800,000 nodes", both, beside=(both[1].name,), at_most=15)


ROWS: dict[str, Row] = {
    "spectrum/stadium": _stadium,
    "spectrum/modes": _modes,
    "spectrum/sag": _sag,
}

TABLES = {"spectrum": "Spectra, grid modes and sags, in all"}
