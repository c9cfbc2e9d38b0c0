"""Keeps a few solvers of compiled problems and of formulas between calls of `solve_ivp`.

Setting up a solver from Python takes longer than solving a small such problem, and a fit solves the
same one thousands of times. A solver that is reset gives the bits of a new one. Solvers of Python
functions are not kept, since they would keep alive whatever those refer to. A function is traced
in each call, since what it reads may have changed, and only its text finds a solver.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, TypeVar

from .._arrays import FloatArray
from .._compiled import is_compiled
from . import _models
from ._arguments import as_arguments, flatten
from ._compile import Tracing, wants_tracing
from ._problem import DERIVED
from ._solver import ODE

_Result = TypeVar("_Result")

_MOST_SOLVERS, _MOST_EQUATIONS = 8, 100
_PLAIN = {float, int, str, bool}

# A solver is taken out while it runs, so threads and nested calls never share one.
_idle: dict[Hashable, ODE] = {}


def _identity(fun: Any, args: Any) -> Hashable | None:
    if isinstance(args, Mapping):
        return None
    if isinstance(fun, str):
        return fun
    if type(fun) is _models.Traced:
        return None if None in fun.parameters.shapes else (fun.text, fun.parameters.shapes)
    # The solver holds its functions, so their ids stay theirs.
    return (id(fun), len(flatten(args))) if is_compiled(fun) else None


def _key(fun: Any, size: int, options: dict[str, Any]) -> Hashable | None:
    """What a solver must have been made with, or None if it is not one to keep."""
    identity = _identity(fun, options["args"]) if size <= _MOST_EQUATIONS else None
    if identity is None:
        return None
    key: list[Any] = [identity, size]
    for name, value in options.items():
        if name == "args" or (name in DERIVED and _models.is_formula(fun)):
            continue
        if type(value) in _PLAIN or isinstance(value, float):
            key += name, value
        elif name == "jac" and is_compiled(value):
            key += name, id(value)
        else:
            return None
    return tuple(key)


def _restart(ode: ODE, state: FloatArray, start: float, args: tuple[Any, ...]) -> None:
    if args or ode._options["args"]:
        if _models.is_model(ode._function):
            _models.set_parameters(ode, args)
        ode._arguments.replace(args)
        ode._options["args"] = args
    ode._call("ps_ode_set_state", start, len(state), state)


def with_solver(
    fun: Any,
    state: FloatArray,
    start: float,
    options: dict[str, Any],
    use: Callable[[ODE], _Result],
) -> _Result:
    """Call `use` with what `ODE(fun, state, start, **options)` would give."""
    args: Any = options.get("args")
    tracing = None
    if not (isinstance(args, Mapping) and isinstance(fun, str)):
        options["args"] = args = as_arguments(args)
    if wants_tracing(fun, options):
        tracing = Tracing("fun", fun, len(state), (start, state), args)
        fun = tracing.model
    key = _key(fun, len(state), options)
    if kept := _idle.pop(key, None):
        _restart(kept, state, start, args)
    ode = kept or ODE(fun, state, start, **options)
    if tracing:
        tracing.check(partial(_models.evaluate, ode), nearby=not kept)
    if key is None:
        with ode:
            return use(ode)
    result = use(ode)
    if len(_idle) >= _MOST_SOLVERS:
        _idle.clear()
    _idle[key] = ode
    return result
