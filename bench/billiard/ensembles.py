"""Contenders that fly many particles."""

import math
from ctypes import c_uint64

import numpy as np

from ..comparison import OURS, Contender, require
from ..library import CONSTANTS, Handle
from .tables import Table, particles_of, scattered

_BATCH_DURATION = 10.0
# So short that chaos leaves all but a rare grazing shot within the tolerance.
_CHECK_DURATION, _CHECK_TOLERANCE, _CHECK_PARTICLES = 3.0, 1e-7, 200


def _check_rate(name: str, table: Table, particles: int, collisions: int) -> None:
    """A uniform ensemble collides once in each mean flight, pi area / perimeter."""
    expected = particles * _BATCH_DURATION / table.mean_flight
    require(
        abs(collisions - expected) < 6 * math.sqrt(expected),
        f"{name} made {collisions} collisions, where about {expected:.0f} are due",
    )


def _check_against_loop(name: str, table: Table, billiard: Handle) -> None:
    expected = particles_of(billiard)[:_CHECK_PARTICLES]
    table.advance(len(expected), expected, _CHECK_DURATION)
    billiard.call("advance", _CHECK_DURATION)
    errors = np.abs(particles_of(billiard)[:_CHECK_PARTICLES] - expected).max(axis=1)
    require(np.mean(errors < _CHECK_TOLERANCE) >= 0.99, f"{name} and the plain loop disagree")


def ours(name: str, table: Table, particles: int, threads: int = 1) -> Contender:
    billiard = scattered(table.shape, particles)
    billiard.call("set_threads", threads)
    _check_against_loop(name, table, billiard)

    def collisions() -> int:
        return billiard.fetch("get_counter", c_uint64, CONSTANTS["PS_BILLIARD_COLLISIONS"])

    counted = collisions()

    def run(batches: int) -> int:
        nonlocal counted
        billiard.call("advance", billiard.read("time") + batches * _BATCH_DURATION)
        before, counted = counted, collisions()
        return counted - before

    _check_rate(name, table, particles, run(1))
    return Contender(name, run)


def plain_loop(name: str, table: Table, particles: int) -> Contender:
    state = particles_of(scattered(table.shape, particles))

    def run(batches: int) -> int:
        return table.advance(particles, state, batches * _BATCH_DURATION)

    _check_rate(name, table, particles, run(1))
    return Contender(name, run)


def lone_particle(table: Table) -> list[Contender]:
    billiard, duration = scattered(table.shape, 1), 1000 * _BATCH_DURATION
    state = particles_of(billiard)
    _check_against_loop(OURS, table, billiard)

    def run(batches: int) -> int:
        counter = CONSTANTS["PS_BILLIARD_COLLISIONS"]
        before = billiard.fetch("get_counter", c_uint64, counter)
        billiard.call("advance", billiard.read("time") + batches * duration)
        return billiard.fetch("get_counter", c_uint64, counter) - before

    def run_loop(batches: int) -> int:
        return table.advance(1, state, batches * duration)

    return [Contender(OURS, run), Contender("plain loop", run_loop)]
