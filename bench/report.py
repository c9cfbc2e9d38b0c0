"""Turns measurements into tables, and puts them into the manual."""

import sys

from . import machine, results
from .catalogue import ROWS, TABLES, rows_under
from .comparison import Comparison
from .ode.rows import stiff_mean
from .paths import ROOT
from .table import table

_MANUAL = ROOT / "docs" / "performance.md"

Measured = dict[str, list[Comparison]]


def _lines_under(group: str, measured: Measured) -> list[Comparison]:
    lines = [line for row in rows_under(group) for line in measured.get(row, [])]
    return lines + stiff_mean(lines) if group == "ode/stiff" else lines


def tables(measured: Measured) -> str:
    groups = ((title, _lines_under(group, measured)) for group, title in TABLES.items())
    return "\n\n".join(
        f"{title}\n\n{table(lines)}"
        for title, lines in groups
        if any(line.has_target for line in lines)
    )


def _fill(text: str, name: str, content: str) -> str:
    """Replace what stands between the comments `<!-- name -->` and `<!-- end -->`."""
    opening, closing = f"<!-- {name} -->", "<!-- end -->"
    start = text.index(opening) + len(opening)
    return f"{text[:start]}\n\n{content}\n\n{text[text.index(closing, start) :]}"


def write_manual() -> int:
    """Returns the exit status."""
    from . import plots

    measured = {row: results.load(row) for row in ROWS}
    if lacking := [row for row, lines in measured.items() if not lines]:
        print("Measure these first:", *lacking, file=sys.stderr)
        return 1
    text = _fill(_MANUAL.read_text(), "machine", machine.describe())
    for group in TABLES:
        text = _fill(text, group, table(_lines_under(group, measured)))
    _MANUAL.write_text(text)
    images = _MANUAL.parent / "images"
    plots.work_precision(_lines_under("ode/curves", measured), images / "work-precision.png")
    plots.roofline(_lines_under("membrane", measured), images / "roofline.png")
    return 0
