"""What the three simulators share: the handle's life, long calls, threads and checkpoints."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from ._arrays import as_count
from ._callbacks import Callback
from ._calls import call, call_then, guarded, to_completion
from ._declarations import converted
from ._exclusion import Exclusion
from ._files import write_atomically
from ._handles import new_handle, run_on_thread
from ._library import library
from ._progress import REPORT, Progress, listeners, reporter
from .errors import ArgumentError

_Result = TypeVar("_Result")

# The name of a C function, and its arguments after the handle.
Call = tuple[Any, ...]


class Simulator:
    """Owns a C handle, and lets one call at a time use it."""

    _prefix: ClassVar[str]  # such as "ps_ode"
    _set_up: Callable[..., None]  # in the simulators that have a shape
    _creation_reports: ClassVar[bool] = False  # to the progress callback of the thread

    def _create(self, name: str, *arguments: Any, callbacks: Sequence[Callback] = ()) -> None:
        """Make the handle with the C function `name`. It keeps `callbacks` alive."""
        self._exclusion = Exclusion(f"this {type(self).__name__} is inside another call")
        # Everything that C may call, by what it is used for. `_hand_over` adds to it.
        self._slots: dict[Hashable, Sequence[Callback]] = {"created with": callbacks}
        self._handle, self._destroy = new_handle(self, getattr(library, f"{self._prefix}_destroy"))
        create = partial(run_on_thread, callbacks) if self._creation_reports else call
        create(name, ctypes.byref(self._handle), *arguments)
        call(f"{self._prefix}_set_progress", self._handle, REPORT, id(self))

    @classmethod
    def _from_settings(cls, *settings: Any) -> Self:
        """A new simulator, from the arguments of its `_set_up`. Pickles name this method."""
        simulator = cls.__new__(cls)
        simulator._set_up(*settings)
        return simulator

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name: str) -> Any:
            """Finish a deferred unpickling: see shape/_deferred.py."""
            if deferred := vars(self).get("_deferred"):
                settings, state = deferred
                try:
                    del self._deferred
                    self._set_up(*settings)
                    self.__setstate__(state)
                except BaseException:
                    self.__dict__ = {"_deferred": deferred}
                    raise
            return object.__getattribute__(self, name)

    def _exclusively(self, action: Callable[..., _Result], *arguments: Any) -> _Result:
        result: _Result = self._exclusion.run(self._unless_closed, action, arguments)
        return result

    def _unless_closed(self, action: Callable[..., _Result], arguments: tuple[Any, ...]) -> _Result:
        if not self._handle:
            raise ArgumentError(f"this {type(self).__name__} is closed")
        return action(*arguments)

    def _value(self, name: str, *arguments: Any) -> Any:
        """Call a C function that returns a plain value."""
        return self._exclusively(
            getattr(library, name), *converted(name, (self._handle, *arguments))
        )

    def _call(self, name: str, *arguments: Any) -> int:
        """Call a C function that returns a status and runs no callback, not even progress."""
        return self._exclusively(call, name, self._handle, *arguments)

    def _callbacks(self) -> list[Callback]:
        return list(chain(*self._slots.values()))

    def _guarded(self, action: Callable[..., _Result], *arguments: Any) -> _Result:
        """Run an action that may reach the handle's callbacks, and that is safe to repeat.

        If a signal handler cuts it short it runs again, so whatever C has accepted is recorded.
        """
        groups = self._slots.values()
        result: _Result = self._exclusively(guarded, groups, to_completion, action, *arguments)
        return result

    def _run(
        self,
        name: str,
        *arguments: Any,
        progress: Progress = False,
        callbacks: Sequence[Callback] = (),
        then: Callable[[], object] | None = None,
    ) -> int:
        """Call a C function that may run callbacks: those of the handle, and `callbacks`.

        If it succeeds, `then` records the change. See `call_then`.
        """
        reachable = [*self._slots.values(), callbacks] if callbacks else self._slots.values()
        if progress is False and then is None:  # the usual case, kept quick
            return int(self._exclusively(guarded, reachable, call, name, self._handle, *arguments))

        def run(listener: Callable[[float], object] | None) -> int:
            key = id(self)
            listeners[key] = listener
            try:
                if then:
                    return call_then(then, name, self._handle, *arguments)
                return call(name, self._handle, *arguments)
            finally:
                del listeners[key]

        with reporter(progress, type(self).__name__) as listener:
            return int(self._exclusively(guarded, reachable, run, listener))

    def _hand_over(self, slot: Hashable, callbacks: Sequence[Callback], *calls: Call) -> None:
        """Within `_guarded`, make the C calls that replace a slot's callbacks with these.

        The old and the new all stay alive until the last call has succeeded.
        """
        self._slots[slot] = [*self._slots.get(slot, ()), *callbacks]
        for name, *arguments in calls:
            call(name, self._handle, *arguments)
        if callbacks:
            self._slots[slot] = callbacks
        else:
            del self._slots[slot]

    def _unavailable(self) -> str | None:
        """Why a repr cannot read the handle now, if it cannot."""
        return "closed" if self.closed else "busy" if self._exclusion.busy else None

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return not self._handle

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
        """The number of threads. Assign 0 to use all available cores."""
        return int(self._value(f"{self._prefix}_threads"))

    @threads.setter
    def threads(self, count: int) -> None:
        self._call(f"{self._prefix}_set_threads", as_count("threads", count))

    def _transfer(self, name: str, *arguments: Any) -> None:
        """Save or restore, which report to the progress callback of the thread."""
        self._exclusively(run_on_thread, self._callbacks(), name, self._handle, *arguments)

    def checkpoint(self) -> bytes:
        """The state as bytes, for `restore`. physsim-checkpoint(5) gives the format."""
        size = ctypes.c_size_t()
        self._transfer(f"{self._prefix}_save", 0, None, ctypes.byref(size))
        data = bytes(size.value)  # nothing else has seen it yet, so C may fill it in
        self._transfer(f"{self._prefix}_save", len(data), data, ctypes.byref(size))
        return data[: size.value]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint. After a crash or on a full disk, the previous file is intact."""
        write_atomically(path, self.checkpoint())

    def restore(self, source: str | os.PathLike[str] | bytes) -> None:
        """Load a checkpoint of a simulator with the same set-up, from a path or from bytes."""
        data = Path(source).read_bytes() if isinstance(source, str | os.PathLike) else source
        if not isinstance(data, bytes | bytearray | memoryview):
            raise ArgumentError(f"source must be a path or bytes, not {type(source).__name__}")
        data = bytes(data)
        self._transfer(f"{self._prefix}_restore", len(data), data)
