"""All the rows, and the tables that they fall into."""

from .billiard import rows as billiard
from .comparison import Row
from .membrane import rows as membrane
from .models import rows as models
from .ode import rows as ode
from .shape import rows as shape
from .spectrum import rows as spectrum
from .traced import rows as traced

_PARTS = ode, models, traced, shape, billiard, membrane, spectrum

ROWS: dict[str, Row] = {name: row for part in _PARTS for name, row in part.ROWS.items()}
TABLES = {group: title for part in _PARTS for group, title in part.TABLES.items()}


def rows_under(name: str) -> list[str]:
    """The row of that name, or all the rows whose names continue it after a slash."""
    return [row for row in ROWS if f"{row}/".startswith(f"{name.rstrip('/')}/")]
