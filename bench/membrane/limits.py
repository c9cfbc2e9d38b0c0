"""The machine's two roofs: what its memory can move, and what its cores can compute."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..comparison import Contender
from . import wave
from .squares import loops

BANDWIDTH, ARITHMETIC = "bandwidth", "arithmetic"


def _on_threads(name: str, threads: int, work: Callable[[int, int], float]) -> Contender:
    def run(batches: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(work, range(threads), [batches] * threads))

    return Contender(name, run)


def bandwidth(side: int, dtype: str, threads: int) -> Contender:
    """Seconds per byte, on arrays the size of a square's two levels."""
    source, target = np.ones((2, threads, side * side // threads), dtype)

    def work(thread: int, batches: int) -> int:
        for _ in range(8 * batches):
            loops(dtype).stream(source.shape[1], source[thread].ctypes, target[thread].ctypes)
        return 8 * batches * wave.WORDS * source[thread].nbytes

    return _on_threads(BANDWIDTH, threads, work)


def arithmetic(dtype: str, threads: int) -> Contender:
    """Seconds per operation."""

    def work(thread: int, batches: int) -> float:
        return loops(dtype).multiply_add(10_000_000 * batches, np.ones(1, dtype).ctypes)

    return _on_threads(ARITHMETIC, threads, work)
