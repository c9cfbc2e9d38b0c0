"""Event functions, and the log of their occurrences."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_count, as_float
from .._compiled import is_function, portable
from ..errors import ArgumentError


@dataclass(frozen=True)
class Event:
    """A function `g(t, y, *args)` whose zeros are events.

    A positive `direction` keeps only those where it rises along the run, and a negative one those
    where it falls. `terminal=True` stops the run at each occurrence, and a count k at every k-th.
    A plain function with attributes of these names does the same, as in scipy. For a model that is
    given as text, g may be an expression in its names, such as "x - 1".
    """

    function: Any
    direction: float = 0
    terminal: bool | int = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Event, (portable(self.function), self.direction, self.terminal)


class EventLog(NamedTuple):
    """Occurrences in order: the number of the event, the time, and a row of `states`."""

    event: NDArray[np.intp]
    t: FloatArray
    states: FloatArray


def _as_event(given: Any) -> Event:
    direction = as_float("an event's direction", getattr(given, "direction", 0))
    if math.isnan(direction):
        raise ArgumentError("an event's direction is NaN")
    terminal = getattr(given, "terminal", None)
    if terminal is None or isinstance(terminal, np.bool_):
        terminal = bool(terminal)
    function = given.function if isinstance(given, Event) else given
    return Event(function, direction, as_count("an event's terminal", terminal))


def as_events(given: Any) -> tuple[Event, ...]:
    """From None, one event or several."""
    if given is None:
        return ()
    single = is_function(given) or isinstance(given, str) or not np.iterable(given)
    return tuple(map(_as_event, [given] if single else given))
