"""Point particles that fly from wall to wall of a shape."""

from ._averages import Histogram, Lyapunov
from ._billiard import Billiard
from ._cluster import Snapshot, advance_ensemble, map_ensemble
from ._ensemble import Fates
from ._estimates import Estimate
from ._orbits import Collision, Orbit
from ._phase_space import Portrait, Section
from ._reflection import Fate, Impact
from ._transport import Escape

__all__ = [
    "Billiard",
    "Collision",
    "Escape",
    "Estimate",
    "Fate",
    "Fates",
    "Histogram",
    "Impact",
    "Lyapunov",
    "Orbit",
    "Portrait",
    "Section",
    "Snapshot",
    "advance_ensemble",
    "map_ensemble",
]
