"""Billiards, stiff ODEs and membranes, simulated by libphyssim."""

from ._library import __version__ as __version__
from ._library import has_feature as has_feature
from ._library import instruction_set as instruction_set
from ._library import library_version as library_version
from .billiard import *  # noqa: F403
from .errors import *  # noqa: F403
from .membrane import *  # noqa: F403
from .ode import *  # noqa: F403
from .shape import *  # noqa: F403
