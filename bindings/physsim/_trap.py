"""Keeps the exceptions of callbacks for the caller, since ctypes would drop them.

A callback that raises also leaves C with an uninitialised result, so none may. That includes the
exceptions of signal handlers, which Python runs as a function starts, after a call and as a loop
turns. The `try` of a trap covers its function's start, and its `except` has no call and no loop.
"""

import threading
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any


class _ThisThread(threading.local):
    caller: int | None = None  # the thread's id while it is inside a guarded C call


this_thread = _ThisThread()

# The exception that is ending each thread's C call. It is nearly always empty.
pending: dict[int, BaseException] = {}

# Those from the library's own workers, by the function that raised them.
worker_errors: dict[Callable[..., Any], BaseException] = {}


def _trap(body: Callable[..., Any], failure: float | None) -> Callable[..., Any]:
    def trapped(*arguments: Any) -> Any:
        try:
            if pending and this_thread.caller in pending:
                return failure
            return body(*arguments)
        except BaseException as error:
            caller = this_thread.caller
            if caller is not None:
                if caller in pending and pending[caller] is not error:  # a second signal
                    error.__context__ = pending[caller]
                pending[caller] = error
            elif body not in worker_errors:
                worker_errors[body] = error
            return failure

    return trapped


def _with_first_try_from_start(code: CodeType) -> CodeType:
    """No syntax puts a function's first instruction inside a `try`, but its exception table can.

    An entry is four numbers: start, length, handler and stack depth. Each is written six bits to a
    byte, where 0x40 says that more follow and 0x80 begins an entry (CPython's InternalDocs,
    "Exception handling"). A new entry gives all that precedes the first one the same handler.
    """
    table = code.co_exceptiontable
    ends = [place + 1 for place, byte in enumerate(table) if not byte & 0x40]
    before_try = bytes([0x80, table[0] & 0x3F]) + table[ends[1] : ends[3]]
    return code.replace(co_exceptiontable=before_try + table)


_TRAPPED = _with_first_try_from_start(_trap(print, None).__code__)


def trap(body: Callable[..., Any], failure: float | None) -> Callable[..., Any]:
    """A function that returns `failure` to C where `body` would raise, and keeps the exception."""
    return FunctionType(_TRAPPED, globals(), closure=_trap(body, failure).__closure__)
