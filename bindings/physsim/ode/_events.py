"""Event functions, and the log of their occurrences."""

from __future__ import annotations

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
    """A function whose zeros are located during a run.

    A plain function with the attributes `direction` and `terminal` works too, as in scipy.

    Attributes:
        function: `g(t, y, *args)` or, for a model given as text, an expression such as "x - 1".
        direction: Positive keeps only zeros where g rises along the run, and negative those where
            it falls.
        terminal: True stops the run at each occurrence, and a count k at every k-th.

    >>> landing = ps.Event(lambda t, y: y[0], direction=-1, terminal=True)
    >>> result = ps.solve_ivp(lambda t, y: [y[1], -10], (0, 9), [20, 0], events=landing)
    >>> result.t_events[0].round(6)
    array([2.])
    """

    function: Any
    direction: float = 0
    terminal: bool | int = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Event, (portable(self.function), self.direction, self.terminal)


class EventLog(NamedTuple):
    """The result of `ODE.take_events`: the occurrences of events, oldest first.

    Attributes:
        event: The number of each one's event, in the order of the option `events`.
        t: The time of each.
        states: A row of the state for each.
    """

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
