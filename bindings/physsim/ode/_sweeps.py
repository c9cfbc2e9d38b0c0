"""Solves one problem for many initial states or parameter sets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_array, as_series, new_result
from .._declarations import CONSTANTS, ENUMS
from .._executors import run_tasks, split
from .._library import failed_in_c
from .._progress import Progress
from ..errors import ArgumentError, Error
from ._models import in_order, is_model, parameter_table
from ._recipe import Recipe

if TYPE_CHECKING:
    from ._solver import ODE

_STATUS_NAMES = {value: name for name, value in ENUMS["ps_status_t"].items()}


@dataclass(repr=False, eq=False)
class Sweep:
    """The result of `ODE.sweep`.

    Attributes:
        t: The output times.
        states: `states[m, k]` is the state of member m at `t[k]`, or NaN if it did not get there.
        end_times: The time at which each member ended.
        end_states: The state in which each member ended.
        statuses: Why each ended: "PS_OK", "PS_EVENT", or a failure such as "PS_EOVERFLOW".
    """

    t: FloatArray
    states: FloatArray
    end_times: FloatArray
    end_states: FloatArray
    statuses: NDArray[np.str_]

    @property
    def success(self) -> NDArray[np.bool_]:
        """For each member, whether it reached the last time or a terminal event."""
        return np.isin(self.statuses, ["PS_OK", "PS_EVENT"])

    def __repr__(self) -> str:
        tally = ", ".join(f"{count} {name}" for name, count in Counter(self.statuses).items())
        return f"<Sweep of {len(self.states)} members at {len(self.t)} times: {tally}>"


@dataclass(frozen=True)
class Members:
    """The input of a sweep: a row of `initial_states`, and of `args` unless None, for each."""

    start: float
    times: FloatArray
    initial_states: FloatArray
    args: Any

    def part(self, first: int, stop: int) -> Members:
        args = None if self.args is None else self.args[first:stop]
        return Members(self.start, self.times, self.initial_states[first:stop], args)


def _as_rows(args: Any) -> Any:
    """A table with a row for each member, or a list of tuples. A lone value is a row of one."""
    if isinstance(args, np.ndarray) and args.ndim in (1, 2):
        return args if args.ndim == 2 else args[:, None]
    if not np.iterable(args):
        raise ArgumentError("the args of a sweep must have an item for each member")
    return [tuple(row) if np.iterable(row) else (row,) for row in args]


def gather_members(ode: ODE, times: FloatArray, initial_states: Any, args: Any) -> Members:
    if isinstance(args, Mapping):
        columns = [as_series("the args of a sweep", column) for column in in_order(ode, args)]
        if len({len(column) for column in columns} - {1}) > 1:
            raise ArgumentError("the columns in the args of a sweep must be equally long")
        args = np.column_stack(np.broadcast_arrays(*columns)) if columns else None
    rows = None if args is None else _as_rows(args)
    states = as_array("y0", ode._get_state() if initial_states is None else initial_states)
    if states.ndim < 2:
        state = as_array("y0", states, (ode._size,))
        states = np.tile(state, (1 if rows is None else len(rows), 1))
    states = as_array("y0", states, (None if rows is None else len(rows), ode._size))
    return Members(ode.time, times.copy(), states, rows)


def _names(statuses: NDArray[np.intc]) -> NDArray[np.str_]:
    values, places = np.unique(statuses, return_inverse=True)
    return np.array([_STATUS_NAMES[value] for value in values], "U16")[places]


def _for_members(ode: ODE, rows: Any) -> AbstractContextManager[Any]:
    """How C is told the args of each member: by a table for a model, or else by user pointers."""
    if not is_model(ode._function):
        python = not all(callback.compiled for callback in ode._callbacks())
        return ode._arguments.for_members(rows, python)
    if rows is None or not len(rows):
        return nullcontext()
    if ode._options["args"] and any(ode._slots.get(s) for s in ("events", "preconditioner_setup")):
        raise ArgumentError(
            "a sweep of a formula or a Batch cannot pass each member's args to a Python event or "
            "preconditioner_setup; give the event as text, or as a function that can be traced"
        )
    return nullcontext(parameter_table(ode, rows))


def sweep_here(ode: ODE, members: Members, progress: Progress = False) -> Sweep:
    count, times = len(members.initial_states), as_array("times", members.times)
    states, ends = new_result(count, len(times), ode._size), new_result(count, 1 + ode._size)
    unfinished = CONSTANTS["PS_STOPPED"]
    statuses = np.full(count, unfinished, np.intc)
    name = "ps_ode_sweep_parameters" if is_model(ode._function) else "ps_ode_sweep"
    with _for_members(ode, members.args) as users:
        try:
            ode._run(
                name,
                *(members.start, count, as_array("y0", members.initial_states), users),
                *(len(times), times, states, ends, statuses),
                progress=progress,
            )
        except Error as error:  # a member's failure is reported in its status
            if not failed_in_c(error) or not count or unfinished in statuses:
                raise
    return Sweep(times, states, ends[:, 0].copy(), ends[:, 1:].copy(), _names(statuses))


def _sweep_part(recipe: Recipe, threads: int, members: Members) -> Sweep:
    with recipe.build() as ode:
        ode.threads = threads
        return sweep_here(ode, members)


def sweep_on(
    executor: Executor, ode: ODE, members: Members, parts: int | None, progress: Progress
) -> Sweep:
    recipe, threads = Recipe.of(ode), ode.threads
    tasks = [
        partial(_sweep_part, recipe, threads, members.part(first, stop))
        for first, stop in split(len(members.initial_states), parts)
    ]
    results = run_tasks(executor, tasks, progress, "ODE")
    fields = ("states", "end_times", "end_states", "statuses")
    joined = (np.concatenate([getattr(result, name) for result in results]) for name in fields)
    return Sweep(members.times, *joined)
