"""The class Membrane."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._arrays import FloatArray, as_array, as_count, as_float, as_pair, choose, read_only
from .._declarations import CONSTANTS
from .._progress import Progress
from .._simulator import Simulator
from ..errors import ArgumentError
from ..shape import Shape
from ..shape._deferred import reduce_simulator
from . import _attachment, _grid
from ._attachment import RODS, Attachment, check_signal
from ._functions import Profile, Signal, is_number
from ._grid import as_precision
from ._mallet import Mallet
from ._rim import Rim
from ._spectrum import Matrices, Modes

_MAX_MODES = 1000
_DAMPINGS = {
    "centered": CONSTANTS["PS_DAMPING_CENTERED"],
    "backward": CONSTANTS["PS_DAMPING_BACKWARD"],
}
_MAX_BLOCK = 2**32


class Membrane(Simulator):
    """A membrane that is stretched over a shape, on a square grid. See physsim-membrane(7).

    Its height u obeys rho u_tt = Tx w_xx + Ty w_yy - rho g - k u_t + loads, with w = u + tau u_t.
    It starts flat and at rest. Changing a parameter takes effect at the present time, and keeps the
    height and the velocity. In every array over the grid, entry [j, i] is at (x[i], y[j]).

    Args:
        shape: The region that it covers.
        spacing: The distance between nodes.
        tension: The force per length: one number, or (Tx, Ty).
        density: The mass per area, rho: a number, an array or f(x, y).
        drag: k, which damps all frequencies alike: a number, an array or f(x, y).
        gravity: The downward acceleration, g.
        dt: The time step. By default it is 0.99 of the stability limit, and follows later changes.
        dtype: "float64" or "float32".
        threads: The number of threads, or 0 for all available cores.
        damping: The difference scheme for drag, "centered" or "backward".
        viscosity: tau, which damps high frequencies more than low ones.
        rim: "fixed", "free" or "absorbing", or a dict from wall numbers to those. Walls that it
            leaves out are fixed.

    >>> drum = ps.Membrane(ps.Shape.circle(1), spacing=1 / 32, gravity=1, drag=4)
    >>> drum.advance(10)
    >>> round(drum.sample(0, 0), 3)  # -rho g R^2 / (4 T)
    -0.25
    """

    _prefix = "ps_membrane"
    _creation_reports = True
    _shape: Shape
    _rim: str | dict[int, str]
    _dtype: np.dtype[Any]
    _size: tuple[int, int]  # rows and columns
    _spacing: float
    _origin: tuple[float, float]

    def __init__(
        self,
        shape: Shape,
        spacing: float,
        tension: ArrayLike = 1.0,
        density: Profile = 1.0,
        drag: Profile = 0.0,
        gravity: float = 0.0,
        dt: float | None = None,
        dtype: DTypeLike = "float64",
        threads: int = 1,
        *,
        damping: str = "centered",
        viscosity: float = 0.0,
        rim: Rim = "fixed",
    ) -> None:
        _grid.create_grid(self, shape, spacing, dtype, rim)
        self.threads = threads
        self.tension = tension
        self.density = density
        self.drag = drag
        self.viscosity = viscosity
        self.gravity = gravity
        self.damping = damping
        self.dt = dt

    def _number(self, name: str, *arguments: Any) -> float:
        """Call a C function whose last argument receives a double."""
        result = ctypes.c_double()
        self._run(name, *arguments, ctypes.byref(result))
        return result.value

    @property
    def shape(self) -> Shape:
        """The region that the membrane covers."""
        return self._shape

    @property
    def rim(self) -> str | Mapping[int, str]:
        """The boundary condition, as it was given. It cannot be changed."""
        return self._rim if isinstance(self._rim, str) else MappingProxyType(self._rim)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type in which the field is stored and stepped."""
        return self._dtype

    @property
    def spacing(self) -> float:
        """The distance between nodes."""
        return self._spacing

    @property
    def x(self) -> FloatArray:
        """The position of each column of nodes."""
        return self._origin[0] + self._spacing * np.arange(self._size[1], dtype=np.float64)

    @property
    def y(self) -> FloatArray:
        """The position of each row of nodes."""
        return self._origin[1] + self._spacing * np.arange(self._size[0], dtype=np.float64)

    @property
    def free_nodes(self) -> int:
        """The number of nodes that move: those inside the shape, and just beyond a free rim."""
        return _grid.read_counter(self, "PS_MEMBRANE_FREE_NODES")

    @property
    def inside(self) -> NDArray[np.bool_]:
        """Which nodes can move. The height of the others is 0."""
        return _grid.node_map(self) >= 0

    @property
    def height(self) -> FloatArray:
        """A read-only copy of the heights. Assign a number, an array or f(x, y) to set them."""
        return read_only(_grid.get_field(self, "height"))

    @height.setter
    def height(self, profile: Profile) -> None:
        _grid.set_field(self, "height", profile)

    @property
    def velocity(self) -> FloatArray:
        """The velocities, at the same time as the heights, and set in the same way."""
        return read_only(_grid.get_field(self, "velocity"))

    @velocity.setter
    def velocity(self, profile: Profile) -> None:
        _grid.set_field(self, "velocity", profile)

    @property
    def previous_height(self) -> FloatArray:
        """The heights one step ago. Setting them is another way to set the velocities."""
        return read_only(_grid.get_field(self, "previous_height"))

    @previous_height.setter
    def previous_height(self, profile: Profile) -> None:
        _grid.set_field(self, "previous_height", profile)

    def window(
        self,
        rows: slice = slice(None),
        columns: slice = slice(None),
        field: str = "height",
        dtype: DTypeLike | None = None,
    ) -> NDArray[Any]:
        """A writable copy of field[rows, columns], by default in the membrane's own dtype."""
        return _grid.window(self, rows, columns, field, dtype)

    def sample(self, x: ArrayLike, y: ArrayLike, time: float | None = None) -> Any:
        """The height at a point inside the shape, or at arrays of points, by interpolation.

        `time` may be within one step of the present, as for `height_at`.
        """
        return _grid.sample(self, x, y, time)

    def height_at(self, time: float) -> FloatArray:
        """The heights, interpolated to a time within one step of the present.

        To draw a frame, `advance` to its time and call this, instead of changing `dt` to land on
        it.
        """
        heights = np.empty(self._size)
        self._run("ps_membrane_get_height_at", as_float("time", time), heights.size, heights)
        return heights

    @property
    def energy(self) -> float:
        """The discrete kinetic, elastic and gravitational energy, half a step before `time`."""
        return self._number("ps_membrane_get_energy")

    @property
    def tension(self) -> tuple[float, float]:
        """Force per length along x and along y. One number sets both."""
        return _grid.read_pair(self, "ps_membrane_get_tension")

    @tension.setter
    def tension(self, tension: ArrayLike) -> None:
        values = as_array("tension", tension)
        pair = as_pair("tension", values if values.ndim else [values, values])
        self._call("ps_membrane_set_tension", *pair)

    @property
    def density(self) -> float:
        """The mass per area, or its minimum if it varies. Assign a number, an array or f(x, y)."""
        return float(self._value("ps_membrane_density"))

    @density.setter
    def density(self, density: Profile) -> None:
        if not is_number("density", density):
            _grid.set_field(self, "density", density)
        else:
            self._call("ps_membrane_set_density", as_float("density", density))

    @property
    def density_map(self) -> FloatArray:
        """A read-only copy of the mass per area at each node."""
        return read_only(_grid.get_field(self, "density"))

    @property
    def drag(self) -> float:
        """k in the force -k u_t per area, or its maximum if it varies.

        Assign a number, an array or f(x, y). Amplitudes decay as exp(-k t / (2 density)).
        """
        return float(self._value("ps_membrane_drag"))

    @drag.setter
    def drag(self, drag: Profile) -> None:
        if not is_number("drag", drag):
            _grid.set_field(self, "drag", drag)
        else:
            self._call("ps_membrane_set_drag", as_float("drag", drag))

    @property
    def drag_map(self) -> FloatArray:
        """A read-only copy of the drag at each node."""
        return read_only(_grid.get_field(self, "drag"))

    @property
    def viscosity(self) -> float:
        """The time constant tau of a loss that damps amplitudes at the rate tau omega^2 / 2."""
        return float(self._value("ps_membrane_viscosity"))

    @viscosity.setter
    def viscosity(self, viscosity: float) -> None:
        self._run("ps_membrane_set_viscosity", as_float("viscosity", viscosity))

    def set_decay_times(self, low: ArrayLike, high: ArrayLike) -> None:
        """Set the drag and the viscosity from the decay times at a low and a high frequency.

        Each argument is a pair: a frequency in cycles per unit of time, and the time in which it
        falls by 60 dB.
        """
        self._run("ps_membrane_set_decay_times", *as_pair("low", low), *as_pair("high", high))

    @property
    def gravity(self) -> float:
        """The downward acceleration."""
        return float(self._value("ps_membrane_gravity"))

    @gravity.setter
    def gravity(self, gravity: float) -> None:
        self._call("ps_membrane_set_gravity", as_float("gravity", gravity))

    @property
    def damping(self) -> str:
        """The scheme for drag: "centered" (second order) or "backward" (first order)."""
        found = ctypes.c_int()
        self._call("ps_membrane_get_damping", ctypes.byref(found))
        return next(name for name, value in _DAMPINGS.items() if value == found.value)

    @damping.setter
    def damping(self, damping: str) -> None:
        self._call("ps_membrane_set_damping", choose("damping", damping, _DAMPINGS))

    @property
    def dt(self) -> float:
        """The time step. Assign None for the automatic one, 0.99 of the stability limit.

        Changing the step again and again makes the scheme unstable, so such changes are refused
        before the energy grows without bound.
        """
        return float(self._value("ps_membrane_time_step"))

    @dt.setter
    def dt(self, step: float | None) -> None:
        if step is None:
            self._call("ps_membrane_set_automatic_step")
        else:
            self._call("ps_membrane_set_time_step", as_float("dt", step))

    @property
    def stability_limit(self) -> float:
        """The largest time step that is accepted."""
        return float(self._value("ps_membrane_stability_limit"))

    def match_sample_rate(self, rate: float) -> int:
        """Set `dt` to 1 / (rate * n), with the smallest whole n that is stable, and return n."""
        steps = ctypes.c_size_t()
        self._call("ps_membrane_set_sample_rate", as_float("rate", rate), ctypes.byref(steps))
        return steps.value

    def add_rod(
        self, position: ArrayLike, height: Signal = 0.0, radius: float = 0.0, pushes: str = "up"
    ) -> Attachment:
        """A flat-ended rod that pushes the membrane "up" or "down", or holds it ("both").

        `height` is a number, a `Sinusoid` or a function of time. Radius 0 gives a rod that touches
        one node, whose effect depends on the spacing.
        """
        kind = choose("pushes", pushes, RODS)
        place = kind, *as_pair("position", position), as_float("radius", radius)
        return _attachment.add_driven(
            self, "ps_membrane_add_rod", place, check_signal("height", height)
        )

    def add_floor(self, height: Signal = 0.0, relief: Profile | None = None) -> Attachment:
        """A surface below, at height(t) + relief(x, y). The relief may also be an array."""
        signal = check_signal("height", height)
        return _attachment.add_surface(self, "ps_membrane_add_floor", signal, "relief", relief)

    def add_ceiling(self, height: Signal = 0.0, relief: Profile | None = None) -> Attachment:
        """A surface above, at height(t) + relief(x, y). The relief may also be an array."""
        signal = check_signal("height", height)
        return _attachment.add_surface(self, "ps_membrane_add_ceiling", signal, "relief", relief)

    def add_force(
        self, position: ArrayLike, force: Signal = 0.0, radius: float = 0.0
    ) -> Attachment:
        """An upward force, spread over a disc."""
        place = *as_pair("position", position), as_float("radius", radius)
        return _attachment.add_driven(
            self, "ps_membrane_add_force", place, check_signal("force", force)
        )

    def add_pressure(self, amplitude: Signal, profile: Profile | None = None) -> Attachment:
        """An upward pressure of amplitude(t) * profile(x, y), by default uniform."""
        signal = check_signal("amplitude", amplitude)
        return _attachment.add_surface(self, "ps_membrane_add_pressure", signal, "profile", profile)

    def add_probe(self, position: ArrayLike) -> Attachment:
        """A point whose height `record` can follow at every step."""
        number = ctypes.c_uint64()
        self._run("ps_membrane_add_probe", *as_pair("position", position), ctypes.byref(number))
        return Attachment(self, number.value)

    def add_mallet(
        self,
        position: ArrayLike,
        mass: float,
        stiffness: float,
        exponent: float = 1.5,
        radius: float = 0.0,
        height: float = 0.0,
        velocity: float = 0.0,
    ) -> Mallet:
        """A mallet or a ball above the membrane, which falls under the membrane's gravity.

        At a compression e it pushes with the force `stiffness * e**exponent`, spread over a disc of
        this radius. `velocity` is upward, so a blow has a negative one.

        >>> drum = ps.Membrane(ps.Shape.circle(1), spacing=1 / 32)
        >>> ball = drum.add_mallet((0, 0), mass=1, stiffness=1e3, radius=0.1, velocity=-1)
        >>> drum.advance(4)
        >>> ball.velocity > 0, round(ball.energy + drum.energy, 2)  # it began with m v^2 / 2
        (True, 0.5)
        """
        given = {"radius": radius, "mass": mass, "stiffness": stiffness, "exponent": exponent}
        given |= {"height": height, "velocity": velocity}
        values = *as_pair("position", position), *(as_float(*item) for item in given.items())
        number = ctypes.c_uint64()
        self._run("ps_membrane_add_mallet", *values, ctypes.byref(number))
        return Mallet(self, number.value)

    @property
    def attachments(self) -> list[Attachment]:
        """The rods, surfaces, loads, probes and mallets, oldest first."""
        count = ctypes.c_size_t()
        self._call("ps_membrane_get_attachments", 0, None, ctypes.byref(count))
        numbers = np.empty(count.value, np.uint64)
        self._call("ps_membrane_get_attachments", numbers.size, numbers, ctypes.byref(count))
        items = [Attachment(self, int(number)) for number in numbers[: count.value]]
        return [Mallet(self, item.id) if item.kind == "mallet" else item for item in items]

    def advance(self, time: float, *, progress: Progress = False) -> None:
        """Take whole steps towards `time`, and stop at the last one that does not pass it."""
        self._run("ps_membrane_advance", as_float("time", time), progress=progress)

    def step(self, steps: int = 1, *, progress: Progress = False) -> None:
        """Take this many steps."""
        self._run("ps_membrane_step", as_count("steps", steps), progress=progress)

    @property
    def steps(self) -> int:
        """The number of steps since the start, or since `set_time` or `reset`."""
        return _grid.read_counter(self, "PS_MEMBRANE_STEPS")

    def set_time(self, time: float) -> None:
        """Set the time, and zero the step count and the impulses of the attachments."""
        self._call("ps_membrane_set_time", as_float("time", time))

    def reset(self) -> None:
        """Return to flat and at rest at time 0, keeping the parameters and the attachments.

        Each mallet is put back as it was added, or last thrown.
        """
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
        """Take `steps` steps, and return the reading of each output after each step.

        A probe reads the height, and a rod, floor, ceiling or mallet its force. The result has the
        shape (steps,) for one output and (steps, n) for a list. `inputs` maps attachments to one
        sample for each step, which is added to their signal.

        >>> drum = ps.Membrane(ps.Shape.circle(1), spacing=1 / 32)
        >>> drum.strike((0.5, 0), impulse=0.01, radius=0.1)
        >>> drum.record([drum.add_probe((0, 0)), drum.add_probe((0, 0.5))], steps=100).shape
        (100, 2)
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
        """The lowest `count` frequencies and their shapes, ignoring contacts.

        >>> drum = ps.Membrane(ps.Shape.circle(1), spacing=1 / 32)
        >>> drum.modes(3).omega.round(2)  # zeros of the Bessel functions J0 and J1
        array([2.4 , 3.83, 3.83])
        """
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
            values, columns.view(np.intp), starts.view(np.intp), masses, _grid.node_map(self)
        )

    def _settings(self) -> tuple[Any, ...]:
        """The arguments of `_set_up`. A checkpoint holds the rest."""
        return self.shape, self.spacing, self.dtype.name, self.threads, self._rim

    def _set_up(self, shape: Shape, spacing: float, dtype: str, threads: int, rim: Rim) -> None:
        Membrane.__init__(self, shape, spacing, dtype=dtype, threads=threads, rim=rim)

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.checkpoint(), _attachment.signal_functions(self)
        return reduce_simulator(self, self.shape, state)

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
