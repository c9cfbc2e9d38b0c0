"""The Membrane class: running, exciting, modes and pickling."""

import ctypes
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._arrays import FloatArray, as_array, as_count, as_float, as_pair
from .._progress import Progress
from ..errors import ArgumentError
from ..shape import Shape
from ._attachment import Attachment, FittedMembrane
from ._functions import Profile
from ._grid import as_precision
from ._spectrum import Matrices, Modes

_MAX_MODES = 1000
_MAX_BLOCK = 2**32


class Membrane(FittedMembrane):
    """A membrane with a fixed rim: rho u_tt = Tx u_xx + Ty u_yy - rho g - k u_t + loads.

    It starts flat and at rest. `tension` may be (Tx, Ty), `density` an array or f(x, y), and `drag`
    is k. With dt=None the step is 0.99 of the stability limit, and follows later changes.

    >>> drum = Membrane(Shape.circle(1), spacing=1 / 32, gravity=1, drag=4)
    >>> drum.advance(10)
    >>> round(drum.sample(0, 0), 3)
    -0.25
    """

    def __init__(
        self,
        shape: Shape,
        spacing: float,
        tension: ArrayLike = 1.0,
        density: Profile = 1.0,
        drag: float = 0.0,
        gravity: float = 0.0,
        dt: float | None = None,
        dtype: DTypeLike = "float64",
        threads: int = 1,
        *,
        damping: str = "centered",
    ) -> None:
        self._create_grid(shape, spacing, dtype)
        self.threads = threads
        self.tension = tension
        self.density = density
        self.drag = drag
        self.gravity = gravity
        self.damping = damping
        self.dt = dt

    def advance(self, time: float, *, progress: Progress = False) -> None:
        """Run to the last step that is not after `time`."""
        self._run("ps_membrane_advance", as_float("time", time), progress=progress)

    def step(self, steps: int = 1, *, progress: Progress = False) -> None:
        """Take this many steps."""
        self._run("ps_membrane_step", as_count("steps", steps), progress=progress)

    @property
    def steps(self) -> int:
        """The number of steps since the clock was last set."""
        return self._counter("PS_MEMBRANE_STEPS")

    def set_time(self, time: float) -> None:
        """Set the clock, and zero the step count and the contacts' impulses."""
        self._call("ps_membrane_set_time", as_float("time", time))

    def reset(self) -> None:
        """Flat and at rest at time 0. Parameters and attachments stay."""
        self._call("ps_membrane_reset")

    def strike(self, position: ArrayLike, impulse: float, radius: float = 0.0) -> None:
        """Deliver an upward impulse over a disc, now."""
        place = *as_pair("position", position), as_float("radius", radius)
        self._run("ps_membrane_strike", *place, as_float("impulse", impulse))

    def pluck(
        self, position: ArrayLike, height: float, radius: float = 0.0, *, progress: Progress = False
    ) -> None:
        """Add the static shape that a finger of this radius makes by lifting a point."""
        place = *as_pair("position", position), as_float("radius", radius)
        self._run("ps_membrane_pluck", *place, as_float("height", height), progress=progress)

    def _ids(self, name: str, attachments: Any) -> NDArray[np.uint64]:
        items = list(attachments) if isinstance(attachments, Iterable) else [attachments]
        if not all(isinstance(item, Attachment) and item.membrane is self for item in items):
            raise ArgumentError(f"{name} must hold attachments of this membrane")
        return np.array([item.id for item in items], np.uint64)

    def record(
        self,
        outputs: Attachment | Iterable[Attachment],
        steps: int,
        inputs: Mapping[Attachment, ArrayLike] | None = None,
        dtype: DTypeLike = "float64",
        *,
        progress: Progress = False,
    ) -> NDArray[Any]:
        """Take `steps` steps, and return the outputs' readings after each.

        A probe reads the height, and a rod, floor or ceiling its force. The result has the shape
        (steps,) for one output and (steps, n) for a list. `inputs` maps attachments to one sample
        for each step, which is added to their signal.
        """
        steps, precision = as_count("steps", steps), as_precision(dtype)
        if steps > _MAX_BLOCK:
            raise ArgumentError(f"steps is {steps}; the limit for one call is {_MAX_BLOCK}")
        if not isinstance(inputs, Mapping | None):
            raise ArgumentError("inputs must map attachments to arrays of samples")
        inputs = inputs or {}
        input_ids, output_ids = self._ids("inputs", inputs), self._ids("outputs", outputs)
        samples = np.empty((steps, input_ids.size), precision)
        for channel, values in enumerate(inputs.values()):
            samples[:, channel] = as_array("each input", values, (steps,))
        readings = np.empty((steps, output_ids.size), precision)
        self._run(
            "ps_membrane_process" if precision.itemsize == 8 else "ps_membrane_process_float",
            *(steps, input_ids.size, input_ids, samples, output_ids.size, output_ids, readings),
            progress=progress,
        )
        return readings[:, 0] if isinstance(outputs, Attachment) else readings

    def sag(self, *, progress: Progress = False) -> FloatArray:
        """The heights at rest under gravity and the present loads, ignoring contacts."""
        heights = np.empty(self._size)
        self._run("ps_membrane_get_sag", heights.size, heights, progress=progress)
        return heights

    def modes(self, count: int, *, progress: Progress = False) -> Modes:
        """The lowest `count` frequencies and their shapes, ignoring contacts."""
        count = as_count("count", count)
        room = count if count <= min(_MAX_MODES, self.free_nodes) else 1  # C refuses the rest
        omega, shapes = np.empty(room), np.empty((room, *self._size))
        self._run("ps_membrane_get_modes", count, omega, shapes.size, shapes, progress=progress)
        return Modes(omega, shapes, self.x, self.y, self.shape)

    def matrices(self) -> Matrices:
        """The stiffness matrix, the masses and the node map, for other eigensolvers."""
        count = ctypes.c_size_t()
        self._call("ps_membrane_get_stiffness", 0, None, 0, None, None, ctypes.byref(count))
        masses, starts = np.empty(self.free_nodes), np.empty(self.free_nodes + 1, np.uintp)
        values, columns = np.empty(count.value), np.empty(count.value, np.uintp)
        arrays = starts.size, starts, values.size, columns, values
        self._call("ps_membrane_get_stiffness", *arrays, ctypes.byref(count))
        self._call("ps_membrane_get_masses", masses.size, masses)
        return Matrices(
            values, columns.view(np.intp), starts.view(np.intp), masses, self._node_map()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        grid = self.shape, self.spacing, 1.0, 1.0, 0.0, 0.0, None, self.dtype.name, self.threads
        return Membrane, grid, (self.checkpoint(), self._signal_functions())

    def __setstate__(self, state: tuple[bytes, dict[int, Any]]) -> None:
        checkpoint, functions = state
        self.restore(checkpoint)
        for number, function in functions.items():
            Attachment(self, number).follow(function)

    def __repr__(self) -> str:
        grid = f"{self._size[1]} x {self._size[0]} nodes, {self.dtype}"
        if reason := self._unavailable():
            return f"<Membrane: {grid}, {reason}>"
        return f"<Membrane: {grid}, dt = {self.dt:g}, at t = {self.time:g}>"
