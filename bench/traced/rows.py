"""What is compared with what, and the targets."""

from ..comparison import Row

ROWS: dict[str, Row] = {}

TABLES: dict[str, str] = {}
