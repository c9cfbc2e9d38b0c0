"""Equations whose parameters C holds: text, traced functions and batches."""

import ctypes
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import FloatArray, as_array, as_text
from .._tracing._parameters import Parameters
from ..errors import ArgumentError
from ._arguments import as_arguments, flatten
from ._batch import Batch, wrap_batch

if TYPE_CHECKING:
    from ._solver import ODE


@dataclass(frozen=True)
class Traced:
    """The formula that a function gave with these `args`."""

    text: str
    parameters: Parameters
    args: tuple[Any, ...]


def is_formula(function: Any) -> bool:
    return isinstance(function, str | Traced)


def is_model(function: Any) -> bool:
    return isinstance(function, str | Traced | Batch)


def create_handle(ode: "ODE", args: Any) -> None:
    model = ode._function
    if ode._order != 1:
        raise ArgumentError("a model given as text or as a Batch must be of first order")
    if isinstance(model, Batch):
        count = len(flatten(as_arguments(args)))
        fun, *jac = callbacks = wrap_batch(model, ode._n, count)
        arguments = ode._n, count, fun, next(iter(jac), None), fun.user
        ode._create("ps_ode_create_batch", *arguments, callbacks=callbacks)
        return
    ode._create("ps_ode_create_formula", as_text("fun", getattr(model, "text", model)))
    if isinstance(model, str):
        if ode.size != ode._size:
            components = ", ".join(component_names(ode)[:10]) + ", ..." * (ode.size > 10)
            raise ArgumentError(
                f"y0 has length {ode._size}, but the model's state is ({components})"
            )
        ode._defaults = get_parameters(ode)


def _names(ode: "ODE", getter: str, count: int) -> list[str]:
    if not isinstance(ode._function, str):
        raise ArgumentError("only a model given as text has named components and parameters")
    names, size = [], ctypes.c_size_t()
    for index in range(count):
        ode._call(getter, index, 0, None, ctypes.byref(size))
        name = ctypes.create_string_buffer(size.value)
        ode._call(getter, index, size.value, name, ctypes.byref(size))
        names.append(name.value.decode())
    return names


def component_names(ode: "ODE") -> list[str]:
    return _names(ode, "ps_ode_get_component_name", ode.size)


def parameter_names(ode: "ODE") -> list[str]:
    return _names(ode, "ps_ode_get_parameter_name", ode._value("ps_ode_parameter_count"))


def get_parameters(ode: "ODE") -> FloatArray:
    values = np.empty(ode._value("ps_ode_parameter_count"))
    if len(values):
        ode._call("ps_ode_get_parameters", len(values), values)
    return values


def in_order(ode: "ODE", named: Mapping[str, Any]) -> tuple[Any, ...]:
    """A value for each parameter of a text. Those that are not named keep theirs."""
    names = parameter_names(ode)
    if unknown := [name for name in named if name not in names]:
        raise ArgumentError(f"the model has no parameter {unknown[0]!r}; it has {names}")
    return tuple(map(named.get, names, get_parameters(ode).tolist()))


def _parameters(ode: "ODE", args: Any, count: int) -> list[float]:
    model = ode._function
    values = model.parameters.values(args, model.args) if type(model) is Traced else flatten(args)
    if len(values) != count:
        names = f": {', '.join(parameter_names(ode))}" if isinstance(model, str) and count else ""
        raise ArgumentError(
            f"args holds {len(values)} number(s), but the model takes {count}{names}"
        )
    return values


def set_parameters(ode: "ODE", args: tuple[Any, ...]) -> None:
    if isinstance(ode._function, str) and not args:
        values = ode._defaults
    else:
        values = np.array(_parameters(ode, args, ode._value("ps_ode_parameter_count")), float)
    if len(values):
        ode._call("ps_ode_set_parameters", len(values), values)


def parameter_table(ode: "ODE", rows: Any) -> FloatArray:
    """A row of parameters for each row of args."""
    model, count = ode._function, ode._value("ps_ode_parameter_count")
    if not isinstance(rows, np.ndarray) or (
        type(model) is Traced and set(model.parameters.shapes) != {()}
    ):
        rows = [_parameters(ode, row, count) for row in rows]
    return as_array("the args of a sweep", rows, (len(rows), count))


def evaluate(ode: "ODE", time: float, state: FloatArray) -> FloatArray:
    if not is_model(ode._function):
        raise ArgumentError("evaluate needs text, compile=True or a Batch; call fun itself")
    slopes = np.empty(ode._size)
    ode._run("ps_ode_evaluate", time, ode._size, state, slopes)
    return slopes
