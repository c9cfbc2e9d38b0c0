"""Times contenders in turn, so that a drift of the machine's speed falls on all of them alike."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from .comparison import Comparison, Contender


@dataclass(frozen=True)
class Effort:
    rounds: int
    turn_seconds: float  # the least that one contender runs in one round


THOROUGH = Effort(rounds=11, turn_seconds=0.012)
LONG = Effort(rounds=11, turn_seconds=0.1)
LIGHT = Effort(rounds=5, turn_seconds=0.001)
ONCE = Effort(rounds=1, turn_seconds=0)

# Slow work stops early, once it has had so many rounds and so many seconds.
_ENOUGH = [(7, 1.0), (5, 2.0), (3, 5.0)]


def _take_turn(run: Callable[[int], float], batches: int) -> tuple[float, float]:
    """The seconds taken, and the units of work done."""
    start = time.perf_counter()
    units = run(batches)
    return time.perf_counter() - start, units


def _batches_for(run: Callable[[int], float], seconds: float) -> int:
    """How many batches fill a turn. Finding out also warms the caches."""
    batches = 1
    while (taken := _take_turn(run, batches)[0]) < seconds:
        batches = max(batches + 1, int(batches * min(10, 1.2 * seconds / taken)))
    return batches


def effort_for(comparison: Comparison) -> Effort:
    if not comparison.has_target:
        return LIGHT
    return LONG if comparison.long_turns else THOROUGH


def alternate(contenders: list[Contender], effort: Effort) -> None:
    """Give each contender that can run a sample for each round."""
    turns = [
        (contender.samples, contender.run, _batches_for(contender.run, effort.turn_seconds))
        for contender in contenders
        if contender.run
    ]
    start = time.perf_counter()
    gc.disable()
    try:
        for finished in range(effort.rounds):
            spent = time.perf_counter() - start
            if any(finished >= rounds and spent > seconds for rounds, seconds in _ENOUGH):
                break
            for samples, run, batches in turns:
                seconds, units = _take_turn(run, batches)
                samples.append(seconds / units)
            turns.reverse()
    finally:
        gc.enable()


def cost(contender: Contender) -> float:
    """The median, or infinity for one that did not run."""
    return median(contender.samples) if contender.samples else float("inf")


def best_settings(contenders: list[Contender]) -> list[Contender]:
    """The fastest contender of each name."""
    names = dict.fromkeys(contender.name for contender in contenders)
    return [min((each for each in contenders if each.name == name), key=cost) for name in names]


def keep_busy(contender: Contender, seconds: float) -> None:
    """Run one contender alone, for a profiler to watch."""
    if contender.run:
        batches = _batches_for(contender.run, THOROUGH.turn_seconds)
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            contender.run(batches)
