"""Point particles that fly from wall to wall of a shape."""

from ._averages import Histogram, Lyapunov
from ._billiard import Billiard
from ._cluster import Snapshot, advance_ensemble, map_ensemble
from ._ensemble import Fates
from ._estimates import Estimate
from ._laws import Dielectric, RaySplitting, Restitution
from ._orbits import Collision, Orbit
from ._periodic_orbits import PeriodicOrbit
from ._phase_space import Portrait, Section
from ._reflection import Fate, Impact
from ._transport import Escape, FarField

__all__ = [
    "Billiard",
    "Collision",
    "Dielectric",
    "Escape",
    "Estimate",
    "FarField",
    "Fate",
    "Fates",
    "Histogram",
    "Impact",
    "Lyapunov",
    "Orbit",
    "PeriodicOrbit",
    "Portrait",
    "RaySplitting",
    "Restitution",
    "Section",
    "Snapshot",
    "advance_ensemble",
    "map_ensemble",
]
