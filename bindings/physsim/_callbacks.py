"""Hands Python functions and compiled functions to C."""

import ctypes
import math
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from ._compiled import compiled_address
from ._declarations import CALLBACKS, plain_type
from .errors import ArgumentError

# Takes the user's function, and gives one with the C parameters (pointers as addresses).
Adapter = Callable[[Any], Callable[..., Any]]

# The exception that is ending each thread's C call. It is nearly always empty.
pending: dict[int, BaseException] = {}

# The threads that are inside a C call, as opposed to the library's own workers.
calling_threads: set[int] = set()


@cache
def _function_type(typedef: str) -> Any:
    return ctypes.CFUNCTYPE(*map(plain_type, CALLBACKS[typedef]))


def _trap(
    body: Callable[..., Any], failure: float | None, worker_errors: list[BaseException]
) -> Callable[..., Any]:
    """Keep an exception for the caller and tell C to fail, since ctypes would drop it."""

    def trapped(*arguments: Any) -> Any:
        try:
            if pending and threading.get_ident() in pending:
                return failure
            return body(*arguments)
        except BaseException as error:
            if threading.get_ident() in calling_threads:
                pending.setdefault(threading.get_ident(), error)
            elif not worker_errors:
                worker_errors.append(error)
            return failure

    return trapped


TRAP_CODE = _trap(print, None, []).__code__  # marks the frames of callbacks on the stack


class Callback:
    """A C function pointer of the type `typedef`. It must outlive C's use of it.

    It can be passed straight to a C function, with `user` as the user pointer.
    """

    def __init__(self, name: str, typedef: str, function: Any, adapter: Adapter) -> None:
        self.function = function
        self.worker_errors: list[BaseException] = []
        compiled = compiled_address(name, function, CALLBACKS[typedef])
        self.compiled = compiled is not None
        self.address, self.user = compiled or (self._wrap(name, typedef, adapter), None)
        self._as_parameter_ = ctypes.c_void_p(self.address)

    def _wrap(self, name: str, typedef: str, adapter: Adapter) -> int:
        if not callable(self.function):
            raise ArgumentError(f"{name} must be callable, not {type(self.function).__name__}")
        failure = {"int": -1, "double": math.nan, "void": None}[CALLBACKS[typedef][0]]
        trapped = _trap(adapter(self.function), failure, self.worker_errors)
        self._pointer = _function_type(typedef)(trapped)
        return ctypes.c_void_p.from_buffer(self._pointer).value or 0  # cast() would make a cycle
