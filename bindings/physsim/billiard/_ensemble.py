"""The particles of a billiard: starting them, flying them and reading them."""

import ctypes
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_count, as_float, as_pair, read_only
from .._declarations import CONSTANTS
from .._progress import Progress
from ..errors import ArgumentError
from ._arguments import as_particles, as_start
from ._setup import Setup


class Fates(NamedTuple):
    """What has become of each particle."""

    fate: NDArray[np.uint8]
    """Values of `Fate`."""
    time: FloatArray
    """When it stopped, or infinity."""
    wall: NDArray[np.int64]
    """Where it stopped, or -1."""


def warn_of_lost(count: int, stacklevel: int) -> None:
    if count > 0:
        warnings.warn(
            f"{count} particle(s) were found outside the table; give Shape.implicit a "
            "hessian_bound that holds, or a finer resolution",
            RuntimeWarning,
            stacklevel + 1,
        )


class Ensemble(Setup):
    """The part of `Billiard` that holds particles and a clock."""

    @property
    def count(self) -> int:
        """The number of particles."""
        return int(self._value("ps_billiard_particle_count"))

    @property
    def particles(self) -> FloatArray:
        """A read-only copy of the rows (x, y, vx, vy) at the present time.

        Assign to it to replace the ensemble, or use `set_range` to change a part.
        """
        rows = np.empty((self.count, 4))
        self._run("ps_billiard_get_particles", len(rows), rows)
        return read_only(rows)

    @particles.setter
    def particles(self, particles: ArrayLike) -> None:
        rows = as_particles(particles)
        self._run("ps_billiard_set_particles", len(rows), rows)

    def get_range(self, first: int, count: int) -> FloatArray:
        """The rows (x, y, vx, vy) of `count` particles from `first` on."""
        first, count = as_count("first", first), as_count("count", count)
        if first + count > self.count:
            raise ArgumentError(f"first + count is {first + count}, of {self.count} particles")
        rows = np.empty((count, 4))
        self._run("ps_billiard_get_range", first, count, rows)
        return rows

    def set_range(self, first: int, particles: ArrayLike) -> None:
        """Replace the particles from `first` on, leaving the clock and the others alone."""
        rows = as_particles(particles)
        self._run("ps_billiard_set_range", as_count("first", first), len(rows), rows)

    @property
    def collisions(self) -> NDArray[np.int64]:
        """How many collisions each particle has made."""
        counts = np.empty(self.count, np.uint64)
        self._run("ps_billiard_get_collisions", 0, len(counts), counts)
        return counts.view(np.int64)

    @property
    def fates(self) -> Fates:
        """Whether each particle still flies, and if not, when and where it stopped."""
        count = self.count
        fates = Fates(np.empty(count, np.uint8), np.empty(count), np.empty(count, np.int64))
        self._run("ps_billiard_get_fates", 0, count, *fates)
        return fates

    def _counter(self, name: str) -> int:
        value, counter = ctypes.c_uint64(), CONSTANTS[f"PS_BILLIARD_{name.upper()}"]
        self._run("ps_billiard_get_counter", counter, ctypes.byref(value))
        return value.value

    @property
    def counters(self) -> dict[str, int]:
        """The total of "collisions", and how many are "flying", "absorbed", "stuck" or "lost"."""
        names = ("collisions", "flying", "absorbed", "stuck", "lost")
        return {name: self._counter(name) for name in names}

    def _start(
        self, name: str, count: int, seed: int | None, progress: Progress, *arguments: Any
    ) -> None:
        count, previous = as_count("count", count), self.seed
        if seed is not None:
            self.seed = seed
        try:
            self._run(name, count, *arguments, progress=progress)
        except BaseException:
            self.seed = previous
            raise

    def scatter(
        self, count: int, seed: int | None = None, speed: float = 1.0, *, progress: Progress = False
    ) -> None:
        """Replace the ensemble by particles that are uniform in position and direction.

        `seed` replaces the billiard's own, which starts as 0. The same seed gives the same starts.
        """
        self._start("ps_billiard_scatter", count, seed, progress, as_float("speed", speed))

    def scatter_on_boundary(
        self,
        count: int,
        seed: int | None = None,
        speed: float = 1.0,
        *,
        arc: ArrayLike | None = None,
        progress: Progress = False,
    ) -> None:
        """Like `scatter`, but leaving the boundary, uniform in the Birkhoff coordinates (s, p).

        `arc` = (start, end) keeps s in that range, as for particles sent in through a hole.
        """
        start, end = (0.0, self.shape.perimeter) if arc is None else as_pair("arc", arc)
        arguments = as_float("speed", speed), start, end - start
        self._start("ps_billiard_scatter_on_boundary", count, seed, progress, *arguments)

    def scatter_beam(
        self,
        count: int,
        position: ArrayLike,
        velocity: ArrayLike,
        *,
        width: float = 0.0,
        spread: float = 0.0,
        seed: int | None = None,
        progress: Progress = False,
    ) -> None:
        """Like `scatter`, but as a beam `width` across, in a fan that is `spread` radians wide."""
        sizes = as_float("width", width), as_float("spread", spread)
        axis = as_start(position, velocity)
        self._start("ps_billiard_scatter_beam", count, seed, progress, axis, *sizes)

    def advance(self, time: float, *, progress: Progress = False) -> None:
        """Fly all particles to an absolute time. After Ctrl-C, the same call goes on."""
        watched = bool(self.shape._callbacks)
        lost = self._counter("lost") if watched else 0
        self._run("ps_billiard_advance", as_float("time", time), progress=progress)
        if watched:
            warn_of_lost(self._counter("lost") - lost, stacklevel=2)

    def set_time(self, time: float) -> None:
        """Set the clock, leaving every particle where it is now."""
        self._run("ps_billiard_set_time", as_float("time", time))
