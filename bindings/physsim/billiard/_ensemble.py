"""The particles of a billiard: starting them, flying them and reading them."""

from __future__ import annotations

import ctypes
import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_count, as_float
from .._declarations import CONSTANTS
from .._progress import Progress
from ..errors import ArgumentError

if TYPE_CHECKING:
    from ._billiard import Billiard


class Fates(NamedTuple):
    """What has become of each particle.

    Attributes:
        fate: Values of `Fate`.
        time: When it stopped, or infinity.
        wall: Where it stopped, or -1.
    """

    fate: NDArray[np.uint8]
    time: FloatArray
    wall: NDArray[np.int64]


def warn_of_lost(count: int, stacklevel: int) -> None:
    if count > 0:
        warnings.warn(
            f"{count} particle(s) were found outside the table, and are marked as lost",
            RuntimeWarning,
            stacklevel + 1,
        )


def get_range(billiard: Billiard, first: int, count: int) -> FloatArray:
    first, count = as_count("first", first), as_count("count", count)
    if first + count > billiard.count:
        raise ArgumentError(
            f"first + count is {first + count}, beyond the ensemble of {billiard.count} particles"
        )
    rows = np.empty((count, 4))
    billiard._run("ps_billiard_get_range", first, count, rows)
    return rows


def read_counter(billiard: Billiard, name: str) -> int:
    value, counter = ctypes.c_uint64(), CONSTANTS[f"PS_BILLIARD_{name.upper()}"]
    billiard._run("ps_billiard_get_counter", counter, ctypes.byref(value))
    return value.value


def draw_starts(
    billiard: Billiard,
    name: str,
    count: int,
    seed: int | None,
    progress: Progress,
    *arguments: Any,
) -> None:
    count, previous = as_count("count", count), billiard.seed
    if seed is not None:
        billiard.seed = seed
    try:
        billiard._run(name, count, *arguments, progress=progress)
    except BaseException:
        billiard.seed = previous
        raise


def advance(billiard: Billiard, time: float, progress: Progress) -> None:
    lost = read_counter(billiard, "lost")
    billiard._run("ps_billiard_advance", as_float("time", time), progress=progress)
    warn_of_lost(read_counter(billiard, "lost") - lost, stacklevel=2)
