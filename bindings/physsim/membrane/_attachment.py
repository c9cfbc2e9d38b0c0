"""Rods, floors, ceilings, loads and probes."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_float, as_pair, choose
from .._callbacks import Callback
from .._compiled import is_function, portable
from .._declarations import CONSTANTS, ENUMS
from .._simulator import Call
from ..errors import Error
from ._functions import Profile, Signal, Sinusoid, signal_callback
from ._parameters import TunableMembrane

_KINDS = {
    value: name.removeprefix("PS_ATTACHMENT_").lower()
    for name, value in ENUMS["ps_attachment_t"].items()
}
_RODS = {
    "up": CONSTANTS["PS_ATTACHMENT_ROD_BELOW"],
    "down": CONSTANTS["PS_ATTACHMENT_ROD_ABOVE"],
    "both": CONSTANTS["PS_ATTACHMENT_ROD_HOLDING"],
}

_Checked = float | Sinusoid | Callback


def _check_signal(name: str, signal: Signal) -> _Checked:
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
    """Something attached to a membrane, as its `add_` methods return it."""

    membrane: "FittedMembrane"
    id: int

    def _property(self, name: str) -> float:
        key = CONSTANTS[f"PS_PROPERTY_{name}"]
        return self.membrane._number("ps_membrane_get_property", self.id, key)

    @property
    def kind(self) -> str:
        """rod_below, rod_above, rod_holding, floor, ceiling, force, pressure or probe."""
        return _KINDS[int(self._property("KIND"))]

    @property
    def position(self) -> tuple[float, float]:
        """Of a rod, a force or a probe."""
        return self._property("X"), self._property("Y")

    @property
    def radius(self) -> float:
        """Of a rod or a force."""
        return self._property("RADIUS")

    @property
    def value(self) -> float:
        """Its signal now: a height, a force or a pressure. For a probe, the membrane's height."""
        return self._property("VALUE")

    @property
    def force(self) -> float:
        """What a rod, floor or ceiling exerted on the membrane in the last step, upward."""
        return self._property("FORCE")

    @property
    def impulse(self) -> float:
        """The integral of `force` over time."""
        return self._property("IMPULSE")

    def follow(self, signal: Signal) -> None:
        """From now on, take the value from a number, a Sinusoid or a function of time."""
        checked = _check_signal("signal", signal)
        self.membrane._guarded(self.membrane._hand_over_signal, self.id, checked)

    def move(self, position: ArrayLike) -> None:
        """Put a rod, a force or a probe somewhere else."""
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


class FittedMembrane(TunableMembrane):
    """Attachments can be added, moved and removed at any time between steps."""

    def _hand_over_signal(self, number: int, signal: _Checked) -> None:
        callbacks = [signal] if isinstance(signal, Callback) else []
        self._hand_over(("signal", number), callbacks, _signal_call(number, signal))

    def _add_driven(
        self, name: str, before: tuple[Any, ...], signal: _Checked, *after: Any
    ) -> Attachment:
        """Call an `add` function whose arguments have the signal's first value in their midst."""
        number, start = ctypes.c_uint64(), signal if isinstance(signal, float) else 0.0
        self._run(
            name,
            *(*before, start, *after, ctypes.byref(number)),
            callbacks=[item for item in after if isinstance(item, Callback)],
            then=lambda: self._hand_over_signal(number.value, signal),
        )
        return Attachment(self, number.value)

    def _add_surface(
        self, name: str, signal: _Checked, label: str, profile: Profile | None
    ) -> Attachment:
        if profile is None:
            return self._add_driven(name, (), signal, None, None)
        callback = self._profile(label, profile)
        return self._add_driven(name, (), signal, callback, callback.user)

    def add_rod(
        self, position: ArrayLike, height: Signal = 0.0, radius: float = 0.0, pushes: str = "up"
    ) -> Attachment:
        """A flat-ended rod that pushes "up", "down" or "both" ways, holding the membrane.

        `height` is a number, a Sinusoid or a function of time. Radius 0 gives a one-node rod,
        whose effect depends on the spacing.
        """
        kind = choose("pushes", pushes, _RODS)
        place = kind, *as_pair("position", position), as_float("radius", radius)
        return self._add_driven("ps_membrane_add_rod", place, _check_signal("height", height))

    def add_floor(self, height: Signal = 0.0, relief: Profile | None = None) -> Attachment:
        """A surface below, at height(t) + relief(x, y). The relief may also be an array."""
        signal = _check_signal("height", height)
        return self._add_surface("ps_membrane_add_floor", signal, "relief", relief)

    def add_ceiling(self, height: Signal = 0.0, relief: Profile | None = None) -> Attachment:
        """A surface above, at height(t) + relief(x, y). The relief may also be an array."""
        signal = _check_signal("height", height)
        return self._add_surface("ps_membrane_add_ceiling", signal, "relief", relief)

    def add_force(
        self, position: ArrayLike, force: Signal = 0.0, radius: float = 0.0
    ) -> Attachment:
        """An upward force, spread over a disc."""
        place = *as_pair("position", position), as_float("radius", radius)
        return self._add_driven("ps_membrane_add_force", place, _check_signal("force", force))

    def add_pressure(self, amplitude: Signal, profile: Profile | None = None) -> Attachment:
        """An upward pressure of amplitude(t) * profile(x, y), by default uniform."""
        signal = _check_signal("amplitude", amplitude)
        return self._add_surface("ps_membrane_add_pressure", signal, "profile", profile)

    def add_probe(self, position: ArrayLike) -> Attachment:
        """A point whose height `record` can follow at every step."""
        number = ctypes.c_uint64()
        self._run("ps_membrane_add_probe", *as_pair("position", position), ctypes.byref(number))
        return Attachment(self, number.value)

    @property
    def attachments(self) -> list[Attachment]:
        """All of them, oldest first."""
        count = ctypes.c_size_t()
        self._call("ps_membrane_get_attachments", 0, None, ctypes.byref(count))
        numbers = np.empty(count.value, np.uint64)
        self._call("ps_membrane_get_attachments", numbers.size, numbers, ctypes.byref(count))
        return [Attachment(self, int(number)) for number in numbers[: count.value]]

    def _signal_functions(self) -> dict[int, Any]:
        """The functions in use, by id, for a pickle. A restore may have left others behind."""
        return {
            item.id: portable(self._slots["signal", item.id][0].function)
            for item in self.attachments
            if self._slots.get(("signal", item.id)) and item._property("HAS_CALLBACK")
        }
