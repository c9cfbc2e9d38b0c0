"""How a shape was made, in a form that pickles however long the chain of operations is."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from .._compiled import is_compiled, portable

# A method of Shape, the places of its operands among the earlier steps, and its other arguments.
Step = tuple[str, tuple[int, ...], tuple[Any, ...]]


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Recipe:
    """It holds no handle, so the shapes that a chain passed through are freed."""

    method: str
    operands: tuple["Recipe", ...]
    arguments: tuple[Any, ...]

    def _in_order(self) -> Iterator["Recipe"]:
        """Each recipe once, after its operands, and without recursion."""
        seen: set[Recipe] = set()
        stack = [(self, False)]
        while stack:
            recipe, expanded = stack.pop()
            if expanded:
                yield recipe
            elif recipe not in seen:
                seen.add(recipe)
                stack.append((recipe, True))
                stack.extend((operand, False) for operand in reversed(recipe.operands))

    def steps(self) -> list[Step]:
        places = {recipe: place for place, recipe in enumerate(self._in_order())}
        return [
            (
                recipe.method,
                tuple(places[item] for item in recipe.operands),
                tuple(map(portable, recipe.arguments)),
            )
            for recipe in places
        ]


def needs_objects(steps: list[Step]) -> bool:
    """Whether a function belongs to an object, which may be unpickled only after the shape is."""
    return any(
        callable(argument) and not (isinstance(argument, FunctionType) or is_compiled(argument))
        for step in steps
        for argument in step[2]
    )


def follow(shape_class: type, steps: list[Step]) -> Any:
    """Make the shape again, keeping each operand only until its last use."""
    last_use = {operand: place for place, step in enumerate(steps) for operand in step[1]}
    shapes: dict[int, Any] = {}
    for place, (method, operands, arguments) in enumerate(steps):
        shapes[place] = getattr(shape_class, method)(*(shapes[i] for i in operands), *arguments)
        for operand in operands:
            if last_use[operand] == place:
                shapes.pop(operand, None)
    return shapes[len(steps) - 1]
