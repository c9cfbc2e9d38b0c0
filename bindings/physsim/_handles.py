"""The making of C handles, and other long calls that have no simulator to report to."""

import ctypes
import threading
import weakref
from collections.abc import Callable, Collection
from typing import Any

from ._callbacks import Callback
from ._calls import call, guarded
from ._library import library


def _release(destroy: Callable[[Any], int], handle: ctypes.c_void_p) -> None:
    """Leave NULL, since a `__del__` in the same cycle of garbage may yet use the owner."""
    address, handle.value = handle.value, None
    destroy(address)


def new_handle(
    owner: object, destroy: Callable[[Any], int]
) -> tuple[ctypes.c_void_p, "weakref.finalize[..., Any]"]:
    """A NULL handle for C to fill in, and its finalizer, which is thus never set too late."""
    handle = ctypes.c_void_p()
    finalizer = weakref.finalize(owner, _release, destroy, handle)
    finalizer.atexit = False  # a daemon thread may still be inside a call
    return handle, finalizer


class _ThisThread(threading.local):
    listening = False


_this_thread = _ThisThread()

# Python notices Ctrl-C only while it runs Python code, and the trap around this then stops C.
_LISTEN = Callback("progress", "ps_progress_fn", lambda _fraction, _user: 0, lambda same: same)


def _call_listening(name: str, arguments: tuple[Any, ...]) -> int:
    if _this_thread.listening:  # within a callback of another such call
        return call(name, *arguments)
    _this_thread.listening = True
    library.ps_set_thread_progress(_LISTEN, None)
    try:
        return call(name, *arguments)
    finally:
        library.ps_set_thread_progress(None, None)
        _this_thread.listening = False


def run_on_thread(callbacks: Collection[Callback], name: str, *arguments: Any) -> int:
    """Call a C function that reports to the thread's progress callback, and may run `callbacks`."""
    return guarded(callbacks, _call_listening, name, arguments)
