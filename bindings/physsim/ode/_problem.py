"""Giving a solver's handle its equations and options."""

import copy
import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .._arrays import FloatArray, as_array, as_float
from .._callbacks import Callback
from .._compiled import is_compiled, is_function
from .._declarations import CONSTANTS
from .._simulator import Call
from ..errors import ArgumentError, BusyError, Error
from . import _adapters as adapters
from ._arguments import Arguments, ArgumentTypeError, as_arguments
from ._events import Event, as_events
from ._jacobians import SMALL, constant_values, layout_like, stated_layout
from ._layouts import Dense, Layout, OutgrownPatternError
from ._options import (
    SCALARS,
    mass_call,
    nonnegative_components,
    tolerance_call,
)

if TYPE_CHECKING:
    from ._solver import ODE

_Result = TypeVar("_Result")

_TOLERANCES = ("rtol", "atol")
_JACOBIAN = ("jac", "jac_sparsity", "lband", "uband")

# Options that are set together, in an order that suits C: the linear solver before the layout.
_GROUPS = [
    ("args",),
    *((name,) for name in SCALARS),
    _TOLERANCES,
    ("nonnegative",),
    ("mass",),
    ("time_derivative",),
    _JACOBIAN,
    ("events",),
]
_RANKS = {name: rank for rank, group in enumerate(_GROUPS) for name in group}


def _snapshot(name: str, value: Any) -> Any:
    """A form of an option that the caller cannot change behind C's back."""
    if name == "args":
        return as_arguments(value)
    if name == "events":
        return as_events(value)
    if value is None or isinstance(value, float | int | str) or is_function(value):
        return value
    try:
        return copy.deepcopy(value)
    except TypeError:
        return as_array(name, value).copy()


def _direction(event: Event) -> int:
    if event.direction == 0:
        return CONSTANTS["PS_ODE_EITHER"]
    return CONSTANTS["PS_ODE_RISING" if event.direction > 0 else "PS_ODE_FALLING"]


def set_up(
    ode: "ODE",
    function: Any,
    order: int,
    start: tuple[Any, FloatArray],
    options: Mapping[str, Any],
    layout: Layout | None = None,
) -> None:
    time, state = start
    ode._function, ode._order = function, order
    ode._size, ode._n = len(state), len(state) // order
    ode._layout = layout or Dense(ode._n)
    ode._options = {"args": as_arguments(options.get("args"))}
    ode._arguments = Arguments()
    create_handle(ode)
    ode._call("ps_ode_set_state", as_float("t0", time), ode._size, state)
    given = {name: value for name, value in options.items() if value is not None}
    given.pop("args", None)
    apply_options(ode, given, layout)


def create_handle(ode: "ODE") -> None:
    n, by_user = ode._n, ode._arguments.by_user
    if ode._order == 1:
        name, adapter = "ps_ode_create", lambda fun: adapters.rhs("fun", fun, n, n, by_user)
        callback = Callback("fun", "ps_ode_rhs_fn", ode._function, adapter)
    else:
        name, adapter = "ps_ode_create_second_order", lambda f: adapters.force(f, n, by_user)
        callback = Callback("force", "ps_ode_force_fn", ode._function, adapter)
    ode._arguments.attach(callback, ode._options["args"])
    ode._create(name, n, callback, ode._arguments.user, callbacks=[callback])


def configure(ode: "ODE", options: Mapping[str, Any]) -> None:
    before = {name: ode._options.get(name) for name in options if name in _RANKS}
    held, layout = ode._options, ode._layout
    try:
        apply_options(ode, options)
    except BusyError:
        raise
    except BaseException as error:
        interrupted = not isinstance(error, Error)  # perhaps just as C took an option
        if interrupted or ode._options is not held or before.keys() & set(_JACOBIAN):
            apply_options(ode, before, layout)
        raise


def apply_options(ode: "ODE", options: Mapping[str, Any], layout: Layout | None = None) -> None:
    if unknown := options.keys() - _RANKS.keys():
        raise ArgumentTypeError(f"{min(unknown)} is not an option; see help(physsim.ODE)")
    wanted = ode._options | {name: _snapshot(name, options[name]) for name in options}
    for rank in sorted({_RANKS[name] for name in options}):
        group = _GROUPS[rank]
        if group is _JACOBIAN:
            set_jacobian(ode, wanted.get("jac"), layout or choose_layout(ode, wanted))
        else:
            set_group(ode, group[0], wanted)
        ode._options = ode._options | {name: wanted.get(name) for name in group}


def set_group(ode: "ODE", name: str, wanted: Mapping[str, Any]) -> None:
    value = ode._option(name, wanted)
    if name in SCALARS:
        setter, convert = SCALARS[name]
        ode._call(setter, convert(name, value))
    elif name == "rtol":
        ode._call(*tolerance_call(value, ode._option("atol", wanted), ode._size))
    elif name == "nonnegative":
        components = nonnegative_components(value, ode._size)
        ode._call("ps_ode_set_nonnegative", len(components), components)
    elif name == "mass":
        ode._call(*mass_call(value, ode._n))
    elif name == "args":
        ode._exclusively(ode._arguments.replace, value)
    elif name == "time_derivative":
        set_time_derivative(ode, value)
    else:
        set_events(ode, value)


def sharing_user(ode: "ODE", name: str, typedef: str, function: Any, adapter: Any) -> Callback:
    callback = Callback(name, typedef, function, adapter)
    if ode._arguments.user_for(name, callback) != ode._arguments.user:
        raise ArgumentError(f"{name} shares the user_data of fun, and cannot have its own")
    return callback


def set_time_derivative(ode: "ODE", function: Any) -> None:
    name, callbacks = "time_derivative", []
    if function is not None:
        by_user = ode._arguments.by_user
        adapter = partial(adapters.rhs, name, size=ode._size, n=ode._n, by_user=by_user)
        callbacks.append(sharing_user(ode, name, "ps_ode_rhs_fn", function, adapter))
    setter = "ps_ode_set_time_derivative", next(iter(callbacks), None)
    ode._guarded(ode._hand_over, name, callbacks, setter)


def set_events(ode: "ODE", events: Sequence[Event]) -> None:
    adapter = partial(adapters.event, size=ode._size, by_user=ode._arguments.by_user)
    callbacks = [Callback("an event", "ps_ode_event_fn", e.function, adapter) for e in events]
    users = [ode._arguments.user_for("an event", callback) for callback in callbacks]
    calls = [
        ("ps_ode_add_event", callback, user, _direction(event), event.terminal)
        for event, callback, user in zip(events, callbacks, users, strict=True)
    ]
    ode._guarded(ode._hand_over, "events", callbacks, ("ps_ode_clear_events",), *calls)


def event_value(ode: "ODE", index: int, time: float, state: FloatArray) -> float:
    callback = ode._slots["events"][index]
    if callback.compiled:
        types = ctypes.c_double, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p
        function = ctypes.CFUNCTYPE(*types)(callback.address)
    else:
        function = adapters.event(callback.function, ode._size, ode._arguments.by_user)
    return float(function(time, state.ctypes.data, callback.user or ode._arguments.user))


def choose_layout(ode: "ODE", wanted: Mapping[str, Any]) -> Layout:
    jac, pattern, lower, upper = (wanted.get(name) for name in _JACOBIAN)
    stated = stated_layout(ode._n, pattern, lower, upper)
    if stated or ode._n <= SMALL or jac is None or is_compiled(jac):
        return stated or Dense(ode._n)
    if callable(jac):
        jac = jac(ode.time, *np.split(ode._get_state(), ode._order), *ode._options["args"])
    return layout_like(ode._n, ode._order, jac)


def set_jacobian(ode: "ODE", jac: Any, layout: Layout) -> None:
    setter, typedef, adapt = (
        ("ps_ode_set_jacobian", "ps_ode_jacobian_fn", adapters.jacobian)
        if ode._order == 1
        else ("ps_ode_set_force_jacobian", "ps_ode_force_jacobian_fn", adapters.force_jacobian)
    )
    # Even if one of these calls fails, no callback meets another's layout.
    calls: list[Call] = [(setter, None)] if ode._slots.get("jac") else []
    calls.append(layout.declaration())
    callbacks = []
    if is_function(jac):
        adapter = partial(adapt, layout=layout, by_user=ode._arguments.by_user)
        callbacks.append(sharing_user(ode, "jac", typedef, jac, adapter))
    if jac is None or callbacks:
        calls.append((setter, next(iter(callbacks), None)))
    else:
        values = constant_values(jac, ode._order, layout)
        calls.append(("ps_ode_set_constant_jacobian", len(values), values))

    def install() -> None:
        ode._hand_over("jac", callbacks, *calls)
        ode._layout = layout

    ode._guarded(install)


def retry_with_grown_pattern(ode: "ODE", attempt: Callable[[], _Result]) -> _Result:
    """Repeat a run that can be resumed, for as long as the Jacobian outgrows its pattern."""
    while True:
        try:
            return attempt()
        except OutgrownPatternError as error:
            if error.layout is not ode._layout:  # from a solver inside a callback
                raise
            set_jacobian(ode, ode._options["jac"], error.grown)


def stopping_event(ode: "ODE", status: int) -> int | None:
    return ode._value("ps_ode_stopping_event") if status == CONSTANTS["PS_EVENT"] else None
