"""What can be asked of a shape."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, as_float
from .._handles import run_on_thread
from ..errors import ArgumentError

if TYPE_CHECKING:
    from ._shape import Shape


class Outline(NamedTuple):
    """Points along a boundary, as closed loops that are separated by rows of NaN.

    In a periodic shape a loop may end in another cell, at a copy of its first point.

    Attributes:
        points: Rows of (x, y), with the shape on the left.
        wall: The number of the wall that runs from each point to the next, or -1.
    """

    points: FloatArray
    wall: NDArray[np.int64]


def contains(shape: Shape, points: ArrayLike) -> Any:
    rows = as_array("points", points)
    if rows.shape[-1:] != (2,):
        raise ArgumentError(f"points must have shape (..., 2), not {rows.shape}")
    inside = np.empty(rows.shape[:-1], np.uint8)
    run_on_thread((), "ps_shape_contains", shape, inside.size, rows, inside)
    return inside.view(np.bool_) if inside.ndim else bool(inside)


def outline(shape: Shape, tolerance: float | None) -> Outline:
    limit = 0.0 if tolerance is None else as_float("tolerance", tolerance)
    count = ctypes.c_size_t()
    run_on_thread((), "ps_shape_get_outline", shape, limit, 0, None, None, ctypes.byref(count))
    points, walls = np.empty((count.value, 2)), np.empty(count.value, np.int64)
    run_on_thread(
        (), "ps_shape_get_outline", shape, limit, len(walls), points, walls, ctypes.byref(count)
    )
    return Outline(points[: count.value], walls[: count.value])
