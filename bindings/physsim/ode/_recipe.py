"""Builds a solver again, in a pickle or on a worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._arrays import FloatArray
from .._compiled import portable
from . import _problem
from ._layouts import Layout

if TYPE_CHECKING:
    from ._solver import ODE


@dataclass(frozen=True)
class Recipe:
    """All that it takes to set up an equal solver, in any process."""

    kind: type["ODE"]
    function: Any
    order: int
    start: tuple[float, FloatArray]
    options: Mapping[str, Any]
    layout: Layout

    @staticmethod
    def of(ode: "ODE") -> "Recipe":
        start = ode.time, ode._get_state()
        return Recipe(type(ode), ode._function, ode._order, start, ode._options, ode._layout)

    def __reduce__(self) -> tuple[Any, ...]:
        options = {name: portable(value) for name, value in self.options.items()}
        function = portable(self.function)
        return Recipe, (self.kind, function, self.order, self.start, options, self.layout)

    def build(self) -> "ODE":
        problem = self.kind.__new__(self.kind)
        start = self.start[0], self.start[1].copy()  # Dask delivers arrays that are not aligned
        _problem.set_up(problem, self.function, self.order, start, self.options, self.layout)
        return problem


def resume(recipe: Recipe, threads: int, checkpoint: bytes) -> "ODE":
    problem = recipe.build()
    problem.threads = threads
    problem.restore(checkpoint)
    return problem
