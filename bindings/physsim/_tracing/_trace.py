"""Runs a function on symbols, in the simplest way that works."""

import linecache
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import LimitError, TraceError
from ._array import SymbolArray
from ._parameters import Parameters
from ._stand_ins import StandIns
from ._symbol import BRANCH, SYMBOLS, Symbol, operand
from ._tape import Tape

# What code that expects numbers raises at a symbol. Others, such as a timeout, are passed on.
_COMPLAINTS = (TypeError, ValueError, AttributeError, LookupError, ArithmeticError, SystemError)


@dataclass(frozen=True)
class Trace:
    """`results` are names or numbers, and expression k defines the name vk."""

    expressions: list[str]
    results: list[str]
    parameters: Parameters


class _Attempt:
    """One run. It leaves a `trace`, or else a `failure` and the args that were to `blame`."""

    def __init__(
        self, function: Any, size: int, args: tuple[Any, ...], parameters: Parameters
    ) -> None:
        tape = Tape()
        traced_args, owners = parameters.symbols(tape, args)
        state = np.empty(size, object)
        state[:] = [Symbol(tape, f"y{i}") for i in range(size)]
        self.failure: BaseException | None = None
        try:
            results = _texts(
                tape, function(Symbol(tape, "t"), state.view(SymbolArray), *traced_args)
            )
            self.trace = Trace(tape.expressions, results, parameters)
        except LimitError:
            raise
        except Exception as error:
            if not (isinstance(error, _COMPLAINTS) or "numba" in type(error).__module__):
                raise
            self.failure = error
        finally:
            tape.open = False
        self.failure = tape.failure or self.failure
        inputs = tape.inputs_of(tape.wanted) if tape.wanted else set()
        self.blame = {owners[name] for name in inputs} if inputs <= owners.keys() else set()


def _texts(tape: Tape, result: Any) -> list[str]:
    if type(result) in (list, tuple) and SYMBOLS.issuperset(map(type, result)):
        values = result
    else:
        values = np.array(result, object).ravel().tolist()
    texts = [operand(tape, value[()] if type(value) is np.ndarray else value) for value in values]
    if None in texts:
        raise TypeError(f"item {texts.index(None)} of the result is not a real number")
    return texts  # type: ignore[return-value]


def _with_stand_ins(function: Any) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        stand_in = StandIns()
        return stand_in(function)(*[a if type(a) in SYMBOLS else stand_in(a) for a in arguments])

    return run


def _explanation(name: str, failure: BaseException) -> TraceError:
    """With the innermost line that is the user's own."""
    place = ""
    for frame, line in traceback.walk_tb(failure.__traceback__):
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package not in ("physsim", "numpy", "scipy", "numba"):
            code = frame.f_code
            source = linecache.getline(code.co_filename, line).strip()
            place = f" at line {line} of {code.co_filename}" + (f", `{source}`" if source else "")
    reason = str(failure)
    if isinstance(failure, IndexError) and "integer" in reason:  # a mask of symbols
        reason = BRANCH
    elif not isinstance(failure, TraceError):
        reason = f"it does what a formula cannot ({type(failure).__name__}: {failure})"
    return TraceError(f"{name} cannot be traced{place}: {reason}. Or leave out compile=True")


def trace(
    name: str,
    function: Any,
    size: int,
    args: tuple[Any, ...],
    parameters: Parameters,
) -> Trace:
    """Trace function(t, y, *args) for a state of this size.

    An argument whose value the function needs, as for a branch or a length, is frozen.
    """
    attempt = _Attempt(getattr(function, "py_func", function), size, args, parameters)
    if attempt.failure is None:
        return attempt.trace
    while (attempt := _Attempt(_with_stand_ins(function), size, args, parameters)).failure:
        unfrozen = {place for place, shape in enumerate(parameters.shapes) if shape is not None}
        if not unfrozen:
            raise _explanation(name, attempt.failure) from attempt.failure
        parameters = parameters.freezing(attempt.blame or unfrozen)
    return attempt.trace
