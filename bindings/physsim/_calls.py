"""Calls into C, turning failures and the exceptions of callbacks into Python exceptions.

A signal handler may raise after any call, so the `finally` blocks here make none.
"""

import ctypes
import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, starmap
from typing import Any, TypeVar

from ._callbacks import Callback
from ._declarations import CONSTANTS, converted
from ._library import error_for, library
from ._trap import pending, this_thread, worker_errors
from ._unraisable import install_hook, reachable_by_thread
from .errors import ArgumentError, CallbackError, Error

_Result = TypeVar("_Result")
_STOPPED = CONSTANTS["PS_STOPPED"]


def _checked(name: str, status: int) -> int:
    if status < 0:
        raise error_for(status)
    if status == _STOPPED:
        raise CallbackError(f"{name} stopped early, although no callback asked it to")
    return status


def call(name: str, *arguments: Any) -> int:
    """Call a C function that returns a status. If it may run a callback, do so within `guarded`."""
    try:
        status: int = getattr(library, name)(*converted(name, arguments))
    except ctypes.ArgumentError as error:
        raise ArgumentError(f"{name}: {error}") from None
    return _checked(name, status) if status else 0


def call_then(then: Callable[[], object], name: str, *arguments: Any) -> int:
    """`call`, and if C accepts it `then`, whatever a signal handler raises in between.

    `then` must be a built-in function, or safe to repeat.
    """
    statuses: list[int] = []
    done: list[object] = []
    try:
        # No signal handler runs between a built-in function's return and `extend`'s keeping it.
        statuses.extend(starmap(getattr(library, name), [converted(name, arguments)]))
        status = _checked(name, statuses[0])
        done.extend(starmap(then, [()]))
    except ctypes.ArgumentError as error:
        raise ArgumentError(f"{name}: {error}") from None
    except BaseException:
        if statuses and statuses[0] >= 0 and not done:
            then()
        raise
    return status


def to_completion(action: Callable[..., _Result], *arguments: Any) -> _Result:
    """Run an action that is safe to repeat, and run it again if a signal handler cuts it short."""
    try:
        return action(*arguments)
    except BaseException as interruption:
        if isinstance(interruption, Error) and interruption.status:  # C has refused it
            raise
        try:
            action(*arguments)
        except Error:
            raise interruption from None
        raise


def _take_worker_error(callbacks: Iterable[Sequence[Callback]]) -> BaseException | None:
    errors = [callback.take_worker_error() for callback in chain(*callbacks)]
    return next((error for error in errors if error is not None), None)


def guarded(
    callbacks: Iterable[Sequence[Callback]], action: Callable[..., _Result], *arguments: Any
) -> _Result:
    """Run an action whose C calls may run these groups of callbacks, or report their progress.

    An exception in a callback, its own or a signal handler's, makes the C call fail, and is raised
    here in place of that failure.
    """
    if Callback.any_compiled:
        install_hook()
    thread, outer = threading.get_ident(), this_thread.caller
    outer_callbacks = reachable_by_thread[thread] if outer is not None else ()
    raised = failure = None
    this_thread.caller, reachable_by_thread[thread] = thread, callbacks
    try:
        result = action(*arguments)
    except BaseException as error:
        failure = error
    finally:
        this_thread.caller, reachable_by_thread[thread] = outer, outer_callbacks
        if outer is None:
            del reachable_by_thread[thread]
        if thread in pending:
            raised = pending[thread]
            del pending[thread]
    try:
        if failure is not None and (raised is None or not isinstance(failure, Error)):
            if raised is not None and raised is not failure:  # a second signal
                failure.__context__ = raised
            raised = failure
        if worker_errors and (on_worker := _take_worker_error(callbacks)) is not None:
            raised = on_worker if raised is None or isinstance(raised, Error) else raised
        if raised is not None:
            raise raised
        return result
    finally:  # or a cycle through this frame would keep a large simulator alive
        raised = failure = on_worker = None
