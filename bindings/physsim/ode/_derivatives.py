"""Gives a solver's handle its Jacobian, df/dt and the callbacks of Krylov solves."""

import ctypes
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .._callbacks import Callback
from .._compiled import is_compiled, is_function
from .._library import failed_in_c
from .._simulator import Call
from ..errors import ArgumentError, Error
from . import _adapters as adapters
from ._jacobians import SMALL, constant_values, layout_like, stated_layout
from ._layouts import Banded, Dense, Layout, OutgrownPatternError

if TYPE_CHECKING:
    from ._solver import ODE

_Result = TypeVar("_Result")

JACOBIAN = ("jac", "jac_sparsity", "lband", "uband")

# The C setter of each group of functions, and the type and the adapter of each function.
FUNCTIONS: dict[tuple[str, ...], tuple[Any, ...]] = {
    ("time_derivative",): (
        "ps_ode_set_time_derivative",
        ("ps_ode_rhs_fn", adapters.time_derivative),
    ),
    ("jac_product",): (
        "ps_ode_set_jacobian_product",
        ("ps_ode_jacobian_product_fn", adapters.product),
    ),
    ("preconditioner_setup", "preconditioner"): (
        "ps_ode_set_preconditioner",
        ("ps_ode_preconditioner_setup_fn", adapters.preconditioner_setup),
        ("ps_ode_preconditioner_fn", adapters.preconditioner),
    ),
}


def _sharing_user(ode: "ODE", name: str, typedef: str, function: Any, adapter: Any) -> Callback:
    callback = Callback(name, typedef, function, adapter)
    if ode._arguments.user_for(name, callback) != ode._arguments.user:
        raise ArgumentError(f"{name} shares the user_data of fun, and cannot have its own")
    return callback


def set_functions(ode: "ODE", group: tuple[str, ...], wanted: Mapping[str, Any]) -> None:
    setter, *kinds = FUNCTIONS[group]
    callbacks: dict[str, Callback] = {}
    for name, (typedef, adapt) in zip(group, kinds, strict=True):
        if wanted.get(name) is not None:
            adapter = partial(adapt, size=ode._size, n=ode._n, by_user=ode._arguments.by_user)
            callbacks[name] = _sharing_user(ode, name, typedef, wanted[name], adapter)
    held = list(callbacks.values())
    ode._guarded(ode._hand_over, group[0], held, (setter, *map(callbacks.get, group)))


def _disagreement(ode: "ODE", jac: Any, layout: Layout) -> float:
    """How far `jac` is from finite differences, from 0 to 1, if it is read in this layout."""
    error = ctypes.c_double()
    try:
        set_jacobian(ode, jac, layout)
        ode._run("ps_ode_check_jacobian", 1.0, None, None, ctypes.byref(error))
    except Error as failure:  # it has entries outside the band, or f fails here
        if not (isinstance(failure, ArgumentError) or failed_in_c(failure)):
            raise
        return math.inf
    return error.value


def _packed_or_full(ode: "ODE", jac: Any, band: Banded) -> Banded:
    """With as many diagonals as rows, the shape of a Jacobian does not tell its form."""
    forms = replace(band, full=False), replace(band, full=True)
    agreeing = [form for form in forms if _disagreement(ode, jac, form) < 0.1]
    return agreeing[0] if len(agreeing) == 1 else band


def choose_layout(ode: "ODE", wanted: Mapping[str, Any]) -> Layout:
    jac, pattern, lower, upper = (wanted.get(name) for name in JACOBIAN)
    stated = stated_layout(ode._n, pattern, lower, upper)
    if isinstance(stated, Banded) and stated.count == ode._n**2 > 1 and jac is not None:
        return stated if is_compiled(jac) else _packed_or_full(ode, jac, stated)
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
        callbacks.append(_sharing_user(ode, "jac", typedef, jac, adapter))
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
