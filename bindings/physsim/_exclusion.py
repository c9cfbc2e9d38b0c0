"""Lets one call at a time use an object."""

from collections.abc import Callable
from typing import Any, TypeVar

from .errors import BusyError

_Result = TypeVar("_Result")


class Exclusion:
    """A lock would not do: taking or releasing one is a call, after which a signal may raise."""

    def __init__(self, refusal: str) -> None:
        self._refusal = refusal
        self._inside: dict[object, None] = {}

    @property
    def busy(self) -> bool:
        return bool(self._inside)

    def run(self, action: Callable[..., _Result], *arguments: Any) -> _Result:
        inside, this_call = self._inside, object()
        inside[this_call] = None
        try:
            if len(inside) > 1:
                raise BusyError(f"{self._refusal}, on this thread or another")
            return action(*arguments)
        finally:
            del inside[this_call]
