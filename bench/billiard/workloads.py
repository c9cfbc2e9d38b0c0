"""Contenders for what is run besides straight flight between mirrors. Each unit is a collision."""

import math
from collections.abc import Callable
from ctypes import c_uint64

import numpy as np

from physsim import Shape

from ..comparison import Contender, require
from ..library import CONSTANTS, Handle
from .tables import scattered, trace

# Each particle makes about this many collisions in a batch.
_FLIGHTS = 200
_UNLIMITED = 2**64 - 1


def mean_flight(shape: Shape) -> float:
    return math.pi * shape.area / shape.perimeter


def _counter(billiard: Handle, name: str) -> int:
    return int(billiard.fetch("get_counter", c_uint64, CONSTANTS[f"PS_BILLIARD_{name}"]))


def _check_rate(name: str, collisions: float, particles: int) -> None:
    """The scatter is at most that of particles which each keep a rate of their own."""
    error = abs(collisions / (particles * _FLIGHTS) - 1)
    require(error < 0.01 + 6 / math.sqrt(particles), f"{name}'s mean flight is not pi A / P")


def ensemble(
    name: str, shape: Shape, particles: int, *calls: tuple[object, ...], has_rate: bool = True
) -> Contender:
    """`calls` set the billiard up. Unless it has a force, `has_rate` checks its mean flight."""
    billiard = scattered(shape, particles)
    for verb, *arguments in calls:
        billiard.call(str(verb), *arguments)

    def run(batches: int) -> int:
        before = _counter(billiard, "COLLISIONS")
        billiard.call("advance", billiard.read("time") + batches * _FLIGHTS * mean_flight(shape))
        return _counter(billiard, "COLLISIONS") - before

    collisions = run(1)
    require(_counter(billiard, "FLYING") == particles, f"{name} has stopped a particle")
    if has_rate:
        _check_rate(name, collisions, particles)
    return Contender(name, run)


def escape(name: str, shape: Shape, particles: int, holes: int) -> Contender:
    """The holes are evenly spaced, and take a particle once in 500 collisions."""
    billiard = scattered(shape, particles)
    places, rows = np.zeros((holes, 2)), np.empty((holes, 4))
    places[:, 0] = (np.arange(holes) + 0.1) * shape.perimeter / holes
    billiard.call("from_birkhoff", holes, places, 1, rows, None)
    for x, y in rows[:, :2].tolist():
        billiard.call("add_hole", CONSTANTS["PS_ALL_WALLS"], x, y, shape.perimeter / 500 / holes)

    def run(batches: int) -> int:
        collisions = 0
        for _ in range(batches):
            billiard.call("scatter", particles, 1)
            billiard.call("advance", billiard.read("time") + 500 * mean_flight(shape))
            collisions += _counter(billiard, "COLLISIONS")
        return collisions

    run(1)
    error = abs(_counter(billiard, "FLYING") / particles - 1 / math.e)
    require(error < 0.03 + 3 / math.sqrt(particles), f"{name}'s survivors are not 1 / e of all")
    return Contender(name, run)


# It takes a survey to a time since its start.
Measurement = Callable[[Handle, float], object]


def sums(shape: Shape, particles: int) -> Measurement:
    return lambda survey, time: survey.call("run", time, _UNLIMITED)


def portrait(shape: Shape, particles: int) -> Measurement:
    records = np.zeros((particles, 2 * _FLIGHTS, 3))

    def measure(survey: Handle, time: float) -> None:
        filled = np.zeros(particles, np.uintp)
        survey.call("list_collisions", time, _UNLIMITED, *records.shape[:2], records, filled)

    return measure


def section(shape: Shape, particles: int) -> Measurement:
    records, line = np.zeros((particles, 2 * _FLIGHTS, 4)), np.array([0.0, 0, 0, 1])

    def measure(survey: Handle, time: float) -> None:
        filled = np.zeros(particles, np.uintp)
        survey.call("list_crossings", time, line, *records.shape[:2], records, filled)

    return measure


def collision_histogram(shape: Shape, particles: int) -> Measurement:
    counts = np.zeros((1, 64, 64), np.uint64)
    return lambda survey, time: survey.call(
        "count_collisions", time, _UNLIMITED, *counts.shape, counts
    )


def position_histogram(shape: Shape, particles: int) -> Measurement:
    """With one sample to the mean flight."""
    counts, bounds = np.zeros((1, 64, 64), np.uint64), np.array(shape.bounds)
    return lambda survey, time: survey.call(
        "count_positions", time, mean_flight(shape), bounds, *counts.shape, counts
    )


def survey(
    name: str,
    shape: Shape,
    particles: int,
    prepare: Callable[[Shape, int], Measurement],
    tangents: bool = False,
) -> Contender:
    options = CONSTANTS["PS_SURVEY_TANGENTS"] if tangents else 0
    handle = Handle("survey", "create", scattered(shape, particles), options)
    measure, counts, time = prepare(shape, particles), np.zeros(particles), 0.0

    def run(batches: int) -> float:
        nonlocal time
        before = counts.sum()
        for _ in range(batches):
            time += _FLIGHTS * mean_flight(shape)
            measure(handle, time)
        handle.call("get_quantity", CONSTANTS["PS_QUANTITY_COLLISIONS"], 0, particles, counts)
        return float(counts.sum() - before)

    _check_rate(name, run(1), particles)
    return Contender(name, run)


def orbit(name: str, shape: Shape, length: int) -> Contender:
    billiard, rows = Handle("billiard", "create", shape), np.empty((length, 5))
    start = np.array([0.3, 0.2, 0.28, 0.96])

    def run(batches: int) -> int:
        return sum(trace(billiard, start, rows) - 1 for _ in range(batches))

    require(run(1) == length - 1, f"{name}'s orbit ends early")
    middles = (rows[1:, 1:3] + rows[:-1, 1:3]) / 2
    require(bool(shape.contains(middles).all()), f"{name}'s orbit leaves the table")
    return Contender(name, run)
