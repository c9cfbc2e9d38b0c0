"""Calls into C, turning failures, callbacks' exceptions and Ctrl-C into Python exceptions."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds 8 us a call for its enums
import ctypes
import threading
from collections.abc import Collection
from types import FrameType
from typing import Any

from ._callbacks import Callback, calling_threads, pending
from ._library import error_for, library
from ._unraisable import watch, watched_threads
from .errors import ArgumentError


def _invoke(name: str, arguments: tuple[Any, ...]) -> int:
    try:
        status: int = getattr(library, name)(*arguments)
    except ctypes.ArgumentError as error:
        raise ArgumentError(f"{name}: {error}") from None
    return status


def call(name: str, *arguments: Any) -> int:
    """Call a C function that returns a status and runs no callbacks."""
    status = _invoke(name, arguments)
    if status < 0:
        raise error_for(status)
    return status


def _defer_interrupts() -> Any:
    """Make Ctrl-C end the C call, and return the handler to put back.

    A KeyboardInterrupt raised as a callback starts, before its `try`, would be lost in ctypes.
    """
    if threading.current_thread() is not threading.main_thread():
        return None
    previous = signal.getsignal(signal.SIGINT)
    if not callable(previous):
        return None

    def handler(number: int, frame: FrameType | None) -> None:
        try:
            previous(number, frame)
        except BaseException as error:
            pending.setdefault(threading.get_ident(), error)

    signal.signal(signal.SIGINT, handler)
    return previous


def call_with_callbacks(callbacks: Collection[Callback], name: str, *arguments: Any) -> int:
    """Call a C function that returns a status and may run these callbacks."""
    thread = threading.get_ident()
    nested = thread in calling_threads
    handler = None if nested else _defer_interrupts()
    calling_threads.add(thread)
    try:
        if any(callback.compiled for callback in callbacks):
            watch(thread)
        status = _invoke(name, arguments)
    finally:
        try:
            if handler is not None:
                signal.signal(signal.SIGINT, handler)
        finally:
            if not nested:
                calling_threads.discard(thread)
                watched_threads.discard(thread)
            raised = pending.pop(thread, None)
    if status >= 0 and raised is None:
        return status
    for callback in callbacks:
        while callback.worker_errors:
            from_worker = callback.worker_errors.pop()
            raised = from_worker if raised is None else raised
    raise error_for(status) if raised is None else raised
