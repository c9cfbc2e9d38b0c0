"""The derivatives of a solution with respect to its args and its initial state."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._arrays import FloatArray
from ..errors import ArgumentError
from ._layouts import Dense
from ._models import Traced, is_model

if TYPE_CHECKING:
    from ._solver import ODE


class Sensitivities(NamedTuple):
    """The result of `ODE.sensitivities`. Derivatives that were not asked for are None.

    Attributes:
        states: A row of the state for each time.
        dy_dargs: [k, i, j] is the derivative of component i at time k with respect to number j in
            args.
        dy_dy0: [k, i, j] is that with respect to component j of the initial state.
    """

    states: FloatArray
    dy_dargs: FloatArray | None
    dy_dy0: FloatArray | None


@dataclass(frozen=True)
class Extension:
    """A solver whose state is that of another, followed by its derivatives."""

    ode: ODE
    n: int
    count: int  # of the numbers in args
    by_start: bool

    def split(self, rows: FloatArray) -> Sensitivities:
        n, count = self.n, self.count
        slopes = rows[:, n:].reshape(len(rows), n, count + n * self.by_start)
        return Sensitivities(
            rows[:, :n],
            slopes[:, :, :count] if count else None,
            slopes[:, :, count:] if self.by_start else None,
        )


def _wanted(by: Any) -> set[str]:
    names = [by] if isinstance(by, str) or not np.iterable(by) else list(by)
    if not names or not all(isinstance(name, str) and name in ("args", "y0") for name in names):
        raise ArgumentError(
            f'sensitivities are with respect to "args", "y0" or a list of both, not {by!r}'
        )
    return set(names)


@contextmanager
def _parameters(ode: ODE) -> Iterator[tuple[int, FloatArray | None]]:
    """How many there are, and where callbacks read them."""
    model = ode._function
    if type(model) is Traced and None in model.parameters.shapes:
        raise ArgumentError(
            f"args[{model.parameters.shapes.index(None)}] is a constant in the traced function, so "
            "there is no derivative with respect to it; bind it with functools.partial instead"
        )
    if is_model(model):
        yield ode._value("ps_ode_parameter_count"), None
    else:
        with ode._arguments.moving() as memory:
            yield len(memory), memory


def _extended(ode: ODE, *arguments: Any) -> ODE:
    extended, name = object.__new__(type(ode)), "ps_ode_create_sensitivity"
    vars(extended).update(vars(ode))
    ode._guarded(
        lambda: extended._create(name, ode._handle, *arguments, callbacks=ode._callbacks())
    )
    extended._size = extended._n = extended.size
    extended._layout = Dense(extended._n)  # not that of `jac`, which thus is never set again
    return extended


@contextmanager
def extension(ode: ODE, by: Any) -> Iterator[Extension]:
    """From the present time and state of `ode`, which must not run meanwhile."""
    wanted = _wanted(by)
    by_args, by_start = "args" in wanted, "y0" in wanted
    with _parameters(ode) if by_args else nullcontext((0, None)) as (count, memory):
        if by_args and not count:
            raise ArgumentError("sensitivities to args need at least one number in args")
        length = 0 if memory is None else len(memory)
        with _extended(ode, count, None, length, memory, int(by_start)) as extended:
            yield Extension(extended, ode._size, count, by_start)
