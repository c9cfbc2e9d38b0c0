"""Averages along orbits: free paths, Lyapunov exponents and histograms."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, as_float, as_length
from .._progress import Progress
from ..errors import ArgumentError
from ._arguments import UNLIMITED, Limits, allocate, as_duration, as_limits
from ._estimates import Estimate, ratio
from ._survey import Survey, share_of, surveying

if TYPE_CHECKING:
    from ._billiard import Billiard

# The number of batches for a standard error, where it cannot come from single particles.
_BATCHES = 32


class Lyapunov(NamedTuple):
    """The largest Lyapunov exponent.

    Attributes:
        per_time: The exponent per unit time.
        per_collision: The exponent per collision.
        each: Each particle's own exponent per unit time, which tells chaotic orbits from regular
            ones.
    """

    per_time: Estimate
    per_collision: Estimate
    each: FloatArray


class Histogram(NamedTuple):
    """A two-dimensional histogram. Entry [j, i] is the cell whose lower left is (x[i], y[j]).

    Attributes:
        density: The probability density, whose integral is 1.
        counts: The number of samples in each cell.
        x: The edges of the columns.
        y: The edges of the rows.
    """

    density: Estimate
    counts: NDArray[np.int64]
    x: FloatArray
    y: FloatArray


def _positive_limits(duration: float | None, collisions: int | None) -> Limits:
    limits = as_limits(duration, collisions)
    if not (limits[0] > 0 and limits[1] > 0):
        raise ArgumentError(f"duration ({duration}) and collisions ({collisions}) must be positive")
    return limits


def _gains(survey: Survey, skipped: Limits, limits: Limits, *names: str) -> FloatArray:
    """The increase of each quantity after `skipped`: per particle, or per part of one orbit."""
    legs = 1 if survey.count > 1 else min(_BATCHES, limits[1])
    readings = []
    for leg in range(legs + 1):
        duration, collisions = share_of(limits, leg, legs)
        stop = skipped[0] + duration, min(skipped[1] + collisions, UNLIMITED)
        span = max(leg - 1, 0) / legs, leg / legs
        survey.follow("ps_survey_run", *stop, span=span)
        readings.append([survey.quantity(name) for name in names])
    return np.diff(readings, axis=0).swapaxes(0, 1).reshape(len(names), -1)


def _histogram(
    survey: Survey,
    bins: ArrayLike,
    bounds: list[float],
    limits: Limits,
    add: Callable[[Limits, NDArray[np.uint64], tuple[float, float]], None],
) -> Histogram:
    """Each layer counts a group of particles, or a part of a single particle's orbit."""
    sizes = as_array("bins", bins, dtype=np.int64)
    pair = as_array("bins", sizes, (2,), np.int64).tolist() if sizes.ndim else [int(sizes)] * 2
    columns, rows = (as_length("bins", size) for size in pair)
    if survey.count > 1:
        layers = allocate("bins", (min(survey.count, _BATCHES), rows, columns), np.uint64)
        add(limits, layers, (0, 1))
    else:
        layers = allocate("bins", (_BATCHES, rows, columns), np.uint64)
        for leg in range(_BATCHES):
            span = leg / _BATCHES, (leg + 1) / _BATCHES
            add(share_of(limits, leg + 1, _BATCHES), layers[leg : leg + 1], span)
    if not layers.any():
        raise ArgumentError("nothing fell into the histogram; run longer, or widen its bounds")
    xmin, ymin, xmax, ymax = bounds
    x, y = np.linspace(xmin, xmax, columns + 1), np.linspace(ymin, ymax, rows + 1)
    cell = (xmax - xmin) / columns * (ymax - ymin) / rows
    density = ratio(layers, layers.sum(axis=(1, 2)) * cell)
    return Histogram(density, layers.sum(axis=0).astype(np.int64), x, y)


def mean_per_flight(
    billiard: Billiard,
    name: str,
    duration: float | None,
    collisions: int | None,
    progress: Progress,
) -> Estimate:
    limits = _positive_limits(duration, collisions)
    if duration is not None and collisions is not None:
        raise ArgumentError("give duration= or collisions=, not both")
    with surveying(billiard, progress) as survey:
        # A start in mid-flight would make the first of a fixed number of flights short.
        gains = _gains(survey, (0, 1), limits, name, "collisions")
        if survey.count > 1:
            gains = gains[:, survey.quantity("free") == 0]
    if not gains[1].any():
        raise ArgumentError("no particle made a whole flight from wall to wall in this run")
    return ratio(*gains)


def lyapunov(
    billiard: Billiard, duration: float | None, collisions: int | None, progress: Progress
) -> Lyapunov:
    limits = _positive_limits(duration, collisions)
    with surveying(billiard, progress, tangents=True) as survey:
        skipped = share_of(limits, 1, 10)
        stretch, time, hits = _gains(survey, skipped, limits, "stretch", "time", "collisions")
        totals = (values.reshape(survey.count, -1).sum(axis=1) for values in (stretch, time))
    if not time.any():
        raise ArgumentError(
            "every particle stopped, or ceased to collide, before the measurement began"
        )
    with np.errstate(invalid="ignore", divide="ignore"):
        return Lyapunov(ratio(stretch, time), ratio(stretch, hits), np.divide(*totals))


def occupancy(
    billiard: Billiard,
    duration: float,
    bins: ArrayLike,
    interval: float | None,
    bounds: ArrayLike | None,
    progress: Progress,
) -> Histogram:
    limits = as_duration(duration), UNLIMITED
    box = as_array("bounds", billiard.shape.bounds if bounds is None else bounds, (4,))
    with surveying(billiard, progress) as survey:
        step = (
            default_interval(billiard, limits[0])
            if interval is None
            else as_float("interval", interval)
        )

        def add(stop: Limits, layers: NDArray[Any], span: tuple[float, float]) -> None:
            arguments = stop[0], step, box, *layers.shape, layers
            survey.follow("ps_survey_count_positions", *arguments, span=span)

        return _histogram(survey, bins, box.tolist(), limits, add)


def default_interval(billiard: Billiard, duration: float) -> float:
    """An irrational fraction of the crossing time, so that it does not alias a periodic orbit."""
    xmin, ymin, xmax, ymax = billiard.shape.bounds
    size = max(xmax - xmin, ymax - ymin)
    fastest = float(np.hypot(*billiard.particles[:, 2:].T).max())
    speed = math.sqrt(fastest**2 + 2 * math.hypot(*billiard.gravity) * size)
    return min(size / speed, duration) / (4 * math.e)


def collision_density(
    billiard: Billiard,
    duration: float | None,
    bins: ArrayLike,
    collisions: int | None,
    progress: Progress,
) -> Histogram:
    limits = _positive_limits(duration, collisions)
    with surveying(billiard, progress) as survey:

        def add(stop: Limits, layers: NDArray[Any], span: tuple[float, float]) -> None:
            survey.follow("ps_survey_count_collisions", *stop, *layers.shape, layers, span=span)

        return _histogram(survey, bins, [0, -1, billiard.shape.perimeter, 1], limits, add)
