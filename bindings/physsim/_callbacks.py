"""Hands Python functions and compiled functions to C."""

import ctypes
import math
from collections.abc import Callable
from functools import cache
from typing import Any

from ._compiled import compiled_address
from ._declarations import CALLBACKS, plain_type
from ._trap import trap, worker_errors
from .errors import ArgumentError

# Takes the user's function, and gives one with the C parameters (pointers as addresses).
Adapter = Callable[[Any], Callable[..., Any]]

_FAILURES = {"int": -1, "double": math.nan, "void": None}


@cache
def _function_type(typedef: str) -> Any:
    return ctypes.CFUNCTYPE(*map(plain_type, CALLBACKS[typedef]))


class Callback:
    """A C function pointer of the type `typedef`. It must outlive C's use of it.

    It can be passed straight to a C function, with `user` as the user pointer.
    """

    any_compiled = False  # in this process so far

    def __init__(self, name: str, typedef: str, function: Any, adapter: Adapter) -> None:
        self.function = function
        compiled = compiled_address(name, function, CALLBACKS[typedef])
        self.compiled = compiled is not None
        if self.compiled:
            Callback.any_compiled = True
        self.address, self.user = compiled or (self._wrap(name, typedef, adapter), None)
        self._as_parameter_ = ctypes.c_void_p(self.address)

    def _wrap(self, name: str, typedef: str, adapter: Adapter) -> int:
        if not callable(self.function):
            raise ArgumentError(f"{name} must be callable, not {type(self.function).__name__}")
        self._body = adapter(self.function)
        self._pointer = _function_type(typedef)(trap(self._body, _FAILURES[CALLBACKS[typedef][0]]))
        return ctypes.c_void_p.from_buffer(self._pointer).value or 0  # cast() would make a cycle

    def take_worker_error(self) -> BaseException | None:
        """What the function has raised on one of the library's own threads."""
        return None if self.compiled else worker_errors.pop(self._body, None)
