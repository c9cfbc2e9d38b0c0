"""What can become of a particle, and the user's own law of reflection."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_pair, view
from .._callbacks import Callback
from .._declarations import CONSTANTS


class Fate(IntEnum):
    """What has become of a particle. One that is not flying stays where it stopped.

    Attributes:
        FLYING: It is still moving.
        ABSORBED: It hit a hole or an absorbing wall.
        STUCK: It would collide infinitely often in a finite time, as an inelastic ball does.
        LOST: Its flight could not be followed to a wall.
        ESCAPED: It went out through a wall, and keeps the velocity with which it left.
    """

    FLYING = CONSTANTS["PS_FLYING"]
    ABSORBED = CONSTANTS["PS_ABSORBED"]
    STUCK = CONSTANTS["PS_STUCK"]
    LOST = CONSTANTS["PS_LOST"]
    ESCAPED = CONSTANTS["PS_ESCAPED"]


def has_fate(fates: NDArray[Any], fate: Fate) -> NDArray[np.bool_]:
    """Given the enum itself, numpy calls its __getattr__ and drops a signal handler's exception."""
    matches: NDArray[np.bool_] = fates == fate.value
    return matches


class Impact(NamedTuple):
    """The argument of a wall law that is a function: one collision.

    Attributes:
        particle: The particle's index, plus the billiard's `first_index`.
        wall: The number of the wall.
        time: The time of the collision.
        position: The point (x, y) that is hit.
        velocity: The incoming velocity.
        normal: The unit normal, which points into the table.
        random: Four independent draws, uniform on (0, 1), that depend on the seed and the particle.
    """

    particle: int
    wall: int
    time: float
    position: FloatArray
    velocity: FloatArray
    normal: FloatArray
    random: FloatArray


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
