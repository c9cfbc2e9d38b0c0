"""The work that every contender does on a square: a damped standing wave, known in closed form.

The spacing, tension and density are 1. Devito's process imports this too, so it needs only numpy.
"""

import cmath
import math

import numpy as np

STEP = 0.7
DRAG = 1e-6  # so weak that the field never decays into subnormal numbers
BATCH_STEPS = 64

# With centred damping, u+ = u + MEMORY (u - u-) + COUPLING (uE + uW + uN + uS - 4 u).
_HALF_LOSS = DRAG * STEP / 2
MEMORY = (1 - _HALF_LOSS) / (1 + _HALF_LOSS)
COUPLING = STEP**2 / (1 + _HALF_LOSS)
OPERATIONS = 12  # in one update, as loops.c writes it
WORDS = 3  # that it moves to or from memory, when each step sweeps the whole grid

TOLERANCES = {"float32": 1e-3, "float64": 1e-10}


def _wave_numbers(side: int) -> list[float]:
    return [math.pi * (side // length) / (side - 1) for length in (7, 11)]


def stiffness(side: int) -> float:
    """The share of the wave's height that tension takes off in a step."""
    return 4 * COUPLING * sum(math.sin(number / 2) ** 2 for number in _wave_numbers(side))


def exact(side: int, step: int) -> np.ndarray:
    """The scheme's own solution on side x side nodes, after so many steps."""
    across, up = _wave_numbers(side)
    half_trace = (1 + MEMORY - stiffness(side)) / 2
    growth = half_trace + cmath.sqrt(half_trace**2 - MEMORY)
    nodes = np.arange(side)
    height = np.outer((growth**step).real * np.sin(up * nodes), np.sin(across * nodes))
    height[-1] = height[:, -1] = 0
    return height


def error(height: np.ndarray) -> float:
    """How far a field is from where the first batch of steps should take it."""
    return float(np.abs(height - exact(len(height), BATCH_STEPS)).max())


def updates(side: int, batches: int) -> int:
    return batches * BATCH_STEPS * (side - 2) ** 2
