"""All the rows, and the tables that they fall into."""

from .billiard import rows as billiard
from .comparison import Row
from .membrane import rows as membrane
from .ode import rows as ode

ROWS: dict[str, Row] = ode.ROWS | billiard.ROWS | membrane.ROWS

TABLES = {
    "ode/stiff": "Small stiff problems, from C",
    "ode/large": "Large stiff problems, from C",
    "ode/smooth": "Problems that are not stiff, from C",
    "ode/python": "`solve_ivp` with Python callbacks",
    "ode/numba": "`solve_ivp` with numba callbacks",
    "billiard": "Billiards, per collision",
    "membrane": "Membranes, per update of a free node (modes and memory in all)",
}


def rows_under(name: str) -> list[str]:
    """The row of that name, or all the rows whose names continue it after a slash."""
    return [row for row in ROWS if f"{row}/".startswith(f"{name.rstrip('/')}/")]
