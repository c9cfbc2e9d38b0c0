"""The class Shape, and the ways to make one."""

import ctypes
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_float, as_pair
from .._callbacks import Callback
from .._calls import call
from .._handles import new_handle, run_on_thread
from .._library import library
from ..errors import ArgumentError
from . import _geometry
from ._boundary import wrap_boundary
from ._geometry import Outline
from ._recipe import Recipe, follow

_ORIGIN = (0.0, 0.0)


def require_shape(name: str, value: object) -> "Shape":
    if not isinstance(value, Shape):
        raise ArgumentError(f"{name} must be a Shape, not {type(value).__name__}")
    return value


def _floats(**values: Any) -> list[float]:
    return [as_float(name, value) for name, value in values.items()]


def _build(
    name: str,
    arguments: Iterable[Any],
    recipe: tuple[Any, ...],
    operands: tuple["Shape", ...] = (),
    callbacks: Iterable[Callback] = (),
) -> "Shape":
    """Call the C constructor `name`. `recipe` is the method and arguments that repeat the call."""
    shape = object.__new__(Shape)
    inherited = (callback for operand in operands for callback in operand._callbacks)
    shape._callbacks = tuple(dict.fromkeys([*inherited, *callbacks]))
    shape._recipe = Recipe(recipe[0], tuple(item._recipe for item in operands), recipe[1:])
    shape._as_parameter_, _ = new_handle(shape, library.ps_shape_destroy)
    shape._run(name, ctypes.byref(shape._as_parameter_), *arguments)
    return shape


def _placed(method: str, name: str, sizes: list[Any], point: tuple[float, float]) -> "Shape":
    """A built-in shape whose arguments are its sizes and then a point."""
    return _build(name, [*sizes, *point], (method, *sizes, point))


class Shape:
    """A region of the plane: a billiard table or a drum. See physsim-shape(7).

    Make one with a constructor such as `Shape.circle` or `Shape.implicit`. `a & b` intersects,
    `a - b` cuts out, and `a - [b, c, ...]` cuts out many at once. A shape never changes.

    Walls are numbered from 0. An operation keeps the numbers of its first operand, and numbers
    the walls of each further operand after those before it.
    """

    __slots__ = ("__weakref__", "_as_parameter_", "_callbacks", "_recipe")
    _as_parameter_: ctypes.c_void_p  # lets a shape be passed straight to C
    _callbacks: tuple[Callback, ...]  # everything that C may call

    _recipe: Recipe

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise ArgumentError("make a Shape with a constructor, such as Shape.circle(1)")

    def _run(self, name: str, *arguments: Any) -> None:
        run_on_thread(self._callbacks, name, *arguments)

    @property
    def area(self) -> float:
        """The area, or that of one cell of a periodic shape."""
        return float(library.ps_shape_area(self))

    @property
    def perimeter(self) -> float:
        """The length of all walls, those of obstacles included."""
        return float(library.ps_shape_perimeter(self))

    @property
    def wall_count(self) -> int:
        """The number of walls, including any that were cut away."""
        return int(library.ps_shape_wall_count(self))

    @property
    def is_closed(self) -> bool:
        """False while the bounds of an open callback still form part of the boundary."""
        return bool(library.ps_shape_is_closed(self))

    @property
    def is_periodic(self) -> bool:
        """Whether this is a Lorentz gas."""
        return bool(library.ps_shape_is_periodic(self))

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """(xmin, ymin, xmax, ymax)."""
        box = np.empty(4)
        call("ps_shape_get_bounds", self, box)
        xmin, ymin, xmax, ymax = box.tolist()
        return xmin, ymin, xmax, ymax

    @property
    def lattice(self) -> FloatArray | None:
        """The two shortest lattice vectors as rows, or None if the shape is not periodic."""
        if not self.is_periodic:
            return None
        vectors = np.empty((2, 2))
        call("ps_shape_get_lattice", self, vectors)
        return vectors

    def contains(self, points: ArrayLike) -> Any:
        """Whether each point is inside: a bool for (x, y), or an array for shape (..., 2)."""
        return _geometry.contains(self, points)

    def __contains__(self, point: ArrayLike) -> bool:
        return bool(self.contains(as_pair("point", point)))

    def outline(self, tolerance: float | None = None) -> Outline:
        """The boundary as chords within `tolerance` of it (by default 1e-4 of the size)."""
        return _geometry.outline(self, tolerance)

    @staticmethod
    def circle(radius: float = 1.0, center: ArrayLike = _ORIGIN) -> "Shape":
        """A disc. It has one wall."""
        sizes = _floats(radius=radius)
        return _placed("circle", "ps_shape_create_circle", sizes, as_pair("center", center))

    @staticmethod
    def ellipse(semi_x: float, semi_y: float, center: ArrayLike = _ORIGIN) -> "Shape":
        """An ellipse with these semi-axes. It has one wall."""
        sizes = _floats(semi_x=semi_x, semi_y=semi_y)
        return _placed("ellipse", "ps_shape_create_ellipse", sizes, as_pair("center", center))

    @staticmethod
    def rectangle(xmin: float, ymin: float, xmax: float, ymax: float) -> "Shape":
        """A rectangle. Walls: bottom, right, top, left."""
        sides = _floats(xmin=xmin, ymin=ymin, xmax=xmax, ymax=ymax)
        return _build("ps_shape_create_rectangle", sides, ("rectangle", *sides))

    @staticmethod
    def stadium(radius: float = 1.0, length: float = 2.0, center: ArrayLike = _ORIGIN) -> "Shape":
        """Two half circles joined by lines of `length`. Walls: bottom, right, top, left."""
        sizes = _floats(radius=radius, length=length)
        return _placed("stadium", "ps_shape_create_stadium", sizes, as_pair("center", center))

    @staticmethod
    def polygon(vertices: ArrayLike) -> "Shape":
        """A simple polygon, in either orientation. Wall i joins vertex i to the next."""
        rows = as_array("vertices", vertices, (None, 2)).copy()
        return _build("ps_shape_create_polygon", [len(rows), rows], ("polygon", rows))

    @staticmethod
    def path(vertices: ArrayLike, turns: ArrayLike) -> "Shape":
        """A polygon whose walls may be circular arcs.

        Wall i turns left by turns[i] radians on its way from vertex i to the next: 0 is straight,
        pi an anticlockwise half circle, and a negative angle clockwise.
        """
        rows = as_array("vertices", vertices, (None, 2)).copy()
        angles = as_array("turns", turns, (len(rows),)).copy()
        return _build("ps_shape_create_path", [len(rows), rows, angles], ("path", rows, angles))

    @staticmethod
    def regular_polygon(sides: int, radius: float = 1.0, center: ArrayLike = _ORIGIN) -> "Shape":
        """Vertex 0 lies `radius` to the right of the centre, and the rest follow anticlockwise."""
        sizes = [as_count("sides", sides), as_float("radius", radius)]
        point = as_pair("center", center)
        return _placed("regular_polygon", "ps_shape_create_regular_polygon", sizes, point)

    @staticmethod
    def sinai(side: float = 2.0, radius: float = 0.5, center: ArrayLike = _ORIGIN) -> "Shape":
        """A square less a disc at its centre. Walls: bottom, right, top, left, disc."""
        sizes = _floats(side=side, radius=radius)
        return _placed("sinai", "ps_shape_create_sinai", sizes, as_pair("center", center))

    @staticmethod
    def mushroom(
        radius: float = 1.0,
        stem_width: float = 1.0,
        stem_height: float = 1.0,
        center: ArrayLike = _ORIGIN,
    ) -> "Shape":
        """The upper half of a disc, on a stem that hangs from its centre.

        Walls: cap, left underside, stem's left, foot, stem's right, right underside.
        """
        sizes = _floats(radius=radius, stem_width=stem_width, stem_height=stem_height)
        return _placed("mushroom", "ps_shape_create_mushroom", sizes, as_pair("center", center))

    @staticmethod
    def cardioid(scale: float = 1.0, cusp: ArrayLike = _ORIGIN) -> "Shape":
        """r <= scale (1 + cos phi) about the cusp. It has one wall."""
        sizes = _floats(scale=scale)
        return _placed("cardioid", "ps_shape_create_cardioid", sizes, as_pair("cusp", cusp))

    @staticmethod
    def lorentz_gas(radius: float, a: ArrayLike, b: ArrayLike) -> "Shape":
        """The plane less a disc at each point i a + j b, for all integers i and j.

        Area, perimeter, bounds and outline are those of one cell. All discs are wall 0.
        """
        radius, a, b = as_float("radius", radius), as_pair("a", a), as_pair("b", b)
        recipe = ("lorentz_gas", radius, a, b)
        return _build("ps_shape_create_lorentz_gas", [radius, *a, *b], recipe)

    @staticmethod
    def implicit(
        function: Any,
        bounds: ArrayLike,
        gradient: Any = None,
        hessian_bound: float | None = None,
        resolution: float | None = None,
    ) -> "Shape":
        """The points within bounds = (xmin, ymin, xmax, ymax) where function(x, y) >= 0.

        `gradient(x, y)` returns a pair; without it, differences are used. `hessian_bound` bounds
        the size of the second derivative along any line within the bounds, and with it no
        particle misses a wall. Otherwise a flight is scanned in steps of `resolution` (by default
        1/32 of the longer side), and can miss what is thinner.

        Compiled callbacks have the C signatures double (double x, double y, void *user) and
        int (double x, double y, double *gradient, void *user).
        """
        box = as_array("bounds", bounds, (4,)).copy()
        value, slope, user = wrap_boundary(function, gradient)
        recipe = ("implicit", function, box, gradient, hessian_bound, resolution)
        if slope is None and hessian_bound is None and resolution is None:
            return _build("ps_shape_create_implicit", [value, user, *box], recipe, (), [value])
        details = _floats(
            hessian_bound=math.inf if hessian_bound is None else hessian_bound,
            resolution=0 if resolution is None else resolution,
        )
        arguments = [value, slope, user, box, *details]
        callbacks = filter(None, [value, slope])
        return _build("ps_shape_create_implicit_detailed", arguments, recipe, (), callbacks)

    def translated(self, shift: ArrayLike) -> "Shape":
        """This shape, moved by the vector `shift`."""
        pair = as_pair("shift", shift)
        return _build("ps_shape_create_translated", [self, *pair], ("translated", pair), (self,))

    def rotated(self, angle: float, center: ArrayLike = _ORIGIN) -> "Shape":
        """This shape, turned anticlockwise about `center` by `angle` radians."""
        angle, point = as_float("angle", angle), as_pair("center", center)
        recipe = ("rotated", angle, point)
        return _build("ps_shape_create_rotated", [self, angle, *point], recipe, (self,))

    def scaled(self, factor: float, center: ArrayLike = _ORIGIN) -> "Shape":
        """This shape, magnified about `center` by a positive factor."""
        factor, point = as_float("factor", factor), as_pair("center", center)
        recipe = ("scaled", factor, point)
        return _build("ps_shape_create_scaled", [self, factor, *point], recipe, (self,))

    def __and__(self, other: "Shape") -> "Shape":
        if not isinstance(other, Shape):
            return NotImplemented
        return _build("ps_shape_create_intersection", [self, other], ("__and__",), (self, other))

    def __sub__(self, other: "Shape | Iterable[Shape]") -> "Shape":
        if isinstance(other, Shape):
            return _build("ps_shape_create_difference", [self, other], ("__sub__",), (self, other))
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._without(*other)

    def _without(self, *obstacles: "Shape") -> "Shape":
        handles = [require_shape("an obstacle", item)._as_parameter_ for item in obstacles]
        arguments = [self, len(handles), (ctypes.c_void_p * len(handles))(*handles)]
        operands = (self, *obstacles)
        return _build("ps_shape_create_with_obstacles", arguments, ("_without",), operands)

    def with_discs(self, centers: ArrayLike, radius: ArrayLike) -> "Shape":
        """This shape less a disc at each row (x, y) of `centers`, with one radius or one each.

        The discs may overlap each other and the rim. Disc i is wall `self.wall_count + i`.
        """
        points = as_array("centers", centers, (None, 2))
        radii = as_array("radius", radius)
        discs = np.empty((len(points), 3))
        discs[:, :2] = points
        discs[:, 2] = as_array("radius", radii, (len(points),)) if radii.ndim else radii
        recipe = ("with_discs", discs[:, :2], discs[:, 2])
        return _build("ps_shape_create_with_discs", [self, len(discs), discs], recipe, (self,))

    def __reduce__(self) -> tuple[Any, ...]:
        return follow, (Shape, self._recipe.steps())

    def __copy__(self) -> "Shape":
        return self

    def __deepcopy__(self, memo: object) -> "Shape":
        return self

    def __repr__(self) -> str:
        kind = "composed" if self._recipe.operands else self._recipe.method.replace("_", " ")
        walls = "1 wall" if self.wall_count == 1 else f"{self.wall_count} walls"
        box = ", ".join(f"{value:g}" for value in self.bounds)
        note = "" if self.is_closed else ", open"
        return f"<Shape: {kind}, {walls}, area {self.area:g}, bounds ({box}){note}>"
