"""Reads a solver's counts of its work."""

import ctypes

from .._declarations import CONSTANTS
from .._library import error_for, library
from .._simulator import Simulator

COUNTERS = {
    "steps": CONSTANTS["PS_ODE_STEPS"],
    "rejected_steps": CONSTANTS["PS_ODE_REJECTED_STEPS"],
    "implicit_steps": CONSTANTS["PS_ODE_IMPLICIT_STEPS"],
    "evaluations": CONSTANTS["PS_ODE_EVALUATIONS"],
    "jacobians": CONSTANTS["PS_ODE_JACOBIANS"],
    "factorizations": CONSTANTS["PS_ODE_FACTORIZATIONS"],
    "newton_iterations": CONSTANTS["PS_ODE_NEWTON_ITERATIONS"],
    "switches": CONSTANTS["PS_ODE_SWITCHES"],
    "events": CONSTANTS["PS_ODE_EVENTS"],
    "linear_iterations": CONSTANTS["PS_ODE_LINEAR_ITERATIONS"],
}

# Without the checks of its arguments, which would take a tenth of a small solve_ivp.
_get_counter = library["ps_ode_get_counter"]


def read_counters(ode: Simulator, *names: str) -> list[int]:
    value, counts = ctypes.c_uint64(), []

    def read() -> None:
        for name in names:
            if status := _get_counter(ode._handle, COUNTERS[name], ctypes.byref(value)):
                raise error_for(status)
            counts.append(value.value)

    ode._exclusively(read)
    return counts
