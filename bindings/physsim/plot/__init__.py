"""Pictures, drawn with matplotlib. Each takes `ax=` and returns its artists or animation."""

from ._billiard import *  # noqa: F403
from ._membrane import *  # noqa: F403
from ._ode import *  # noqa: F403
from ._shape import *  # noqa: F403
from ._spectrum import *  # noqa: F403
