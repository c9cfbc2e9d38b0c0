"""What is compared with what, and the targets."""

from collections.abc import Callable, Iterator
from functools import partial

from ..comparison import OURS, Comparison, Row
from . import ensembles, multiples, orbits, tables
from .tables import Table

_TABLES = {"stadium": tables.stadium, "Sinai": tables.sinai, "ellipse": tables.ellipse}


def _particles(tiny: bool) -> int:
    return 256 if tiny else 16384


def _ensemble(name: str, make_table: Callable[[], Table], tiny: bool) -> Iterator[Comparison]:
    table, particles = make_table(), _particles(tiny)
    both = [
        ensembles.ours(OURS, table, particles),
        ensembles.plain_loop("plain loop", table, particles),
    ]
    yield Comparison(f"{name} ensemble", both, beside=("plain loop",), at_least=5, long_turns=True)
    both = [
        ensembles.ours(OURS, table, particles, threads=2),
        ensembles.ours("one thread", table, particles),
    ]
    yield Comparison(
        f"{name} ensemble, two threads", both, beside=("one thread",), at_least=1.8, long_turns=True
    )


def _orbit(name: str, make_table: Callable[[], Table], tiny: bool) -> Iterator[Comparison]:
    # Too long for the branch predictor to learn by heart.
    both = orbits.contenders(make_table(), length=100 if tiny else 65536)
    yield Comparison(f"{name}, one orbit", both, beside=("plain loop",), at_most=1.5)


def _discs(tiny: bool) -> Iterator[Comparison]:
    few, many = (30, 300) if tiny else (1000, 100_000)
    table, particles = tables.random_discs(few), _particles(tiny)
    both = [
        ensembles.ours(OURS, table, particles),
        ensembles.plain_loop("loop over all", table, particles),
    ]
    yield Comparison(f"{few:,} random discs", both, beside=("loop over all",), at_least=12)
    both = [
        ensembles.ours(OURS, tables.random_discs(many), particles),
        ensembles.ours(f"{few:,} discs", table, particles),
    ]
    yield Comparison(f"{many:,} random discs", both, beside=(both[1].name,), at_most=3)


def _lone_particle(tiny: bool) -> Iterator[Comparison]:
    both = ensembles.lone_particle(tables.sinai())
    yield Comparison("Sinai, one particle", both, beside=("plain loop",), at_most=1.5)


ROWS: dict[str, Row] = {
    **{
        f"billiard/ensemble/{name.lower()}": partial(_ensemble, name, _TABLES[name])
        for name in ("stadium", "Sinai")
    },
    **{
        f"billiard/orbit/{name.lower()}": partial(_orbit, name, make_table)
        for name, make_table in _TABLES.items()
    },
    "billiard/discs": _discs,
    "billiard/particle": _lone_particle,
    **multiples.ROWS,
}

TABLES = {"billiard": "Billiards, per collision"}
