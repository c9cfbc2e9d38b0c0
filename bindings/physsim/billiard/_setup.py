"""A billiard's table, forces, wall laws and holes."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

from .._arrays import as_count, choose
from .._compiled import portable
from .._declarations import CONSTANTS
from .._simulator import Call
from ._reflection import Impact, wrap_reflection

if TYPE_CHECKING:
    from ._billiard import Billiard

Law = str | Callable[[Impact], Any]

_ALL_WALLS = CONSTANTS["PS_ALL_WALLS"]
_LAWS = {name: CONSTANTS[f"PS_WALL_{name.upper()}"] for name in ("mirror", "absorbing", "diffuse")}


def _wall_number(wall: int | None) -> int:
    return _ALL_WALLS if wall is None else as_count("wall", wall)


class Laws(dict[int | None, Law]):
    """The law of each wall. Only a pickle, and not a copy, gives their cfuncs by name."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ([(wall, portable(law)) for wall, law in self.items()],)


def set_wall_law(billiard: "Billiard", law: Law, wall: int | None) -> None:
    number, slot = _wall_number(wall), ("law", id(law))  # walls with one law share a callback
    if isinstance(law, str):
        callbacks = []
        setter: Call = "ps_billiard_set_wall_law", number, choose("law", law, _LAWS)
    else:
        callbacks = [*billiard._slots.get(slot, ())][:1] or [wrap_reflection(law)]
        setter = "ps_billiard_set_reflection", number, callbacks[0], callbacks[0].user

    def install() -> None:
        billiard._hand_over(slot, callbacks, setter)
        if wall is None:
            forget_laws(billiard, keeping=slot)
        billiard._laws[None if wall is None else number] = law

    billiard._guarded(install)


def forget_laws(billiard: "Billiard", keeping: Hashable) -> None:
    billiard._laws.clear()
    for slot in [key for key in billiard._slots if isinstance(key, tuple) and key != keeping]:
        del billiard._slots[slot]
