"""The wall laws that have parameters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._compiled import portable
from ._reflection import Impact


@dataclass(frozen=True)
class Restitution:
    """An inelastic wall, which multiplies the normal velocity by -coefficient.

    Attributes:
        coefficient: From 0 to 1. The tangential velocity does not change.
    """

    coefficient: float


@dataclass(frozen=True)
class Dielectric:
    """A wall that reflects a light ray with Fresnel's probability, and otherwise refracts it.

    A refracted ray changes its speed. It continues on the other side of an interface or a barrier,
    and escapes from the table through any other wall.

    Attributes:
        index: The refractive index inside divided by that outside. Inside means within an
            interface, to the left of a barrier, or otherwise in the table. Both faces of an
            interface or a barrier are set together.
        polarization: Which field is perpendicular to the plane: the electric ("TM") or the magnetic
            ("TE").
    """

    index: float
    polarization: str = "TM"


@dataclass(frozen=True)
class RaySplitting:
    """A wall law that may transmit: a velocity that points into the wall goes through it.

    Attributes:
        function: It takes an `Impact`, and returns the outgoing velocity or `Fate.ABSORBED`.
    """

    function: Callable[[Impact], Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return RaySplitting, (portable(self.function),)


Law = str | Restitution | Dielectric | RaySplitting | Callable[[Impact], Any]
