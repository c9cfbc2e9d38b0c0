"""Birkhoff coordinates, the tangent map, phase portraits and Poincare sections."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_float, as_length, as_pair
from .._progress import Progress
from ..errors import ArgumentError
from ._arguments import allocate, as_duration, as_limits
from ._ensemble import Ensemble
from ._survey import surveying


class Portrait(NamedTuple):
    """Arrays with a row for each particle and a column for each collision, padded with NaN."""

    t: FloatArray
    s: FloatArray
    p: FloatArray
    perimeter: float
    """The range of s."""


class Section(NamedTuple):
    """Arrays with a row for each particle and a column for each crossing, padded with NaN."""

    t: FloatArray
    distance: FloatArray
    """Along the line, from its given point."""
    along: FloatArray
    """The velocity along the line."""
    across: FloatArray
    """The velocity towards the line's left. Select one sign for a one-sided section."""


class PhaseSpace(Ensemble):
    """The part of `Billiard` that works in the coordinates of a wall or a line."""

    def _convert(
        self,
        function: str,
        name: str,
        value: ArrayLike,
        widths: tuple[int, int],
        progress: Progress,
        *settings: float,
    ) -> FloatArray:
        rows = as_array(name, value)
        if rows.shape[-1:] != widths[:1]:
            raise ArgumentError(f"{name} must have shape (..., {widths[0]}), not {rows.shape}")
        results = np.empty((*rows.shape[:-1], widths[1]))
        count = rows.size // widths[0]
        self._run(function, count, rows, *settings, results, None, progress=progress)
        return results

    def to_birkhoff(self, particles: ArrayLike, *, progress: Progress = False) -> FloatArray:
        """(s, p) for each (x, y, vx, vy) on a wall, such as `orbit.particles[1:]`.

        s is the arc length from the shape's origin, with the table on the left, and p is the
        component of the direction of motion along it.
        """
        return self._convert("ps_billiard_to_birkhoff", "particles", particles, (4, 2), progress)

    def from_birkhoff(
        self, coordinates: ArrayLike, speed: float = 1.0, *, progress: Progress = False
    ) -> FloatArray:
        """The particle (x, y, vx, vy) that leaves the boundary at each (s, p)."""
        function, speed = "ps_billiard_from_birkhoff", as_float("speed", speed)
        return self._convert(function, "coordinates", coordinates, (2, 4), progress, speed)

    def tangent_maps(self, particles: ArrayLike, *, progress: Progress = False) -> FloatArray:
        """The 2 x 2 matrix d(s', p') / d(s, p) to the next collision of each particle on a wall.

        Along an orbit, pass `orbit.particles[1:]`. A matrix is NaN if no collision follows, if
        that is at a corner, or if its wall is diffuse or has its own law.
        """
        rows = self._convert("ps_billiard_tangent_maps", "particles", particles, (4, 4), progress)
        return rows.reshape(*rows.shape[:-1], 2, 2)

    def _list(
        self, function: str, depth: int, width: int, progress: Progress, *settings: object
    ) -> FloatArray:
        with surveying(self, progress) as survey:
            records = allocate("the length of the run", (survey.count, depth, width))
            filled = np.zeros(survey.count, np.uintp)
            survey.follow(function, *settings, survey.count, depth, records, filled)
        records[np.arange(depth) >= filled[:, None]] = math.nan
        return np.moveaxis(records, -1, 0)

    def phase_portrait(
        self, collisions: int, *, duration: float | None = None, progress: Progress = False
    ) -> Portrait:
        """The Birkhoff coordinates of each particle's next collisions. The ensemble stays put."""
        limits = as_limits(duration, as_length("collisions", collisions))
        t, s, p = self._list("ps_survey_list_collisions", limits[1], 3, progress, *limits)
        return Portrait(t, s, p, self.shape.perimeter)

    def section(
        self,
        point: ArrayLike,
        direction: ArrayLike,
        crossings: int,
        duration: float,
        *,
        progress: Progress = False,
    ) -> Section:
        """A Poincare section through a line: each particle's next crossings within `duration`.

        The ensemble stays put.
        """
        line = np.array([*as_pair("point", point), *as_pair("direction", direction)])
        depth, duration = as_length("crossings", crossings), as_duration(duration)
        return Section(*self._list("ps_survey_list_crossings", depth, 4, progress, duration, line))
