"""Right-hand sides that compute many members of a sweep in one call."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from .._arrays import FloatArray, as_array, view
from .._callbacks import Callback
from .._compiled import portable
from ..errors import ArgumentError


@dataclass(frozen=True)
class Batch:
    """A right-hand side that computes several members of a sweep in one call.

    It is called with arrays in place of numbers: `t`, each row of `y` and each of the args, which
    must be numbers, has one value for each member. So has each row of the result, where a plain
    number stands for all members. A compiled function has the signature in ps_ode_create_batch(3).

    Attributes:
        fun: `fun(t, y, *args)` gives n rows.
        jac: `jac(t, y, *args)` gives n by n entries. The default is finite differences.
    """

    fun: Any
    jac: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (portable(self.fun), portable(self.jac))


def _fill(name: str, target: FloatArray, result: Any) -> None:
    if target.ndim == 1:
        row = as_array(name, result)
        target[:] = as_array(name, row, target.shape) if row.ndim else row
    elif not hasattr(result, "__len__") or len(result) != len(target):
        raise ArgumentError(f"{name} must have {len(target)} rows")
    else:
        for part, item in zip(target, result, strict=True):
            _fill(name, part, item)


def _adapt(name: str, shape: tuple[int, ...], count: int, function: Any) -> Any:
    n, size = shape[0], shape[0] ** len(shape)

    def evaluate(lanes: int, t: int, y: int, parameters: int, out: int, _user: int) -> int:
        states = view(y, n * lanes).reshape(n, lanes).copy()
        args = view(parameters, count * lanes).reshape(count, lanes).copy() if count else ()
        result = function(view(t, lanes).copy(), states, *args)
        _fill(f"the result of {name}", view(out, size * lanes).reshape(*shape, lanes), result)
        return 0

    return evaluate


def wrap_batch(batch: Batch, n: int, count: int) -> list[Callback]:
    """The function, and the Jacobian if there is one, for n equations with `count` parameters."""
    given = {"fun": (batch.fun, (n,))} | ({} if batch.jac is None else {"jac": (batch.jac, (n, n))})
    callbacks = [
        Callback(name, "ps_ode_batch_fn", function, partial(_adapt, name, shape, count))
        for name, (function, shape) in given.items()
    ]
    if callbacks[-1].user not in (None, callbacks[0].user):
        raise ArgumentError("jac shares the user_data of fun, and cannot have its own")
    return callbacks
