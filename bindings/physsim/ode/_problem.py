"""A C handle with its equations and options."""

import copy
import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar, Unpack

import numpy as np

from .._arrays import FloatArray, as_array, as_float
from .._callbacks import Callback
from .._compiled import is_compiled, is_function
from .._declarations import CONSTANTS
from .._simulator import Call, Simulator
from ..errors import ArgumentError, BusyError
from . import _adapters as adapters
from ._arguments import Arguments, ArgumentTypeError, as_arguments
from ._events import Event, as_events
from ._jacobians import SMALL, constant_values, layout_like, stated_layout
from ._layouts import Dense, Layout, OutgrownPatternError
from ._options import (
    DEFAULTS,
    SCALARS,
    Options,
    mass_call,
    nonnegative_components,
    tolerance_call,
)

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


class Problem(Simulator):
    """The part of `ODE` that sets things up."""

    _prefix = "ps_ode"

    def _set_up(
        self,
        function: Any,
        order: int,
        start: tuple[Any, FloatArray],
        options: Mapping[str, Any],
        layout: Layout | None = None,
    ) -> None:
        time, state = start
        self._function, self._order = function, order
        self._size, self._n = len(state), len(state) // order
        self._layout = layout or Dense(self._n)
        self._options: dict[str, Any] = {"args": as_arguments(options.get("args"))}
        self._arguments = Arguments()
        self._create_handle()
        self._call("ps_ode_set_state", as_float("t0", time), self._size, state)
        given = {name: value for name, value in options.items() if value is not None}
        given.pop("args", None)
        self._configure(given, layout)

    def _create_handle(self) -> None:
        n, by_user = self._n, self._arguments.by_user
        if self._order == 1:
            name, adapter = "ps_ode_create", lambda fun: adapters.rhs("fun", fun, n, n, by_user)
            callback = Callback("fun", "ps_ode_rhs_fn", self._function, adapter)
        else:
            name, adapter = "ps_ode_create_second_order", lambda f: adapters.force(f, n, by_user)
            callback = Callback("force", "ps_ode_force_fn", self._function, adapter)
        self._arguments.attach(callback, self._options["args"])
        self._create(name, n, callback, self._arguments.user, callbacks=[callback])

    def configure(self, **options: Unpack[Options]) -> None:
        """Change options between runs. None gives the default. If one is refused, none changes."""
        before = {name: self._options.get(name) for name in options if name in _RANKS}
        held, layout = self._options, self._layout
        try:
            self._configure(options)
        except BusyError:
            raise
        except BaseException as error:
            interrupted = not isinstance(error, Exception)  # perhaps just as C took an option
            if interrupted or self._options is not held or before.keys() & set(_JACOBIAN):
                self._configure(before, layout)
            raise

    def _configure(self, options: Mapping[str, Any], layout: Layout | None = None) -> None:
        if unknown := options.keys() - _RANKS.keys():
            raise ArgumentTypeError(f"{min(unknown)} is not an option; see help(physsim.ODE)")
        wanted = self._options | {name: _snapshot(name, options[name]) for name in options}
        for rank in sorted({_RANKS[name] for name in options}):
            group = _GROUPS[rank]
            if group is _JACOBIAN:
                self._set_jacobian(wanted.get("jac"), layout or self._choose_layout(wanted))
            else:
                self._set_group(group[0], wanted)
            self._options = self._options | {name: wanted.get(name) for name in group}

    def _option(self, name: str, options: Mapping[str, Any] | None = None) -> Any:
        value = (options or self._options).get(name)
        return DEFAULTS.get(name) if value is None else value

    def _set_group(self, name: str, wanted: Mapping[str, Any]) -> None:
        value = self._option(name, wanted)
        if name in SCALARS:
            setter, convert = SCALARS[name]
            self._call(setter, convert(name, value))
        elif name == "rtol":
            self._call(*tolerance_call(value, self._option("atol", wanted), self._size))
        elif name == "nonnegative":
            components = nonnegative_components(value, self._size)
            self._call("ps_ode_set_nonnegative", len(components), components)
        elif name == "mass":
            self._call(*mass_call(value, self._n))
        elif name == "args":
            self._exclusively(self._arguments.replace, value)
        elif name == "time_derivative":
            self._set_time_derivative(value)
        else:
            self._set_events(value)

    def _sharing_user(self, name: str, typedef: str, function: Any, adapter: Any) -> Callback:
        callback = Callback(name, typedef, function, adapter)
        if self._arguments.user_for(name, callback) != self._arguments.user:
            raise ArgumentError(f"{name} shares the user_data of fun, and cannot have its own")
        return callback

    def _set_time_derivative(self, function: Any) -> None:
        name, callbacks = "time_derivative", []
        if function is not None:
            by_user = self._arguments.by_user
            adapter = partial(adapters.rhs, name, size=self._size, n=self._n, by_user=by_user)
            callbacks.append(self._sharing_user(name, "ps_ode_rhs_fn", function, adapter))
        setter = "ps_ode_set_time_derivative", next(iter(callbacks), None)
        self._guarded(self._hand_over, name, callbacks, setter)

    def _set_events(self, events: Sequence[Event]) -> None:
        adapter = partial(adapters.event, size=self._size, by_user=self._arguments.by_user)
        callbacks = [Callback("an event", "ps_ode_event_fn", e.function, adapter) for e in events]
        users = [self._arguments.user_for("an event", callback) for callback in callbacks]
        calls = [
            ("ps_ode_add_event", callback, user, _direction(event), event.terminal)
            for event, callback, user in zip(events, callbacks, users, strict=True)
        ]
        self._guarded(self._hand_over, "events", callbacks, ("ps_ode_clear_events",), *calls)

    def _event_value(self, index: int, time: float, state: FloatArray) -> float:
        callback = self._slots["events"][index]
        if callback.compiled:
            types = ctypes.c_double, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p
            function = ctypes.CFUNCTYPE(*types)(callback.address)
        else:
            function = adapters.event(callback.function, self._size, self._arguments.by_user)
        return float(function(time, state.ctypes.data, callback.user or self._arguments.user))

    def _choose_layout(self, wanted: Mapping[str, Any]) -> Layout:
        jac, pattern, lower, upper = (wanted.get(name) for name in _JACOBIAN)
        stated = stated_layout(self._n, pattern, lower, upper)
        if stated or self._n <= SMALL or jac is None or is_compiled(jac):
            return stated or Dense(self._n)
        if callable(jac):
            jac = jac(self.time, *np.split(self._get_state(), self._order), *self._options["args"])
        return layout_like(self._n, self._order, jac)

    def _set_jacobian(self, jac: Any, layout: Layout) -> None:
        setter, typedef, adapt = (
            ("ps_ode_set_jacobian", "ps_ode_jacobian_fn", adapters.jacobian)
            if self._order == 1
            else ("ps_ode_set_force_jacobian", "ps_ode_force_jacobian_fn", adapters.force_jacobian)
        )
        # Even if one of these calls fails, no callback meets another's layout.
        calls: list[Call] = [(setter, None)] if self._slots.get("jac") else []
        calls.append(layout.declaration())
        callbacks = []
        if is_function(jac):
            adapter = partial(adapt, layout=layout, by_user=self._arguments.by_user)
            callbacks.append(self._sharing_user("jac", typedef, jac, adapter))
        if jac is None or callbacks:
            calls.append((setter, next(iter(callbacks), None)))
        else:
            values = constant_values(jac, self._order, layout)
            calls.append(("ps_ode_set_constant_jacobian", len(values), values))

        def install() -> None:
            self._hand_over("jac", callbacks, *calls)
            self._layout = layout

        self._guarded(install)

    def _persisting(self, attempt: Callable[[], _Result]) -> _Result:
        """Repeat a run that can be resumed, for as long as the Jacobian outgrows its pattern."""
        while True:
            try:
                return attempt()
            except OutgrownPatternError as error:
                if error.layout is not self._layout:  # from a solver inside a callback
                    raise
                self._set_jacobian(self._options["jac"], error.grown)

    def _stopping_event(self, status: int) -> int | None:
        return self._value("ps_ode_stopping_event") if status == CONSTANTS["PS_EVENT"] else None

    def _get_state(self) -> FloatArray:
        state = np.empty(self._size)
        self._call("ps_ode_get_state", self._size, state)
        return state
