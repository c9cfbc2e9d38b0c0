"""The solver as users see it."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from concurrent.futures import Executor
from types import MappingProxyType
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_float, as_series, new_result, read_only
from .._progress import Progress
from .._simulator import Simulator
from ..errors import Error
from . import _models, _problem
from ._arguments import Arguments
from ._counters import COUNTERS, read_counters
from ._derivatives import retry_with_grown_pattern
from ._event_functions import stopping_event
from ._events import EventLog
from ._layouts import Layout
from ._options import (
    DEFAULTS,
    METHODS,
    Options,
)
from ._recipe import Recipe, resume
from ._recording import Recorder, Trajectory
from ._sensitivities import Sensitivities, extension
from ._sweeps import Sweep, gather_members, sweep_here, sweep_on


class JacobianCheck(NamedTuple):
    """The entry of `jac` that agrees least with finite differences.

    Attributes:
        row: Its row.
        column: Its column.
        error: Its relative error.
    """

    row: int
    column: int
    error: float


class ODE(Simulator):
    """A solver for `M y' = fun(t, y, *args)` from y0 at t0, stiff or not. See physsim-ode(7).

    `fun` is a Python function, a compiled one, a `Batch`, or text in the language of
    physsim-formula(7), such as `"param k = 2; x' = -k*x"`. The other functions below may be
    compiled too, with the signatures in the man pages. `configure` changes any option but `compile`
    and `threads` between runs.

    A failed run raises an `Error` and keeps its last good state. A solver can be pickled if its
    functions can, and the copy continues with identical results.

    Keyword Args:
        args: Further arguments of every function. A compiled one finds them as an array of doubles
            at its user pointer. For text they are the parameters, in order or as a dict.
        compile: True traces `fun` and the events into formulas, which run at the speed of C. They
            are not called during the run, so whatever they read besides t, y and args becomes a
            constant. A formula's derivatives are exact, and options that give them are ignored.
        method: "auto" (the default), "stiff", "Tsit5", "DOP853", "Rodas5P", "Radau", "Radau5",
            "Radau9", "Radau13", "BDF" or "RKC". With fixed steps, also "Euler", "RK4",
            "LinearizedEuler", "ImplicitEuler" or "Verlet".
        rtol, atol: Numbers, or one for each component. The defaults are 1e-6 and 1e-9.
        step: The size of fixed steps, which are taken with no error control.
        first_step, max_step: The first and the largest size of adaptive steps.
        step_limit: The most steps in one call, by default 1,000,000.
        breaks: Times at which `fun` jumps. The solver steps exactly to each, and restarts there.
        nonnegative: The components that must stay at or above zero, or True for all.
        jac: `jac(t, y, *args)` or a constant matrix, dense or scipy.sparse. The default is finite
            differences.
        lband, uband: The number of diagonals of the Jacobian below and above the main one. `jac`
            may then give entry (i, j) at [uband + i - j, j].
        jac_sparsity: A matrix that is nonzero where the Jacobian may be. `jac` may then give just
            those values, row by row.
        linear_solver: "auto", "dense", "banded", "sparse" or "krylov", which needs no matrix.
        jac_product: For "krylov", `jac_product(t, y, v, *args)` gives J v, where J is df/dy.
        preconditioner: For "krylov", `preconditioner(t, y, shift, r, *args)` approximates
            (shift M - J)^-1 r.
        preconditioner_setup: `preconditioner_setup(t, y, shift, *args)` prepares for those calls.
        time_derivative: A function for df/dt.
        autonomous: True declares that df/dt is zero.
        mass: M, which may be singular: a matrix, dense or sparse, or its diagonal.
        index: The index of each component, 1, 2 or 3, for a DAE of higher index.
        events: A function or an `Event`, or a list of them.
        event_samples: How often in each step the events are checked, by default 8.
        threads: The number of threads for `sweep`, or 0 for all available cores.

    >>> decay = ps.ODE(lambda t, y, k: -k * y, y0=[1.0], args=(np.log(2),))
    >>> decay.solve([1, 2, 3]).round(4).tolist()
    [[0.5], [0.25], [0.125]]
    >>> decay.time
    3.0
    """

    _prefix = "ps_ode"
    _function: Any
    _order: int
    _size: int  # of the state
    _n: int  # equations
    _layout: Layout
    _options: dict[str, Any]
    _arguments: Arguments
    _defaults: FloatArray  # of a text's parameters

    def __init__(
        self,
        fun: Any,
        y0: ArrayLike,
        t0: float = 0.0,
        *,
        threads: int = 1,
        **options: Unpack[Options],
    ) -> None:
        _problem.set_up(self, fun, 1, (t0, as_series("y0", y0)), options)
        if threads != 1:
            self.threads = threads

    def configure(self, **options: Unpack[Options]) -> None:
        """Change options between runs. None restores a default. After an error none has changed."""
        _problem.configure(self, options)

    def _option(self, name: str, options: Mapping[str, Any] | None = None) -> Any:
        value = (options or self._options).get(name)
        return DEFAULTS.get(name) if value is None else value

    def _get_state(self) -> FloatArray:
        state = np.empty(self._size)
        self._call("ps_ode_get_state", self._size, state)
        return state

    @classmethod
    def second_order(
        cls,
        force: Any,
        q0: ArrayLike,
        v0: ArrayLike,
        t0: float = 0.0,
        *,
        threads: int = 1,
        **options: Unpack[Options],
    ) -> Self:
        """A solver for `M q'' = force(t, q, v, *args)`, whose state is q followed by v = q'.

        `jac(t, q, v, *args)` gives the pair (df/dq, df/dv), with None for a zero matrix. Events and
        `time_derivative` take the whole state.

        >>> spring = ps.ODE.second_order(lambda t, q, v: -q, q0=1, v0=0)
        >>> spring.solve([np.pi / 3]).round(3).tolist()  # cos t and -sin t
        [[0.5, -0.866]]
        """
        positions = as_series("q0", q0)
        velocities = as_array("v0", as_series("v0", v0), positions.shape)
        ode = cls.__new__(cls)
        _problem.set_up(ode, force, 2, (t0, np.concatenate([positions, velocities])), options)
        ode.threads = threads
        return ode

    @property
    def size(self) -> int:
        """The length of the state."""
        return int(self._value("ps_ode_size"))

    @property
    def state(self) -> FloatArray:
        """The state at `time`, as a read-only copy. Assigning to it keeps the time and events."""
        return read_only(self._get_state())

    @state.setter
    def state(self, y: ArrayLike) -> None:
        self._call("ps_ode_change_state", self._size, self._as_state("state", y))

    def _as_state(self, name: str, y: ArrayLike) -> FloatArray:
        return as_array(name, as_series(name, y), (self._size,))

    def reset(self, y0: ArrayLike, t0: float = 0.0) -> None:
        """Start again from y0 at t0, as a new solver with the same options would."""
        self._call("ps_ode_set_state", as_float("t0", t0), self._size, self._as_state("y0", y0))

    def advance(self, time: float, *, progress: Progress = False) -> int | None:
        """Run to `time`. If a terminal event stops the run first, return its number."""
        end = as_float("time", time)
        status = retry_with_grown_pattern(
            self, lambda: self._run("ps_ode_advance", end, progress=progress)
        )
        return stopping_event(self, status)

    def step(self, limit: float) -> int | None:
        """Take one step towards the time `limit`, unless it has been reached. See `advance`."""
        end = as_float("limit", limit)
        return stopping_event(
            self, retry_with_grown_pattern(self, lambda: self._run("ps_ode_step", end))
        )

    def solve(self, times: ArrayLike, *, progress: Progress = False) -> FloatArray:
        """Run to the last of `times`, and return a row of the state for each.

        The times must be in order along the run. A terminal event leaves out the rows after it.
        """
        series = as_series("times", times)
        states, filled = new_result(len(series), self._size), 0

        def attempt() -> None:
            nonlocal filled
            done = ctypes.c_size_t()
            rest = len(series) - filled, series[filled:], states[filled:]
            try:
                self._run("ps_ode_solve", *rest, ctypes.byref(done), progress=progress)
            finally:
                filled += done.value

        try:
            retry_with_grown_pattern(self, attempt)
        except Error as error:
            vars(error)["partial"] = states[:filled]
            raise
        return states[:filled]

    def record(
        self,
        time: float,
        *,
        times: ArrayLike | None = None,
        dense_output: bool = False,
        progress: Progress = False,
    ) -> Trajectory:
        """Run to `time`, and return the state at every step, or else at `times`.

        If this or `solve` fails, the exception's attribute `partial` holds the result so far.
        """
        series = None if times is None else as_series("times", times)
        recorder = Recorder(
            self, (self.time, self._get_state()), as_float("time", time), series, dense_output
        )
        try:
            recorder.run(progress)
        except Error as error:
            vars(error)["partial"] = recorder.trajectory()
            raise
        return recorder.trajectory()

    def interpolate(self, time: float) -> FloatArray:
        """The state at a time within the latest step."""
        state = np.empty(self._size)
        self._call("ps_ode_interpolate", as_float("time", time), self._size, state)
        return state

    def take_events(self) -> EventLog:
        """The occurrences of events since this was last called, oldest first."""
        count = ctypes.c_size_t()
        self._call("ps_ode_take_events", 0, None, None, None, ctypes.byref(count))
        events, times = np.empty(count.value, np.uintp), np.empty(count.value)
        states = np.empty((count.value, self._size))
        if count.value:
            self._call("ps_ode_take_events", len(times), events, times, states, ctypes.byref(count))
        taken = slice(count.value)
        return EventLog(events[taken].astype(np.intp), times[taken], states[taken])

    def sweep(
        self,
        times: ArrayLike,
        y0: ArrayLike | None = None,
        args: Any = None,
        *,
        executor: Executor | None = None,
        parts: int | None = None,
        progress: Progress = False,
    ) -> Sweep:
        """Solve from `time` for each row of `y0`, of `args`, or of both. The solver is unchanged.

        Each row is a member of the sweep. The solver's own state and args are used where none are
        given, and for text `args` may be a dict of columns. A member that fails gets a status, and
        the others continue.

        Members run on `threads` threads, which does not help with Python functions, or as `parts`
        tasks (by default 64) on a `concurrent.futures` executor. The results are identical either
        way. With text, `compile=True` or a `Batch`, several members are solved at once with SIMD
        instructions, and agree with `solve` to within the tolerance.

        >>> growth = ps.ODE("param a = 0; x' = a*x", [1])
        >>> growth.sweep([1], args={"a": np.log([2, 3, 4])}).end_states.round(3).tolist()
        [[2.0], [3.0], [4.0]]
        """
        members = gather_members(self, as_series("times", times), y0, args)
        if executor is None:
            return sweep_here(self, members, progress)
        return sweep_on(executor, self, members, parts, progress)

    def sensitivities(
        self, times: ArrayLike, by: Any = "args", *, progress: Progress = False
    ) -> Sensitivities:
        """The states at `times`, with their derivatives. The solver is unchanged.

        `by` says what they are with respect to: "args", "y0" (the present state) or a list of both.
        They are under error control, and use a formula's exact derivatives or else finite
        differences of `fun`.

        >>> decay = ps.ODE("param k = 1; x' = -k*x", [1])
        >>> decay.sensitivities([1], by="args").dy_dargs.round(4).tolist()  # -t exp(-k t)
        [[[-0.3679]]]
        """
        with extension(self, by) as extended:
            return extended.split(extended.ode.solve(times, progress=progress))

    def evaluate(self, time: float, y: ArrayLike) -> FloatArray:
        """The right-hand side at (time, y), for text, `compile=True` or a `Batch`."""
        return _models.evaluate(self, as_float("time", time), self._as_state("y", y))

    @property
    def parameters(self) -> Mapping[str, float]:
        """The parameters of a model given as text, by name. Change them with `configure`."""
        names, values = _models.parameter_names(self), _models.get_parameters(self).tolist()
        return MappingProxyType(dict(zip(names, values, strict=True)))

    @property
    def components(self) -> list[str]:
        """The names of the components of a model given as text."""
        return _models.component_names(self)

    @property
    def is_machine_code(self) -> bool:
        """Whether `fun` is a formula that runs as machine code, and not in the interpreter."""
        return bool(self._value("ps_ode_is_compiled"))

    def check_jacobian(self, tolerance: float = 1e-4) -> JacobianCheck:
        """Compare `jac` with finite differences at the present state.

        If the worst entry's relative error is above `tolerance`, raise an error that names it.
        """
        row, column, error = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_double()
        results = ctypes.byref(row), ctypes.byref(column), ctypes.byref(error)
        arguments = as_float("tolerance", tolerance), *results
        retry_with_grown_pattern(self, lambda: self._run("ps_ode_check_jacobian", *arguments))
        return JacobianCheck(row.value, column.value, error.value)

    @property
    def counters(self) -> dict[str, int]:
        """The numbers of steps, evaluations and so on, since the start or the latest `reset`."""
        return dict(zip(COUNTERS, read_counters(self, *COUNTERS), strict=True))

    @property
    def last_method(self) -> str:
        """The method of the latest step, such as "Radau9"."""
        method = ctypes.c_int()
        self._call("ps_ode_get_last_method", ctypes.byref(method))
        names = (name for name, value in METHODS.items() if value == method.value)
        return next(names, f"method {method.value}")

    @property
    def last_step(self) -> float:
        """The size of the latest step, which is negative in a run backwards."""
        return float(self._value("ps_ode_last_step"))

    def __reduce__(self) -> tuple[Any, ...]:
        return resume, (Recipe.of(self), self.threads, self.checkpoint())

    def __repr__(self) -> str:
        where = self._unavailable() or f"at t = {self.time:g}"
        order = "second order, " if self._order == 2 else ""
        return f"<ODE: size {self._size}, {order}method {self._option('method')!r}, {where}>"
