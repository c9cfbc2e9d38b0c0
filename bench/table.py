"""Lays measured comparisons out as a Markdown table."""

from statistics import median

from .comparison import Comparison, Contender
from .verdict import ratios, rival, spread, verdict

_HEADINGS = ["Work", "libphyssim", "Beside", "Ratio", "Target", "", "Others"]
_PREFIXES = {"G": 1e9, "M": 1e6, "k": 1e3, "": 1, "m": 1e-3, "µ": 1e-6, "n": 1e-9, "p": 1e-12}


def _three_digits(value: float) -> str:
    return f"{value:#.3g}".rstrip(".") if value < 999.5 else f"{value:.0f}"


def _quantity(value: float, unit: str) -> str:
    prefix = next((prefix for prefix, size in _PREFIXES.items() if value >= 0.9995 * size), "p")
    return f"{_three_digits(value / _PREFIXES[prefix])} {prefix}{unit}"


def _figure(contender: Contender, unit: str) -> str:
    if not contender.samples:
        return contender.absence
    setting = f" ({contender.setting})" if contender.setting else ""
    return _quantity(median(contender.samples), unit) + setting


def _ratio(comparison: Comparison) -> str:
    if not (found := ratios(comparison)):
        return ""
    scatter = f" ±{spread(found):.0%}" if len(found) > 1 else ""
    return _three_digits(median(found)) + scatter


def _cells(comparison: Comparison) -> list[str]:
    ours, *peers = comparison.contenders
    theirs, judged = rival(comparison), verdict(comparison)

    def named(peer: Contender) -> str:
        return f"{peer.name} {_figure(peer, comparison.unit)}"

    return [
        comparison.work,
        _figure(ours, comparison.unit) if comparison.unit else "",
        named(theirs) if theirs else "",
        _ratio(comparison),
        f"≥ {comparison.at_least:g}" if comparison.at_least else f"≤ {comparison.at_most:g}",
        judged if judged == "met" else f"**{judged}**",
        ", ".join(named(peer) for peer in peers if peer is not theirs),
    ]


def table(comparisons: list[Comparison]) -> str:
    """The comparisons that have a target, without the columns that none of them uses."""
    lines = [_cells(comparison) for comparison in comparisons if comparison.has_target]
    columns = [column for column in zip(_HEADINGS, *lines, strict=True) if any(column[1:])]
    padded = []
    for heading, *cells in columns:
        width = max(map(len, [heading, *cells]))
        padded.append([cell.ljust(width) for cell in [heading, "-" * width, *cells]])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*padded, strict=True))
