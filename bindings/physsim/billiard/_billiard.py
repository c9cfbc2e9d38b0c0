"""The class Billiard. Its longer methods call functions in the modules beside it."""

from __future__ import annotations

import ctypes
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import (
    FloatArray,
    as_count,
    as_float,
    as_length,
    as_pair,
    read_only,
)
from .._exclusion import Exclusion
from .._progress import Progress
from .._simulator import Simulator
from ..shape._deferred import reduce_simulator
from ..shape._shape import Shape, require_shape
from . import _averages, _ensemble, _orbits, _periodic_orbits, _phase_space, _setup, _transport
from ._arguments import as_duration, as_limits, as_particles, as_start
from ._averages import Histogram, Lyapunov
from ._ensemble import Fates
from ._estimates import Estimate
from ._laws import Law
from ._orbits import Collision, Orbit
from ._periodic_orbits import PeriodicOrbit
from ._phase_space import Portrait, Section
from ._setup import Laws, Walls, _wall_number
from ._transport import Escape


class Billiard(Simulator):
    """Point particles that fly from wall to wall of a closed shape. See physsim-billiard(7).

    - Set-up: `magnetic_field`, `gravity`, `set_wall_law`, `add_hole`, `seed`, `threads`.
    - One orbit: `trace`, `trace_frames`, `next_collision`, `periodic_orbit`.
    - The ensemble: `particles`, `scatter`, `scatter_on_boundary`, `scatter_beam`, `advance`,
      `collisions`, `fates`.
    - Phase space: `to_birkhoff`, `from_birkhoff`, `tangent_maps`, `phase_portrait`, `section`,
      `joints`.
    - Measurements: `lyapunov`, `mean_free_path`, `mean_free_time`, `escape`, `diffusion`,
      `mean_square_displacement`, `occupancy`, `collision_density`.

    Measurements, phase portraits and sections run on a copy of the ensemble, so the particles and
    the time stay as they are. A standard error comes from the variance among the particles or, if
    there is only one, among 32 consecutive parts of its orbit.

    >>> billiard = ps.Billiard(ps.Shape.rectangle(0, 0, 1, 1))
    >>> billiard.particles = [(0.5, 0.5, 1, 0), (0.5, 0.5, 0, 2)]
    >>> billiard.advance(3.0)
    >>> billiard.collisions
    array([3, 6])
    """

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
        self._create("ps_billiard_create", shape)
        self._laws: dict[Walls, Law] = {}
        self._holes: list[tuple[tuple[float, float], float, int | None]] = []
        self._tracing = Exclusion("this Billiard is tracing an orbit")  # which takes several calls
        self.threads = threads
        self.magnetic_field = magnetic_field
        self.gravity = gravity

    @property
    def shape(self) -> Shape:
        """The table."""
        return self._shape

    @property
    def magnetic_field(self) -> float:
        """The cyclotron frequency omega in dv/dt = omega (-vy, vx). Positive is anticlockwise."""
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
        """Set what one wall, or every wall, does to a particle that hits it.

        `law` is "mirror", "absorbing", "diffuse" (Lambert's cosine law), a `Restitution`, a
        `Dielectric`, or a function that takes an `Impact` and returns the outgoing velocity or
        `Fate.ABSORBED`. A compiled function has the signature of ps_reflection_fn in
        ps_billiard_set_reflection(3). To let a function send particles through the wall, give
        `RaySplitting(function)`.

        >>> billiard = ps.Billiard(ps.Shape.rectangle(0, 0, 1, 1))
        >>> billiard.set_wall_law("absorbing", wall=3)  # the left one
        >>> billiard.trace((0.5, 0.5), (1, 0), collisions=10)
        <Orbit: 2 collisions to t = 1.5, absorbed>
        """
        _setup.set_wall_law(self, law, wall)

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
        """The random seed. The draws of particle i depend only on it and on `first_index + i`."""
        return self._get_seed()[0]

    @seed.setter
    def seed(self, seed: int) -> None:
        self._run("ps_billiard_set_seed", as_count("seed", seed), self.first_index)

    @property
    def first_index(self) -> int:
        """The index of particle 0 in a larger ensemble, of which this one is a part."""
        return self._get_seed()[1]

    @first_index.setter
    def first_index(self, index: int) -> None:
        self._run("ps_billiard_set_seed", self.seed, as_count("first_index", index))

    def _settings(self) -> tuple[Any, ...]:
        """The arguments of `_set_up`."""
        forces = {"magnetic_field": self.magnetic_field, "gravity": self.gravity}
        return self.shape, self.threads, forces, Laws(self._laws), list(self._holes)

    def _set_up(
        self,
        shape: Shape,
        threads: int,
        forces: dict[str, Any],
        laws: dict[Walls, Law],
        holes: list[Any],
    ) -> None:
        Billiard.__init__(self, shape, threads, **forces)
        for walls, law in laws.items():
            self.set_wall_law(law, walls[0] if isinstance(walls, tuple) else walls)
        for hole in holes:
            self.add_hole(*hole)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_simulator(self, self.shape, self.checkpoint())

    def __setstate__(self, checkpoint: bytes) -> None:
        self.restore(checkpoint)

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
        return _ensemble.get_range(self, first, count)

    def set_range(self, first: int, particles: ArrayLike) -> None:
        """Replace the particles from `first` on. The time and the others do not change."""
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

    @property
    def counters(self) -> dict[str, int]:
        """The total of "collisions", and how many are "flying", "absorbed", "stuck" or "lost".

        It also has the number "escaped" if a wall can transmit, or if any particle has escaped.
        """
        names = ("collisions", "flying", "absorbed", "stuck", "lost", "escaped")
        counts = {name: _ensemble.read_counter(self, name) for name in names}
        if not (counts["escaped"] or _setup.can_transmit(self)):
            del counts["escaped"]
        return counts

    def scatter(
        self, count: int, seed: int | None = None, speed: float = 1.0, *, progress: Progress = False
    ) -> None:
        """Replace the ensemble by particles that are uniform in position and direction.

        `seed` replaces the billiard's own, which starts as 0. The same seed gives the same starts.
        """
        _ensemble.draw_starts(
            self, "ps_billiard_scatter", count, seed, progress, as_float("speed", speed)
        )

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
        _ensemble.draw_starts(
            self, "ps_billiard_scatter_on_boundary", count, seed, progress, *arguments
        )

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
        """Like `scatter`, but as a beam of this `width`, whose directions span `spread` radians."""
        sizes = as_float("width", width), as_float("spread", spread)
        axis = as_start(position, velocity)
        _ensemble.draw_starts(self, "ps_billiard_scatter_beam", count, seed, progress, axis, *sizes)

    def advance(self, time: float, *, progress: Progress = False) -> None:
        """Move all particles to an absolute time. After Ctrl-C, call it again to continue."""
        _ensemble.advance(self, time, progress)

    def set_time(self, time: float) -> None:
        """Set the time, leaving every particle where it is now."""
        self._run("ps_billiard_set_time", as_float("time", time))

    def trace(
        self,
        position: ArrayLike,
        velocity: ArrayLike,
        collisions: int | None = None,
        *,
        duration: float | None = None,
        progress: Progress = False,
    ) -> Orbit:
        """One orbit from time 0, for a number of `collisions` or a `duration`.

        Given both, it ends at whichever comes first. It also ends if the particle stops, or never
        collides again. The ensemble is not used or changed.

        >>> billiard = ps.Billiard(ps.Shape.rectangle(0, 0, 2, 1))
        >>> orbit = billiard.trace((0.25, 0.5), (1, 1), collisions=3)
        >>> orbit.t.tolist(), orbit.wall.tolist()
        ([0.0, 0.5, 1.5, 1.75], [-1, 2, 0, 1])
        """
        return _orbits.trace(self, position, velocity, collisions, duration, progress)

    def trace_frames(
        self,
        position: ArrayLike,
        velocity: ArrayLike,
        interval: float,
        frames: int,
        *,
        progress: Progress = False,
    ) -> FloatArray:
        """One orbit as rows of (x, y, vx, vy) at times 0, interval, 2 interval and so on.

        A particle that stops stays where it is.
        """
        return _orbits.trace_frames(self, position, velocity, interval, frames, progress)

    def next_collision(self, position: ArrayLike, velocity: ArrayLike) -> Collision | None:
        """Where a particle next hits a wall, or None if it never does. Nothing is changed."""
        return _orbits.next_collision(self, position, velocity)

    def periodic_orbit(
        self, position: ArrayLike, velocity: ArrayLike, period: int
    ) -> PeriodicOrbit:
        """Find a periodic orbit of `period` collisions near a start, by Newton's method.

        The orbit has the energy of the start, and the walls that it hits must be mirrors. To draw
        it, `trace` it from its first position and velocity.

        >>> billiard = ps.Billiard(ps.Shape.ellipse(2, 1))
        >>> minor_axis = billiard.periodic_orbit((0.1, 0), (0, 1), period=2)
        >>> round(minor_axis.length, 9), minor_axis.stability
        (4.0, 'stable')
        """
        return _periodic_orbits.find_periodic_orbit(self, position, velocity, period)

    @property
    def joints(self) -> FloatArray:
        """The arc lengths s at which a wall begins or has a corner."""
        return _phase_space.joints(self)

    def to_birkhoff(self, particles: ArrayLike, *, progress: Progress = False) -> FloatArray:
        """The Birkhoff coordinates (s, p) of each row (x, y, vx, vy) that is on a wall.

        s is the arc length along the boundary, which runs with the table on its left, and p is the
        sine of the angle of incidence, positive towards growing s. For an orbit, pass
        `orbit.particles[1:]`.
        """
        return _phase_space.convert(
            self, "ps_billiard_to_birkhoff", "particles", particles, (4, 2), progress
        )

    def from_birkhoff(
        self, coordinates: ArrayLike, speed: float = 1.0, *, progress: Progress = False
    ) -> FloatArray:
        """The particle (x, y, vx, vy) that leaves the boundary at each (s, p)."""
        function, speed = "ps_billiard_from_birkhoff", as_float("speed", speed)
        return _phase_space.convert(
            self, function, "coordinates", coordinates, (2, 4), progress, speed
        )

    def tangent_maps(self, particles: ArrayLike, *, progress: Progress = False) -> FloatArray:
        """The 2 x 2 matrix d(s', p') / d(s, p) to the next collision of each particle on a wall.

        Along an orbit, pass `orbit.particles[1:]`. A matrix is NaN if no collision follows, if the
        collision is at a corner, or if its wall is neither a mirror nor absorbing.
        """
        rows = _phase_space.convert(
            self, "ps_billiard_tangent_maps", "particles", particles, (4, 4), progress
        )
        return rows.reshape(*rows.shape[:-1], 2, 2)

    def phase_portrait(
        self, collisions: int, *, duration: float | None = None, progress: Progress = False
    ) -> Portrait:
        """The Birkhoff coordinates of each particle's next `collisions`, within `duration`."""
        limits = as_limits(duration, as_length("collisions", collisions))
        return _phase_space.portrait(self, limits, progress)

    def section(
        self,
        point: ArrayLike,
        direction: ArrayLike,
        crossings: int,
        duration: float,
        *,
        progress: Progress = False,
    ) -> Section:
        """A Poincare section: each particle's next `crossings` of a line, within `duration`.

        The line passes through `point` along `direction`.
        """
        line = np.array([*as_pair("point", point), *as_pair("direction", direction)])
        depth, duration = as_length("crossings", crossings), as_duration(duration)
        return Section(
            *_phase_space.list_records(
                self, "ps_survey_list_crossings", depth, 4, progress, duration, line
            )
        )

    def mean_free_path(
        self,
        duration: float | None = None,
        *,
        collisions: int | None = None,
        progress: Progress = False,
    ) -> Estimate:
        """The mean length of a flight, leaving out particles that never collide.

        To average over the invariant measure, give `duration` after `scatter`, or `collisions`
        after `scatter_on_boundary`. The other combinations give that average only in an ergodic
        table.

        >>> billiard = ps.Billiard(ps.Shape.circle(1))
        >>> billiard.scatter(2000)
        >>> value, error = billiard.mean_free_path(duration=100)
        >>> abs(value - np.pi / 2) < 3 * error  # pi area / perimeter
        True
        """
        return _averages.mean_per_flight(self, "distance", duration, collisions, progress)

    def mean_free_time(
        self,
        duration: float | None = None,
        *,
        collisions: int | None = None,
        progress: Progress = False,
    ) -> Estimate:
        """The mean time between collisions. See `mean_free_path`."""
        return _averages.mean_per_flight(self, "time", duration, collisions, progress)

    def lyapunov(
        self,
        duration: float | None = None,
        *,
        collisions: int | None = None,
        progress: Progress = False,
    ) -> Lyapunov:
        """The largest Lyapunov exponent, from the tangent map. Walls must be mirrors or absorb.

        A transient a tenth as long as the run comes first and is discarded, so that the tangent
        vector can align with the unstable direction. On a regular orbit the result falls to zero
        like 1 / duration.

        An orbit that never collides, such as a small circle in a magnetic field, counts as a
        regular one when `duration` is given: it adds its time, no collisions and almost no growth,
        so it lowers `per_time`. With `collisions` alone it adds nothing, and its entry in `each` is
        NaN.

        >>> billiard = ps.Billiard(ps.Shape.stadium(radius=1, length=2))
        >>> billiard.scatter(200)
        >>> round(billiard.lyapunov(duration=1000).per_time.value, 1)
        0.4
        """
        return _averages.lyapunov(self, duration, collisions, progress)

    def occupancy(
        self,
        duration: float,
        bins: ArrayLike = 64,
        *,
        interval: float | None = None,
        bounds: ArrayLike | None = None,
        progress: Progress = False,
    ) -> Histogram:
        """The density of the particles' positions, averaged over `duration`.

        The histogram covers `bounds`, by default the shape's, and `bins` is one number or (columns,
        rows). Positions are sampled every `interval`, by default about ten times while the fastest
        particle crosses the table.
        """
        return _averages.occupancy(self, duration, bins, interval, bounds, progress)

    def collision_density(
        self,
        duration: float | None = None,
        bins: ArrayLike = 64,
        *,
        collisions: int | None = None,
        progress: Progress = False,
    ) -> Histogram:
        """The density of collisions in Birkhoff coordinates, with s as x and p as y."""
        return _averages.collision_density(self, duration, bins, collisions, progress)

    def escape(self, duration: float, *, progress: Progress = False) -> Escape:
        """When, where and how particles leave through holes, absorbing walls and dielectrics.

        >>> billiard = ps.Billiard(ps.Shape.rectangle(0, 0, 1, 1))
        >>> billiard.add_hole((1, 0.5), width=0.1)
        >>> billiard.particles = [(0.5, 0.5, 1, 0), (0.5, 0.5, 0, 1)]
        >>> billiard.escape(duration=10).times.tolist()
        [0.5, inf]
        """
        return _transport.escape(self, duration, progress)

    def mean_square_displacement(self, times: ArrayLike, *, progress: Progress = False) -> Estimate:
        """The mean square displacement (MSD) after each of these ascending lengths of time."""
        return _transport.mean_square_displacement(self, times, progress)

    def diffusion(self, early: float, late: float, *, progress: Progress = False) -> Estimate:
        """The diffusion coefficient (MSD(late) - MSD(early)) / (4 (late - early)).

        Choose `early` much longer than the time between collisions. In a lattice with an infinite
        horizon, where flights can be of any length, the result grows like log(late) and no
        coefficient exists.
        """
        return _transport.diffusion(self, early, late, progress)

    def __repr__(self) -> str:
        if reason := self._unavailable():
            return f"<Billiard: {reason}>"
        forces = [f"magnetic field {self.magnetic_field:g}"] if self.magnetic_field else []
        forces += ["gravity ({:g}, {:g})".format(*self.gravity)] if any(self.gravity) else []
        state = f"{self.count} particles at t = {self.time:g}"
        return f"<Billiard: {', '.join([state, *forces])}, in {self.shape!r}>"
