"""Single orbits, apart from the ensemble and its clock."""

from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_float, as_length
from .._declarations import CONSTANTS
from .._library import usable_memory
from .._progress import Progress, reporter
from ..errors import OutOfMemoryError
from ._arguments import ABSENT, allocate, as_limits, as_start
from ._ensemble import warn_of_lost
from ._reflection import Fate

if TYPE_CHECKING:
    from ._billiard import Billiard

_ROWS_PER_CALL = 1 << 16
# A row takes about 130 bytes while an orbit is put together, which may fill half of the memory.
_MOST_ROWS = usable_memory() // 260


@dataclass(frozen=True, eq=False, repr=False)
class Orbit:
    """The result of `Billiard.trace`. Row 0 is the start, and each later row is a collision.

    Attributes:
        t: The time of each row.
        position: Rows of (x, y).
        velocity: The outgoing velocity, or the incoming one where the particle is absorbed.
        wall: The wall that was hit; -1 in row 0.
        corner: Whether the collision was at a corner.
        fate: What had become of the particle at the last row.
        normal: The unit normal, which points into the table; NaN in row 0.
        transmitted: Whether the particle went through the wall.
        duration: How long it was followed. This exceeds t[-1] if it ended between two collisions.
    """

    t: FloatArray
    position: FloatArray
    velocity: FloatArray
    wall: NDArray[np.int64]
    corner: NDArray[np.bool_]
    fate: Fate
    normal: FloatArray = ABSENT
    transmitted: NDArray[np.bool_] = ABSENT
    duration: float = 0.0

    @property
    def particles(self) -> FloatArray:
        """Rows of (x, y, vx, vy)."""
        return np.hstack([self.position, self.velocity])

    def __len__(self) -> int:
        return len(self.t)

    def __repr__(self) -> str:
        return (
            f"<Orbit: {len(self) - 1} collisions to t = {self.t[-1]:g}, {self.fate.name.lower()}>"
        )


class Collision(NamedTuple):
    """The result of `Billiard.next_collision`.

    Attributes:
        time: The time of flight.
        position: The point (x, y) that is hit.
        normal: The unit normal, which points into the table.
        wall: The number of the wall.
        corner: Whether the point is a corner.
    """

    time: float
    position: FloatArray
    normal: FloatArray
    wall: int
    corner: bool


def _assemble(pieces: list[tuple[NDArray[Any], ...]], duration: float, collisions: int) -> Orbit:
    rows, walls, flags, normals = (np.concatenate(column) for column in zip(*pieces, strict=True))
    stops = (Fate.ABSORBED, Fate.STUCK, Fate.LOST, Fate.ESCAPED)
    ends = (fate for fate in stops if flags[-1] & CONSTANTS[f"PS_COLLISION_{fate.name}"])
    corner, transmitted = (
        flags & CONSTANTS[f"PS_COLLISION_{name}"] != 0 for name in ("CORNER", "TRANSMITTED")
    )
    fate = next(ends, Fate.FLYING)
    flies_on = fate is Fate.FLYING and len(rows) <= collisions and duration < math.inf
    end = duration if flies_on else float(rows[-1, 0])
    t, position, velocity = rows[:, 0], rows[:, 1:3], rows[:, 3:]
    return Orbit(t, position, velocity, walls, corner, fate, normals, transmitted, end)


def trace(
    billiard: Billiard,
    position: ArrayLike,
    velocity: ArrayLike,
    collisions: int | None,
    duration: float | None,
    progress: Progress,
) -> Orbit:
    start, limits = as_start(position, velocity), as_limits(duration, collisions)
    with reporter(progress, "Orbit") as listener:
        report = listener or (lambda _: None)
        pieces = billiard._tracing.run(trace_pieces, billiard, start, *limits, report)
    orbit = _assemble(pieces, *limits)
    warn_of_lost(orbit.fate is Fate.LOST, stacklevel=2)
    return orbit


def trace_pieces(
    billiard: Billiard, start: FloatArray, duration: float, collisions: int, report: Any
) -> list[tuple[NDArray[Any], ...]]:
    pieces: list[tuple[NDArray[Any], ...]] = []
    count, written, status = ctypes.c_size_t(), 0, CONSTANTS["PS_FULL"]
    while status == CONSTANTS["PS_FULL"] and written <= collisions:
        if written > _MOST_ROWS:
            raise OutOfMemoryError(f"an orbit of over {written} rows does not fit; shorten it")
        size = min(collisions + 1 - written, _ROWS_PER_CALL)
        rows, normals = np.empty((size, 5)), np.empty((size, 2))
        arrays = rows, np.empty(size, np.int64), np.empty(size, np.uint8), normals
        first = None if pieces else start
        status = billiard._run(
            "ps_billiard_trace_detailed", first, duration, size, *arrays, ctypes.byref(count)
        )
        pieces.append(tuple(array[: count.value] for array in arrays))
        written += count.value
        if status == CONSTANTS["PS_FULL"]:
            report(max(written / (collisions + 1), rows[-1, 0] / (duration or 1)))
    return pieces


def trace_frames(
    billiard: Billiard,
    position: ArrayLike,
    velocity: ArrayLike,
    interval: float,
    frames: int,
    progress: Progress,
) -> FloatArray:
    start, interval = as_start(position, velocity), as_float("interval", interval)
    rows = allocate("frames", (as_length("frames", frames), 4))
    count = ctypes.byref(ctypes.c_size_t())
    fate, time = ctypes.c_int(), ctypes.c_double()

    def follow() -> None:
        billiard._run(
            "ps_billiard_trace_frames",
            start,
            interval,
            len(rows),
            rows,
            count,
            progress=progress,
        )
        billiard._call("ps_billiard_get_orbit_fate", ctypes.byref(fate), ctypes.byref(time))

    billiard._tracing.run(follow)
    warn_of_lost(fate.value == Fate.LOST, stacklevel=2)
    return rows


def next_collision(
    billiard: Billiard, position: ArrayLike, velocity: ArrayLike
) -> Collision | None:
    time, wall, corner = ctypes.c_double(), ctypes.c_int64(), ctypes.c_int()
    point, normal = np.empty(2), np.empty(2)
    results = ctypes.byref(time), point, normal, ctypes.byref(wall), ctypes.byref(corner)
    billiard._run("ps_billiard_next_collision", as_start(position, velocity), *results)
    if time.value == math.inf:
        return None
    return Collision(time.value, point, normal, wall.value, bool(corner.value))
