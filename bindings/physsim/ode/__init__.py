"""Ordinary differential equations, stiff or not: the class `ODE`, and `solve_ivp`."""

from .dense_output import DenseOutput
from .events import Event, EventLog
from .ivp import solve_ivp
from .recording import Trajectory
from .result import ODEResult
from .solver import ODE
from .sweeps import Sweep

__all__ = [
    "ODE",
    "DenseOutput",
    "Event",
    "EventLog",
    "ODEResult",
    "Sweep",
    "Trajectory",
    "solve_ivp",
]
