"""Contenders that record one orbit."""

from collections.abc import Callable

import numpy as np

from ..comparison import OURS, Contender, require
from ..library import Handle
from .tables import Table, trace

_START = np.array([0.6, 0.35, 0.28, 0.96])
_COMPARED_ROWS = 10  # after that, chaos parts the two


def _contender(name: str, fill: Callable[[], object], rows: np.ndarray) -> Contender:
    def run(batches: int) -> int:
        for _ in range(batches):
            fill()
        return batches * (len(rows) - 1)

    run(1)
    time, position, velocity = rows[:, 0], rows[:, 1:3], rows[:, 3:]
    slip = np.diff(position, axis=0) - np.diff(time)[:, None] * velocity[:-1]
    require(np.abs(slip).max() < 1e-8, f"{name}'s collisions are not joined by straight flights")
    require(np.abs(np.hypot(*velocity.T) - 1).max() < 1e-8, f"{name}'s speed drifts")
    require(np.abs(position).max() < 2 + 1e-8, f"{name}'s orbit leaves the table")
    return Contender(name, run)


def contenders(table: Table, length: int) -> list[Contender]:
    billiard = Handle("billiard", "create", table.shape)
    our_rows, their_rows = np.full((2, length, 5), np.nan)
    both = [
        _contender(OURS, lambda: trace(billiard, _START, our_rows), our_rows),
        _contender("plain loop", lambda: table.trace(_START, length, their_rows), their_rows),
    ]
    error = np.abs(our_rows - their_rows)[:_COMPARED_ROWS].max()
    require(error < 1e-7, f"{OURS} and the plain loop give orbits {error:.1e} apart")
    return both
