"""Pictures, drawn with matplotlib. Each takes `ax=` and returns its artists or animation."""

from ._billiard import ensemble, orbit, phase_portrait
from ._membrane import membrane, membrane_animation, membrane_surface, modes
from ._ode import solution
from ._shape import shape
from ._spectrum import eigenfunction, spacings

__all__ = [
    "eigenfunction",
    "ensemble",
    "membrane",
    "membrane_animation",
    "membrane_surface",
    "modes",
    "orbit",
    "phase_portrait",
    "shape",
    "solution",
    "spacings",
]
