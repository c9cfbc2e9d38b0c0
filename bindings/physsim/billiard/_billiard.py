"""The class Billiard, put together from its parts."""

from ._averages import Averages
from ._orbits import Orbits
from ._phase_space import PhaseSpace
from ._transport import Transport


class Billiard(Orbits, PhaseSpace, Averages, Transport):
    """Point particles that fly from wall to wall of a closed shape. See physsim-billiard(7).

    Set-up: `magnetic_field`, `gravity`, `set_wall_law`, `add_hole`, `seed`, `threads`.
    One orbit: `trace`, `trace_frames`, `next_collision`.
    The ensemble: `particles`, `scatter`, `scatter_on_boundary`, `scatter_beam`, `advance`,
    `collisions`, `fates`.
    Coordinates: `to_birkhoff`, `from_birkhoff`, `tangent_maps`, `phase_portrait`, `section`.
    Estimates: `lyapunov`, `mean_free_path`, `mean_free_time`, `escape`, `diffusion`,
    `mean_square_displacement`, `occupancy`, `collision_density`.

    A measurement follows a copy of the ensemble, so the particles and the clock stay as they are.
    Its standard error comes from the scatter among particles or, if there is only one, among 32
    legs of its orbit.
    """

    def __repr__(self) -> str:
        if reason := self._unavailable():
            return f"<Billiard: {reason}>"
        forces = [f"magnetic field {self.magnetic_field:g}"] if self.magnetic_field else []
        forces += ["gravity ({:g}, {:g})".format(*self.gravity)] if any(self.gravity) else []
        state = f"{self.count} particles at t = {self.time:g}"
        return f"<Billiard: {', '.join([state, *forces])}, in {self.shape!r}>"
