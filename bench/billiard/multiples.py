"""Rows whose cost is a multiple of the stadium ensemble's, or of a smaller case's."""

from collections.abc import Iterator

from physsim import Shape

from ..comparison import OURS, Comparison, Contender, Row
from ..library import CONSTANTS
from . import shapes, workloads
from .workloads import ensemble, survey


def _particles(tiny: bool) -> int:
    return 64 if tiny else 1024


def _beside(work: str, ours: Contender, other: Contender, most: float | None) -> Comparison:
    return Comparison(work, [ours, other], beside=(other.name,), at_most=most)


def _in_stadiums(work: str, ours: Contender, most: float, tiny: bool) -> Comparison:
    return _beside(work, ours, ensemble("stadium", shapes.stadium(), _particles(tiny)), most)


def _flights(work: str, shape: Shape, most: float, tiny: bool) -> Comparison:
    return _in_stadiums(work, ensemble(OURS, shape, _particles(tiny)), most, tiny)


def _fitted(tiny: bool) -> Iterator[Comparison]:
    for name, make in shapes.SMOOTH.items():
        yield _flights(name, make(), 10, tiny)
    yield _flights("kinked wall", shapes.KINKED(), 14, tiny)
    yield _flights("cardioid", Shape.cardioid(), 25, tiny)
    yield _flights("wavy rim", shapes.WAVY(), 25, tiny)
    length = 100 if tiny else 16384
    ours = workloads.orbit(OURS, shapes.SMOOTH["Robnik"](), length)
    yield _beside(
        "Robnik, one orbit", ours, workloads.orbit("ellipse", shapes.ellipse(), length), 6
    )


def _walls(tiny: bool) -> Iterator[Comparison]:
    yield _flights("rotated stadium", shapes.stadium().rotated(0.5), 4, tiny)
    yield _flights("mushroom", shapes.mushroom(), 4, tiny)
    yield _flights("Lorentz gas", shapes.lorentz_gas(), 8, tiny)
    for sides in (100, 1000) if tiny else (1000, 100_000):
        yield _flights(f"polygon of {sides:,} sides", Shape.regular_polygon(sides), 12, tiny)
    particles = _particles(tiny) // 4
    for things, make, few, many in (
        ("slanted teeth", shapes.comb, 30, 300 if tiny else 10_000),
        ("fitted obstacles", shapes.fitted_obstacles, 9, 16 if tiny else 400),
    ):
        ours = ensemble(OURS, make(many), particles, has_rate=False)
        other = ensemble(f"{few} of them", make(few), particles, has_rate=False)
        yield _beside(f"{many:,} {things}", ours, other, 3)


def _forces(tiny: bool) -> Iterator[Comparison]:
    field, gravity = ("set_magnetic_field", 0.7), ("set_gravity", 0, -1)
    for work, shape, force, most in (
        ("magnetic stadium", shapes.stadium(), field, 15),
        ("magnetic Sinai", shapes.sinai(), field, 15),
        ("square under gravity", shapes.square(), gravity, 50),
        ("stadium under gravity", shapes.stadium(), gravity, 50),
        ("mushroom under gravity", shapes.mushroom(), gravity, 50),
    ):
        ours = ensemble(OURS, shape, _particles(tiny), force, has_rate=False)
        yield _in_stadiums(work, ours, most, tiny)


def _laws(tiny: bool) -> Iterator[Comparison]:
    stadium, particles = shapes.stadium(), _particles(tiny)
    diffuse = "set_wall_law", CONSTANTS["PS_ALL_WALLS"], CONSTANTS["PS_WALL_DIFFUSE"]
    yield _in_stadiums("diffuse walls", ensemble(OURS, stadium, particles, diffuse), 6, tiny)
    yield _in_stadiums(
        "escape through a hole", workloads.escape(OURS, stadium, particles, 1), 3, tiny
    )
    ours = workloads.escape(OURS, stadium, particles, 4096)
    yield _beside("4,096 holes", ours, workloads.escape("one hole", stadium, particles, 1), 5)


def _measurements(tiny: bool) -> Iterator[Comparison]:
    particles, stadium, ellipse = _particles(tiny), shapes.stadium(), shapes.ellipse()
    for work, shape, measurement, tangents, most in (
        ("mean free path", stadium, workloads.sums, False, 4),
        ("Lyapunov exponent", stadium, workloads.sums, True, 6),
        ("phase portrait", stadium, workloads.portrait, False, 15),
        ("section", stadium, workloads.section, False, 15),
        ("histogram of collisions", stadium, workloads.collision_histogram, False, 15),
        ("histogram of positions", stadium, workloads.position_histogram, False, 15),
        ("phase portrait of the ellipse", ellipse, workloads.portrait, False, 20),
    ):
        yield _in_stadiums(work, survey(OURS, shape, particles, measurement, tangents), most, tiny)
    robnik = shapes.SMOOTH["Robnik"]()
    for work, measurement, tangents in (
        ("Lyapunov exponent", workloads.sums, True),
        ("phase portrait", workloads.portrait, False),
    ):
        ours = survey(OURS, robnik, particles, measurement, tangents)
        yield _beside(f"{work} of Robnik", ours, ensemble("its flights", robnik, particles), 3)


ROWS: dict[str, Row] = {
    "billiard/fitted": _fitted,
    "billiard/walls": _walls,
    "billiard/forces": _forces,
    "billiard/laws": _laws,
    "billiard/measurements": _measurements,
}
