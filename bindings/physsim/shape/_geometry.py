"""What can be asked of a shape."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, as_float, as_pair
from .._callbacks import Callback
from .._calls import call
from .._handles import run_on_thread
from .._library import library
from ..errors import ArgumentError


class Outline(NamedTuple):
    """Points along a boundary. Each loop is closed, and a row of NaN parts it from the next."""

    points: FloatArray
    """Rows of (x, y), with the shape on the left."""
    wall: NDArray[np.int64]
    """The wall that leaves each point, or -1."""


class Geometry:
    """The part of `Shape` that reads its handle."""

    __slots__ = ("__weakref__", "_as_parameter_", "_callbacks")
    _as_parameter_: ctypes.c_void_p  # lets a shape be passed straight to C
    _callbacks: tuple[Callback, ...]  # everything that C may call

    def _run(self, name: str, *arguments: Any) -> None:
        run_on_thread(self._callbacks, name, *arguments)

    @property
    def area(self) -> float:
        """The area, or that of one cell of a periodic shape."""
        return float(library.ps_shape_area(self))

    @property
    def perimeter(self) -> float:
        """The length of all walls, those of obstacles included."""
        return float(library.ps_shape_perimeter(self))

    @property
    def wall_count(self) -> int:
        """The number of walls, including any that were cut away."""
        return int(library.ps_shape_wall_count(self))

    @property
    def is_closed(self) -> bool:
        """False while the bounds of an open callback still form part of the boundary."""
        return bool(library.ps_shape_is_closed(self))

    @property
    def is_periodic(self) -> bool:
        """Whether this is a Lorentz gas."""
        return bool(library.ps_shape_is_periodic(self))

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """(xmin, ymin, xmax, ymax)."""
        box = np.empty(4)
        call("ps_shape_get_bounds", self, box)
        xmin, ymin, xmax, ymax = box.tolist()
        return xmin, ymin, xmax, ymax

    @property
    def lattice(self) -> FloatArray | None:
        """The two shortest lattice vectors as rows, or None if the shape is not periodic."""
        if not self.is_periodic:
            return None
        vectors = np.empty((2, 2))
        call("ps_shape_get_lattice", self, vectors)
        return vectors

    def contains(self, points: ArrayLike) -> Any:
        """Whether each point is inside: a bool for (x, y), or an array for shape (..., 2)."""
        rows = as_array("points", points)
        if rows.shape[-1:] != (2,):
            raise ArgumentError(f"points must have shape (..., 2), not {rows.shape}")
        inside = np.empty(rows.shape[:-1], np.uint8)
        self._run("ps_shape_contains", self, inside.size, rows, inside)
        return inside.view(np.bool_) if inside.ndim else bool(inside)

    def __contains__(self, point: ArrayLike) -> bool:
        return bool(self.contains(as_pair("point", point)))

    def outline(self, tolerance: float | None = None) -> Outline:
        """The boundary as chords within `tolerance` of it (by default 1e-4 of the size)."""
        limit = 0.0 if tolerance is None else as_float("tolerance", tolerance)
        count = ctypes.c_size_t()
        self._run("ps_shape_get_outline", self, limit, 0, None, None, ctypes.byref(count))
        points, walls = np.empty((count.value, 2)), np.empty(count.value, np.int64)
        self._run(
            "ps_shape_get_outline", self, limit, len(walls), points, walls, ctypes.byref(count)
        )
        return Outline(points[: count.value], walls[: count.value])
