"""The options of a solver, and the C calls that set those that hold no callback."""

import math
from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_float, as_series, choose
from .._declarations import CONSTANTS
from ..errors import ArgumentError
from ._layouts import Sparse
from ._matrices import entries_of, is_sparse


class Options(TypedDict, total=False):
    """See `ODE`. None stands for the default."""

    args: Any
    compile: bool | None
    method: str | None
    rtol: ArrayLike | None
    atol: ArrayLike | None
    step: float | None
    first_step: float | None
    max_step: float | None
    step_limit: int | None
    breaks: ArrayLike | None
    nonnegative: ArrayLike | bool | None
    jac: Any
    jac_sparsity: Any
    lband: int | None
    uband: int | None
    linear_solver: str | None
    jac_product: Any
    preconditioner: Any
    preconditioner_setup: Any
    time_derivative: Any
    autonomous: bool | None
    mass: Any
    index: ArrayLike | None
    events: Any
    event_samples: int | None


METHODS = {
    "auto": CONSTANTS["PS_ODE_AUTOMATIC"],
    "stiff": CONSTANTS["PS_ODE_STIFF"],
    "Tsit5": CONSTANTS["PS_ODE_TSIT5"],
    "DOP853": CONSTANTS["PS_ODE_DOP853"],
    "Rodas5P": CONSTANTS["PS_ODE_RODAS5P"],
    "Radau": CONSTANTS["PS_ODE_RADAU"],
    "Radau5": CONSTANTS["PS_ODE_RADAU5"],
    "Radau9": CONSTANTS["PS_ODE_RADAU9"],
    "Radau13": CONSTANTS["PS_ODE_RADAU13"],
    "Euler": CONSTANTS["PS_ODE_EULER"],
    "RK4": CONSTANTS["PS_ODE_RK4"],
    "LinearizedEuler": CONSTANTS["PS_ODE_LINEARIZED_EULER"],
    "ImplicitEuler": CONSTANTS["PS_ODE_IMPLICIT_EULER"],
    "Verlet": CONSTANTS["PS_ODE_VERLET"],
    "RKC": CONSTANTS["PS_ODE_RKC"],
    "BDF": CONSTANTS["PS_ODE_BDF"],
}

_LINEAR_SOLVERS = {
    "auto": CONSTANTS["PS_ODE_SOLVER_AUTOMATIC"],
    "dense": CONSTANTS["PS_ODE_SOLVER_DENSE"],
    "banded": CONSTANTS["PS_ODE_SOLVER_BANDED"],
    "sparse": CONSTANTS["PS_ODE_SOLVER_SPARSE"],
    "krylov": CONSTANTS["PS_ODE_SOLVER_KRYLOV"],
}

# Those of ode.h.
DEFAULTS: dict[str, Any] = {
    "method": "auto",
    "rtol": 1e-6,
    "atol": 1e-9,
    "step": 0.0,
    "first_step": 0.0,
    "max_step": math.inf,
    "step_limit": 1_000_000,
    "linear_solver": "auto",
    "autonomous": False,
    "event_samples": 8,
}

# The C setter of each option that is one value, and how to convert that value.
SCALARS: dict[str, tuple[str, Callable[[str, Any], Any]]] = {
    "method": ("ps_ode_set_method", lambda name, value: choose(name, value, METHODS)),
    "step": ("ps_ode_set_fixed_step", as_float),
    "first_step": ("ps_ode_set_first_step", as_float),
    "max_step": ("ps_ode_set_largest_step", as_float),
    "step_limit": ("ps_ode_set_step_limit", as_count),
    "linear_solver": (
        "ps_ode_set_linear_solver",
        lambda name, value: choose(name, value, _LINEAR_SOLVERS),
    ),
    "autonomous": ("ps_ode_set_autonomous", lambda _, value: int(bool(value))),
    "event_samples": ("ps_ode_set_event_samples", as_count),
}


def per_component(name: str, value: Any, size: int) -> FloatArray:
    array = as_array(name, value)
    return np.full(size, array) if array.ndim == 0 else as_array(name, array, (size,))


def tolerance_call(rtol: Any, atol: Any, size: int) -> tuple[Any, ...]:
    if isinstance(rtol, float | int) and isinstance(atol, float | int):
        return "ps_ode_set_tolerances", rtol, atol
    pair = per_component("rtol", rtol, size), per_component("atol", atol, size)
    return "ps_ode_set_component_tolerances", size, *pair


def nonnegative_components(given: Any, size: int) -> Any:
    """Indices, from None, True for all, a mask or a list."""
    if given is None or isinstance(given, bool):
        return np.arange(size if given else 0, dtype=np.uintp)
    indices = as_array("nonnegative", given, dtype=np.int64)
    if np.asarray(given).dtype == bool:
        indices = np.flatnonzero(as_array("nonnegative", given, (size,)))
    if indices.size and not -size <= indices.min() <= indices.max() < size:
        raise ArgumentError(f"nonnegative must list components from 0 to {size - 1}")
    return (indices.ravel() % size).astype(np.uintp)


def nonnegative_call(given: Any, size: int) -> tuple[Any, ...]:
    components = nonnegative_components(given, size)
    return "ps_ode_set_nonnegative", len(components), components


def breaks_call(given: Any, _size: int) -> tuple[Any, ...]:
    times = as_series("breaks", () if given is None else given)
    return "ps_ode_set_breaks", len(times), times


def index_call(given: Any, size: int) -> tuple[Any, ...]:
    if given is None:
        return "ps_ode_set_index", 0, None
    return "ps_ode_set_index", size, as_array("index", given, (size,), np.uintp)


# The C call for each option that is a list, given the size of the state.
LISTS = {"nonnegative": nonnegative_call, "breaks": breaks_call, "index": index_call}


def mass_call(mass: Any, n: int) -> tuple[Any, ...]:
    if mass is None:
        return "ps_ode_set_mass", 0, None
    if is_sparse(mass):
        entries = entries_of("mass", mass, n)
        layout = Sparse.covering(n, entries)
        return "ps_ode_set_sparse_mass", *layout.compressed_rows(), layout.arrange("mass", entries)
    if as_array("mass", mass).ndim < 2:
        return "ps_ode_set_diagonal_mass", n, per_component("mass", mass, n)
    return "ps_ode_set_mass", n, as_array("mass", mass, (n, n))
