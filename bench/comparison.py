"""What a row of the benchmark is made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

OURS = "libphyssim"
MISSING = "missing"


class WrongAnswerError(Exception):
    """A contender's result is wrong, so its speed means nothing."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise WrongAnswerError(message)


@dataclass
class Contender:
    """One program with one choice of settings. Of those with the same name, the fastest counts."""

    name: str
    # Does so many batches of work, and returns how many of the comparison's units that was.
    run: Callable[[int], float] | None = None
    setting: str = ""
    samples: list[float] = field(default_factory=list)  # cost per unit, one for each round
    digits: float | None = None  # the accuracy that it reached
    rung: int | None = None  # of the ladder of tolerances, for an ODE solver
    absence: str = MISSING  # why it has no samples, if it has none


@dataclass
class Comparison:
    """One line of the table. The first contender is ours, and its answer has been checked."""

    work: str
    contenders: list[Contender]
    unit: str = "s"
    beside: tuple[str, ...] = ()  # the fastest of these is the one to beat
    at_least: float | None = None  # the target for their cost over ours,
    at_most: float | None = None  # or for ours over theirs. With neither, it is only plotted.
    long_turns: bool = False  # time for the scheduler to spread threads, and for noise to even out

    @property
    def has_target(self) -> bool:
        return self.at_least is not None or self.at_most is not None


# Given whether to use tiny sizes, a row sets up its comparisons one at a time.
Row = Callable[[bool], Iterator[Comparison]]
