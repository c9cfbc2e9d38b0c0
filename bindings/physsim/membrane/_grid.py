"""A membrane's grid and its fields."""

import ctypes
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._arrays import FloatArray, as_array, as_float, choose
from .._callbacks import Callback
from .._compiled import is_function
from .._declarations import CONSTANTS
from .._simulator import Call
from ..errors import ArgumentError
from ..shape._shape import Shape, require_shape
from ._functions import Profile, profile_callback
from ._rim import Rim, check_rim, rim_array

if TYPE_CHECKING:
    from ._membrane import Membrane

FIELDS = {
    "height": CONSTANTS["PS_FIELD_HEIGHT"],
    "velocity": CONSTANTS["PS_FIELD_VELOCITY"],
    "previous_height": CONSTANTS["PS_FIELD_PREVIOUS_HEIGHT"],
    "density": CONSTANTS["PS_FIELD_DENSITY"],
    "drag": CONSTANTS["PS_FIELD_DRAG"],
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


def create_grid(
    membrane: "Membrane", shape: Shape, spacing: float, dtype: DTypeLike, rim: Rim
) -> None:
    membrane._shape, membrane._dtype = require_shape("shape", shape), as_precision(dtype)
    membrane._rim = check_rim(shape, rim)
    grid = shape, as_float("spacing", spacing), _PRECISIONS[membrane._dtype.name]
    if membrane._rim == "fixed":
        membrane._create("ps_membrane_create", *grid)
    else:
        rims = rim_array(shape, membrane._rim)
        membrane._create("ps_membrane_create_with_rim", *grid, rims.size, rims)
    membrane._size = (
        int(membrane._value("ps_membrane_rows")),
        int(membrane._value("ps_membrane_columns")),
    )
    membrane._spacing = float(membrane._value("ps_membrane_spacing"))
    membrane._origin = read_pair(membrane, "ps_membrane_get_origin")


def read_pair(membrane: "Membrane", name: str) -> tuple[float, float]:
    first, second = ctypes.c_double(), ctypes.c_double()
    membrane._call(name, ctypes.byref(first), ctypes.byref(second))
    return first.value, second.value


def read_counter(membrane: "Membrane", name: str) -> int:
    count = ctypes.c_uint64()
    membrane._call("ps_membrane_get_counter", CONSTANTS[name], ctypes.byref(count))
    return count.value


def grid_array(membrane: "Membrane", name: str, values: Any) -> FloatArray:
    array = as_array(name, values)
    return as_array(name, array if array.ndim else np.full(membrane._size, array), membrane._size)


def as_profile_callback(membrane: "Membrane", name: str, profile: Profile) -> Callback:
    if is_function(profile):
        return profile_callback(name, profile)
    values, (x0, y0), spacing = (
        grid_array(membrane, name, profile),
        membrane._origin,
        membrane._spacing,
    )
    return profile_callback(
        name, lambda x, y: values[round((y - y0) / spacing), round((x - x0) / spacing)]
    )


def get_field(membrane: "Membrane", field: str) -> FloatArray:
    values = np.empty(membrane._size)
    membrane._run("ps_membrane_get_field", FIELDS[field], values.size, values)
    return values


def set_field(membrane: "Membrane", field: str, profile: Profile) -> None:
    if is_function(profile):
        callback = profile_callback(field, profile)
        arguments = FIELDS[field], callback, callback.user
        membrane._run("ps_membrane_fill_field", *arguments, callbacks=[callback])
    else:
        values = grid_array(membrane, field, profile)
        membrane._run("ps_membrane_set_field", FIELDS[field], values.size, values)


def node_map(membrane: "Membrane") -> NDArray[np.int64]:
    numbers = np.empty(membrane._size, np.int64)
    membrane._call("ps_membrane_get_node_map", numbers.size, numbers)
    return numbers


def window(
    membrane: "Membrane", rows: slice, columns: slice, field: str, dtype: DTypeLike | None
) -> NDArray[Any]:
    along_y = _window_range("rows", rows, membrane._size[0])
    along_x = _window_range("columns", columns, membrane._size[1])
    height, width = len(along_y), len(along_x)
    values = np.empty((height, width), membrane._dtype if dtype is None else as_precision(dtype))
    membrane._run(
        "ps_membrane_get_window" if values.itemsize == 8 else "ps_membrane_get_window_float",
        *(choose("field", field, FIELDS), along_x.start, along_y.start, width, height),
        *(width, values.size, values),
    )
    return values


def sample(membrane: "Membrane", x: ArrayLike, y: ArrayLike, time: float | None) -> Any:
    xs, ys = as_array("x", x), as_array("y", y)
    try:
        points = np.broadcast(xs, ys)
    except ValueError:
        raise ArgumentError(f"x has shape {xs.shape}, but y has {ys.shape}") from None
    read: Call = (
        ("ps_membrane_sample",)
        if time is None
        else ("ps_membrane_sample_at", as_float("time", time))
    )
    heights: Iterable[float] = (membrane._number(*read, *at) for at in points)
    result = np.fromiter(heights, np.float64, points.size).reshape(points.shape)
    return result if result.ndim else float(result)
