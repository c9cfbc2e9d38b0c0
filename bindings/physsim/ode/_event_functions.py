"""Giving a solver's handle its events."""

import ctypes
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from .._arrays import FloatArray, as_text
from .._callbacks import Callback
from .._compiled import is_compiled
from .._declarations import CONSTANTS
from .._simulator import Call
from ..errors import ArgumentError
from . import _adapters as adapters
from ._compile import event_text
from ._events import Event
from ._models import Traced

if TYPE_CHECKING:
    from ._solver import ODE


def _direction(event: Event) -> int:
    if event.direction == 0:
        return CONSTANTS["PS_ODE_EITHER"]
    return CONSTANTS["PS_ODE_RISING" if event.direction > 0 else "PS_ODE_FALLING"]


def _formula(ode: "ODE", function: Any) -> str | None:
    model = ode._function
    if isinstance(function, str):
        if not isinstance(model, str):
            raise ArgumentError("an event can be given as text only if the model is given as text")
        return function
    if type(model) is Traced and callable(function) and not is_compiled(function):
        return event_text(function, model, (ode.time, ode._get_state()), ode._options["args"])
    return None


def _callback(ode: "ODE", function: Any) -> Callback:
    adapter = partial(adapters.event, size=ode._size, by_user=ode._arguments.by_user)
    return Callback("an event", "ps_ode_event_fn", function, adapter)


def set_events(ode: "ODE", events: Sequence[Event]) -> None:
    callbacks: list[Callback] = []
    calls: list[Call] = [("ps_ode_clear_events",)]
    for event in events:
        if (text := _formula(ode, event.function)) is not None:
            adding: Call = "ps_ode_add_formula_event", as_text("an event", text)
        else:
            callbacks.append(callback := _callback(ode, event.function))
            adding = "ps_ode_add_event", callback, ode._arguments.user_for("an event", callback)
        calls.append((*adding, _direction(event), event.terminal))
    ode._guarded(ode._hand_over, "events", callbacks, *calls)


def evaluator(ode: "ODE", event: Event) -> Callable[[float, FloatArray], float]:
    """An event's function of the time and the state. It gives infinity for a text."""
    if isinstance(event.function, str):
        return lambda _time, _state: math.inf
    user = ode._arguments.user
    if is_compiled(event.function):
        callback = _callback(ode, event.function)
        types = ctypes.c_double, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p
        function, user = ctypes.CFUNCTYPE(*types)(callback.address), callback.user or user
    else:
        function = adapters.event(event.function, ode._size, ode._arguments.by_user)
    return lambda time, state: float(function(time, state.ctypes.data, user))


def stopping_event(ode: "ODE", status: int) -> int | None:
    return ode._value("ps_ode_stopping_event") if status == CONSTANTS["PS_EVENT"] else None
