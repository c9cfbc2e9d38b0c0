"""Rods, floors, ceilings, loads and probes."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from .._arrays import as_float, as_pair
from .._callbacks import Callback
from .._compiled import is_function, portable
from .._declarations import CONSTANTS, ENUMS
from .._simulator import Call
from ..errors import Error
from . import _grid
from ._functions import Profile, Signal, Sinusoid, signal_callback

if TYPE_CHECKING:
    from ._membrane import Membrane

_KINDS = {
    value: name.removeprefix("PS_ATTACHMENT_").lower()
    for name, value in ENUMS["ps_attachment_t"].items()
}
RODS = {
    "up": CONSTANTS["PS_ATTACHMENT_ROD_BELOW"],
    "down": CONSTANTS["PS_ATTACHMENT_ROD_ABOVE"],
    "both": CONSTANTS["PS_ATTACHMENT_ROD_HOLDING"],
}

_Checked = float | Sinusoid | Callback


def check_signal(name: str, signal: Signal) -> _Checked:
    if isinstance(signal, Sinusoid):
        return signal
    return signal_callback(name, signal) if is_function(signal) else as_float(name, signal)


def _signal_call(number: int, signal: _Checked) -> Call:
    if isinstance(signal, Callback):
        return "ps_membrane_set_signal", number, signal, signal.user
    if isinstance(signal, Sinusoid):
        wave = signal.offset, signal.amplitude, signal.omega, signal.phase
        return "ps_membrane_set_sinusoid", number, *wave
    return "ps_membrane_set_constant", number, signal


@dataclass(frozen=True, repr=False)
class Attachment:
    """A rod, floor, ceiling, load or probe, as the `add_` methods of `Membrane` return it.

    Attributes:
        membrane: The membrane that it belongs to.
        id: Its number in that membrane.
    """

    membrane: Membrane
    id: int

    def _property(self, name: str) -> float:
        key = CONSTANTS[f"PS_PROPERTY_{name}"]
        return self.membrane._number("ps_membrane_get_property", self.id, key)

    @property
    def kind(self) -> str:
        """What it is, as a string.

        One of "rod_below", "rod_above", "rod_holding", "floor", "ceiling", "force", "pressure",
        "probe" and "mallet".
        """
        return _KINDS[int(self._property("KIND"))]

    @property
    def position(self) -> tuple[float, float]:
        """The point (x, y) of a rod, a force, a probe or a mallet."""
        return self._property("X"), self._property("Y")

    @property
    def radius(self) -> float:
        """The radius of a rod, a force or a mallet."""
        return self._property("RADIUS")

    @property
    def value(self) -> float:
        """Its signal now: a height, a force or a pressure. For a probe, the membrane's height."""
        return self._property("VALUE")

    @property
    def force(self) -> float:
        """The upward force of a rod, floor, ceiling or mallet on the membrane in the last step."""
        return self._property("FORCE")

    @property
    def impulse(self) -> float:
        """The integral of `force` over time."""
        return self._property("IMPULSE")

    def follow(self, signal: Signal) -> None:
        """From now on, take the value from a number, a Sinusoid or a function of time."""
        checked = check_signal("signal", signal)
        self.membrane._guarded(hand_over_signal, self.membrane, self.id, checked)

    def move(self, position: ArrayLike) -> None:
        """Put a rod, a force, a probe or a mallet somewhere else."""
        self.membrane._run("ps_membrane_move", self.id, *as_pair("position", position))

    def remove(self) -> None:
        """Take it off the membrane."""
        removal = "ps_membrane_remove", self.id
        self.membrane._guarded(self.membrane._hand_over, ("signal", self.id), [], removal)

    def __repr__(self) -> str:
        try:
            placed = self.kind not in ("floor", "ceiling", "pressure")
            where = " at ({:g}, {:g})".format(*self.position) if placed else ""
            return f"<Attachment {self.id}: {self.kind}{where}>"
        except Error:
            return f"<Attachment {self.id}>"


def hand_over_signal(membrane: Membrane, number: int, signal: _Checked) -> None:
    callbacks = [signal] if isinstance(signal, Callback) else []
    membrane._hand_over(("signal", number), callbacks, _signal_call(number, signal))


def add_driven(
    membrane: Membrane, name: str, before: tuple[Any, ...], signal: _Checked, *after: Any
) -> Attachment:
    """Call an `add` function with the arguments `before`, the signal's first value, and `after`."""
    number, start = ctypes.c_uint64(), signal if isinstance(signal, float) else 0.0
    membrane._run(
        name,
        *(*before, start, *after, ctypes.byref(number)),
        callbacks=[item for item in after if isinstance(item, Callback)],
        then=lambda: hand_over_signal(membrane, number.value, signal),
    )
    return Attachment(membrane, number.value)


def add_surface(
    membrane: Membrane, name: str, signal: _Checked, label: str, profile: Profile | None
) -> Attachment:
    if profile is None:
        return add_driven(membrane, name, (), signal, None, None)
    callback = _grid.as_profile_callback(membrane, label, profile)
    return add_driven(membrane, name, (), signal, callback, callback.user)


def signal_functions(membrane: Membrane) -> dict[int, Any]:
    """The functions in use, by id, for a pickle. A restore may have left others behind."""
    return {
        item.id: portable(membrane._slots["signal", item.id][0].function)
        for item in membrane.attachments
        if membrane._slots.get(("signal", item.id)) and item._property("HAS_CALLBACK")
    }
