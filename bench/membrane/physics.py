"""Membranes with viscosity, and with free and absorbing rims."""

import math
from ctypes import c_double, c_uint64

import numpy as np

from ..comparison import OURS, Contender, require
from ..library import CONSTANTS, Handle
from . import squares, wave

_VISCOSITY = 1e-4  # enough to show in the first batch, and too little to silence the later ones


def _stepping(name: str, membrane: Handle) -> Contender:
    free_nodes = membrane.fetch("get_counter", c_uint64, CONSTANTS["PS_MEMBRANE_FREE_NODES"])

    def run(batches: int) -> int:
        membrane.call("step", batches * wave.BATCH_STEPS)
        return batches * wave.BATCH_STEPS * free_nodes

    return Contender(name, run)


def viscous(side: int, dtype: str, threads: int) -> Contender:
    """The standing wave of the squares, checked against its own recurrence."""
    square = Handle("shape", "create_rectangle", 0, 0, side - 1, side - 1)
    membrane, shape = squares.create(square, dtype, threads), wave.exact(side, 0)
    membrane.call("set_viscosity", _VISCOSITY)
    squares.set_field(membrane, "HEIGHT", shape)
    squares.set_field(membrane, "PREVIOUS_HEIGHT", shape)
    contender = _stepping(OURS, membrane)
    contender.run(1)

    stiffness, previous, present = wave.stiffness(side), 1.0, 1.0
    for _ in range(wave.BATCH_STEPS):
        change = (wave.MEMORY - stiffness * _VISCOSITY / wave.STEP) * (present - previous)
        previous, present = present, present + change - stiffness * present
    error = np.abs(squares.height_of(membrane) - present * shape).max()
    require(error < wave.TOLERANCES[dtype] / 10, f"the viscous field is off by {error:.1e}")
    return contender


def pond(name: str, rim: str, across: int, dtype: str, threads: int) -> Contender:
    """A disc that starts to fall. Beside the rim, each kind holds it back by its own share."""
    radius, gravity = across // 2, 1e-3
    membrane = squares.create(Handle("shape", "create_circle", radius, 0, 0), dtype, threads, rim)
    membrane.call("set_gravity", gravity)
    membrane.call("step", 16)
    corner = (radius - 0.01) / math.sqrt(2)
    fall = -gravity * membrane.read("time") ** 2 / 2
    share = membrane.fetch("sample", c_double, corner, corner) / fall
    expected = {"fixed": 0, "absorbing": 0.5, "free": 1}[rim]
    require(abs(share - expected) < 0.1, f"the {rim} rim falls by {share:.2f} of the free fall")
    membrane.call("set_gravity", 0)
    return _stepping(name, membrane)
