"""Recovers the exceptions of numba cfuncs and ctypes pointers.

Such a function that raises looks to C like one that succeeded, and its exception goes only to
`sys.unraisablehook`. From there it is passed to the call, which stops at its next progress report.
"""

import sys
import threading
from collections.abc import Callable
from typing import Any

from ._callbacks import calling_threads, pending

# The threads that are inside a C call with compiled callbacks.
watched_threads: set[int] = set()


class _Hook:
    def __init__(self, previous: Callable[[Any], object]) -> None:
        self.previous = previous

    def __call__(self, report: Any) -> None:
        from_numba = isinstance(report.object, str) and report.object.startswith("<numba.")
        from_ctypes = "ctypes callback" in (report.err_msg or "")
        thread = threading.get_ident()
        # A worker of the library cannot tell whose it is, so every candidate fails.
        is_worker = sys._getframe().f_back is None and thread not in calling_threads
        owners = watched_threads.copy() if is_worker else watched_threads & {thread}
        if not (owners and (from_numba or from_ctypes)):
            self.previous(report)
            return
        for owner in owners:
            pending.setdefault(owner, report.exc_value)


def watch(thread: int) -> None:
    """The hook stays in place, and passes on whatever is not from a callback of ours."""
    if not isinstance(sys.unraisablehook, _Hook):
        sys.unraisablehook = _Hook(sys.unraisablehook)
    watched_threads.add(thread)
