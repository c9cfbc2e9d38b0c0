"""Calls into C, turning failures, callbacks' exceptions and Ctrl-C into Python exceptions."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds 8 us a call for its enums
import ctypes
import threading
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, TypeVar

from ._callbacks import TRAP_CODE, Callback, calling_threads, pending
from ._library import error_for, library
from ._unraisable import watch, watched_threads
from .errors import ArgumentError, Error

_Result = TypeVar("_Result")


def call(name: str, *arguments: Any) -> int:
    """Call a C function that returns a status. If it may run a callback, do so within `guarded`."""
    try:
        status: int = getattr(library, name)(*arguments)
    except ctypes.ArgumentError as error:
        if "KeyboardInterrupt" in str(error):  # it came while ctypes was converting an argument
            raise KeyboardInterrupt from None
        raise ArgumentError(f"{name}: {error}") from None
    if status < 0:
        raise error_for(status)
    return status


def _is_in_callback(frame: FrameType | None) -> bool:
    """Whether an exception raised here would reach a callback's trap before any `guarded`."""
    while frame and frame.f_code is not guarded.__code__:
        frame = frame.f_back
        if frame and frame.f_code is TRAP_CODE:
            return True
    return False


def _defer_interrupts() -> Any:
    """Make Ctrl-C end the C call, and return the handler to put back.

    A KeyboardInterrupt raised as a callback starts, before its `try`, would be lost in ctypes.
    """
    previous = signal.getsignal(signal.SIGINT)
    if not callable(previous):
        return None

    def handler(number: int, frame: FrameType | None) -> None:
        try:
            previous(number, frame)
        except BaseException as error:
            pending.setdefault(threading.get_ident(), error)
            if _is_in_callback(frame):  # which may be slow, or never return
                raise

    try:
        signal.signal(signal.SIGINT, handler)
    except ValueError:  # only the main thread hears signals
        return None
    return previous


def _take_worker_error(callbacks: Collection[Callback]) -> BaseException | None:
    errors = [item.worker_errors.pop() for item in callbacks for _ in item.worker_errors.copy()]
    return errors[0] if errors else None


def guarded(
    callbacks: Collection[Callback], action: Callable[..., _Result], *arguments: Any
) -> _Result:
    """Run an action whose C calls may run `callbacks`, or report their progress.

    Ctrl-C or a callback's exception makes a C call fail at its next callback, and is raised when
    the action is over. It never falls between two of the action's statements, so whatever C has
    accepted, the action can record.
    """
    thread, failure = threading.get_ident(), None
    nested = thread in calling_threads
    handler = None if nested else _defer_interrupts()
    try:
        calling_threads.add(thread)
        for callback in callbacks:
            if callback.compiled:
                watch(thread)
                break
        result = action(*arguments)
    except Error as error:
        failure = error
    finally:
        try:
            if not nested:
                calling_threads.discard(thread)
                watched_threads.discard(thread)
            if handler is not None:
                signal.signal(signal.SIGINT, handler)
        finally:
            raised = pending.pop(thread, None)
    if failure is None and raised is None:
        return result
    try:
        raise next(e for e in (raised, _take_worker_error(callbacks), failure) if e is not None)
    finally:
        del raised, failure  # or a cycle through this frame would keep a large simulator alive
