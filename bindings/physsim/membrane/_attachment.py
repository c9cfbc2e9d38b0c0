"""Rods, floors, ceilings, loads and probes."""

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_float, as_pair, choose
from .._callbacks import Callback
from .._calls import call
from .._declarations import CONSTANTS, ENUMS
from ..errors import Error
from ._functions import Profile, Signal, Sinusoid, is_function, signal_callback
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
        self.membrane._set_signal(self.id, _check_signal("signal", signal))

    def move(self, position: ArrayLike) -> None:
        """Put a rod, a force or a probe somewhere else."""
        self.membrane._run("ps_membrane_move", self.id, *as_pair("position", position))

    def remove(self) -> None:
        """Take it off the membrane."""
        self.membrane._replace_callback("ps_membrane_remove", self.id)

    def __repr__(self) -> str:
        try:
            placed = self.kind not in ("floor", "ceiling", "pressure")
            where = " at ({:g}, {:g})".format(*self.position) if placed else ""
            return f"<Attachment {self.id}: {self.kind}{where}>"
        except Error:
            return f"<Attachment {self.id}>"


class FittedMembrane(TunableMembrane):
    """Attachments can be added, moved and removed at any time between steps."""

    def _replace_callback(
        self, name: str, number: int, *arguments: Any, callback: Callback | None = None
    ) -> None:
        """Call a C function that ends the use of an attachment's callback, or sets a new one."""

        def replace() -> None:
            # Ctrl-C may come just after C takes the new pointer, so hold it beforehand.
            if callback:
                self._callbacks[id(callback)] = callback
            call(name, self._handle, number, *arguments)
            if callback:
                self._callbacks["signal", number] = callback
                del self._callbacks[id(callback)]
            else:
                self._callbacks.pop(("signal", number), None)

        self._exclusively(replace)

    def _set_signal(self, number: int, signal: _Checked) -> None:
        if isinstance(signal, Callback):
            pointers = signal, signal.user
            self._replace_callback("ps_membrane_set_signal", number, *pointers, callback=signal)
        elif isinstance(signal, Sinusoid):
            wave = signal.offset, signal.amplitude, signal.omega, signal.phase
            self._replace_callback("ps_membrane_set_sinusoid", number, *wave)
        else:
            self._replace_callback("ps_membrane_set_constant", number, signal)

    def _add(self, name: str, *arguments: Any, callbacks: Iterable[Callback] = ()) -> Attachment:
        number = ctypes.c_uint64()
        self._run(name, *arguments, ctypes.byref(number), callbacks=callbacks)
        return Attachment(self, number.value)

    def _add_driven(
        self, name: str, before: tuple[Any, ...], signal: _Checked, *after: Any
    ) -> Attachment:
        """Call an `add` function whose arguments have the signal's first value in their midst."""
        callbacks = [item for item in after if isinstance(item, Callback)]
        start = signal if isinstance(signal, float) else 0.0
        attachment = self._add(name, *before, start, *after, callbacks=callbacks)
        self._set_signal(attachment.id, signal)
        return attachment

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
        return self._add("ps_membrane_add_probe", *as_pair("position", position))

    @property
    def attachments(self) -> list[Attachment]:
        """All of them, oldest first."""
        count = ctypes.c_size_t()
        self._call("ps_membrane_get_attachments", 0, None, ctypes.byref(count))
        numbers = np.empty(count.value, np.uint64)
        self._call("ps_membrane_get_attachments", numbers.size, numbers, ctypes.byref(count))
        return [Attachment(self, int(number)) for number in numbers[: count.value]]

    def _signal_functions(self) -> dict[int, Any]:
        """The user's functions that are in use, by id. A restore may have left others behind."""
        return {
            item.id: self._callbacks["signal", item.id].function
            for item in self.attachments
            if ("signal", item.id) in self._callbacks and item._property("HAS_CALLBACK")
        }
