"""Pickles numba's cfuncs, which do not pickle by themselves."""

import os
import pickle
import pkgutil
import re
import sys
import weakref
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .errors import ArgumentError

# What differs between two compilations of one function: symbols, and the texts of exceptions.
_SYMBOL_OR_TEXT = re.compile(r'[@%]"[^"]*"|[@%][\w.$]+|^.*\bx i8\].*$|^[;\w.$]+:.*$|^;.*$', re.M)

_sources: "weakref.WeakKeyDictionary[Any, bytes | str]" = weakref.WeakKeyDictionary()


@lru_cache(maxsize=32)  # each task of a sweep brings the same source
def _compile(source: bytes) -> Any:
    import numba

    dispatcher, signature, options = pickle.loads(source)
    return numba.cfunc(signature, **options)(dispatcher.py_func)


def _instructions(cfunc: Any) -> list[str]:
    return sorted(_SYMBOL_OR_TEXT.sub("", cfunc.inspect_llvm()).split())


def _source_of(cfunc: Any) -> bytes | str:
    """What `_compile` makes an equal function from, or the reason that there is none."""
    import numba

    try:
        options = dict(cfunc._compiler.targetoptions)
        source = pickle.dumps((numba.njit(cfunc.__wrapped__), cfunc._sig, options))
        twin = _compile(source)
    except (pickle.PicklingError, TypeError, ValueError, numba.NumbaError) as error:
        return f"what it refers to cannot be pickled ({error})"
    if _instructions(twin) != _instructions(cfunc):
        return "a value that it refers to has changed since it was compiled"
    return source


def _find(name: str) -> Any:
    with suppress(ValueError, ImportError, AttributeError):
        return pkgutil.resolve_name(name)
    return None


@dataclass(frozen=True)
class _Reduced:
    how: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.how


def portable_cfunc(cfunc: Any) -> Any:
    """What to pickle in place of a cfunc.

    One in a module goes by name, as a plain function does. One from a notebook, a script or within
    a function has no name that another process can look up, and goes as source.
    """
    function = cfunc.__wrapped__
    name = f"{function.__module__}:{function.__qualname__}"
    named = _find(name) is cfunc
    if named and function.__module__ != "__main__":
        return _Reduced((pkgutil.resolve_name, (name,)))
    if cfunc not in _sources:
        _sources[cfunc] = _source_of(cfunc)
    source = _sources[cfunc]
    if isinstance(source, bytes):
        return _Reduced((_compile, (source,)))
    script = getattr(sys.modules["__main__"], "__file__", "")  # which a process pool runs again
    if named and os.path.isfile(script):
        return _Reduced((pkgutil.resolve_name, (name,)))
    raise ArgumentError(
        f"the cfunc {function.__name__} cannot be sent to another process: {source}. Define it "
        "again, or in a module that every process can import"
    )
