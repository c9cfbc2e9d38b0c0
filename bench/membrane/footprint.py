"""The memory that a membrane takes at its peak, measured in a process of its own."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from ctypes import c_double

from ..comparison import require
from ..library import Handle
from ..machine import status_bytes
from . import squares, wave


def _shape(name: str, half: float) -> Handle:
    if name == "square":
        return Handle("shape", "create_rectangle", -half, -half, half, half)
    if name == "disc":
        return Handle("shape", "create_circle", half, 0, 0)
    return Handle("shape", "create_sinai", 2 * half, half / 4, 0, 0)


def _growth(name: str, side: int, dtype: str) -> tuple[int, float]:
    before, half = status_bytes("VmRSS"), (side - 1) / 2
    membrane = squares.create(_shape(name, half), dtype, threads=2)
    membrane.call("set_gravity", 1)  # which moves, and so touches, every free node
    membrane.call("step", min(wave.BATCH_STEPS, side // 8))
    free_fall = -(membrane.read("time") ** 2) / 2
    share = membrane.fetch("sample", c_double, 0.6 * half, 0) / free_fall
    return status_bytes("VmHWM") - before, share


def peak_bytes(name: str, side: int, dtype: str) -> int:
    """The growth of the resident set, from before the shape is made to the end of a run."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        growth, share = process.submit(_growth, name, side, dtype).result()
    require(abs(share - 1) < 1e-3, f"far from the rim the {name} does not fall freely")
    return growth
