"""Ordinary differential equations, stiff or not: the class `ODE`, and `solve_ivp`."""

from ._dense_output import DenseOutput
from ._events import Event, EventLog
from ._ivp import solve_ivp
from ._recording import Trajectory
from ._result import ODEResult
from ._solver import ODE, JacobianCheck
from ._sweeps import Sweep

__all__ = [
    "ODE",
    "DenseOutput",
    "Event",
    "EventLog",
    "JacobianCheck",
    "ODEResult",
    "Sweep",
    "Trajectory",
    "solve_ivp",
]
