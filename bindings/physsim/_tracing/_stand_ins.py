"""Copies a function, so that it finds versions of math, numpy and the builtins that take symbols.

`math.sin` and an array from `np.zeros` take only real numbers. The copy reaches them through its
own globals, closure and defaults, so nothing that other code sees is changed.
"""

import builtins
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import partial, reduce
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ._array import (
    OutsideArray,
    call_on_numbers,
    holds_symbols,
    needs_objects,
    plain,
    sparse_product,
    writable,
)
from ._elementary import elementary
from ._symbol import SYMBOLS, Symbol

_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy"}
_INVERSES = ("asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh")
_NUMPY_NAMES = {"pow": "power"} | {name: f"arc{name[1:]}" for name in _INVERSES}

# numpy does not look inside a list for the symbols that these must know of.
_TAKING_LISTS = ("where", "clip", "max", "min", "amax", "amin", "norm")


def _package(value: Any) -> str:
    return str(getattr(value, "__module__", None) or type(value).__module__).partition(".")[0]


class _FloatType(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, float)


class _Float(metaclass=_FloatType):
    dtype = np.dtype(float)  # which makes this class do for `dtype=float`

    def __new__(cls, value: Any = 0.0) -> Any:
        return Symbol(value.tape, value.name) if type(value) in SYMBOLS else float(value)


def _extremum(builtin: Callable[..., Any], pairwise: np.ufunc) -> Callable[..., Any]:
    def function(*values: Any, **options: Any) -> Any:
        items = list(values[0] if len(values) == 1 else values)
        if holds_symbols(items) and not options:
            return reduce(pairwise, items)
        return builtin(items, **options)

    return function


def _from_math(function: Any) -> Any:
    name = _NUMPY_NAMES.get(function.__name__, function.__name__)
    if name == "remainder" or not (traced := elementary(name, function)):  # numpy's is another
        return function

    def stand_in(*values: Any) -> Any:
        if not holds_symbols(values):
            return function(*values)
        if name == "log" and len(values) == 2:
            return traced(values[0]) / traced(values[1])
        return reduce(traced, values) if name == "hypot" else traced(*values)

    return stand_in


def _is_double(value: Any) -> bool:
    return isinstance(value, type | np.dtype | str) and value in (_Float, float, "float64", "d")


class _NumpyFunction:
    """Gives arrays that can hold symbols where numpy's function gives doubles."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def __getattr__(self, name: str) -> Any:  # such as np.add.at
        return getattr(self._function, name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        function = self._function
        if not needs_objects(function, arguments, options):
            return call_on_numbers(function, arguments, options)
        if isinstance(function, np.ufunc) or function.__name__ in _TAKING_LISTS:
            arguments = tuple(writable(np.array(a)) if type(a) is list else a for a in arguments)
        if function.__name__ in ("full", "full_like", "fromiter"):
            options["dtype"] = options.get("dtype", float)
        arguments = tuple(object if _is_double(value) else value for value in arguments)
        options = {key: object if _is_double(value) else value for key, value in options.items()}
        return writable(function(*arguments, **options))


class _SparseMatrix:
    """`factor`, which may be a symbol, times a matrix."""

    __array_ufunc__ = None

    def __init__(self, matrix: Any, factor: Any = 1) -> None:
        self._matrix, self._factor = matrix.tocoo(), factor

    @property
    def shape(self) -> Any:
        return self._matrix.shape

    @property
    def T(self) -> "_SparseMatrix":
        return _SparseMatrix(self._matrix.T, self._factor)

    def __mul__(self, factor: Any) -> Any:
        if not isinstance(factor, float | int):
            raise TypeError("a sparse matrix can be traced only in `matrix @ vector`")
        return _SparseMatrix(self._matrix, self._factor * factor)

    __rmul__ = __mul__

    def __neg__(self) -> Any:
        return -1 * self

    def dot(self, vector: Any) -> Any:
        matrix, values = self._matrix, np.asarray(plain(vector))
        if values.shape != matrix.shape[1:]:
            raise TypeError("a sparse matrix can be traced only in `matrix @ vector`")
        entries = matrix.row, matrix.col, matrix.data
        return self._factor * writable(sparse_product(matrix.shape[0], *entries, values))

    __matmul__ = dot


class _Namespace:
    """A module or an object, whose attributes are given stand-ins as they are read."""

    def __init__(self, original: Any, stand_in: Callable[[Any], Any]) -> None:
        self.__original, self.__stand_in = original, stand_in

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # for isinstance() and super()
        return type(self.__original)

    def __getattr__(self, name: str) -> Any:
        return self.__stand_in(getattr(self.__original, name))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.__getattr__("__call__")(*arguments, **options)


class _Globals(dict[str, Any]):
    def __init__(self, original: dict[str, Any], stand_in: Callable[[Any], Any]) -> None:
        super().__init__(__name__=original.get("__name__"), __package__=original.get("__package__"))
        self._original, self._stand_in = original, stand_in

    def __missing__(self, name: str) -> Any:
        found = self[name] = self._stand_in(self._original[name])
        return found


def _is_plain_object(value: Any) -> bool:
    """An instance of the user's class that does not act as a number or a container."""
    kind = type(value)
    special = ("__getitem__", "__iter__", "__len__", "__bool__", "__add__", "__mul__", "__float__")
    return not (
        _package(kind) in _LIBRARIES
        or isinstance(value, type | Enum)
        or any(hasattr(kind, name) for name in special)
    )


class StandIns:
    """Call this with a value to get what stands in for it, which is mostly the value itself."""

    def __init__(self) -> None:
        maximum, minimum = _extremum(max, np.maximum), _extremum(min, np.minimum)
        fixed = {float: _Float, np.float64: _Float, max: maximum, min: minimum, math.fsum: sum}
        self._made: dict[int, tuple[Any, Any]] = {id(key): (key, fixed[key]) for key in fixed}
        self._builtins = vars(builtins) | {"float": _Float, "max": maximum, "min": minimum}
        self._builtins["__import__"] = lambda *a, **k: self(__import__(*a, **k))
        self._globals: dict[int, _Globals] = {}

    def __call__(self, value: Any) -> Any:
        if id(value) not in self._made:
            self._made[id(value)] = value, self._make(value)  # holding it keeps its id unique
        return self._made[id(value)][1]

    def _make(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return _Namespace(value, self)
        if isinstance(value, partial):
            options = {name: self(item) for name, item in value.keywords.items()}
            return partial(self(value.func), *map(self, value.args), **options)
        if type(value) is np.ndarray and value.dtype == float:
            return value.view(OutsideArray)
        if hasattr(type(value), "tocsr"):
            return _SparseMatrix(value)
        if callable(value) and not isinstance(value, type):
            if _package(value) == "math":
                return _from_math(value)
            if _package(value) == "numpy" and hasattr(value, "__name__"):
                return _NumpyFunction(value)
            if hasattr(value, "py_func"):  # numba's njit
                return self(value.py_func)
        if isinstance(value, FunctionType | MethodType) and _package(value) not in _LIBRARIES:
            if isinstance(value, FunctionType):
                return self._copy(value)
            return MethodType(self(value.__func__), self(value.__self__))
        return _Namespace(value, self) if _is_plain_object(value) else value

    def _copy(self, function: FunctionType) -> FunctionType:
        names = self._globals.setdefault(
            id(function.__globals__), _Globals(function.__globals__, self)
        )
        names["__builtins__"] = self._builtins
        originals = function.__closure__ or ()
        cells = tuple(CellType() for _ in originals)
        copy = FunctionType(function.__code__, names, function.__name__, None, cells)
        self._made[id(function)] = function, copy  # its closure may hold the function itself
        for cell, original in zip(cells, originals, strict=True):
            with suppress(ValueError):  # the cell is empty
                cell.cell_contents = self(original.cell_contents)
        copy.__defaults__ = tuple(map(self, function.__defaults__ or ()))
        copy.__kwdefaults__ = {k: self(v) for k, v in (function.__kwdefaults__ or {}).items()}
        vars(copy).update(vars(function))
        return copy
