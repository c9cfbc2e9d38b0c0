"""Keeps a few solvers of compiled problems between calls of `solve_ivp`.

Setting up a solver from Python takes longer than solving a small compiled problem, and a fit solves
the same one thousands of times. A solver that is reset gives the bits of a new one. Solvers of
Python functions are not kept, since they would keep alive whatever those refer to.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from .._arrays import FloatArray
from .._compiled import is_compiled
from ._arguments import flatten
from ._solver import ODE

_Result = TypeVar("_Result")

_MOST_SOLVERS, _MOST_EQUATIONS = 8, 100
_PLAIN = {float, int, str, bool}

# A solver is taken out while it runs, so threads and nested calls never share one.
_idle: dict[Hashable, ODE] = {}


def _key(fun: Any, size: int, options: dict[str, Any]) -> Hashable | None:
    """What a solver must have been made with, or None if it is not one to keep."""
    if size > _MOST_EQUATIONS or not is_compiled(fun):
        return None
    key: list[Any] = [id(fun), size]  # the solver holds its functions, so their ids stay theirs
    for name, value in options.items():
        if name == "args":
            key += name, len(flatten(value))
        elif type(value) in _PLAIN or isinstance(value, float):
            key += name, value
        elif name == "jac" and is_compiled(value):
            key += name, id(value)
        else:
            return None
    return tuple(key)


def with_solver(
    fun: Any,
    state: FloatArray,
    start: float,
    options: dict[str, Any],
    use: Callable[[ODE], _Result],
) -> _Result:
    """Call `use` with what `ODE(fun, state, start, **options)` would give. `args` is a tuple."""
    key = _key(fun, len(state), options)
    if key is None:
        with ODE(fun, state, start, **options) as ode:
            return use(ode)
    if kept := _idle.pop(key, None):
        ode = kept
        ode._call("ps_ode_set_state", start, len(state), state)
        if "args" in options:
            ode._arguments.replace(options["args"])
    else:
        ode = ODE(fun, state, start, **options)
    result = use(ode)
    if len(_idle) >= _MOST_SOLVERS:
        _idle.clear()
    _idle[key] = ode
    return result
