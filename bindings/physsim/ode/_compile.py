"""`compile=True`: traces functions into formulas, and checks each against its function."""

import ctypes
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from .._arrays import FloatArray
from .._calls import call
from .._compiled import is_compiled
from .._handles import new_handle
from .._library import library
from .._tracing._parameters import Parameters, usual_shape
from .._tracing._trace import Trace, trace
from ..errors import TraceError
from ._adapters import as_vector
from ._models import Traced

Point = tuple[float, FloatArray]
_Function = Callable[[float, FloatArray], FloatArray]

_AGREEMENT = 1e-11
_LONGEST_EVENT = 1000  # characters, since an event is one expression with nothing shared


def wants_tracing(function: Any, options: Mapping[str, Any]) -> bool:
    return bool(options.get("compile")) and callable(function) and not is_compiled(function)


def _text(found: Trace, n: int, count: int, noise: Any = None) -> str:
    """With `noise`, each statement has that relative error. Missing results are zero."""
    expressions = found.expressions
    if noise is not None:
        expressions = [f"({e})*{1 + x!r}" for e, x in zip(expressions, noise.tolist(), strict=True)]
    results = found.results + ["0"] * (n - len(found.results))
    return "\n".join(
        [f"param p{j}=0" for j in range(count)]
        + [f"v{k}={expression}" for k, expression in enumerate(expressions)]
        + [f"y{i}'={result}" for i, result in enumerate(results)]
    )


class _Evaluator:
    """The f of a text, on a handle of its own."""

    def __init__(self, text: str, parameters: list[float]) -> None:
        self._handle, _ = new_handle(self, library.ps_ode_destroy)
        call("ps_ode_create_formula", ctypes.byref(self._handle), text.encode())
        call("ps_ode_set_parameters", self._handle, len(parameters), np.array(parameters, float))

    def __call__(self, time: float, state: FloatArray) -> FloatArray:
        slopes = np.empty(len(state))
        call("ps_ode_evaluate", self._handle, time, len(state), state, slopes)
        return slopes


class Tracing:
    """A function's trace, and its comparison with the function itself."""

    def __init__(
        self,
        name: str,
        function: Any,
        count: int,
        start: Point,
        args: tuple[Any, ...],
        parameters: Parameters | None = None,
    ) -> None:
        self._name, self._function, self._count, self._args = name, function, count, args
        self._start, self._n = start, len(start[1])
        parameters = parameters or Parameters(tuple(map(usual_shape, args)))
        try:
            found = self.trace = trace(name, function, self._n, args, parameters)
        except TraceError:
            self._call(*start)  # which raises if the fault is the function's own
            raise
        self._at_start = self._call(*start)  # this also replaces any symbols that it has kept
        if len(found.results) != count:
            raise self._disagreement(f"its trace has {len(found.results)} results")
        self._values = found.parameters.values(args, args)
        self.model = Traced(_text(found, self._n, len(self._values)), found.parameters, args)

    def _call(self, time: float, state: FloatArray) -> FloatArray:
        result = self._function(time, state.copy(), *self._args)
        return as_vector(f"the result of {self._name}", result, self._count).copy()

    def _disagreement(self, difference: str) -> TraceError:
        return TraceError(
            f"{self._name} cannot be traced: {difference}. It must depend only on its arguments "
            "and on constants, and draw no random numbers. Or leave out compile=True"
        )

    def _with_rounding_errors(self, point: Point) -> Iterator[FloatArray]:
        """These show how far cancellation lets another order of operations move the results."""
        draws = np.random.default_rng(0).normal(0, _AGREEMENT, (3, len(self.trace.expressions)))
        for noise in draws:
            text = _text(self.trace, self._n, len(self._values), noise)
            yield _Evaluator(text, self._values)(*point)[: self._count]

    def _compare(self, point: Point, found: FloatArray, expected: FloatArray) -> None:
        pairs = zip(found.tolist(), expected.tolist(), strict=True)
        if all(abs(ours - theirs) <= _AGREEMENT * abs(theirs) for ours, theirs in pairs):
            return
        with np.errstate(all="ignore"):
            room = sum(abs(other - found) for other in self._with_rounding_errors(point))
            wrong = ~(abs(found - expected) <= _AGREEMENT * abs(expected) + room)
        for i in np.flatnonzero(wrong & np.isfinite(expected))[:1]:
            raise self._disagreement(
                f"at t = {point[0]:g} its result {i} is {expected[i]:.15g}, but its trace gives "
                f"{found[i]:.15g}"
            )

    def check(self, evaluate: _Function | None = None, nearby: bool = True) -> None:
        """Compare at the start, and at a point `nearby`, since zeros in the start hide terms.

        `evaluate` gives the model's f, if the caller has a handle for it already.
        """
        evaluate = evaluate or _Evaluator(self.model.text, self._values)
        self._compare(self._start, evaluate(*self._start)[: self._count], self._at_start)
        if not nearby:
            return
        point = _near(*self._start)
        try:
            with np.errstate(all="ignore"):
                expected = self._call(*point)
        except (ArithmeticError, ValueError):  # the point is outside the function's domain
            return
        self._compare(point, evaluate(*point)[: self._count], expected)


def _near(time: float, state: FloatArray) -> Point:
    steps = np.arange(1, len(state) + 1) * 0.6180339887 % 1  # all different
    return time + 1e-3 * (abs(time) or 1), state + 1e-3 * steps * (abs(state).max() or 1)


def _as_one_expression(found: Trace) -> str | None:
    whole: list[str] = []
    for expression in [*found.expressions, found.results[0]]:
        whole.append(re.sub(r"\bv(\d+)", lambda name: f"({whole[int(name[1])]})", expression))
        if len(whole[-1]) > _LONGEST_EVENT:
            return None
    return whole[-1]


def event_text(function: Any, model: Traced, start: Point, args: tuple[Any, ...]) -> str | None:
    """An event in the names of a model, or None if it has to stay a Python function."""
    try:
        tracing = Tracing("an event", function, 1, start, args, model.parameters)
        tracing.check()
    except TraceError:
        return None
    text = _as_one_expression(tracing.trace)
    # C would give a comparison a sign, and the numbers of the parameters must be the model's.
    usable = text and tracing.trace.parameters == model.parameters and not re.search("[<>=]", text)
    return text if usable else None
