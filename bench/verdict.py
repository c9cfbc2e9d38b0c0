"""Judges a measured comparison against its target."""

from statistics import median, quantiles

from .comparison import Comparison, Contender
from .timing import cost


def rival(comparison: Comparison) -> Contender | None:
    """The contender to beat."""
    named = (each for each in comparison.contenders[1:] if each.name in comparison.beside)
    return min(named, key=cost, default=None)


def ratios(comparison: Comparison) -> list[float]:
    """The figure that the target is about, in each round. Empty if the rival did not run."""
    ours, theirs = comparison.contenders[0], rival(comparison)
    if theirs is None:
        return ours.samples
    speedups = [their / our for our, their in zip(ours.samples, theirs.samples, strict=False)]
    return speedups if comparison.at_most is None else [1 / speedup for speedup in speedups]


def spread(samples: list[float]) -> float:
    """Half the interquartile range, as a share of the median."""
    lower, middle, upper = quantiles(samples, n=4, method="inclusive")
    return (upper - lower) / (2 * middle)


def verdict(comparison: Comparison) -> str:
    if not (found := ratios(comparison)):
        return "not judged"
    if comparison.at_most is not None:
        return "met" if median(found) <= comparison.at_most else "short"
    return "met" if median(found) >= (comparison.at_least or 0) else "short"
