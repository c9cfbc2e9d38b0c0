"""How particles leave a table or wander through it: escape and diffusion."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, as_float, as_length
from .._progress import Progress, reporter
from ..errors import ArgumentError
from ._arguments import ABSENT, as_duration
from ._estimates import Estimate, mean
from ._reflection import Fate, has_fate
from ._survey import require_particles

if TYPE_CHECKING:
    from ._billiard import Billiard


class FarField(NamedTuple):
    """A probability density over the direction of escape, anticlockwise from the x axis.

    Attributes:
        density: The density per radian, with its binomial error.
        counts: The number of particles in each bin.
        angle: The edges of the bins, from -pi to pi.
    """

    density: Estimate
    counts: NDArray[np.int64]
    angle: FloatArray


@dataclass(frozen=True, eq=False, repr=False)
class Escape:
    """The result of `Billiard.escape`, with an entry for each particle that was flying.

    Attributes:
        times: The time from the start of the run to the escape, or infinity if there was none.
        collisions: The number of collisions, including the one at which it left.
        wall: The wall through which it left, or -1.
        duration: The length of the run.
        position: The point at which it left, or NaN.
        velocity: The velocity with which it left, after any refraction, or NaN.
    """

    times: FloatArray
    collisions: NDArray[np.int64]
    wall: NDArray[np.int64]
    duration: float
    position: FloatArray = ABSENT
    velocity: FloatArray = ABSENT

    @property
    def remaining(self) -> int:
        """How many had not escaped by the end."""
        return int(np.isinf(self.times).sum())

    def _mean(self, values: NDArray[np.generic]) -> Estimate:
        if self.remaining:
            raise ArgumentError(
                f"{self.remaining} of {len(self.times)} particles had not escaped after "
                f"{self.duration:g}, so a mean would be too small; run longer or use survival()"
            )
        return mean(values)

    def mean_time(self) -> Estimate:
        """The mean escape time. Every particle must have escaped."""
        return self._mean(self.times)

    def mean_collisions(self) -> Estimate:
        """The mean number of collisions. Every particle must have escaped."""
        return self._mean(self.collisions)

    def survival(self, times: ArrayLike) -> Estimate:
        """The fraction that had not escaped at each time, with its binomial error."""
        moments, count = as_array("times", times), len(self.times)
        if not np.all((moments >= 0) & (moments <= self.duration)):
            raise ArgumentError(f"times must be from 0 to the run's duration, {self.duration:g}")
        share = 1 - np.searchsorted(np.sort(self.times), moments, side="right") / count
        error = np.sqrt(share * (1 - share) / (count - 1 or np.nan))
        return Estimate(share, error) if moments.ndim else Estimate(float(share), float(error))

    def far_field(self, bins: int = 180, *, after: float = 0.0) -> FarField:
        """A histogram of the directions in which particles left, from the time `after` on.

        The earliest escapes depend on how the particles were started, so set `after` to a few mean
        escape times.
        """
        late = np.isfinite(self.times) & (self.times >= as_float("after", after))
        vx, vy = self.velocity[late].T
        if len(vx) == 0:
            raise ArgumentError(f"no particle left between {after:g} and {self.duration:g}")
        counts, edges = np.histogram(np.arctan2(vy, vx), as_length("bins", bins), (-np.pi, np.pi))
        share, width = counts / len(vx), edges[1] - edges[0]
        error = np.sqrt(share * (1 - share) / (len(vx) - 1 or np.nan))
        return FarField(Estimate(share / width, error / width), counts, edges)

    def __repr__(self) -> str:
        left = len(self.times) - self.remaining
        return f"<Escape: {left} of {len(self.times)} particles within {self.duration:g}>"


def escape(billiard: Billiard, duration: float, progress: Progress) -> Escape:
    duration = as_duration(duration)
    require_particles(billiard)
    with copy.copy(billiard) as twin:
        flying, start, before = has_fate(twin.fates.fate, Fate.FLYING), twin.time, twin.collisions
        if not flying.any():
            raise ArgumentError("every particle has already stopped")
        twin.advance(start + duration, progress=progress)
        fate, time, wall = (values[flying] for values in twin.fates)
        collisions, rows = (twin.collisions - before)[flying], twin.particles[flying]
    left = has_fate(fate, Fate.ABSORBED) | has_fate(fate, Fate.ESCAPED)
    rows[~left] = np.nan
    times = np.where(left, time - start, np.inf)
    return Escape(times, collisions, np.where(left, wall, -1), duration, rows[:, :2], rows[:, 2:])


def square_displacements(
    billiard: Billiard, times: FloatArray, progress: Progress
) -> Iterator[FloatArray]:
    if not (len(times) and times[0] >= 0 and np.all(np.diff(times) >= 0)):
        raise ArgumentError("times must be one or more, in ascending order, and not negative")
    require_particles(billiard)
    with copy.copy(billiard) as twin, reporter(progress, "Displacement") as listener:
        start, origins, total = twin.time, twin.particles[:, :2], times[-1] or 1
        for before, time in zip([0, *times], times, strict=False):

            def report(share: float, before: float = before, time: float = time) -> None:
                if listener:
                    listener((before + share * (time - before)) / total)

            twin.advance(start + time, progress=report)
            yield ((twin.particles[:, :2] - origins) ** 2).sum(axis=1)


def mean_square_displacement(billiard: Billiard, times: ArrayLike, progress: Progress) -> Estimate:
    moments = as_array("times", times)
    if moments.ndim == 0:
        return mean(*square_displacements(billiard, moments[None], progress))
    squares = square_displacements(billiard, as_array("times", moments, (None,)), progress)
    return Estimate(*np.transpose([mean(values) for values in squares]))


def diffusion(billiard: Billiard, early: float, late: float, progress: Progress) -> Estimate:
    early, late = as_float("early", early), as_float("late", late)
    if not 0 <= early < late:
        raise ArgumentError(f"need 0 <= early < late, not {early} and {late}")
    first, second = square_displacements(billiard, np.array([early, late]), progress)
    return mean((second - first) / (4 * (late - early)))
