"""Pickles of a simulator whose shape calls a method of an object.

That object may own the simulator, and so have no attributes yet when the simulator is unpickled.
Such a simulator is made at its first use, as its shape is.
"""

from typing import Any

from ._recipe import needs_objects
from ._shape import Shape


def _defer(cls: type, settings: tuple[Any, ...], state: Any) -> Any:
    simulator: Any = object.__new__(cls)
    simulator._deferred = settings, state
    return simulator


def reduce_simulator(simulator: Any, shape: Shape, state: Any) -> tuple[Any, ...]:
    """The result of `__reduce__`, given the argument of `__setstate__`."""
    if needs_objects(shape._recipe.steps()):
        return _defer, (type(simulator), simulator._settings(), state)
    return simulator._from_settings, simulator._settings(), state
