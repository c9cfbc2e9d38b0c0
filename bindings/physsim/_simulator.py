"""What the three simulators share: the handle's life, long calls, threads and checkpoints."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from ._arrays import as_count
from ._callbacks import Callback
from ._calls import call, call_with_callbacks
from ._files import write_atomically
from ._library import library
from ._progress import Progress, reporter
from .errors import ArgumentError, BusyError

_Result = TypeVar("_Result")


def _report_to(listeners: list[Callable[[float], object]]) -> Callable[[float, int], int]:
    def report(fraction: float, _user: int) -> int:
        for listener in listeners:
            listener(fraction)
        return 0

    return report


class Simulator:
    """Owns a C handle, and lets one call at a time use it."""

    _prefix: ClassVar[str]  # such as "ps_ode"

    def _create(self, name: str, *arguments: Any, callbacks: Iterable[Callback] = ()) -> None:
        """Make the handle with the C function `name`. It keeps `callbacks` alive."""
        self._lock = threading.Lock()
        # Everything that C may call. Store a replacement only after C has accepted it.
        self._callbacks: dict[Hashable, Callback] = {id(item): item for item in callbacks}
        self._handle = ctypes.c_void_p()
        try:
            call_with_callbacks(
                self._callbacks.values(), name, ctypes.byref(self._handle), *arguments
            )
        finally:
            destroy = getattr(library, f"{self._prefix}_destroy")
            self._destroy = weakref.finalize(self, destroy, self._handle)
            self._destroy.atexit = False  # a daemon thread may still be inside a call
        # Always installed: Python notices Ctrl-C only while it runs Python code.
        self._listeners: list[Callable[[float], object]] = []
        self._progress = Callback(
            "progress", "ps_progress_fn", _report_to(self._listeners), lambda report: report
        )
        self._call(f"{self._prefix}_set_progress", self._progress, None)

    def _exclusively(self, action: Callable[[], _Result]) -> _Result:
        if self._lock.locked():
            raise BusyError(
                f"this {type(self).__name__} is inside another call, on this thread or another"
            )
        with self._lock:  # unlike acquire() and try, this leaves no gap for Ctrl-C
            if self.closed:
                raise ArgumentError(f"this {type(self).__name__} is closed")
            return action()

    def _value(self, name: str, *arguments: Any) -> Any:
        """Call a C function that returns a plain value."""
        return self._exclusively(lambda: getattr(library, name)(self._handle, *arguments))

    def _call(self, name: str, *arguments: Any) -> int:
        """Call a C function that returns a status and runs no callback, not even progress."""
        return self._exclusively(lambda: call(name, self._handle, *arguments))

    def _run(
        self,
        name: str,
        *arguments: Any,
        progress: Progress = False,
        callbacks: Iterable[Callback] = (),
    ) -> int:
        """Call a C function that may run callbacks: those of the handle, and `callbacks`."""

        def run(listener: Any = None) -> int:
            self._listeners[:] = [listener] if listener else []
            reachable = [*self._callbacks.values(), *callbacks]
            return call_with_callbacks(reachable, name, self._handle, *arguments)

        def run_and_report() -> int:
            with reporter(progress, type(self).__name__) as listener:
                return run(listener)

        return self._exclusively(run if progress is False else run_and_report)

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return not self._destroy.alive

    def close(self) -> None:
        """Free the memory and the threads now. Arrays already returned stay valid."""
        if not self.closed:
            self._exclusively(self._destroy)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def time(self) -> float:
        """The time that the simulation has reached."""
        return float(self._value(f"{self._prefix}_time"))

    @property
    def threads(self) -> int:
        """The number of threads. Setting 0 asks for all usable cores."""
        return int(self._value(f"{self._prefix}_threads"))

    @threads.setter
    def threads(self, count: int) -> None:
        self._call(f"{self._prefix}_set_threads", as_count("threads", count))

    def checkpoint(self) -> bytes:
        """The state, in the format of physsim-checkpoint(5)."""
        size = ctypes.c_size_t()
        self._run(f"{self._prefix}_save", 0, None, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        self._run(f"{self._prefix}_save", len(buffer), buffer, ctypes.byref(size))
        return buffer.raw[: size.value]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint. A crash or a full disk keeps the file that was there."""
        write_atomically(path, self.checkpoint())

    def restore(self, source: str | os.PathLike[str] | bytes) -> None:
        """Continue from a checkpoint of the same set-up, given as a path or as bytes."""
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
        self._run(f"{self._prefix}_restore", len(data), data)
