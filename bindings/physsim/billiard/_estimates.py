"""Estimates with standard errors, from independent samples along the first axis."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import blocks


class Estimate(NamedTuple):
    """A measured value and its standard error.

    Attributes:
        value: A number or an array.
        error: One standard error, or NaN if there was only one sample.
    """

    value: Any
    error: Any

    def __str__(self) -> str:
        if np.ndim(self.value):
            return f"{self.value} +- {self.error}"
        if not 0 < self.error < math.inf:
            return f"{self.value:g} +- {self.error:g}"
        last_place = math.floor(math.log10(self.error)) - 1
        magnitude = math.floor(math.log10(max(abs(self.value), self.error)))
        if -4 <= magnitude <= 5:
            decimals = max(-last_place, 0)
            return f"{self.value:.{decimals}f} +- {self.error:.{decimals}f}"
        return f"{self.value:.{magnitude - last_place}e} +- {self.error:.1e}"


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Estimate:
    """sum(y) / sum(x), whose bias vanishes with more samples, unlike that of the mean of y / x.

    Its variance is that of the residuals y - r x, over n mean(x)^2.
    """
    count = len(numerators)
    weights = np.reshape(denominators, (count,) + (1,) * (numerators.ndim - 1)).astype(float)
    total = weights.sum() or math.nan
    parts = list(blocks(count, numerators[:1].size))
    value = sum(numerators[part].sum(axis=0) for part in parts) / total
    squares = sum(((numerators[part] - value * weights[part]) ** 2).sum(axis=0) for part in parts)
    error = np.sqrt(squares * count / (count - 1 or math.nan)) / total
    return Estimate(value, error) if np.ndim(value) else Estimate(float(value), float(error))


def mean(samples: NDArray[Any]) -> Estimate:
    return ratio(samples, np.ones(len(samples)))
