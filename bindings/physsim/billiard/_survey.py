"""Follows a copy of an ensemble in C, to gather the numbers behind an estimate."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import FloatArray
from .._declarations import CONSTANTS
from .._progress import Progress, reporter
from .._simulator import Simulator
from ..errors import ArgumentError
from ._arguments import UNLIMITED, Limits
from ._ensemble import warn_of_lost
from ._reflection import Fate, has_fate

if TYPE_CHECKING:
    from ._billiard import Billiard


def require_particles(billiard: "Billiard") -> None:
    if billiard.count == 0:
        raise ArgumentError("there are no particles to measure; call scatter() or set particles")


def share_of(limits: Limits, numerator: int, denominator: int) -> Limits:
    duration, collisions = limits
    return (
        duration if duration == math.inf else duration * (numerator / denominator),
        collisions if collisions == UNLIMITED else collisions * numerator // denominator,
    )


class Survey(Simulator):
    """A ps_survey_t."""

    _prefix = "ps_survey"

    def __init__(
        self, billiard: "Billiard", tangents: bool, listener: Callable[[float], object] | None
    ) -> None:
        require_particles(billiard)
        options = CONSTANTS["PS_SURVEY_TANGENTS"] if tangents else 0
        arguments = "ps_survey_create", billiard._handle, options
        billiard._guarded(lambda: self._create(*arguments, callbacks=billiard._callbacks()))
        self.threads = billiard.threads
        self.count = int(self._value("ps_survey_particle_count"))
        self._listener = listener

    def follow(self, name: str, *arguments: Any, span: tuple[float, float] = (0, 1)) -> None:
        """Make a call that moves the particles, and fills this span of the progress."""
        listener, (start, end) = self._listener, span
        if listener is None:
            self._run(name, *arguments)
        else:
            self._run(name, *arguments, progress=lambda x: listener(start + x * (end - start)))

    def quantity(self, name: str) -> FloatArray:
        values = np.empty(self.count)
        number = CONSTANTS[f"PS_QUANTITY_{name.upper()}"]
        self._call("ps_survey_get_quantity", number, 0, self.count, values)
        return values


@contextmanager
def surveying(billiard: "Billiard", progress: Progress, tangents: bool = False) -> Iterator[Survey]:
    with reporter(progress, "Survey") as listener, Survey(billiard, tangents, listener) as survey:
        yield survey
        warn_of_lost(int(np.sum(has_fate(survey.quantity("fate"), Fate.LOST))), stacklevel=4)
