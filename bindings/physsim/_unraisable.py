"""Recovers the exceptions of numba cfuncs and ctypes pointers.

Such a function that raises looks to C like one that succeeded, and its exception goes only to
`sys.unraisablehook`. From there it is passed to the call, which stops at its next progress report.
"""

import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from ._callbacks import Callback
from ._trap import pending, this_thread

# The callbacks that C may run, for each thread that is inside a guarded call.
reachable_by_thread: dict[int, Iterable[Sequence[Callback]]] = {}


def _possible_owners(is_worker: bool) -> list[int]:
    """A worker thread cannot tell which call it serves, so the exception goes to each of them."""
    return [
        thread
        for thread, groups in reachable_by_thread.copy().items()
        if (is_worker or thread == threading.get_ident())
        and any(callback.compiled for callback in chain(*groups))
    ]


class _Hook:
    def __init__(self, previous: Callable[[Any], object]) -> None:
        self.previous = previous

    def __call__(self, report: Any) -> None:
        from_numba = isinstance(report.object, str) and report.object.startswith("<numba.")
        from_ctypes = "ctypes callback" in (report.err_msg or "")
        owners = _possible_owners(sys._getframe().f_back is None and this_thread.caller is None)
        if not (owners and (from_numba or from_ctypes)):
            self.previous(report)
            return
        for owner in owners:
            pending.setdefault(owner, report.exc_value)


def install_hook() -> None:
    """The hook stays in place, and passes on whatever is not from a callback of ours."""
    if not isinstance(sys.unraisablehook, _Hook):
        sys.unraisablehook = _Hook(sys.unraisablehook)
