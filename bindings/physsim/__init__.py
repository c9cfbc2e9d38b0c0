"""Billiards, stiff ODEs and membranes, simulated by libphyssim.

- `Shape` is a region of the plane, which serves as a billiard table and as a drum.
- `Billiard` follows particles from wall to wall, and measures their chaos.
- `Membrane` solves the damped wave equation, and `spectrum` finds thousands of its levels.
- `solve_ivp` and `odeint` replace scipy's, and `ODE` is a solver that keeps its state.
- `physsim.plot` draws them all with matplotlib.

The examples assume `import numpy as np` and `import physsim as ps`. A name such as physsim-ode(7)
is a man page of the C library.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from ._library import __version__ as __version__
from ._library import has_feature as has_feature
from ._library import instruction_set as instruction_set
from ._library import library_version as library_version
from ._library import usable_memory as usable_memory
from .billiard import *  # noqa: F403
from .errors import *  # noqa: F403
from .membrane import *  # noqa: F403
from .ode import *  # noqa: F403
from .shape import *  # noqa: F403
from .spectra import *  # noqa: F403

if not _TYPE_CHECKING:
    __all__ = [name for name in dir() if not name.startswith("_")]  # which help() then lists

    def __getattr__(name: str) -> object:
        """Load `physsim.plot`, and with it matplotlib, on first use."""
        if name == "plot":
            return _import_module(".plot", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

else:
    from . import plot as plot
