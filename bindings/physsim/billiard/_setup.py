"""A billiard's table, forces, wall laws and holes."""

from typing import TYPE_CHECKING, Any

from .._arrays import as_count, as_float, choose
from .._callbacks import Callback
from .._compiled import portable
from .._declarations import CONSTANTS
from .._simulator import Call
from ._laws import Dielectric, Law, RaySplitting, Restitution
from ._reflection import wrap_reflection

if TYPE_CHECKING:
    from ._billiard import Billiard

# A wall, a wall with its other face as (wall,), or None for all walls.
Walls = int | tuple[int] | None

_ALL_WALLS = CONSTANTS["PS_ALL_WALLS"]
_LAWS = {name: CONSTANTS[f"PS_WALL_{name.upper()}"] for name in ("mirror", "absorbing", "diffuse")}
_POLARIZATIONS = {name: CONSTANTS[f"PS_POLARIZATION_{name}"] for name in ("TM", "TE")}


def _wall_number(wall: int | None) -> int:
    return _ALL_WALLS if wall is None else as_count("wall", wall)


class Laws(dict[Walls, Law]):
    """The laws in the order of setting. A pickle replaces cfuncs by name, and a copy keeps them."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ([(walls, portable(law)) for walls, law in self.items()],)


def _wrap(billiard: "Billiard", law: Law, function: Any) -> Callback:
    """Consecutive calls with the same law share one callback."""
    walls, latest = next(reversed(billiard._laws.items()), (None, "mirror"))
    return billiard._slots["law", walls][0] if latest is law else wrap_reflection(function)


def _setter(billiard: "Billiard", law: Law, number: int) -> tuple[Call, list[Callback]]:
    if isinstance(law, str):
        return ("ps_billiard_set_wall_law", number, choose("law", law, _LAWS)), []
    if isinstance(law, Restitution):
        return ("ps_billiard_set_restitution", number, as_float("coefficient", law.coefficient)), []
    if isinstance(law, Dielectric):
        polarization = choose("polarization", law.polarization, _POLARIZATIONS)
        return (
            "ps_billiard_set_dielectric",
            number,
            as_float("index", law.index),
            polarization,
        ), []
    if isinstance(law, RaySplitting):
        name, callback = "ps_billiard_set_ray_splitting", _wrap(billiard, law, law.function)
    else:
        name, callback = "ps_billiard_set_reflection", _wrap(billiard, law, law)
    return (name, number, callback, callback.user), [callback]


def set_wall_law(billiard: "Billiard", law: Law, wall: int | None) -> None:
    number = _wall_number(wall)
    setter, callbacks = _setter(billiard, law, number)
    own = None if wall is None else number

    def install() -> None:
        billiard._hand_over(("law", own), callbacks, setter)
        if own is None:
            forget_laws(billiard)
        billiard._laws.pop(own, None)
        walls = (own,) if own is not None and isinstance(law, Dielectric) else own
        billiard._laws.pop(walls, None)
        billiard._laws[walls] = law

    billiard._guarded(install)


def forget_laws(billiard: "Billiard") -> None:
    """All but the callback of the law that every wall has just been given."""
    billiard._laws.clear()
    for slot in [key for key in billiard._slots if isinstance(key, tuple) and key[1] is not None]:
        del billiard._slots[slot]


def can_transmit(billiard: "Billiard") -> bool:
    return any(isinstance(law, Dielectric | RaySplitting) for law in billiard._laws.values())
