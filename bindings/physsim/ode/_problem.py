"""Giving a solver's handle its equations and options."""

import copy
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from .._arrays import FloatArray, as_array, as_float
from .._callbacks import Callback
from .._compiled import is_compiled, is_function
from ..errors import ArgumentError, BusyError, Error
from . import _adapters as adapters
from . import _models
from ._arguments import Arguments, ArgumentTypeError, as_arguments
from ._compile import Tracing, wants_tracing
from ._derivatives import FUNCTIONS, JACOBIAN, choose_layout, set_functions, set_jacobian
from ._event_functions import set_events
from ._events import as_events
from ._layouts import Dense, Layout
from ._models import is_formula, is_model
from ._options import LISTS, SCALARS, mass_call, tolerance_call

if TYPE_CHECKING:
    from ._solver import ODE

_TOLERANCES = ("rtol", "atol")
DERIVED = frozenset({*JACOBIAN, "jac_product", "time_derivative", "autonomous"})

# Options that are set together, in an order that suits C: the linear solver before the layout.
_GROUPS = [
    ("args",),
    *((name,) for name in SCALARS),
    _TOLERANCES,
    *((name,) for name in LISTS),
    ("mass",),
    *FUNCTIONS,
    JACOBIAN,
    ("events",),
]
_RANKS = {name: rank for rank, group in enumerate(_GROUPS) for name in group}


def _snapshot(name: str, value: Any) -> Any:
    """A copy of an option, so that later changes to the caller's object have no effect."""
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


def set_up(
    ode: "ODE",
    function: Any,
    order: int,
    start: tuple[Any, FloatArray],
    options: Mapping[str, Any],
    layout: Layout | None = None,
) -> None:
    time, state = as_float("t0", start[0]), start[1]
    given = {name: value for name, value in options.items() if value is not None}
    args, tracing = given.pop("args", ()), None
    if given.pop("compile", False) and order != 1:
        raise ArgumentError("compile=True is for systems of first order")
    if wants_tracing(function, options):
        tracing = Tracing("fun", function, len(state), (time, state), as_arguments(args))
    ode._function, ode._order = tracing.model if tracing else function, order
    ode._size, ode._n = len(state), len(state) // order
    ode._layout = layout or Dense(ode._n)
    ode._arguments, ode._options = Arguments(), {"args": ()}
    if is_model(ode._function):
        _models.create_handle(ode, args)
        apply_options(ode, {"args": args})
    else:
        ode._options["args"] = as_arguments(args)
        create_handle(ode)
    ode._call("ps_ode_set_state", time, ode._size, state)
    if tracing:
        tracing.check(partial(_models.evaluate, ode))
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
    if "compile" in options:
        raise ArgumentError("compile cannot be changed; make a new solver")
    before = {name: ode._options.get(name) for name in options if name in _RANKS}
    held, layout = ode._options, ode._layout
    try:
        apply_options(ode, options)
    except BusyError:
        raise
    except BaseException as error:
        interrupted = not isinstance(error, Error)  # perhaps just as C took an option
        if interrupted or ode._options is not held or before.keys() & set(JACOBIAN):
            apply_options(ode, before, layout)
        raise


def _for_model(ode: "ODE", options: Mapping[str, Any]) -> Mapping[str, Any]:
    """A formula's own derivatives are exact, so any that are given are not needed."""
    options = dict(options)
    if isinstance(options.get("args"), Mapping) and isinstance(ode._function, str):
        options["args"] = _models.in_order(ode, options["args"])
    for name in DERIVED.intersection(options):
        if options.pop(name) is not None and not is_formula(ode._function):
            raise ArgumentError(f"a Batch cannot take the option {name}")
    if any(is_compiled(options.get(name)) for name in ("preconditioner", "preconditioner_setup")):
        raise ArgumentError("the preconditioner of a formula or a Batch must be a Python function")
    return options


def apply_options(ode: "ODE", options: Mapping[str, Any], layout: Layout | None = None) -> None:
    if unknown := options.keys() - _RANKS.keys():
        raise ArgumentTypeError(f"{min(unknown)} is not an option; see help(physsim.ODE)")
    if is_model(ode._function):
        options = _for_model(ode, options)
    wanted = ode._options | {name: _snapshot(name, options[name]) for name in options}
    for rank in sorted({_RANKS[name] for name in options}):
        group = _GROUPS[rank]
        if group is JACOBIAN:
            set_jacobian(ode, wanted.get("jac"), layout or choose_layout(ode, wanted))
        elif group in FUNCTIONS:
            set_functions(ode, group, wanted)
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
    elif name in LISTS:
        ode._call(*LISTS[name](value, ode._size))
    elif name == "mass":
        ode._call(*mass_call(value, ode._n))
    elif name == "args":
        if is_model(ode._function):
            _models.set_parameters(ode, value)
        ode._exclusively(ode._arguments.replace, value)
    else:
        set_events(ode, value)
