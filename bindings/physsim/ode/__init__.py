"""Ordinary differential equations, stiff or not: the class `ODE`, `solve_ivp` and `odeint`."""

from ._batch import Batch
from ._dense_output import DenseOutput
from ._events import Event, EventLog
from ._ivp import solve_ivp
from ._odeint import odeint
from ._recording import Trajectory
from ._result import ODEResult
from ._sensitivities import Sensitivities
from ._solver import ODE, JacobianCheck
from ._sweeps import Sweep

__all__ = [
    "ODE",
    "Batch",
    "DenseOutput",
    "Event",
    "EventLog",
    "JacobianCheck",
    "ODEResult",
    "Sensitivities",
    "Sweep",
    "Trajectory",
    "odeint",
    "solve_ivp",
]
