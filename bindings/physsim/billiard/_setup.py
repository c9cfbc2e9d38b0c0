"""A billiard's table, forces, wall laws and holes."""

import ctypes
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Self

from numpy.typing import ArrayLike

from .._arrays import as_count, as_float, as_pair, choose
from .._compiled import portable
from .._declarations import CONSTANTS
from .._simulator import Call, Simulator
from ..shape._shape import Shape, require_shape
from ._reflection import Impact, wrap_reflection

Law = str | Callable[[Impact], Any]

_ALL_WALLS = CONSTANTS["PS_ALL_WALLS"]
_LAWS = {name: CONSTANTS[f"PS_WALL_{name.upper()}"] for name in ("mirror", "absorbing", "diffuse")}


def _wall_number(wall: int | None) -> int:
    return _ALL_WALLS if wall is None else as_count("wall", wall)


class _Laws(dict[int | None, Law]):
    """The law of each wall. Only a pickle, and not a copy, gives their cfuncs by name."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ([(wall, portable(law)) for wall, law in self.items()],)


class Setup(Simulator):
    """The part of `Billiard` that a checkpoint does not hold."""

    _prefix = "ps_billiard"
    _creation_reports = True
    _magnetic_field: float
    _gravity: tuple[float, float]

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
        record = partial(setattr, self, "_magnetic_field", omega)
        self._run("ps_billiard_set_magnetic_field", omega, then=record)

    @property
    def gravity(self) -> tuple[float, float]:
        """The acceleration, such as (0, -9.81). It cannot be combined with a magnetic field."""
        return self._gravity

    @gravity.setter
    def gravity(self, acceleration: ArrayLike) -> None:
        pair = as_pair("gravity", acceleration)
        self._run("ps_billiard_set_gravity", *pair, then=partial(setattr, self, "_gravity", pair))

    def set_wall_law(self, law: Law, wall: int | None = None) -> None:
        """Say what one wall, or every wall, does to a particle.

        `law` is "mirror", "absorbing", "diffuse" (the cosine law), or a function that takes an
        `Impact` and returns the outgoing velocity or `Fate.ABSORBED`. A compiled one has the
        signature of ps_reflection_fn in ps_billiard_set_reflection(3).
        """
        number, slot = _wall_number(wall), ("law", id(law))  # walls with one law share a callback
        if isinstance(law, str):
            callbacks = []
            setter: Call = "ps_billiard_set_wall_law", number, choose("law", law, _LAWS)
        else:
            callbacks = [*self._slots.get(slot, ())][:1] or [wrap_reflection(law)]
            setter = "ps_billiard_set_reflection", number, callbacks[0], callbacks[0].user

        def install() -> None:
            self._hand_over(slot, callbacks, setter)
            if wall is None:
                self._forget_laws(keeping=slot)
            self._laws[None if wall is None else number] = law

        self._guarded(install)

    def _forget_laws(self, keeping: Hashable) -> None:
        self._laws.clear()
        for slot in [key for key in self._slots if isinstance(key, tuple) and key != keeping]:
            del self._slots[slot]

    def add_hole(self, center: ArrayLike, width: float, wall: int | None = None) -> None:
        """Absorb particles that hit `wall`, or any wall, within width / 2 of `center`."""
        point, width = as_pair("center", center), as_float("width", width)
        record = partial(self._holes.append, (point, width, wall))
        self._run("ps_billiard_add_hole", _wall_number(wall), *point, width, then=record)

    def clear_holes(self) -> None:
        """Close every hole."""
        self._run("ps_billiard_clear_holes", then=self._holes.clear)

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
        return self.shape, self.threads, forces, _Laws(self._laws), list(self._holes)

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
