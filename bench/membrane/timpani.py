"""A kettledrum at 48 kHz, as a plug-in would run it. The calls are made from C."""

import ctypes
import time
from ctypes import c_double, c_int, c_size_t, c_uint64, c_void_p
from functools import cache

from .. import native
from ..comparison import OURS, Contender, require
from ..library import CONSTANTS, Handle, library

RATE = 48000
BLOCK = 64
BLOCKS = 75  # in a batch, which is a tenth of a second and one blow
_PLACE = 0.24, 0.0
_SPEED, _REBOUND = 1.4, 1.37  # the rebound is that of an integrator of order 8, without loss


@cache
def _host() -> ctypes.CDLL:
    host = native.load(["bench/membrane/host.c"], [])
    native.declare(host.play_blocks, c_int, c_void_p, c_void_p, c_size_t, c_size_t, c_uint64)
    native.declare(host.step_singly, c_int, *[c_void_p] * 4, c_uint64, c_double, c_size_t)
    return host


def _address(name: str) -> int | None:
    return ctypes.cast(getattr(library, f"ps_membrane_{name}"), c_void_p).value


def _drum() -> tuple[Handle, int]:
    head = Handle("shape", "create_circle", 0.32, 0, 0)
    drum = Handle("membrane", "create", head, 0.004, CONSTANTS["PS_FLOAT32"])
    drum.call("set_tension", 3990, 3990)
    drum.call("set_density", 0.262)
    drum.call("set_time_step", 1 / RATE)
    return drum, drum.fetch("get_counter", c_uint64, CONSTANTS["PS_MEMBRANE_FREE_NODES"])


def played(tiny: bool) -> Contender:
    """With loss, a pickup, and a felt mallet that is thrown ten times a second."""
    drum, free_nodes = _drum()
    drum.call("set_decay_times", 150, 3, 5000, 0.1)
    mallet = drum.fetch("add_mallet", c_uint64, *_PLACE, 0.012, 0.028, 1.6e8, 2.54, 0, 0)
    pickup = drum.fetch("add_probe", c_uint64, 0.15, 0.1)

    def run(batches: int) -> int:
        for _ in range(batches):
            drum.call("throw_mallet", mallet, *_PLACE, 0, -_SPEED)
            status = _host().play_blocks(_address("process_float"), drum, BLOCKS, BLOCK, pickup)
            require(status == 0, "a block failed")
        return batches * BLOCKS * BLOCK * free_nodes

    run(1)
    rebound = drum.fetch("get_property", c_double, mallet, CONSTANTS["PS_PROPERTY_VELOCITY"])
    require(abs(rebound - _REBOUND) < 0.02, f"the mallet rebounds at {rebound:.3f}")
    batches, start = 1 if tiny else 10, time.process_time()
    run(batches)
    voices = batches * BLOCKS * BLOCK / RATE / (time.process_time() - start)
    return Contender(OURS, run, f"{voices:.1f} voices per core")


def plain(name: str) -> Contender:
    """The same head with nothing on it, in one call."""
    drum, free_nodes = _drum()
    drum.call("strike", *_PLACE, 0.012, 0.05)

    def run(batches: int) -> int:
        drum.call("step", batches * BLOCKS * BLOCK)
        return batches * BLOCKS * BLOCK * free_nodes

    return Contender(name, run)


def stepped(name: str, setter: str | None) -> Contender:
    """One step to a call, after setting a force's "constant", the "tension" or nothing."""
    drum, free_nodes = _drum()
    force = drum.fetch("add_force", c_uint64, *_PLACE, 0.012, 1)
    setters = [
        _address(f"set_{each}") if each == setter else None for each in ("constant", "tension")
    ]

    def run(batches: int) -> int:
        status = _host().step_singly(_address("step"), *setters, drum, force, 3990, 256 * batches)
        require(status == 0, "a step failed")
        return 256 * batches * free_nodes

    return Contender(name, run)
