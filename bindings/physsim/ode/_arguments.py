"""Carries `args` to callbacks: as objects to Python, and through the user pointer to C."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_array
from .._callbacks import Callback
from .._tracing._parameters import shape_of, shaped_like
from ..errors import ArgumentError

# A compiled function that reads a few more values than it was given finds NaN, and fails cleanly.
_PADDING = 64


class ArgumentTypeError(ArgumentError, TypeError):
    """A bad argument for which scipy raises TypeError."""


def as_arguments(args: Any) -> tuple[Any, ...]:
    try:
        return () if args is None else tuple(args)
    except TypeError:
        raise ArgumentTypeError(f"args must be a tuple, such as args=({args!r},)") from None


def flatten(args: tuple[Any, ...]) -> list[float]:
    values: list[float] = []
    for item in args:
        if isinstance(item, float):
            values.append(item)
        else:
            values += as_array("args", item).ravel().tolist()
    return values


def _padded(values: Any) -> FloatArray:
    memory = np.empty(len(values) + _PADDING)
    memory.fill(np.nan)
    memory[: len(values)] = values
    return memory


class _ByUser(dict[int | None, tuple[Any, ...]]):
    """`otherwise` gives the args for a pointer that is not listed."""

    otherwise: Callable[[], tuple[Any, ...]]

    def __missing__(self, user: int | None) -> tuple[Any, ...]:
        return self.otherwise()


def _reader(args: tuple[Any, ...], memory: FloatArray) -> Callable[[], tuple[Any, ...]]:
    """Gives `args` with the numbers that are in `memory` at the time."""
    ends, unmoved = list(accumulate(map(np.size, args), initial=0)), memory.tolist()

    def read() -> tuple[Any, ...]:
        values = memory.tolist()
        return tuple(
            item if values[a:b] == unmoved[a:b] else shaped_like(item, values[a:b])
            for item, (a, b) in zip(args, pairwise(ends), strict=True)
        )

    return read


class Arguments:
    """The user pointer of a handle, and the `args` that each user pointer stands for."""

    def __init__(self) -> None:
        self.by_user = _ByUser()
        self.user: int | None = None
        self._memory: FloatArray | None = None

    def attach(self, function: Callback, args: tuple[Any, ...]) -> None:
        """Choose the user pointer, which the handle keeps for life."""
        self.user = function.user
        if function.compiled and function.user is None:
            self._memory = _padded(flatten(args))
            self.user = self._memory.ctypes.data
        self._refuse_beside_user_data(args)
        self.by_user[self.user] = args

    def _refuse_beside_user_data(self, args: Any) -> None:
        if len(args) and self.user is not None and self._memory is None:
            raise ArgumentError("fun has its own user_data, so it cannot take args")

    def replace(self, args: tuple[Any, ...]) -> None:
        self._refuse_beside_user_data(args)
        if self._memory is not None:
            count = len(self._memory) - _PADDING
            self._memory[:count] = as_array("args", flatten(args), (count,))
        self.by_user[self.user] = args
        self.by_user.otherwise = lambda: args  # a model passes a pointer of its own

    def user_for(self, name: str, callback: Callback) -> int | None:
        """The pointer for a callback other than the right-hand side."""
        if callback.user is not None:
            return callback.user
        if callback.compiled and self._memory is None and self.by_user[self.user]:
            raise ArgumentError(f"{name} is compiled, and can take args only if fun is too")
        return self.user

    @contextmanager
    def moving(self) -> Iterator[FloatArray]:
        """The numbers in args, which C may move to take differences. Callbacks then see that."""
        args = self.by_user[self.user]
        if self._memory is not None:
            memory = self._memory[:-_PADDING]
        elif None in (shapes := [*map(shape_of, args)]):
            raise ArgumentError(
                f"args[{shapes.index(None)}] does not hold real numbers, so there is no "
                "derivative with respect to it; bind it with functools.partial instead"
            )
        else:
            memory = np.array(flatten(args), float)
        self.by_user.otherwise = _reader(args, memory)
        try:
            del self.by_user[self.user]
            yield memory
        finally:
            self.by_user[self.user] = args

    def _table(self, rows: Any) -> FloatArray:
        if self._memory is None:
            return np.empty((len(rows), 1))
        count = len(self._memory) - _PADDING
        flat = rows if isinstance(rows, np.ndarray) else [flatten(row) for row in rows]
        return as_array("the args of a sweep", flat, (len(rows), count or None))

    @contextmanager
    def for_members(self, rows: Any, python: bool) -> Iterator[NDArray[np.uintp] | None]:
        """A user pointer for each row of args. `python` says whether Python functions need them."""
        if rows is None or not len(rows):
            yield None
            return
        self._refuse_beside_user_data(rows)
        table = self._table(rows)
        memory = _padded(table.ravel())
        users = (memory.ctypes.data + 8 * table.shape[1] * np.arange(len(rows))).astype(np.uintp)
        keys = users.tolist() if python else []
        try:
            self.by_user.update(zip(keys, map(tuple, rows), strict=False))
            yield users
        finally:
            for key in keys:
                self.by_user.pop(key, None)
