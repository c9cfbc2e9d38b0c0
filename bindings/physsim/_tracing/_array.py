"""Arrays of symbols, and what numpy's functions do with them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._elementary import elementary
from ._symbol import SYMBOLS, Condition, Symbol, literal, operand

# numpy's own loops over objects do these by Python's operators, and sooner.
_ARITHMETIC = (np.add, np.subtract, np.multiply, np.divide, np.negative)


def holds_symbols(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "O" and not SYMBOLS.isdisjoint(map(type, value.flat))
    if isinstance(value, list | tuple):
        return any(map(holds_symbols, value))
    return type(value) in SYMBOLS


def plain(value: Any) -> Any:
    """What numpy takes without asking this module again."""
    if type(value) in (SymbolArray, OutsideArray):
        return value.view(np.ndarray)
    return np.array(value, object) if type(value) in SYMBOLS else value


def numeric(value: Any) -> Any:
    """An operand that holds no symbols, as it would be outside a trace."""
    if type(value) is OutsideArray or (isinstance(value, np.ndarray) and value.dtype.kind == "O"):
        return np.asarray(value, float)
    return type(value)(map(numeric, value)) if type(value) in (list, tuple) else value


def writable(value: Any) -> Any:
    """A result into which symbols can be put."""
    if type(value) is np.ndarray and value.dtype.char in "dO":
        return value.astype(object, copy=False).view(SymbolArray) if value.ndim else value[()]
    return type(value)(map(writable, value)) if type(value) in (list, tuple) else value


def sparse_product(count: int, rows: Any, columns: Any, weights: Any, vector: Any) -> Any:
    """A constant matrix of `count` rows, given by its entries, times a vector."""
    values = vector.tolist()
    tape = next((value.tape for value in values if type(value) in SYMBOLS), None)
    if tape is None:
        return np.bincount(rows, weights * numeric(vector)[columns], count)
    tape.count_terms(len(weights))
    names = [operand(tape, value) for value in values]
    sums: list[list[str]] = [[] for _ in range(count)]
    for row, column, weight in zip(rows.tolist(), columns.tolist(), weights.tolist(), strict=True):
        sums[row].append(f"{literal(weight)}*{names[column]}")
    result = np.empty(count, object)
    result[:] = [Symbol(tape, tape.define("+".join(terms))) if terms else 0.0 for terms in sums]
    return result


def _constant_times(matrix: NDArray[Any], values: NDArray[Any]) -> Any:
    """matrix @ values, with no term for a zero."""
    if matrix.shape[-1] != len(values):
        raise ValueError(f"shapes {matrix.shape} and {values.shape} cannot be multiplied")
    table = np.atleast_2d(matrix)
    rows, columns = table.nonzero()
    result = np.empty((len(table), values.size // max(len(values), 1)), object)
    for k, vector in enumerate(values.reshape(len(values), result.shape[1]).T):
        result[:, k] = sparse_product(len(table), rows, columns, table[rows, columns], vector)
    return result.reshape(matrix.shape[:-1] + values.shape[1:])


def _product(numpys: Callable[..., Any], left: Any, right: Any) -> Any:
    left, right = np.asarray(plain(left)), np.asarray(plain(right))
    if not holds_symbols((left, right)):
        return writable(numpys(numeric(left), numeric(right)))
    if {left.ndim, right.ndim} <= {1, 2}:
        if not holds_symbols(left):
            return writable(_constant_times(numeric(left), right))
        if not holds_symbols(right):
            return writable(_constant_times(numeric(right).T, left.T).T)
    return writable(numpys(left, right))


@cache
def _elementwise(function: Any, operands: int) -> tuple[Callable[..., Any], np.ufunc]:
    """A function for single values, and the same for arrays."""
    single = elementary(function.__name__, function)
    if single is None:
        raise TypeError(f"{function.__name__} is not among the functions that a formula has")
    return single, np.frompyfunc(single, operands, 1, identity=None)


def _apply_ufunc(_: Any, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    if method == "__call__" and not options:
        if all(isinstance(value, float | int | np.generic) for value in inputs):
            return _elementwise(ufunc, ufunc.nin)[0](*inputs)
        if ufunc is np.matmul:
            return _product(ufunc, *inputs)
    if method != "at" and "out" not in options and not holds_symbols(inputs):
        return writable(getattr(ufunc, method)(*numeric(inputs), **options))
    if (
        ufunc is np.add
        and method == "reduce"
        and Condition in map(type, np.ravel(plain(inputs[0])))
    ):
        inputs = (1.0 * inputs[0],)  # a sum counts what is true
    outputs = options.get("out")
    if outputs:
        options["out"] = tuple(map(plain, outputs))
    if options.get("dtype") is not None and np.dtype(options["dtype"]) == float:
        del options["dtype"]
    if ufunc not in _ARITHMETIC and ufunc is not np.matmul:
        ufunc = _elementwise(ufunc, ufunc.nin)[1]
    result = getattr(ufunc, method)(*map(plain, inputs), **options)
    return outputs[0] if outputs else writable(result)


def _where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    if not holds_symbols(condition):
        return writable(np.where(numeric(condition), plain(chosen), plain(otherwise)))
    return writable(_elementwise(np.where, 3)[1](*map(plain, (condition, chosen, otherwise))))


def _select(conditions: Any, choices: Any, default: Any = 0) -> Any:
    for condition, choice in reversed([*zip(conditions, choices, strict=True)]):
        default = _where(condition, choice, default)
    return default


def _clip(values: Any, a_min: Any = None, a_max: Any = None, **bounds: Any) -> Any:
    low, high = bounds.pop("min", a_min), bounds.pop("max", a_max)
    values = values if low is None else np.maximum(writable(plain(values)), low, **bounds)
    return values if high is None else np.minimum(writable(plain(values)), high, **bounds)


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    values = writable(np.asarray(plain(x)))
    of_vectors = isinstance(axis, int) or (axis is None and np.ndim(values) == 1)
    if not (ord is None or (ord == 2 and of_vectors)):
        raise TypeError("only the Euclidean norm can be traced")
    return np.sqrt(np.sum(values * values, axis=axis, keepdims=keepdims))


_OWN: dict[Any, Callable[..., Any]] = {
    np.where: _where,
    np.select: _select,
    np.clip: _clip,
    np.linalg.norm: _norm,
    np.dot: lambda left, right: _product(np.dot, left, right),
}

# These give a view of their operand, or write into it.
_SHARING = {
    *("reshape", "ravel", "transpose", "swapaxes", "moveaxis", "squeeze", "expand_dims", "real"),
    *("flip", "fliplr", "flipud", "split", "array_split", "hsplit", "vsplit", "atleast_1d"),
    *("atleast_2d", "asarray", "asanyarray", "ascontiguousarray"),
    *("fill_diagonal", "copyto", "put", "putmask", "place"),
}


def needs_objects(function: Any, arguments: Any, options: dict[str, Any]) -> bool:
    """Otherwise a call of numpy's function can be made on plain numbers."""
    if holds_symbols((*arguments, *options.values())):
        return True
    shares = "out" in options or getattr(function, "__name__", "") in _SHARING
    return shares and SymbolArray in map(type, (*arguments, *options.values()))


def call_on_numbers(function: Any, arguments: Any, options: dict[str, Any]) -> Any:
    return writable(function(*numeric(arguments), **{k: numeric(v) for k, v in options.items()}))


def _apply_function(_: Any, function: Any, types: Any, arguments: Any, options: Any) -> Any:
    if not needs_objects(function, arguments, options):
        return call_on_numbers(function, arguments, options)
    if function in _OWN:
        return _OWN[function](*arguments, **options)
    default = np.ndarray.__array_function__
    return writable(default(_EMPTY, function, (np.ndarray,), arguments, options))


class SymbolArray(np.ndarray[Any, Any]):
    """Stands for an array of doubles, and holds symbols and numbers."""

    __array_ufunc__ = _apply_ufunc
    __array_function__: Any = _apply_function
    clip: Any = _clip

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is SymbolArray and key.shape == self.shape and np.ndim(value) == 0:
            key, value = ..., _where(key, value, self)  # y[y < 0] = 0
        super().__setitem__(key, value)

    def astype(self, dtype: Any, *arguments: Any, **options: Any) -> Any:
        counts = np.dtype(dtype) == int and set(map(type, self.flat)) == {Condition}
        if np.dtype(dtype) == float or counts:
            return 1.0 * self
        return plain(self).astype(dtype, *arguments, **options)

    def dot(self, other: Any) -> Any:  # type: ignore[override]
        return _product(np.dot, self, other)


class OutsideArray(np.ndarray[Any, Any]):
    """An array of doubles from outside the function. What is made from it can hold symbols."""

    __array_ufunc__ = _apply_ufunc

    def copy(self, order: Any = "C") -> Any:
        return writable(np.array(self, order=order))

    def dot(self, other: Any) -> Any:  # type: ignore[override]
        return _product(np.dot, self, other)


_EMPTY = np.empty(0)
Symbol.__array_ufunc__ = _apply_ufunc  # type: ignore[attr-defined]
Symbol.__array_function__ = _apply_function  # type: ignore[attr-defined]
