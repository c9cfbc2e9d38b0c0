"""The statements that a function has made of its symbols."""

import re
from typing import NoReturn

from ..errors import LimitError, TraceError

_MOST_OPERATIONS = 1_000_000
_NAME = re.compile(r"\b(?:[vpy]\d+|t)\b")


class Tape:
    """Statement k defines vk, from t, the state yi, the parameters pj and earlier names."""

    def __init__(self) -> None:
        self.expressions: list[str] = []
        self.open, self._room = True, _MOST_OPERATIONS
        # The first refusal, since the function may catch it, and the name whose value was wanted.
        self.failure: TraceError | None = None
        self.wanted: str | None = None

    def define(self, expression: str) -> str:
        expressions = self.expressions
        if not self.open:
            self.refuse("it uses a value that it has kept from an earlier call")
        number = len(expressions)
        if number >= self._room:
            self.count_terms(1)
        expressions.append(expression)
        return f"v{number}"

    def count_terms(self, count: int) -> None:
        """Allow for the terms of a sum that is one statement."""
        self._room -= count
        if len(self.expressions) > self._room:
            raise LimitError(
                f"the function takes more than {_MOST_OPERATIONS:,} operations on single numbers, "
                "which is too many to trace; leave out compile=True"
            )

    def refuse(self, reason: str, wanted: str | None = None) -> NoReturn:
        error = TraceError(reason)
        if self.failure is None:
            self.failure, self.wanted = error, wanted
        raise error

    def inputs_of(self, name: str) -> set[str]:
        """Those of t, the state and the parameters that a name depends on."""
        seen, unvisited = {name}, [name]
        while unvisited:
            if (name := unvisited.pop()).startswith("v"):
                new = set(_NAME.findall(self.expressions[int(name[1:])])) - seen
                seen |= new
                unvisited += new
        return {name for name in seen if not name.startswith("v")}
