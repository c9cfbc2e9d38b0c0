"""Sweeps over one parameter, on one core."""

import ctypes
import json
import subprocess
import weakref
from ctypes import c_size_t, c_void_p
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from physsim._library import library

from .. import native
from ..comparison import OURS, Contender, require
from ..ode.calibration import LADDER, Solve, Solver, at_rung
from ..paths import PEERS, ROOT

_SAMPLE = 100  # the members that are checked, evenly spread


@dataclass(frozen=True)
class Sweep:
    name: str
    text: str
    start: tuple[float, ...]
    end: float
    scale: float  # atol = scale rtol
    span: tuple[float, float]  # of the parameter
    members: int = 10_000

    def parameters(self) -> np.ndarray:
        return np.linspace(*self.span, self.members, endpoint=False)

    def sample(self) -> "Sweep":
        return replace(self, members=_SAMPLE)

    def digits(self, y: np.ndarray | None) -> float:
        """Those that nine in ten members of the sample have."""
        if y is None:
            return 0
        reference = _reference(self.sample())
        errors = abs(y[:: len(y) // _SAMPLE] - reference) / (self.scale + abs(reference))
        return float(-np.log10(max(np.quantile(errors.max(axis=1), 0.9), 1e-17)))


LORENZ = Sweep(
    "lorenz",
    "param rho = 28; x' = 10*(y - x); y' = x*(rho - z) - y; z' = x*y - 8/3*z",
    (1, 0, 0), 10, 1, (20, 40),
)  # fmt: skip
ROBERTSON = Sweep(
    "robertson",
    "param k = 0.04; a' = 1e4*b*c - k*a; b' = -a' - c'; c' = 3e7*b^2",
    (1, 0, 0), 1e5, 1e-6, (0.02, 0.08),
)  # fmt: skip
VAN_DER_POL = Sweep(
    "van_der_pol", "param mu = 1; x' = v; v' = mu*((1 - x^2)*v - x)", (2, 0), 2, 1, (1e3, 1e5)
)
SWEEPS = [LORENZ, ROBERTSON, VAN_DER_POL]


@cache
def _callbacks() -> ctypes.CDLL:
    built = native.load(["bench/models/callbacks.c"], native.LINK_OURS)
    native.declare(built.callbacks_create, c_void_p, c_size_t, c_void_p, c_void_p)
    return built


def _prepare(in_lanes: bool, sweep: Sweep, rtol: float) -> Solve:
    ode, parameters = c_void_p(), sweep.parameters()
    if in_lanes:
        library.ps_ode_create_formula(ctypes.byref(ode), sweep.text.encode())
    else:
        functions = (_callbacks()[sweep.name + ending] for ending in ("", "_jacobian"))
        ode.value = _callbacks().callbacks_create(len(sweep.start), *functions)
    library.ps_ode_set_tolerances(ode, rtol, sweep.scale * rtol)
    starts = np.tile(np.array(sweep.start, float), (sweep.members, 1))
    users = parameters.ctypes.data + parameters.itemsize * np.arange(sweep.members)
    y, end, statuses = np.empty_like(starts), np.array([sweep.end], float), np.empty_like(users)
    call = library.ps_ode_sweep_parameters if in_lanes else library.ps_ode_sweep

    def solve(repeats: int) -> np.ndarray | None:
        members = starts.ctypes.data, (parameters if in_lanes else users).ctypes.data
        results = end.ctypes.data, y.ctypes.data, None, statuses.ctypes.data
        failures = [call(ode, 0, sweep.members, *members, 1, *results) for _ in range(repeats)]
        return None if any(failures) else y

    weakref.finalize(solve, library.ps_ode_destroy, ode)
    return solve


@cache
def _reference(sweep: Sweep) -> np.ndarray:
    return _prepare(False, sweep, 1e-13)(1)


LANES = Solver(OURS, "", partial(_prepare, True))
CALLBACKS = Solver("C callbacks", "", partial(_prepare, False))


@cache
def _heyoka_worker() -> subprocess.Popen:
    command = [PEERS / "python" / "bin" / "python", "-m", "bench.models.heyoka_worker"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    worker = subprocess.Popen(command, cwd=ROOT, text=True, **pipes)
    weakref.finalize(_heyoka_worker, worker.communicate)
    return worker


def _prepare_heyoka(batch: int, sweep: Sweep, tolerance: float) -> Solve:
    worker = _heyoka_worker()
    order = [batch, tolerance, sweep.start, sweep.end, sweep.span, sweep.members, _SAMPLE]

    def solve(repeats: int) -> np.ndarray:
        print(json.dumps([*order, repeats]), file=worker.stdin, flush=True)
        if not (line := worker.stdout.readline()):
            raise RuntimeError(f"heyoka's process ended with status {worker.wait()}")
        return np.array(json.loads(line))

    return solve


def heyoka() -> list[Solver]:
    if not any(PEERS.glob("python/lib/*/site-packages/heyoka")):
        return [Solver("heyoka")]
    return [
        Solver("heyoka", f"batch of {size}", partial(_prepare_heyoka, size)) for size in (8, 16)
    ]


def at_digits(solver: Solver, sweep: Sweep, digits: int) -> Contender:
    """The solver at the loosest tolerance that suffices for the sample, as the next one does."""
    if solver.prepare is None:
        return Contender(solver.name)
    last = 0
    for rung in range(max(4 * digits - 8, LADDER.start), LADDER.stop):
        found = at_rung(solver, sweep.sample(), rung).digits or 0
        if min(last, found) >= digits:
            return at_rung(solver, sweep, rung - 1)
        last = found
    require(solver.name != OURS, f"{OURS} does not reach {digits} digits on {sweep.name}")
    return Contender(solver.name, absence="does not get there")
