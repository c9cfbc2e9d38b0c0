"""Steps the square with Devito, in Devito's own environment, as told on standard input.

It prints one line of JSON with its settings and its error. For each count of batches that it then
reads, it runs them and prints an empty line.
"""

import itertools
import json
import sys
import time
from collections.abc import Callable

import numpy as np
from devito import Buffer, Eq, Grid, Operator, TimeFunction

from . import wave

# Unblocked, its threads take alternate rows. Wide blocks avoid that and keep the streams long.
_BLOCKS = [(8, 4096), (64, 4096), (2048, 4096), (16, 1024)]

Stepper = Callable[[int], None]


def _operator(side: int, dtype: str, levels: int, blocked: bool) -> tuple[Operator, TimeFunction]:
    """With two levels, the new one overwrites the oldest."""
    grid = Grid(shape=(side, side), extent=(side - 1, side - 1), dtype=np.dtype(dtype).type)
    u = TimeFunction(name="u", grid=grid, time_order=2, space_order=2, save=Buffer(levels))
    (x, y), t = grid.dimensions, grid.stepping_dim
    around = u[t, x - 1, y] + u[t, x + 1, y] + u[t, x, y - 1] + u[t, x, y + 1]
    new = u + wave.MEMORY * (u - u.backward) + wave.COUPLING * (around - 4 * u)
    equation = Eq(u.forward, new, subdomain=grid.interior)
    return Operator(equation, opt=("advanced", {"blockinner": blocked, "blockrelax": blocked})), u


def _stepper(operator: Operator, levels: int, block: tuple[int, ...]) -> Stepper:
    """Calls the compiled kernel directly, which spares Devito its Python overhead."""
    names = [each.name for each in operator.parameters if each.name.endswith("_size")]
    sizes = dict(zip([name for name in names if "blk" in name], block, strict=True))
    arguments, done = operator.arguments(time_m=1, time_M=1, **sizes), 0
    kernel = operator.cfunction

    def step(steps: int) -> None:
        nonlocal done
        first = 1 + done % levels
        arguments.update(time_m=first, time_M=first + steps - 1)
        kernel(*(arguments[parameter.name] for parameter in operator.parameters))
        done += steps

    return step


def _seconds(step: Stepper, steps: int) -> float:
    start = time.perf_counter()
    step(steps)
    return time.perf_counter() - start


def _tune(side: int, dtype: str, tiny: bool) -> tuple[str, Stepper, TimeFunction]:
    """The fastest storage and blocking. Each trial is a whole number of cycles of the levels."""
    steps, best = 6 * max(1, 2_000_000 // side**2), None
    for levels, blocked in [(2, False)] if tiny else itertools.product((2, 3), (False, True)):
        operator, u = _operator(side, dtype, levels, blocked)
        u.data[:] = 1
        for block in _BLOCKS if blocked else [()]:
            block = tuple(min(size, side - 2) for size in block)
            step = _stepper(operator, levels, block)
            seconds = min(_seconds(step, steps) for _ in range(3))
            if best is None or seconds < best[0]:
                blocking = ", {} x {} blocks".format(*block) if block else ""
                best = seconds, f"{levels} levels{blocking}", step, u
    return best[1:]


def main(side: int, dtype: str, tiny: bool) -> None:
    setting, step, u = _tune(side, dtype, tiny)
    u.data[:] = 0
    u.data[0], u.data[1] = wave.exact(side, -1), wave.exact(side, 0)
    step(wave.BATCH_STEPS)
    error = wave.error(np.asarray(u.data[(1 + wave.BATCH_STEPS) % len(u.data)]))
    print(json.dumps({"setting": setting, "error": error}), flush=True)
    for line in sys.stdin:
        step(int(line) * wave.BATCH_STEPS)
        print(flush=True)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
