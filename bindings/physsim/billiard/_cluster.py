"""Spreads an ensemble over the workers of an executor, with the same bits for each particle."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_count, as_float
from .._executors import run_tasks, split
from .._progress import Progress
from ..errors import ArgumentError
from ._arguments import as_particles
from ._billiard import Billiard
from ._ensemble import Fates

_Result = TypeVar("_Result")
Scatter = Callable[[Billiard, int], object]


class Snapshot(NamedTuple):
    """An ensemble at one time, with the fields of a `Billiard`."""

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

    Each part is a `Billiard` with the settings, clock and seed of `billiard`, which is left alone.
    `starts` is an array of particles, or a number of them, which each worker draws for itself with
    scatter(part, count). There are 64 parts unless `parts` is given.

    Any `concurrent.futures` executor will do; for Dask, pass `client.get_executor()`.
    """
    if not isinstance(billiard, Billiard):
        raise ArgumentError(f"billiard must be a Billiard, not {type(billiard).__name__}")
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
    """Start an ensemble and fly it to `time` on an executor. See `map_ensemble`.

    The result has the bits of `billiard.scatter(starts)` and `billiard.advance(time)`.
    """
    task = partial(_advance_part, as_float("time", time))
    results = map_ensemble(
        executor, task, billiard, starts, scatter=scatter, parts=parts, progress=progress
    )
    particles, collisions, fates = zip(*results, strict=True)
    joined = Fates(*map(np.concatenate, zip(*fates, strict=True)))
    return Snapshot(np.concatenate(particles), np.concatenate(collisions), joined)
