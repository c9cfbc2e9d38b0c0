"""What is compared with what, and the targets."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..comparison import OURS, Comparison, Contender, Row
from . import disc, footprint, limits, modes, physics, squares, timpani

LARGE = 4096
DTYPES = ("float32", "float64")
PLAIN = "plain membrane"


def _threads(side: int) -> int:
    return 2 if side == LARGE else 1


def _title(work: str, side: int, dtype: str) -> str:
    return f"{work}, {dtype}, {'two threads' if _threads(side) == 2 else 'one thread'}"


def _square(side: int, dtype: str, tiny: bool) -> Iterator[Comparison]:
    size, threads = 20 + side // 64 if tiny else side, _threads(side)
    contenders = [squares.ours(OURS, size, dtype, threads)]
    if not tiny or (side, dtype) == (LARGE, "float32"):  # Devito takes seconds to start
        contenders.append(squares.devito(size, dtype, threads, tiny))
    if side == LARGE:
        target = 2.5
    else:
        target = 1.2 if (side, dtype) == (512, "float64") else 1.4
        contenders.append(squares.plain_loop(size, dtype))
    title = _title(f"{side} x {side}", side, dtype)
    yield Comparison(
        title, contenders, beside=("Devito", "plain loop"), at_least=target, long_turns=True
    )


def _disc(side: int, dtype: str, tiny: bool) -> Iterator[Comparison]:
    size, threads = 200 if tiny else side, _threads(side)
    both = [disc.ours(size, dtype, threads), squares.ours("square", size, dtype, threads)]
    title = _title(f"disc {side} across, rods and probe", side, dtype)
    yield Comparison(title, both, beside=("square",), at_least=0.8)


def _viscous(side: int, dtype: str, tiny: bool) -> Iterator[Comparison]:
    size, threads = 40 if tiny else side, _threads(side)
    both = [physics.viscous(size, dtype, threads), squares.ours(PLAIN, size, dtype, threads)]
    title = _title(f"{side} x {side} with viscosity", side, dtype)
    yield Comparison(title, both, beside=(PLAIN,), at_least=0.6)


def _rim(kind: str, dtype: str, tiny: bool) -> Iterator[Comparison]:
    for side in (512, LARGE) if dtype == "float32" else (512,):
        size, threads = 64 if tiny else side, _threads(side)
        both = [
            physics.pond(name, rim, size, dtype, threads)
            for name, rim in ((OURS, kind), (PLAIN, "fixed"))
        ]
        title = _title(f"disc {side} across, {kind} rim", side, dtype)
        yield Comparison(title, both, beside=(PLAIN,), at_least=0.85)


def _timpani(tiny: bool) -> Iterator[Comparison]:
    title = "timpani with loss and a mallet, blocks of 64, float32"
    yield Comparison(
        title, [timpani.played(tiny), timpani.plain(PLAIN)], beside=(PLAIN,), at_least=0.5
    )


def _setters(tiny: bool) -> Iterator[Comparison]:
    for setter, most in (("constant", 1.5), ("tension", 6)):
        both = [timpani.stepped(OURS, setter), timpani.stepped("step alone", None)]
        title = f"timpani, a new {setter} at every step, float32"
        yield Comparison(title, both, beside=("step alone",), at_most=most)


def _memory(tiny: bool) -> Iterator[Comparison]:
    side, dtype = 64 if tiny else LARGE, "float32"
    fields = Contender("two fields", samples=[2 * side * side * np.dtype(dtype).itemsize])
    for shape in ("square", "disc", "Sinai table"):
        both = [Contender(OURS, samples=[footprint.peak_bytes(shape, side, dtype)]), fields]
        title = f"memory of a {shape} {side} across, {dtype}"
        yield Comparison(title, both, unit="B", beside=(fields.name,), at_most=1.1)


def _modes(tiny: bool) -> Iterator[Comparison]:
    both = modes.contenders(32 if tiny else 256)
    yield Comparison("20 modes of a disc, 256 x 256", both, beside=("eigsh",), at_least=1)


def _roofs(dtype: str, tiny: bool) -> Iterator[Comparison]:
    threads = _threads(LARGE)
    memory = limits.bandwidth(64 if tiny else LARGE, dtype, threads)
    yield Comparison(dtype, [memory, limits.arithmetic(dtype, threads)])


ROWS: dict[str, Row] = {
    **{
        f"membrane/square/{side}/{dtype}": partial(_square, side, dtype)
        for side in (100, 512, LARGE)
        for dtype in DTYPES
    },
    **{
        f"membrane/disc/{side}/{dtype}": partial(_disc, side, dtype)
        for side in (512, LARGE)
        for dtype in DTYPES
    },
    **{
        f"membrane/viscous/{side}/{dtype}": partial(_viscous, side, dtype)
        for side, dtype in ((512, "float32"), (512, "float64"), (LARGE, "float32"))
    },
    **{
        f"membrane/{kind}/{dtype}": partial(_rim, kind, dtype)
        for kind in ("free", "absorbing")
        for dtype in DTYPES
    },
    "membrane/timpani": _timpani,
    "membrane/setters": _setters,
    "membrane/memory": _memory,
    "membrane/modes": _modes,
    **{f"membrane/roofs/{dtype}": partial(_roofs, dtype) for dtype in DTYPES},
}

TABLES = {"membrane": "Membranes, per update of a free node (modes and memory in all)"}
