"""Pictures, drawn with matplotlib. Each takes `ax=` and returns its artists or animation."""

from .billiard import *  # noqa: F403
from .ode import *  # noqa: F403
from .shape import *  # noqa: F403
