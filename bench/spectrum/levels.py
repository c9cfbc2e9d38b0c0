"""The stadium's lowest levels with no grid, beside scipy's lowest modes of a grid."""

import numpy as np

import physsim

from ..comparison import OURS, Contender, require
from .grids import eigsh, repeating

# The squares of some levels, by number, from the scaling method in another basis.
_KNOWN = {1: 3.189184, 100: 195.21873, 500: 920.1137, 1000: 1819.5613}


def contenders(count: int, grid_count: int, spacing: float) -> list[Contender]:
    stadium = physsim.Shape.stadium(1, 2)
    k = physsim.spectrum(stadium, count).k
    error = np.max([abs(k[n - 1] ** 2 / known - 1) for n, known in _KNOWN.items() if n <= count])
    require(error < 1e-6, f"the stadium's levels are off by {error:.1e}")
    ours = repeating(OURS, lambda: physsim.spectrum(stadium, count))
    return [ours, eigsh(physsim.Membrane(stadium, spacing), grid_count)]
