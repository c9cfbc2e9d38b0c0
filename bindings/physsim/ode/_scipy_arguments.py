"""Checks the arguments of scipy's `solve_ivp`, and translates them into options of `ODE`."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_array, as_float, choose, from_python_code
from .._compiled import is_compiled
from ..errors import ArgumentError
from ._complex_states import as_complex
from ._options import DEFAULTS, METHODS, Options

_METHODS = {
    **{name: name for name in METHODS},
    "RK23": "Tsit5",
    "RK45": "Tsit5",
    "BDF": "stiff",
    "LSODA": "auto",
}

_OPTIONS = frozenset(Options.__annotations__)

# Stands in for an infinite end of the span, or an infinite tolerance.
HUGE = 1e300

_LEAST_RTOL, GREATEST_RTOL = 100 * math.ulp(1), 0.5


def as_span(t_span: Any) -> tuple[float, float]:
    try:
        start, end = map(float, t_span)
    except (TypeError, ValueError) as error:
        if from_python_code(error):
            raise
        raise ArgumentError(f"t_span must be a pair of numbers, not {t_span!r}") from None
    if not math.isfinite(start) or math.isnan(end):
        raise ArgumentError(f"t_span is {(start, end)}; it needs a finite start and an end")
    return start, math.copysign(HUGE, end) if math.isinf(end) else end


def as_initial_state(y0: Any) -> NDArray[Any]:
    try:
        return as_array("y0", y0, (None,))
    except ArgumentError:
        return as_complex("y0", y0, (None,))


def as_output_times(t_eval: Any, start: float, end: float) -> FloatArray:
    times = as_array("t_eval", t_eval, (None,))
    if len(times) and not min(start, end) <= times.min() <= times.max() <= max(start, end):
        raise ArgumentError(f"t_eval must lie within t_span, from {start!r} to {end!r}")
    if np.any(times[1:] < times[:-1] if end > start else times[1:] > times[:-1]):
        raise ArgumentError("t_eval must be sorted from the start of t_span to its end")
    return times


def one_column_at_a_time(fun: Any) -> Any:
    """A vectorized function takes states as columns."""
    if is_compiled(fun) or not callable(fun):
        return fun
    return lambda t, y, *args: fun(t, y[:, None], *args)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)


def capped(name: str, tolerance: Any, greatest: float) -> Any:
    """One item alone stands for all components."""
    if isinstance(tolerance, float):
        return min(tolerance, greatest)
    array = np.minimum(as_array(name, tolerance), greatest)
    return array.item() if array.size == 1 else array


def _relative_tolerance(given: Any) -> Any:
    if isinstance(given, float) and _LEAST_RTOL <= given <= GREATEST_RTOL:
        return given
    rtol = as_array("rtol", given)
    if np.any(rtol < 0):
        raise ArgumentError("rtol must not be negative")
    if np.any(rtol < _LEAST_RTOL):
        _warn(f"rtol is too small for double precision, and is raised to {_LEAST_RTOL:.3g}")
    return capped("rtol", np.maximum(rtol, _LEAST_RTOL), GREATEST_RTOL)


def _drop_unknown(options: dict[str, Any]) -> None:
    unknown = sorted(options.keys() - _OPTIONS)
    _warn(f"these arguments have no effect: {', '.join(unknown)}")
    for name in unknown:
        del options[name]


def step_limit(options: dict[str, Any], length: float) -> int:
    """The default, beyond the steps that `step` or `max_step` calls for."""
    name = "step" if options.get("step") else "max_step"
    step = as_float(name, options.get(name, math.inf))
    demanded = length / step if step > 0 else 0
    return int(DEFAULTS["step_limit"] + (2 * demanded if demanded < 1e18 else 0))


def translate_options(method: Any, given: dict[str, Any], length: float) -> dict[str, Any]:
    """The result holds no None. `length` is that of the span."""
    options = {name: value for name, value in given.items() if value is not None}
    if not _OPTIONS.issuperset(options):
        _drop_unknown(options)
    if method is not None:
        from_scipy = getattr(method, "__module__", "").startswith("scipy.")
        options["method"] = choose("method", method.__name__ if from_scipy else method, _METHODS)
    options["rtol"] = _relative_tolerance(options.get("rtol", 1e-3))
    options["atol"] = capped("atol", options.get("atol", 1e-6), HUGE)
    if "first_step" in options and not as_float("first_step", options["first_step"]) > 0:
        raise ArgumentError(f"first_step is {options['first_step']}; it must be positive")
    if "step_limit" not in options and ("step" in options or "max_step" in options):
        options["step_limit"] = step_limit(options, length)
    return options
