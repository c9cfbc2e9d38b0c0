"""The C declarations, and how Python values are checked on their way to each C type."""

import ctypes
import json
import operator
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Any

import numpy as np


def _read_table(name: str) -> dict[str, Any]:
    files = (resources.files(__package__) / "_prototypes").iterdir()
    return {
        key: value for file in files for key, value in json.loads(file.read_text())[name].items()
    }


# A signature is the result's type followed by those of the parameters.
FUNCTIONS: dict[str, list[str]] = _read_table("functions")
CALLBACKS: dict[str, list[str]] = _read_table("callbacks")
ENUMS: dict[str, dict[str, int]] = _read_table("enums")
CONSTANTS = {name: value for members in ENUMS.values() for name, value in members.items()}

_SCALARS: dict[str, Any] = {
    "void": None,
    "double": ctypes.c_double,
    "float": ctypes.c_float,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "uint8_t": ctypes.c_uint8,
    "int32_t": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "const char *": ctypes.c_char_p,
    **dict.fromkeys(ENUMS, ctypes.c_int),
}


def plain_type(c_type: str) -> Any:
    """The ctypes type of a result or a callback's parameter. A pointer arrives as an address."""
    if c_type in _SCALARS:
        return _SCALARS[c_type]
    if c_type.endswith("*") or c_type in CALLBACKS:
        return ctypes.c_void_p
    raise KeyError(c_type)


@cache
def pointee_type(c_type: str) -> Any:
    """The ctypes type that a pointer points to, or None for void and handles."""
    target = c_type.removeprefix("const ").removesuffix("*").removesuffix("const ").strip()
    return ctypes.c_void_p if target.endswith("*") else _SCALARS.get(target)


class _Parameter:
    """An entry of `argtypes` that converts with a function."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self.from_param = convert


def _integer_parameter(scalar: Any) -> _Parameter:
    def convert(value: Any) -> Any:
        result = scalar(operator.index(value))
        if result.value != value:  # ctypes would wrap around in silence
            raise ValueError(f"{value} is out of range")
        return result

    return _Parameter(convert)


def _pointer_parameter(c_type: str) -> _Parameter:
    pointee = pointee_type(c_type)
    dtype = None if pointee is None else np.dtype(pointee)
    written = not c_type.startswith("const ")

    plain, byref, first_byte = ctypes.c_void_p.from_param, ctypes.byref, ctypes.c_char.from_buffer

    def convert(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return plain(value)
        flags = value.flags
        if flags.carray and value.dtype is dtype and value.size:  # quicker than value.ctypes
            return byref(first_byte(value.data))
        # void * may be a strided window, whose stride is passed beside it.
        laid_out = dtype is None or (value.dtype == dtype and flags.c_contiguous)
        if not (laid_out and flags.aligned and (flags.writeable or not written)):
            raise TypeError(f"this {value.dtype} array cannot be passed as {c_type}")
        return ctypes.c_void_p(value.ctypes.data)

    return _Parameter(convert)


def parameter_type(c_type: str) -> Any:
    """The `argtypes` entry for a C type. A pointer takes a numpy array, byref() or None."""
    plain = plain_type(c_type)
    if plain is ctypes.c_void_p:
        is_handle = c_type.removeprefix("const ").startswith("ps_") and not pointee_type(c_type)
        return plain if c_type in CALLBACKS or is_handle else _pointer_parameter(c_type)
    if plain in (ctypes.c_double, ctypes.c_float, ctypes.c_char_p):
        return plain
    return _integer_parameter(plain)
