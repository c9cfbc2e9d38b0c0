"""Recognises numba cfuncs, ctypes pointers and scipy LowLevelCallables, and checks their types."""

import ctypes
import re
from typing import Any

from ._cfunc_pickles import portable_cfunc
from ._declarations import plain_type, pointee_type
from .errors import ArgumentError


def _is_cfunc(value: Any) -> bool:
    return hasattr(value, "address") and hasattr(value, "ctypes")


def is_compiled(value: Any) -> bool:
    if isinstance(value, tuple):
        return hasattr(value, "signature")  # a LowLevelCallable, which is not callable
    return _is_cfunc(value) or isinstance(value, ctypes._CFuncPtr)  # type: ignore[attr-defined]


def is_function(value: Any) -> bool:
    return callable(value) or is_compiled(value)


def portable(value: Any) -> Any:
    """What to pickle in place of a value, which may be a cfunc."""
    return portable_cfunc(value) if _is_cfunc(value) and hasattr(value, "__wrapped__") else value


def _capsule_field(name: str, capsule: object, *arguments: bytes) -> int | None:
    types = [ctypes.py_object] + [ctypes.c_char_p] * len(arguments)
    function = ctypes.PYFUNCTYPE(ctypes.c_void_p, *types)((name, ctypes.pythonapi))
    address: int | None = function(capsule, *arguments)
    return address


def _matches(found: Any, c_type: str) -> bool:
    """Any pointer may be declared void *; otherwise it must point to the right type."""
    if found is plain_type(c_type):
        return True
    if not (
        c_type.endswith("*") and isinstance(found, type) and issubclass(found, ctypes._Pointer)
    ):
        return False
    return pointee_type(c_type) in (None, found._type_)


def _parse_type(text: str) -> Any:
    """The ctypes type for one of scipy's spellings, or the text itself if it is unknown."""
    text = re.sub(r"\bconst\b", "", text).strip()
    if text.endswith("*"):
        target = _parse_type(text[:-1])
        return ctypes.POINTER(target) if isinstance(target, type) else ctypes.c_void_p
    name = text.replace("unsigned ", "u").replace(" ", "")
    known = getattr(ctypes, f"c_{name}", None) or getattr(ctypes, f"c_{name[:-2]}", text)
    return None if name == "void" else known


def _check(name: str, found: list[Any], expected: list[str]) -> None:
    if len(found) != len(expected) or not all(map(_matches, found, expected)):
        result, *parameters = (getattr(item, "__name__", str(item)) for item in found)
        raise ArgumentError(
            f"{name} must have the C signature {expected[0]} ({', '.join(expected[1:])}), "
            f"not {result} ({', '.join(parameters)})"
        )


def compiled_address(
    name: str, function: Any, signature: list[str]
) -> tuple[int, int | None] | None:
    """A compiled function's address and user pointer, or None for a Python function."""
    if not is_compiled(function):
        return None
    if isinstance(function, tuple):
        declared: str = function.signature  # type: ignore[attr-defined]
        parts = re.split(r"[(,]", declared.rstrip(") "))
        _check(name, [_parse_type(part) for part in parts], signature)
        capsule = tuple.__getitem__(function, 0)
        address = _capsule_field("PyCapsule_GetPointer", capsule, declared.encode())
        return address or 0, _capsule_field("PyCapsule_GetContext", capsule)
    if _is_cfunc(function):
        function = function.ctypes
    _check(name, [function.restype, *(function.argtypes or ())], signature)
    address = ctypes.cast(function, ctypes.c_void_p).value
    if not address:
        raise ArgumentError(f"{name} is a NULL function pointer")
    return address, None
