"""Which of a function's `args` are parameters of its formula, and which are frozen into it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ArgumentError
from ._array import writable
from ._symbol import Symbol
from ._tape import Tape

# The shape of an argument that is a parameter, or None for one that is frozen.
Shape = tuple[int, ...] | None

_LONGEST_LIST, _LARGEST_MATRIX = 1000, 100


def shape_of(value: Any) -> Shape:
    """None unless it is a real number, or a list or an array of them."""
    if isinstance(value, float | int | np.floating | np.integer):
        return None if isinstance(value, bool) else ()
    if isinstance(value, list | tuple):
        return (len(value),) if all(shape_of(item) == () for item in value) else None
    return value.shape if type(value) is np.ndarray and value.dtype.kind in "iuf" else None


def usual_shape(value: Any) -> Shape:
    """A large matrix stays constant so that its zeros drop out. Integers are usually indices."""
    shape = shape_of(value)
    if not shape:
        return shape
    is_index = type(value) is np.ndarray and value.dtype.kind != "f"
    is_large = math.prod(shape) > (_LONGEST_LIST if len(shape) == 1 else _LARGEST_MATRIX)
    return None if is_index or is_large else shape


def shaped_like(value: Any, items: list[Any]) -> Any:
    """An argument of the same kind and shape as `value`."""
    if type(value) is np.ndarray:
        return np.array(items).reshape(value.shape)
    if isinstance(value, list | tuple):
        return getattr(value, "_make", type(value))(items)  # _make is a named tuple's
    return items[0]


@dataclass(frozen=True)
class Parameters:
    shapes: tuple[Shape, ...]

    def symbols(self, tape: Tape, args: tuple[Any, ...]) -> tuple[list[Any], dict[str, int]]:
        """The args for a trace, and the argument that each parameter's name belongs to."""
        traced, owners = list(args), dict[str, int]()
        for place, (value, shape) in enumerate(zip(args, self.shapes, strict=True)):
            if shape is None:
                continue
            names = [f"p{len(owners) + k}" for k in range(math.prod(shape))]
            owners.update(dict.fromkeys(names, place))
            symbols = shaped_like(value, [Symbol(tape, name) for name in names])
            traced[place] = writable(symbols) if type(symbols) is np.ndarray else symbols
        return traced, owners

    def freezing(self, places: set[int]) -> "Parameters":
        return Parameters(tuple(None if k in places else s for k, s in enumerate(self.shapes)))

    def values(self, args: Any, traced_with: tuple[Any, ...]) -> list[float]:
        """The parameters in `args`, whose frozen items must be those that were traced."""
        if len(args) != len(self.shapes):
            raise ArgumentError(f"args has {len(args)} items, but {len(self.shapes)} were traced")
        values: list[float] = []
        for place, (value, shape) in enumerate(zip(args, self.shapes, strict=True)):
            if shape is None:
                if not (value is traced_with[place] or np.array_equal(value, traced_with[place])):
                    raise ArgumentError(
                        f"args[{place}] is a constant in the traced function, and cannot change; "
                        "make a new solver for each value"
                    )
            elif shape_of(value) != shape:
                raise ArgumentError(f"args[{place}] must hold real numbers in the shape {shape}")
            else:
                values += np.ravel(value).tolist() if shape else [value]
        return values
