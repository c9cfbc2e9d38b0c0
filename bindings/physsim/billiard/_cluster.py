"""Spreads an ensemble over the workers of an executor, with the same bits for each particle."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_count, as_float, as_instance
from .._executors import run_tasks, split
from .._progress import Progress
from ._arguments import as_particles
from ._billiard import Billiard
from ._ensemble import Fates

_Result = TypeVar("_Result")
Scatter = Callable[[Billiard, int], object]


class Snapshot(NamedTuple):
    """The result of `advance_ensemble`: an ensemble at one time.

    Attributes:
        particles: Rows of (x, y, vx, vy).
        collisions: How many collisions each particle has made.
        fates: What has become of each, as `Fates`.
    """

    particles: FloatArray
    collisions: NDArray[np.int64]
    fates: Fates


def _run_part(
    settings: tuple[Any, ...],
    state: tuple[float, int, int],
    starts: int | FloatArray,
    scatter: Scatter,
    task: Callable[[Billiard], _Result],
) -> _Result:
    part = Billiard._from_settings(*settings)
    time, part.seed, part.first_index = state
    part.set_time(time)
    if isinstance(starts, int):
        scatter(part, starts)
    else:
        part.particles = starts
    return task(part)


def _split(starts: int | ArrayLike, parts: int | None) -> list[tuple[int, int | FloatArray]]:
    """The first index of each part, and its count or its rows."""
    rows = None if np.isscalar(starts) else as_particles(starts)
    count = as_count("starts", starts) if rows is None else len(rows)
    edges = split(count, parts)
    return [(first, end - first if rows is None else rows[first:end]) for first, end in edges]


def map_ensemble(
    executor: Executor,
    task: Callable[[Billiard], _Result],
    billiard: Billiard,
    starts: int | ArrayLike,
    *,
    scatter: Scatter = Billiard.scatter,
    parts: int | None = None,
    progress: Progress = False,
) -> list[_Result]:
    """Split a new ensemble into parts, and return task(part) for each, in order.

    Each part is a `Billiard` with the settings, time and seed of `billiard`, which is not changed.
    `starts` is an array of particles, or their number, in which case each worker draws its own with
    scatter(part, count). There are 64 parts unless `parts` is given.

    Any `concurrent.futures` executor will do; for Dask, pass `client.get_executor()`.
    """
    billiard = as_instance("billiard", billiard, Billiard)
    settings, time, (seed, offset) = billiard._settings(), billiard.time, billiard._get_seed()
    tasks = [
        partial(_run_part, settings, (time, seed, offset + first), share, scatter, task)
        for first, share in _split(starts, parts)
    ]
    return run_tasks(executor, tasks, progress, "Ensemble")


def _advance_part(time: float, part: Billiard) -> Snapshot:
    part.advance(time)
    return Snapshot(part.particles, part.collisions, part.fates)


def advance_ensemble(
    executor: Executor,
    billiard: Billiard,
    starts: int | ArrayLike,
    time: float,
    *,
    scatter: Scatter = Billiard.scatter,
    parts: int | None = None,
    progress: Progress = False,
) -> Snapshot:
    """Start an ensemble and advance it to `time` on an executor. See `map_ensemble`.

    The result is identical, bit for bit, to that of `billiard.scatter(starts)` and
    `billiard.advance(time)`.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> billiard = ps.Billiard(ps.Shape.sinai())
    >>> with ThreadPoolExecutor(2) as executor:
    ...     ps.advance_ensemble(executor, billiard, 1000, time=10).particles.shape
    (1000, 4)
    """
    task = partial(_advance_part, as_float("time", time))
    results = map_ensemble(
        executor, task, billiard, starts, scatter=scatter, parts=parts, progress=progress
    )
    particles, collisions, fates = zip(*results, strict=True)
    joined = Fates(*map(np.concatenate, zip(*fates, strict=True)))
    return Snapshot(np.concatenate(particles), np.concatenate(collisions), joined)
