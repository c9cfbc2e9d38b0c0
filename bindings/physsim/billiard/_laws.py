"""The wall laws that have parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._compiled import portable
from ._reflection import Impact


@dataclass(frozen=True)
class Restitution:
    """A wall that keeps this share, from 0 to 1, of the normal velocity, and all of the rest."""

    coefficient: float


@dataclass(frozen=True)
class Dielectric:
    """A wall that reflects light with Fresnel's probability, and otherwise refracts it.

    A ray that goes through changes its speed. It flies on beyond an interface or a barrier, and
    escapes through any other wall.
    """

    index: float
    """Inside over outside. Inside is within an interface or to the left of a barrier, whose two
    faces are set together, and for any other wall it is the table."""
    polarization: str = "TM"
    """The field across the plane is the electric one for "TM", and the magnetic one for "TE"."""


@dataclass(frozen=True)
class RaySplitting:
    """A reflection function whose velocity may point into the wall, and then goes through it."""

    function: Callable[[Impact], Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return RaySplitting, (portable(self.function),)


Law = str | Restitution | Dielectric | RaySplitting | Callable[[Impact], Any]
