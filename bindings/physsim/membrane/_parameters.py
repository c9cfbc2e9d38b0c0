"""A membrane's physical parameters and its time step."""

import ctypes

from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_float, as_pair, choose, read_only
from .._declarations import CONSTANTS
from ._functions import Profile, is_number
from ._grid import GridMembrane

_DAMPINGS = {
    "centered": CONSTANTS["PS_DAMPING_CENTERED"],
    "backward": CONSTANTS["PS_DAMPING_BACKWARD"],
}


class TunableMembrane(GridMembrane):
    """Each setter acts at the present time, and keeps the height and the velocity."""

    @property
    def tension(self) -> tuple[float, float]:
        """Force per length along x and along y. One number sets both."""
        return self._pair("ps_membrane_get_tension")

    @tension.setter
    def tension(self, tension: ArrayLike) -> None:
        values = as_array("tension", tension)
        pair = as_pair("tension", values if values.ndim else [values, values])
        self._call("ps_membrane_set_tension", *pair)

    @property
    def density(self) -> float:
        """The least mass per area. Assign a number, or an array or f(x, y) to let it vary."""
        return float(self._value("ps_membrane_density"))

    @density.setter
    def density(self, density: Profile) -> None:
        if not is_number("density", density):
            self._set_field("density", density)
        else:
            self._call("ps_membrane_set_density", as_float("density", density))

    @property
    def density_map(self) -> FloatArray:
        """A read-only copy of the mass per area at each node."""
        return read_only(self._get_field("density"))

    @property
    def drag(self) -> float:
        """The k of the force -k u_t per area. Amplitudes decay as exp(-k t / (2 density))."""
        return float(self._value("ps_membrane_drag"))

    @drag.setter
    def drag(self, drag: float) -> None:
        self._call("ps_membrane_set_drag", as_float("drag", drag))

    @property
    def gravity(self) -> float:
        """The downward acceleration."""
        return float(self._value("ps_membrane_gravity"))

    @gravity.setter
    def gravity(self, gravity: float) -> None:
        self._call("ps_membrane_set_gravity", as_float("gravity", gravity))

    @property
    def damping(self) -> str:
        """How drag is stepped: "centered" (second order) or "backward" (first order)."""
        found = ctypes.c_int()
        self._call("ps_membrane_get_damping", ctypes.byref(found))
        return next(name for name, value in _DAMPINGS.items() if value == found.value)

    @damping.setter
    def damping(self, damping: str) -> None:
        self._call("ps_membrane_set_damping", choose("damping", damping, _DAMPINGS))

    @property
    def dt(self) -> float:
        """The time step. Assign None for the automatic one, 0.99 of the stability limit."""
        return float(self._value("ps_membrane_time_step"))

    @dt.setter
    def dt(self, step: float | None) -> None:
        if step is None:
            self._call("ps_membrane_set_automatic_step")
        else:
            self._call("ps_membrane_set_time_step", as_float("dt", step))

    @property
    def stability_limit(self) -> float:
        """The largest time step that is accepted."""
        return float(self._value("ps_membrane_stability_limit"))

    def match_sample_rate(self, rate: float) -> int:
        """Fix the step at 1 / (rate * n), with the least whole n that is stable, and return n."""
        steps = ctypes.c_size_t()
        self._call("ps_membrane_set_sample_rate", as_float("rate", rate), ctypes.byref(steps))
        return steps.value
