"""Tells the kinds of callback apart, and lets a numba cfunc be pickled."""

import ctypes
import pkgutil
from contextlib import suppress
from typing import Any


def _is_cfunc(value: Any) -> bool:
    return hasattr(value, "address") and hasattr(value, "ctypes")


def is_compiled(value: Any) -> bool:
    if isinstance(value, tuple):
        return hasattr(value, "signature")  # a LowLevelCallable, which is not callable
    return _is_cfunc(value) or isinstance(value, ctypes._CFuncPtr)  # type: ignore[attr-defined]


def is_function(value: Any) -> bool:
    return callable(value) or is_compiled(value)


class _Name(str):
    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (str(self),)


def portable(value: Any) -> Any:
    """What to pickle in place of a value. A cfunc goes by name, as a plain function does."""
    if _is_cfunc(value) and hasattr(value, "__wrapped__"):
        name = f"{value.__wrapped__.__module__}:{value.__wrapped__.__qualname__}"
        with suppress(ValueError, ImportError, AttributeError):
            if pkgutil.resolve_name(name) is value:
                return _Name(name)
    return value
