"""Turns input as people have it into what C expects."""

import ctypes
import math
import operator
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import require_memory
from .errors import ArgumentError

FloatArray = NDArray[np.float64]
_Value = TypeVar("_Value")
_BLOCK_VALUES = 1 << 18


def _describe(shape: tuple[int | None, ...]) -> str:
    return str(shape).replace("None", "n")


def _fits(wanted: tuple[int | None, ...], found: tuple[int, ...]) -> bool:
    if wanted == (None,):
        return len(found) == 1
    return len(wanted) == len(found) and all(
        length in (None, actual) for length, actual in zip(wanted, found, strict=True)
    )


def from_python_code(error: BaseException) -> bool:
    """Whether a function written in Python, such as a signal handler, raised what was just caught.

    Around a built-in call, that tells an exception to pass on from the call's own complaint.
    """
    return error.__traceback__ is not None and error.__traceback__.tb_next is not None


def _convert(name: str, value: ArrayLike, dtype: Any) -> NDArray[Any]:
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "biufO" or (given.dtype.kind == "O" and None in given.ravel()):
            raise TypeError(f"found {given.dtype if given.ndim else repr(value)}")
        array = np.asarray(given, dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        if from_python_code(error):
            raise
        raise ArgumentError(f"{name} must hold real numbers: {error}") from None
    if array.dtype.kind in "iu" and not np.array_equal(array, given):
        raise ArgumentError(f"{name} must hold whole numbers that fit {array.dtype}")
    return array if array.flags.aligned else array.copy()


def as_array(
    name: str,
    value: ArrayLike,
    shape: tuple[int | None, ...] | None = None,
    dtype: Any = np.float64,
) -> NDArray[Any]:
    """A contiguous array, copied only if need be. None in `shape` matches any length."""
    if type(value) is np.ndarray and value.dtype == dtype and value.flags.carray:
        array = value
    else:
        array = _convert(name, value, dtype)
    if shape is not None and shape != array.shape and not _fits(shape, array.shape):
        raise ArgumentError(f"{name} must have shape {_describe(shape)}, not {array.shape}")
    return array


def as_series(name: str, values: ArrayLike) -> FloatArray:
    """A list of numbers, or one alone."""
    array = as_array(name, values)
    return array.reshape(1) if array.ndim == 0 else as_array(name, array, (None,))


def as_float(name: str, value: Any) -> float:
    return float(value if isinstance(value, float) else as_array(name, value, ()))


def as_pair(name: str, value: ArrayLike) -> tuple[float, float]:
    first, second = as_array(name, value, (2,)).tolist()
    return first, second


def as_count(name: str, value: Any) -> int:
    """A whole number that is not negative. A float such as 1e6 is fine."""
    try:
        whole = isinstance(value, float | np.floating) and float(value).is_integer()
        count = int(value) if whole else operator.index(value)
    except TypeError:
        raise ArgumentError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= count < 2**64:
        raise ArgumentError(f"{name} is {count}; it must be from 0 to 2**64 - 1")
    return count


def as_length(name: str, value: int) -> int:
    length = as_count(name, value)
    if length == 0:
        raise ArgumentError(f"{name} is 0; it must be at least 1")
    return length


def as_instance(name: str, value: object, kind: type[_Value]) -> _Value:
    if not isinstance(value, kind):
        article = "an" if kind.__name__[0] in "AEIOU" else "a"
        raise ArgumentError(f"{name} must be {article} {kind.__name__}, not {type(value).__name__}")
    return value


def as_text(name: str, text: object) -> bytes:
    """UTF-8 for C, which would take a NUL character for the end."""
    if not isinstance(text, str):
        raise ArgumentError(f"{name} must be a string, not {type(text).__name__}")
    if "\0" in text:
        raise ArgumentError(f"{name} holds a NUL character")
    return text.encode(errors="replace")


def choose(name: str, value: Any, choices: Mapping[Any, _Value]) -> _Value:
    try:
        return choices[value]
    except (KeyError, TypeError):
        options = ", ".join(map(repr, choices))
        raise ArgumentError(f"{name} is {value!r}; it must be one of {options}") from None


def new_result(*shape: int) -> FloatArray:
    """An array for C to fill, whose size the user has chosen."""
    require_memory("the result", 8 * math.prod(shape))
    return np.empty(shape)


def read_only(copy: FloatArray) -> FloatArray:
    """For a property, where `drum.height[3, 4] = 1` would otherwise change a copy in silence."""
    copy.flags.writeable = False
    return copy


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of a large array's rows, between which Python runs signal handlers."""
    stride = max(_BLOCK_VALUES // max(width, 1), 1)
    return (slice(first, first + stride) for first in range(0, rows, stride))


def view(address: int, count: int) -> FloatArray:
    """C's doubles, valid only while the callback runs. Never hand this to the user."""
    memory: Any = (ctypes.c_double * count).from_address(address)
    return np.frombuffer(memory)
