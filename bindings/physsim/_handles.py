"""The making of C handles, and other long calls that have no simulator to report to."""

import ctypes
import operator
import threading
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ._callbacks import Callback
from ._calls import call, guarded
from ._library import library
from ._progress import REPORT

# A weak reference to the owner of each live handle.
_owners: dict[int, weakref.ref[Any]] = {}


def new_handle(
    owner: object, destroy: Callable[[Any], int]
) -> tuple[ctypes.c_void_p, Callable[[], object]]:
    """A NULL handle for C to fill in, and the function that frees it, at the latest with `owner`.

    That function is made of built-in ones, since a signal handler could run within a finalizer
    written in Python, which would drop its exception. It leaves NULL, since a `__del__` in the same
    cycle of garbage may yet use the owner.
    """
    handle = ctypes.c_void_p()
    steps: tuple[Any, ...] = (
        partial(destroy, handle),
        partial(setattr, handle, "value", None),
        partial(_owners.pop, id(handle)),
    )
    once = partial(next, map(list, [map(operator.call, steps)]))  # its argument is next's default
    _owners[id(handle)] = weakref.ref(owner, once)
    return handle, partial(once, None)


class _ThisThread(threading.local):
    listening = False


_this_thread = _ThisThread()


def _call_listening(name: str, arguments: tuple[Any, ...]) -> int:
    if _this_thread.listening:  # within a callback of another such call
        return call(name, *arguments)
    _this_thread.listening = True
    try:
        library.ps_set_thread_progress(REPORT, None)
        return call(name, *arguments)
    finally:
        _this_thread.listening = False
        library.ps_set_thread_progress(None, None)


def run_on_thread(callbacks: Sequence[Callback], name: str, *arguments: Any) -> int:
    """Call a C function that reports to the thread's progress callback, and may run `callbacks`."""
    return guarded([callbacks], _call_listening, name, arguments)
