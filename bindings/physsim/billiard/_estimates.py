"""Estimates with standard errors, from independent samples along the first axis."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    """A number or an array, and one standard error. One sample gives an error of NaN."""

    value: Any
    error: Any

    def __str__(self) -> str:
        if np.ndim(self.value):
            return f"{self.value} +- {self.error}"
        if not 0 < self.error < math.inf:
            return f"{self.value:g} +- {self.error:g}"
        magnitude = math.floor(math.log10(max(abs(self.value), self.error)))
        digits = min(magnitude - math.floor(math.log10(self.error)) + 2, 17)
        return f"{self.value:#.{digits}g} +- {self.error:#.2g}"


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Estimate:
    """sum(y) / sum(x), whose bias vanishes with more samples, unlike that of the mean of y / x.

    Its variance is that of the residuals y - r x, over n mean(x)^2.
    """
    count = len(numerators)
    weights = np.reshape(denominators, (count,) + (1,) * (numerators.ndim - 1)).astype(float)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = numerators.sum(axis=0) / weights.sum()
        squares = ((numerators - value * weights) ** 2).sum(axis=0)
        error = np.sqrt(squares * count / np.float64(count - 1)) / weights.sum()
    error = error if count > 1 else error * math.nan
    return Estimate(value, error) if np.ndim(value) else Estimate(float(value), float(error))


def mean(samples: NDArray[Any]) -> Estimate:
    return ratio(samples, np.ones(len(samples)))
