"""Calls libphyssim's public C functions, with no Python wrapper's copies in the way."""

import ctypes
import weakref
from typing import Any

from physsim._calls import call
from physsim._declarations import CONSTANTS as CONSTANTS
from physsim._library import library


class Handle:
    """Owns a `ps_<kind>_t`, made by `ps_<kind>_<constructor>`."""

    def __init__(self, kind: str, constructor: str, *arguments: Any) -> None:
        self._prefix = f"ps_{kind}_"
        self._as_parameter_ = pointer = ctypes.c_void_p()
        call(self._prefix + constructor, ctypes.byref(pointer), *arguments)
        weakref.finalize(self, call, self._prefix + "destroy", pointer)

    def call(self, verb: str, *arguments: Any) -> int:
        """Call a function that returns a status, and raise if it fails."""
        return call(self._prefix + verb, self, *arguments)

    def read(self, noun: str) -> Any:
        """Call a plain reader."""
        return getattr(library, self._prefix + noun)(self)

    def fetch(self, verb: str, scalar: type, *arguments: Any) -> Any:
        """Call a function whose last parameter receives one value."""
        value = scalar()
        self.call(verb, *arguments, ctypes.byref(value))
        return value.value
