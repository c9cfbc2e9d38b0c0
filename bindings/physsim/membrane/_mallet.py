"""Mallets and balls."""

from __future__ import annotations

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .._arrays import as_float, as_pair
from ._attachment import Attachment


@dataclass(frozen=True, repr=False)
class Mallet(Attachment):
    """A mass above the membrane, as `Membrane.add_mallet` returns it.

    Its `force` is the upward force that it exerts on the membrane, and so is negative in contact.
    """

    @property
    def height(self) -> float:
        """The height that its lowest point would have if it were not compressed."""
        return self._property("VALUE")

    @property
    def velocity(self) -> float:
        """Its upward velocity. Use `throw` to change it."""
        return self._property("VELOCITY")

    @property
    def energy(self) -> float:
        """Its kinetic, gravitational and elastic energy. `Membrane.energy` does not include it."""
        return self._property("ENERGY")

    @property
    def mass(self) -> float:
        """Its mass."""
        return self._property("MASS")

    @property
    def stiffness(self) -> float:
        """The force at a compression of 1."""
        return self._property("STIFFNESS")

    @property
    def exponent(self) -> float:
        """The power of the compression with which the force grows."""
        return self._property("EXPONENT")

    def throw(
        self, velocity: float, height: float = 0.0, position: ArrayLike | None = None
    ) -> None:
        """Start it again with this upward velocity, by default above the same point."""
        place = self.position if position is None else as_pair("position", position)
        start = as_float("height", height), as_float("velocity", velocity)
        self.membrane._run("ps_membrane_throw_mallet", self.id, *place, *start)
