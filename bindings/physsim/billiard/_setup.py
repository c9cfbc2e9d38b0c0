"""A billiard's table, forces, wall laws and holes."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any, Self

from numpy.typing import ArrayLike

from .._arrays import as_count, as_float, as_pair, choose
from .._declarations import CONSTANTS
from .._simulator import Simulator
from ..shape._shape import Shape, require_shape
from ._reflection import Impact, wrap_reflection

Law = str | Callable[[Impact], Any]

_ALL_WALLS = CONSTANTS["PS_ALL_WALLS"]
_LAWS = {name: CONSTANTS[f"PS_WALL_{name.upper()}"] for name in ("mirror", "absorbing", "diffuse")}


def _wall_number(wall: int | None) -> int:
    return _ALL_WALLS if wall is None else as_count("wall", wall)


class Setup(Simulator):
    """The part of `Billiard` that a checkpoint does not hold."""

    _prefix = "ps_billiard"

    def __init__(
        self,
        shape: Shape,
        threads: int = 1,
        *,
        magnetic_field: float = 0.0,
        gravity: ArrayLike = (0.0, 0.0),
    ) -> None:
        self._shape = require_shape("shape", shape)
        self._create("ps_billiard_create", shape, callbacks=shape._callbacks)
        self._laws: dict[int | None, Law] = {}
        self._holes: list[tuple[tuple[float, float], float, int | None]] = []
        self._tracing = threading.Lock()  # an orbit takes several calls, which must not mingle
        self.threads = threads
        self.magnetic_field = magnetic_field
        self.gravity = gravity

    @property
    def shape(self) -> Shape:
        """The table."""
        return self._shape

    @property
    def magnetic_field(self) -> float:
        """omega in dv/dt = omega (-vy, vx): flights turn anticlockwise if it is positive."""
        return self._magnetic_field

    @magnetic_field.setter
    def magnetic_field(self, omega: float) -> None:
        omega = as_float("magnetic_field", omega)
        self._run("ps_billiard_set_magnetic_field", omega)
        self._magnetic_field = omega

    @property
    def gravity(self) -> tuple[float, float]:
        """The acceleration, such as (0, -9.81). It cannot be combined with a magnetic field."""
        return self._gravity

    @gravity.setter
    def gravity(self, acceleration: ArrayLike) -> None:
        pair = as_pair("gravity", acceleration)
        self._run("ps_billiard_set_gravity", *pair)
        self._gravity = pair

    def set_wall_law(self, law: Law, wall: int | None = None) -> None:
        """Say what one wall, or every wall, does to a particle.

        `law` is "mirror", "absorbing", "diffuse" (the cosine law), or a function that takes an
        `Impact` and returns the outgoing velocity or `Fate.ABSORBED`. A compiled one has the
        signature of ps_reflection_fn in ps_billiard_set_reflection(3).
        """
        number = _wall_number(wall)
        if isinstance(law, str):
            self._run("ps_billiard_set_wall_law", number, choose("law", law, _LAWS))
        else:
            # Kept for the handle's life, so that no Ctrl-C can leave C with a freed pointer.
            key = ("law", id(law))
            callback = self._callbacks.get(key) or wrap_reflection(law)
            self._callbacks[key] = callback
            self._run("ps_billiard_set_reflection", number, callback, callback.user)
        if wall is None:
            self._laws.clear()
        self._laws[None if wall is None else number] = law

    def add_hole(self, center: ArrayLike, width: float, wall: int | None = None) -> None:
        """Absorb particles that hit `wall`, or any wall, within width / 2 of `center`."""
        point, width = as_pair("center", center), as_float("width", width)
        self._run("ps_billiard_add_hole", _wall_number(wall), *point, width)
        self._holes.append((point, width, wall))

    def clear_holes(self) -> None:
        """Close every hole."""
        self._run("ps_billiard_clear_holes")
        self._holes.clear()

    def _get_seed(self) -> tuple[int, int]:
        seed, first_index = ctypes.c_uint64(), ctypes.c_uint64()
        self._call("ps_billiard_get_seed", ctypes.byref(seed), ctypes.byref(first_index))
        return seed.value, first_index.value

    @property
    def seed(self) -> int:
        """With `first_index` + i, it alone decides the random draws of particle i."""
        return self._get_seed()[0]

    @seed.setter
    def seed(self, seed: int) -> None:
        self._run("ps_billiard_set_seed", as_count("seed", seed), self.first_index)

    @property
    def first_index(self) -> int:
        """Where this ensemble starts within a larger one that was split."""
        return self._get_seed()[1]

    @first_index.setter
    def first_index(self, index: int) -> None:
        self._run("ps_billiard_set_seed", self.seed, as_count("first_index", index))

    def _settings(self) -> tuple[Any, ...]:
        """The arguments of `_from_settings`."""
        forces = {"magnetic_field": self.magnetic_field, "gravity": self.gravity}
        return self.shape, self.threads, forces, dict(self._laws), list(self._holes)

    @classmethod
    def _from_settings(
        cls,
        shape: Shape,
        threads: int,
        forces: dict[str, Any],
        laws: dict[int | None, Law],
        holes: list[Any],
    ) -> Self:
        billiard = cls(shape, threads, **forces)
        for wall, law in laws.items():
            billiard.set_wall_law(law, wall)
        for hole in holes:
            billiard.add_hole(*hole)
        return billiard

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_settings, self._settings(), self.checkpoint()

    def __setstate__(self, checkpoint: bytes) -> None:
        self.restore(checkpoint)
