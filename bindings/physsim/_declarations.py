"""The C declarations, and how Python values are checked on their way to each C type."""

import ctypes
import json
import operator
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from .errors import ArgumentError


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


@cache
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


_Converter = Callable[[Any], Any]


def _integer_converter(name: str, scalar: Any) -> _Converter:
    bits = 8 * ctypes.sizeof(scalar)
    least = -(1 << bits - 1) if scalar(-1).value < 0 else 0
    end = least + (1 << bits)

    def convert(value: Any) -> Any:
        if not hasattr(value, "__index__"):
            raise ArgumentError(f"{name}: {value!r} is not a whole number")
        if not least <= value < end:  # ctypes would wrap around in silence
            raise ArgumentError(f"{name}: {value} is out of range")
        return operator.index(value)

    return convert


def _pointer_converter(name: str, c_type: str) -> _Converter:
    pointee = pointee_type(c_type)
    # By its type code: given the class, numpy calls Python code and drops a signal handler's
    # exception there, and then returns the wrong dtype.
    dtype = None if pointee is None else np.dtype(pointee._type_)
    written = not c_type.startswith("const ")
    byref, first_byte = ctypes.byref, ctypes.c_char.from_buffer

    def convert(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        flags = value.flags
        if flags.carray and value.dtype is dtype and value.size:  # quicker than value.ctypes
            return byref(first_byte(value.data))
        # void * may be a strided window, whose stride is passed beside it.
        laid_out = dtype is None or (value.dtype == dtype and flags.c_contiguous)
        if not (laid_out and flags.aligned and (flags.writeable or not written)):
            raise ArgumentError(f"{name}: this {value.dtype} array cannot be passed as {c_type}")
        return value.ctypes.data

    return convert


def _converter(name: str, c_type: str) -> _Converter | None:
    plain = plain_type(c_type)
    if plain is ctypes.c_void_p:
        is_handle = c_type.removeprefix("const ").startswith("ps_") and not pointee_type(c_type)
        return None if c_type in CALLBACKS or is_handle else _pointer_converter(name, c_type)
    if plain in (ctypes.c_double, ctypes.c_float, ctypes.c_char_p):
        return None
    return _integer_converter(name, plain)


@cache
def _converters(name: str) -> list[tuple[int, _Converter]]:
    found = (_converter(name, c_type) for c_type in FUNCTIONS[name][1:])
    return [(place, convert) for place, convert in enumerate(found) if convert]


def converted(name: str, arguments: tuple[Any, ...]) -> list[Any]:
    """The arguments of a C function, checked. A pointer takes a numpy array, byref() or None.

    The caller keeps the arrays alive. This is not left to `argtypes`, since ctypes would turn the
    exception of a signal handler that ran within a converter into a text.
    """
    values = list(arguments)
    for place, convert in _converters(name):
        if values[place] is not None:
            values[place] = convert(values[place])
    return values
