"""The contenders on a square. Each is checked against the closed form after its first batch."""

import ctypes
import json
import os
import subprocess
import weakref
from ctypes import c_double, c_size_t, c_void_p
from functools import cache

import numpy as np

from .. import native
from ..comparison import Contender, require
from ..library import CONSTANTS, Handle
from ..paths import PEERS, ROOT
from . import wave

_PEER_PYTHON = PEERS / "python" / "bin" / "python"


def _check(name: str, dtype: str, error: float) -> None:
    require(error < wave.TOLERANCES[dtype], f"{name}'s {dtype} field is off by {error:.1e}")


def create(shape: Handle, dtype: str, threads: int, rim: str = "fixed") -> Handle:
    """A membrane with the spacing, step and drag of the standing wave."""
    rims = np.array([CONSTANTS[f"PS_RIM_{rim.upper()}"]], np.intc)
    precision = CONSTANTS[f"PS_{dtype.upper()}"]
    membrane = Handle("membrane", "create_with_rim", shape, 1, precision, 1, rims)
    membrane.call("set_threads", threads)
    membrane.call("set_drag", wave.DRAG)
    membrane.call("set_time_step", wave.STEP)
    return membrane


def set_field(membrane: Handle, field: str, values: np.ndarray) -> None:
    membrane.call("set_field", CONSTANTS[f"PS_FIELD_{field}"], values.size, values)


def height_of(membrane: Handle) -> np.ndarray:
    height = np.empty((membrane.read("rows"), membrane.read("columns")))
    membrane.call("get_field", CONSTANTS["PS_FIELD_HEIGHT"], height.size, height)
    return height


def ours(name: str, side: int, dtype: str, threads: int) -> Contender:
    membrane = create(Handle("shape", "create_rectangle", 0, 0, side - 1, side - 1), dtype, threads)
    set_field(membrane, "HEIGHT", wave.exact(side, 0))
    set_field(membrane, "PREVIOUS_HEIGHT", wave.exact(side, -1))

    def run(batches: int) -> int:
        membrane.call("step", batches * wave.BATCH_STEPS)
        return wave.updates(side, batches)

    run(1)
    _check(name, dtype, wave.error(height_of(membrane)))
    return Contender(name, run)


@cache
def loops(dtype: str) -> ctypes.CDLL:
    real = {"float32": "float", "float64": "double"}[dtype]
    library = native.load(["bench/membrane/loops.c"], [f"-DREAL={real}"])
    native.declare(library.square_steps, None, c_size_t, *[c_void_p] * 2, c_size_t, *[c_double] * 3)
    native.declare(library.stream, None, c_size_t, c_void_p, c_void_p)
    native.declare(library.multiply_add, c_double, c_size_t, c_void_p)
    return library


def plain_loop(side: int, dtype: str) -> Contender:
    present, previous = (wave.exact(side, step).astype(dtype) for step in (0, -1))
    weights = wave.MEMORY, wave.COUPLING, wave.COUPLING

    def run(batches: int) -> int:
        steps = batches * wave.BATCH_STEPS
        loops(dtype).square_steps(side, present.ctypes, previous.ctypes, steps, *weights)
        return wave.updates(side, batches)

    run(1)
    _check("the plain loop", dtype, wave.error(present))
    return Contender("plain loop", run)


def _start_devito(side: int, dtype: str, threads: int, tiny: bool) -> subprocess.Popen[str]:
    settings = {
        "DEVITO_LANGUAGE": "openmp" if threads > 1 else "C",
        "DEVITO_LOGGING": "ERROR",
        "DEVITO_ARCH": "gcc",
        "OMP_NUM_THREADS": str(threads),
        "OMP_PROC_BIND": str(threads > 1).lower(),
        # numpy and libphyssim ask for huge pages. This gives them to Devito's arrays too.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    }
    command = [_PEER_PYTHON, "-m", "bench.membrane.devito_worker", json.dumps([side, dtype, tiny])]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, text=True, **pipes)


def devito(side: int, dtype: str, threads: int, tiny: bool) -> Contender:
    if not any(PEERS.glob("python/lib/*/site-packages/devito")):
        return Contender("Devito")
    worker = _start_devito(side, dtype, threads, tiny)

    def answer() -> str:
        if not (line := worker.stdout.readline()):
            raise RuntimeError(f"Devito's process ended with status {worker.wait()}")
        return line

    def run(batches: int) -> int:
        print(batches, file=worker.stdin, flush=True)
        answer()
        return wave.updates(side, batches)

    weakref.finalize(run, worker.communicate)
    greeting = json.loads(answer())
    _check("Devito", dtype, greeting["error"])
    return Contender("Devito", run, greeting["setting"])
