"""What can become of a particle, and the user's own law of reflection."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from .._arrays import FloatArray, as_pair, view
from .._callbacks import Callback
from .._declarations import CONSTANTS


class Fate(IntEnum):
    """A particle that is not flying stays where it stopped."""

    FLYING = CONSTANTS["PS_FLYING"]
    ABSORBED = CONSTANTS["PS_ABSORBED"]
    STUCK = CONSTANTS["PS_STUCK"]
    """It collides endlessly in a finite time."""
    LOST = CONSTANTS["PS_LOST"]
    """Its flight could not be followed to a wall."""
    ESCAPED = CONSTANTS["PS_ESCAPED"]
    """It went out through a wall, and keeps the velocity with which it left."""


class Impact(NamedTuple):
    """What a reflection function is told about a collision."""

    particle: int
    """The particle's index, counted from the ensemble's first index."""
    wall: int
    time: float
    position: FloatArray
    velocity: FloatArray
    """The incoming velocity."""
    normal: FloatArray
    """The unit normal, which points into the table."""
    random: FloatArray
    """Four independent draws, uniform on (0, 1), that depend on the seed and the particle."""


def _adapt(reflect: Callable[[Impact], Any]) -> Callable[..., int]:
    time, point, normal, draws = (
        CONSTANTS[f"PS_IMPACT_{name}"] for name in ("TIME", "X", "NORMAL_X", "RANDOM_0")
    )

    def collide(particle: int, wall: int, count: int, impact: int, velocity: int, _: int) -> int:
        values = view(impact, count).copy()
        answer = reflect(
            Impact(
                particle,
                wall,
                float(values[time]),
                values[point : point + 2],
                view(velocity, 2).copy(),
                values[normal : normal + 2],
                values[draws : draws + 4],
            )
        )
        if answer is Fate.ABSORBED:
            return 1
        view(velocity, 2)[:] = as_pair("the velocity that a reflection returns", answer)
        return 0

    return collide


def wrap_reflection(reflect: Any) -> Callback:
    return Callback("law", "ps_reflection_fn", reflect, _adapt)
