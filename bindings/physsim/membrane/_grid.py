"""A membrane's handle, its grid and its fields."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._arrays import FloatArray, as_array, as_float, choose, read_only
from .._callbacks import Callback
from .._compiled import is_function
from .._declarations import CONSTANTS
from .._simulator import Simulator
from ..errors import ArgumentError
from ..shape._shape import Shape, require_shape
from ._functions import Profile, profile_callback

FIELDS = {
    "height": CONSTANTS["PS_FIELD_HEIGHT"],
    "velocity": CONSTANTS["PS_FIELD_VELOCITY"],
    "previous_height": CONSTANTS["PS_FIELD_PREVIOUS_HEIGHT"],
    "density": CONSTANTS["PS_FIELD_DENSITY"],
}
_PRECISIONS = {"float64": CONSTANTS["PS_FLOAT64"], "float32": CONSTANTS["PS_FLOAT32"]}


def as_precision(dtype: DTypeLike) -> np.dtype[Any]:
    try:
        name: object = np.dtype(dtype).name
    except TypeError:
        name = dtype
    choose("dtype", name, _PRECISIONS)
    return np.dtype(str(name))


def _window_range(name: str, wanted: slice, count: int) -> range:
    if not isinstance(wanted, slice) or wanted.step not in (None, 1):
        raise ArgumentError(f"{name} must be a slice with step 1, not {wanted!r}")
    return range(count)[wanted]


class GridMembrane(Simulator):
    """The base of Membrane. In every array of the grid's shape, [j, i] is at (x[i], y[j])."""

    _prefix = "ps_membrane"
    _creation_reports = True

    def _create_grid(self, shape: Shape, spacing: float, dtype: DTypeLike) -> None:
        self._shape, self._dtype = require_shape("shape", shape), as_precision(dtype)
        self._create(
            "ps_membrane_create",
            shape,
            as_float("spacing", spacing),
            _PRECISIONS[self._dtype.name],
            callbacks=shape._callbacks,
        )
        self._size = int(self._value("ps_membrane_rows")), int(self._value("ps_membrane_columns"))
        self._spacing = float(self._value("ps_membrane_spacing"))
        self._origin = self._pair("ps_membrane_get_origin")

    def _pair(self, name: str) -> tuple[float, float]:
        first, second = ctypes.c_double(), ctypes.c_double()
        self._call(name, ctypes.byref(first), ctypes.byref(second))
        return first.value, second.value

    def _number(self, name: str, *arguments: Any) -> float:
        """Call a C function whose last argument receives a double."""
        result = ctypes.c_double()
        self._run(name, *arguments, ctypes.byref(result))
        return result.value

    def _counter(self, name: str) -> int:
        count = ctypes.c_uint64()
        self._call("ps_membrane_get_counter", CONSTANTS[name], ctypes.byref(count))
        return count.value

    def _grid_array(self, name: str, values: Any) -> FloatArray:
        array = as_array(name, values)
        return as_array(name, array if array.ndim else np.full(self._size, array), self._size)

    def _profile(self, name: str, profile: Profile) -> Callback:
        if is_function(profile):
            return profile_callback(name, profile)
        values, (x0, y0), spacing = self._grid_array(name, profile), self._origin, self._spacing
        return profile_callback(
            name, lambda x, y: values[round((y - y0) / spacing), round((x - x0) / spacing)]
        )

    def _get_field(self, field: str) -> FloatArray:
        values = np.empty(self._size)
        self._run("ps_membrane_get_field", FIELDS[field], values.size, values)
        return values

    def _set_field(self, field: str, profile: Profile) -> None:
        if is_function(profile):
            callback = profile_callback(field, profile)
            arguments = FIELDS[field], callback, callback.user
            self._run("ps_membrane_fill_field", *arguments, callbacks=[callback])
        else:
            values = self._grid_array(field, profile)
            self._run("ps_membrane_set_field", FIELDS[field], values.size, values)

    @property
    def shape(self) -> Shape:
        """The region that the membrane covers."""
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type in which the field is stored and stepped."""
        return self._dtype

    @property
    def spacing(self) -> float:
        """The distance between nodes."""
        return self._spacing

    @property
    def x(self) -> FloatArray:
        """The position of each column of nodes."""
        return self._origin[0] + self._spacing * np.arange(self._size[1], dtype=np.float64)

    @property
    def y(self) -> FloatArray:
        """The position of each row of nodes."""
        return self._origin[1] + self._spacing * np.arange(self._size[0], dtype=np.float64)

    @property
    def free_nodes(self) -> int:
        """The number of nodes inside the shape."""
        return self._counter("PS_MEMBRANE_FREE_NODES")

    def _node_map(self) -> NDArray[np.int64]:
        numbers = np.empty(self._size, np.int64)
        self._call("ps_membrane_get_node_map", numbers.size, numbers)
        return numbers

    @property
    def inside(self) -> NDArray[np.bool_]:
        """Which nodes are free. The others hold 0."""
        return self._node_map() >= 0

    @property
    def height(self) -> FloatArray:
        """A read-only copy of the heights. Assign a number, an array or f(x, y) to set them."""
        return read_only(self._get_field("height"))

    @height.setter
    def height(self, profile: Profile) -> None:
        self._set_field("height", profile)

    @property
    def velocity(self) -> FloatArray:
        """The velocities, at the same time as the heights, and set in the same way."""
        return read_only(self._get_field("velocity"))

    @velocity.setter
    def velocity(self, profile: Profile) -> None:
        self._set_field("velocity", profile)

    @property
    def previous_height(self) -> FloatArray:
        """The heights one step ago. Setting them is another way to set the velocities."""
        return read_only(self._get_field("previous_height"))

    @previous_height.setter
    def previous_height(self, profile: Profile) -> None:
        self._set_field("previous_height", profile)

    def window(
        self,
        rows: slice = slice(None),
        columns: slice = slice(None),
        field: str = "height",
        dtype: DTypeLike | None = None,
    ) -> NDArray[Any]:
        """A writable copy of field[rows, columns], by default in the membrane's own dtype."""
        along_y = _window_range("rows", rows, self._size[0])
        along_x = _window_range("columns", columns, self._size[1])
        height, width = len(along_y), len(along_x)
        values = np.empty((height, width), self._dtype if dtype is None else as_precision(dtype))
        self._run(
            "ps_membrane_get_window" if values.itemsize == 8 else "ps_membrane_get_window_float",
            *(choose("field", field, FIELDS), along_x.start, along_y.start, width, height),
            *(width, values.size, values),
        )
        return values

    def sample(self, x: ArrayLike, y: ArrayLike) -> Any:
        """The interpolated height at a point inside the shape, or at arrays of points."""
        xs, ys = as_array("x", x), as_array("y", y)
        try:
            points = np.broadcast(xs, ys)
        except ValueError:
            raise ArgumentError(f"x has shape {xs.shape}, but y has {ys.shape}") from None
        heights: Iterable[float] = (self._number("ps_membrane_sample", *at) for at in points)
        result = np.fromiter(heights, np.float64, points.size).reshape(points.shape)
        return result if result.ndim else float(result)

    @property
    def energy(self) -> float:
        """The scheme's kinetic, elastic and gravitational energy, half a step ago."""
        return self._number("ps_membrane_get_energy")
