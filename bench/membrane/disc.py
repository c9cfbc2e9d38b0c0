"""A disc with four moving rods and a probe that is recorded at every step."""

import math
from ctypes import c_double, c_uint64

import numpy as np

from ..comparison import OURS, Contender, require
from ..library import CONSTANTS, Handle
from . import squares, wave

# Kind, position in radii, and the angular frequency of the height, per unit time.
_RODS = [
    ("BELOW", -0.5, -0.5, 0.020),
    ("BELOW", 0.5, 0.5, 0.014),
    ("BELOW", 0.45, -0.55, 0.004),
    ("ABOVE", -0.55, 0.45, 0.012),
]
_ROD_RADIUS = 0.02  # of the disc's
_PROBE = (3, 5)  # a node
_WAVE_NUMBERS = (0.3, 0.2)


def _add_rods(membrane: Handle, radius: float) -> None:
    for kind, x, y, omega in _RODS:
        place = radius * x, radius * y, radius * _ROD_RADIUS
        rod = membrane.fetch("add_rod", c_uint64, CONSTANTS[f"PS_ATTACHMENT_ROD_{kind}"], *place, 0)
        membrane.call("set_sinusoid", rod, 0, 1, omega, 0)


def _check_rods(membrane: Handle, radius: float) -> None:
    for kind, x, y, omega in _RODS:
        height = membrane.fetch("sample", c_double, radius * x, radius * y)
        gap = height - math.sin(omega * membrane.read("time"))
        require(gap > -1e-5 if kind == "BELOW" else gap < 1e-5, "a rod has gone through")


def _check_probe(record: np.ndarray, start: float, dtype: str) -> None:
    """Until a signal from a rod can arrive, the probe sees one undisturbed standing wave."""
    stiffness = 4 * wave.COUPLING * sum(math.sin(number / 2) ** 2 for number in _WAVE_NUMBERS)
    previous = present = start
    for recorded in record:
        change = wave.MEMORY * (present - previous) - stiffness * present
        previous, present = present, present + change
        require(abs(recorded - present) < wave.TOLERANCES[dtype], "the probe's record is wrong")


def _start_wave(membrane: Handle, radius: int) -> float:
    """Sets both levels to a wave that fades out before the rods. Returns it at the probe."""
    nodes = np.arange(-radius, radius + 1)
    window = np.clip(4 - 10 * np.abs(nodes) / radius, 0, 1)
    across, up = (window * np.cos(number * nodes) for number in _WAVE_NUMBERS)
    height = np.outer(up, across)
    squares.set_field(membrane, "HEIGHT", height)
    squares.set_field(membrane, "PREVIOUS_HEIGHT", height)
    return height[radius + _PROBE[1], radius + _PROBE[0]]


def ours(across: int, dtype: str, threads: int) -> Contender:
    radius = across // 2
    membrane = squares.create(Handle("shape", "create_circle", radius, 0, 0), dtype, threads)
    start = _start_wave(membrane, radius)
    _add_rods(membrane, radius)
    probes = np.array([membrane.fetch("add_probe", c_uint64, *_PROBE)], dtype=np.uint64)
    free_nodes = membrane.fetch("get_counter", c_uint64, CONSTANTS["PS_MEMBRANE_FREE_NODES"])

    def record(batches: int) -> np.ndarray:
        heights = np.empty(batches * wave.BATCH_STEPS)
        membrane.call("process", len(heights), 0, None, None, 1, probes, heights)
        return heights

    _check_probe(record(1)[: int(0.3 * radius) - max(_PROBE)], start, dtype)
    _check_rods(membrane, radius)
    return Contender(OURS, lambda batches: free_nodes * len(record(batches)))
