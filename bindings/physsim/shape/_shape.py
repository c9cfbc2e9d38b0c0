"""The class Shape, and the ways to make one."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_float, as_instance, as_pair, as_text
from .._callbacks import Callback
from .._calls import call
from .._compiled import is_function
from .._handles import new_handle, run_on_thread
from .._library import library
from ..errors import ArgumentError, CheckpointError
from . import _geometry
from ._boundary import read_parameters, wrap_boundary, wrap_curve, wrap_radius
from ._geometry import Outline
from ._paths import control_points
from ._recipe import Recipe, Step, follow, needs_objects

_ORIGIN = (0.0, 0.0)


def require_shape(name: str, value: object) -> Shape:
    shape = as_instance(name, value, Shape)
    _ = shape._as_parameter_  # a shape that waits to be rebuilt may fail here
    return shape


def _floats(**values: Any) -> list[float]:
    return [as_float(name, value) for name, value in values.items()]


def _build(
    name: str,
    arguments: Iterable[Any],
    recipe: tuple[Any, ...],
    operands: tuple[Shape, ...] = (),
    callbacks: Sequence[Callback] = (),
) -> Shape:
    """Call the C constructor `name`. `recipe` is the method and arguments that repeat the call."""
    shape = object.__new__(Shape)
    shape._recipe = Recipe(recipe[0], tuple(item._recipe for item in operands), recipe[1:])
    shape._as_parameter_, _ = new_handle(shape, library.ps_shape_destroy)
    run_on_thread(callbacks, name, ctypes.byref(shape._as_parameter_), *arguments)
    return shape


def _rebuild(steps: list[Step], measures: tuple[float, float]) -> Shape:
    shape: Shape = follow(Shape, steps)
    if not np.allclose((shape.area, shape.perimeter), measures, rtol=1e-5, atol=0):
        raise CheckpointError(
            "the shape's function has changed since the shape was made: it gave the area and "
            f"perimeter {measures}, and now gives {(shape.area, shape.perimeter)}"
        )
    return shape


def _unpickle(steps: list[Step], measures: tuple[float, float]) -> Shape:
    if not needs_objects(steps):
        return _rebuild(steps, measures)
    shape = object.__new__(Shape)
    shape._waiting = (steps, measures, [])
    return shape


def _handles(obstacles: Iterable[Shape]) -> list[Any]:
    handles = [require_shape("an obstacle", item)._as_parameter_ for item in obstacles]
    return [len(handles), (ctypes.c_void_p * len(handles))(*handles)]


def _placed(method: str, name: str, sizes: list[Any], point: tuple[float, float]) -> Shape:
    """A built-in shape whose arguments are its sizes and then a point."""
    return _build(name, [*sizes, *point], (method, *sizes, point))


class Shape:
    """A region of the plane: a billiard table or a drum. See physsim-shape(7).

    Make one with a constructor such as `Shape.circle` or `Shape.formula`. `a | b` is the union,
    `a & b` the intersection and `a - b` the difference, and `a - [b, c, ...]` cuts out many shapes
    at once. A shape is immutable: a function that defines it is called only while it is made or
    unpickled.

    Walls are numbered from 0. An operation keeps the numbers of its first operand, and numbers the
    walls of each further operand after those before it.

    >>> table = ps.Shape.rectangle(0, 0, 3, 2) - ps.Shape.circle(0.5, center=(1, 1))
    >>> table.wall_count, round(table.area, 4)  # 6 - pi / 4
    (5, 5.2146)
    >>> (1, 1) in table
    False
    """

    __slots__ = ("__weakref__", "_as_parameter_", "_recipe", "_waiting")
    _as_parameter_: ctypes.c_void_p  # lets a shape be passed straight to C
    _recipe: Recipe
    _waiting: tuple[list[Step], tuple[float, float], list[Shape]]  # and then what was rebuilt

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise ArgumentError("make a Shape with a constructor, such as Shape.circle(1)")

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name: str) -> Any:
            """An unpickled shape that calls an object's method is rebuilt at its first use."""
            if name not in ("_as_parameter_", "_recipe"):
                return object.__getattribute__(self, name)
            steps, measures, rebuilt = self._waiting
            if not rebuilt:
                rebuilt.append(_rebuild(steps, measures))
            return getattr(rebuilt[0], name)

    @property
    def area(self) -> float:
        """The area, or that of one cell of a periodic shape."""
        return float(library.ps_shape_area(self._as_parameter_))

    @property
    def perimeter(self) -> float:
        """The length of all walls, those of obstacles included."""
        return float(library.ps_shape_perimeter(self._as_parameter_))

    @property
    def wall_count(self) -> int:
        """The number of walls, including any that were cut away."""
        return int(library.ps_shape_wall_count(self._as_parameter_))

    @property
    def is_closed(self) -> bool:
        """False if the region of a function or a formula is cut off by its bounds.

        A billiard needs a closed shape, so intersect an open one, such as a half-plane, with
        another.
        """
        return bool(library.ps_shape_is_closed(self._as_parameter_))

    @property
    def is_periodic(self) -> bool:
        """Whether its walls are repeated on a lattice."""
        return bool(library.ps_shape_is_periodic(self._as_parameter_))

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """A box that holds the shape: (xmin, ymin, xmax, ymax)."""
        box = np.empty(4)
        call("ps_shape_get_bounds", self._as_parameter_, box)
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
        """The boundary as a polyline, within `tolerance` (by default 1e-4 of the shape's size)."""
        return _geometry.outline(self, tolerance)

    @staticmethod
    def circle(radius: float = 1.0, center: ArrayLike = _ORIGIN) -> Shape:
        """A disc. It has one wall."""
        sizes = _floats(radius=radius)
        return _placed("circle", "ps_shape_create_circle", sizes, as_pair("center", center))

    @staticmethod
    def ellipse(semi_x: float, semi_y: float, center: ArrayLike = _ORIGIN) -> Shape:
        """An ellipse with these semi-axes. It has one wall."""
        sizes = _floats(semi_x=semi_x, semi_y=semi_y)
        return _placed("ellipse", "ps_shape_create_ellipse", sizes, as_pair("center", center))

    @staticmethod
    def rectangle(xmin: float, ymin: float, xmax: float, ymax: float) -> Shape:
        """A rectangle. Walls: bottom, right, top, left."""
        sides = _floats(xmin=xmin, ymin=ymin, xmax=xmax, ymax=ymax)
        return _build("ps_shape_create_rectangle", sides, ("rectangle", *sides))

    @staticmethod
    def stadium(radius: float = 1.0, length: float = 2.0, center: ArrayLike = _ORIGIN) -> Shape:
        """Two half circles joined by lines of `length`. Walls: bottom, right, top, left."""
        sizes = _floats(radius=radius, length=length)
        return _placed("stadium", "ps_shape_create_stadium", sizes, as_pair("center", center))

    @staticmethod
    def polygon(vertices: ArrayLike) -> Shape:
        """A simple polygon, in either orientation. Wall i joins vertex i to the next.

        >>> ps.Shape.polygon([(0, 0), (4, 0), (0, 3)]).perimeter
        12.0
        """
        rows = as_array("vertices", vertices, (None, 2)).copy()
        return _build("ps_shape_create_polygon", [len(rows), rows], ("polygon", rows))

    @staticmethod
    def path(vertices: ArrayLike, turns: ArrayLike | None = None, controls: Any = None) -> Shape:
        """A polygon whose walls may be circular arcs or cubic Bezier curves.

        Wall i turns left by turns[i] radians on its way from vertex i to the next: 0 is straight,
        pi an anticlockwise half circle, and a negative angle clockwise. It is a Bezier curve if
        controls[i] is its two control points. `controls` is a dict, or a list with None for the
        other walls.

        >>> half_disc = ps.Shape.path([(-1, 0), (1, 0)], turns=[0, np.pi])
        >>> round(half_disc.area / np.pi, 9)
        0.5
        """
        rows = as_array("vertices", vertices, (None, 2)).copy()
        angles = (
            np.zeros(len(rows)) if turns is None else as_array("turns", turns, (len(rows),)).copy()
        )
        if controls is None:
            return _build("ps_shape_create_path", [len(rows), rows, angles], ("path", rows, angles))
        points = control_points(rows, controls)
        recipe = ("path", rows, angles, points)
        return _build("ps_shape_create_bezier_path", [len(rows), rows, points, angles], recipe)

    @staticmethod
    def spline(points: ArrayLike) -> Shape:
        """The inside of a closed, twice differentiable cubic spline through the points."""
        rows = as_array("points", points, (None, 2)).copy()
        return _build("ps_shape_create_spline", [len(rows), rows], ("spline", rows))

    @staticmethod
    def polar(
        radius: Any, center: ArrayLike = _ORIGIN, parameters: Mapping[str, float] | None = None
    ) -> Shape:
        """The inside of the curve r = radius(phi), for phi from 0 to 2 pi. It has one wall.

        `radius` is a function, or a formula in phi that may have `parameters`. A compiled function
        has the C signature `double (double phi, void *user)`.

        >>> limacon = ps.Shape.polar("1 + e*cos(phi)", parameters={"e": 0.4})
        >>> round(limacon.area / np.pi, 9)  # 1 + e^2 / 2
        1.08
        """
        point = as_pair("center", center)
        if isinstance(radius, str):
            given, declared = read_parameters(parameters)
            arguments = [as_text("the formula", radius), *point, *declared]
            return _build(
                "ps_shape_create_polar_formula", arguments, ("polar", radius, point, given)
            )
        if parameters is not None:
            raise ArgumentError("parameters are for a formula, not for a function")
        function = wrap_radius(radius)
        arguments = [function, function.user, *point]
        return _build("ps_shape_create_polar", arguments, ("polar", radius, point), (), [function])

    @staticmethod
    def parametric(curve: Any, span: ArrayLike = (0.0, 2 * math.pi)) -> Shape:
        """The inside of the closed curve (x, y) = curve(t), in either orientation. It has one wall.

        t runs over `span`. A compiled function has the C signature
        `int (double t, double *point, void *user)`.

        >>> ellipse = ps.Shape.parametric(lambda t: (2 * np.cos(t), np.sin(t)))
        >>> round(ellipse.area / np.pi, 9)
        2.0
        """
        function, ends = wrap_curve(curve), as_pair("span", span)
        arguments, recipe = [function, function.user, *ends], ("parametric", curve, ends)
        return _build("ps_shape_create_parametric", arguments, recipe, (), [function])

    @staticmethod
    def regular_polygon(sides: int, radius: float = 1.0, center: ArrayLike = _ORIGIN) -> Shape:
        """A regular polygon, anticlockwise from a vertex `radius` to the right of the centre."""
        sizes = [as_count("sides", sides), as_float("radius", radius)]
        point = as_pair("center", center)
        return _placed("regular_polygon", "ps_shape_create_regular_polygon", sizes, point)

    @staticmethod
    def sinai(side: float = 2.0, radius: float = 0.5, center: ArrayLike = _ORIGIN) -> Shape:
        """A square with a disc cut from its centre. Walls: bottom, right, top, left, disc."""
        sizes = _floats(side=side, radius=radius)
        return _placed("sinai", "ps_shape_create_sinai", sizes, as_pair("center", center))

    @staticmethod
    def mushroom(
        radius: float = 1.0,
        stem_width: float = 1.0,
        stem_height: float = 1.0,
        center: ArrayLike = _ORIGIN,
    ) -> Shape:
        """The upper half of a disc, on a stem that hangs from its centre.

        Walls: cap, left underside, stem's left, foot, stem's right, right underside.
        """
        sizes = _floats(radius=radius, stem_width=stem_width, stem_height=stem_height)
        return _placed("mushroom", "ps_shape_create_mushroom", sizes, as_pair("center", center))

    @staticmethod
    def cardioid(scale: float = 1.0, cusp: ArrayLike = _ORIGIN) -> Shape:
        """The cardioid r <= scale (1 + cos phi), about its cusp. It has one wall."""
        sizes = _floats(scale=scale)
        return _placed("cardioid", "ps_shape_create_cardioid", sizes, as_pair("cusp", cusp))

    @staticmethod
    def lorentz_gas(radius: float, a: ArrayLike, b: ArrayLike) -> Shape:
        """The plane with a disc cut out at each point i a + j b, for all integers i and j.

        Area, perimeter, bounds and outline are those of one cell. All discs are wall 0.
        """
        radius, a, b = as_float("radius", radius), as_pair("a", a), as_pair("b", b)
        recipe = ("lorentz_gas", radius, a, b)
        return _build("ps_shape_create_lorentz_gas", [radius, *a, *b], recipe)

    @staticmethod
    def periodic(obstacles: Shape | Iterable[Shape], a: ArrayLike, b: ArrayLike) -> Shape:
        """The plane with the obstacles cut out, repeated at i a + j b for all integers i and j.

        They may overlap each other and their own copies. Their walls are numbered one obstacle
        after another. Area, perimeter, bounds and outline are those of one cell.

        >>> ps.Shape.periodic(ps.Shape.rectangle(0, 0, 0.5, 0.5), (1, 0), (0, 1)).area
        0.75
        """
        items = obstacles if isinstance(obstacles, Iterable) else [obstacles]
        return Shape._periodic(*items, as_pair("a", a), as_pair("b", b))

    @staticmethod
    def _periodic(*arguments: Any) -> Shape:
        obstacles, (a, b) = arguments[:-2], arguments[-2:]
        recipe = ("_periodic", a, b)
        return _build("ps_shape_create_periodic", [*_handles(obstacles), *a, *b], recipe, obstacles)

    @staticmethod
    def formula(
        text: str, bounds: ArrayLike, parameters: Mapping[str, float] | None = None
    ) -> Shape:
        """The points within bounds = (xmin, ymin, xmax, ymax) where a formula in x and y is >= 0.

        The formula may also be a condition, such as "x^2 + y^2 <= 1". `parameters` declares names
        and gives their values. Interval arithmetic finds thin parts of the boundary that a grid
        would miss. physsim-formula(7) describes the language.

        >>> ellipse = ps.Shape.formula("1 - (x/a)^2 - y^2", (-2, -1, 2, 1), {"a": 2})
        >>> round(ellipse.area / np.pi, 9)
        2.0
        """
        if is_function(text):
            raise ArgumentError("Shape.formula takes a string; give a function to Shape.implicit")
        box, source = as_array("bounds", bounds, (4,)).copy(), as_text("the formula", text)
        given, declared = read_parameters(parameters)
        recipe = ("formula", text, box, given)
        if not given:
            return _build("ps_shape_create_formula", [source, *box], recipe)
        return _build("ps_shape_create_formula_detailed", [source, box, *declared], recipe)

    @staticmethod
    def implicit(
        function: Any,
        bounds: ArrayLike,
        gradient: Any = None,
        hessian_bound: float | None = None,
        resolution: float | None = None,
    ) -> Shape:
        """The points within bounds = (xmin, ymin, xmax, ymax) where function(x, y) >= 0.

        The boundary is searched for on a grid, whose cells are 1/256 of the longer side or of the
        finer size `resolution`, so a part that is thinner than a cell can be missed. Such parts are
        found too if `hessian_bound` gives a bound on the second derivative along any line within
        the bounds. `gradient` is accepted for compatibility, and never called.

        Compiled callbacks have the C signatures `double (double x, double y, void *user)` and
        `int (double x, double y, double *gradient, void *user)`.

        >>> disc = ps.Shape.implicit(lambda x, y: 1 - x * x - y * y, (-1, -1, 1, 1))
        >>> round(disc.perimeter / np.pi, 9)
        2.0
        """
        if isinstance(function, str):
            raise ArgumentError("Shape.implicit takes a function; give a string to Shape.formula")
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
        return _build("ps_shape_create_implicit_detailed", arguments, recipe, (), [value])

    def translated(self, shift: ArrayLike) -> Shape:
        """This shape, moved by the vector `shift`."""
        pair = as_pair("shift", shift)
        return _build("ps_shape_create_translated", [self, *pair], ("translated", pair), (self,))

    def rotated(self, angle: float, center: ArrayLike = _ORIGIN) -> Shape:
        """This shape, turned anticlockwise about `center` by `angle` radians."""
        angle, point = as_float("angle", angle), as_pair("center", center)
        recipe = ("rotated", angle, point)
        return _build("ps_shape_create_rotated", [self, angle, *point], recipe, (self,))

    def scaled(self, factor: float, center: ArrayLike = _ORIGIN) -> Shape:
        """This shape, magnified about `center` by a positive factor."""
        factor, point = as_float("factor", factor), as_pair("center", center)
        recipe = ("scaled", factor, point)
        return _build("ps_shape_create_scaled", [self, factor, *point], recipe, (self,))

    def __or__(self, other: Shape) -> Shape:
        if not isinstance(other, Shape):
            return NotImplemented
        return _build("ps_shape_create_union", [self, other], ("__or__",), (self, other))

    def __and__(self, other: Shape) -> Shape:
        if not isinstance(other, Shape):
            return NotImplemented
        return _build("ps_shape_create_intersection", [self, other], ("__and__",), (self, other))

    def __sub__(self, other: Shape | Iterable[Shape]) -> Shape:
        if isinstance(other, Shape):
            return _build("ps_shape_create_difference", [self, other], ("__sub__",), (self, other))
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._without(*other)

    def _without(self, *obstacles: Shape) -> Shape:
        arguments, operands = [self, *_handles(obstacles)], (self, *obstacles)
        return _build("ps_shape_create_with_obstacles", arguments, ("_without",), operands)

    def with_discs(self, centers: ArrayLike, radius: ArrayLike) -> Shape:
        """This shape with a disc cut out at each row (x, y) of `centers`.

        `radius` is one number, or one for each disc. The discs may overlap each other and the rim.
        Disc i is wall `self.wall_count + i`.
        """
        points = as_array("centers", centers, (None, 2))
        radii = as_array("radius", radius)
        discs = np.empty((len(points), 3))
        discs[:, :2] = points
        discs[:, 2] = as_array("radius", radii, (len(points),)) if radii.ndim else radii
        recipe = ("with_discs", discs[:, :2], discs[:, 2])
        return _build("ps_shape_create_with_discs", [self, len(discs), discs], recipe, (self,))

    def with_barrier(self, vertices: ArrayLike) -> Shape:
        """This shape with a wall of no thickness along a polyline, clipped to the shape.

        The barrier's left face is wall `self.wall_count`, and its right face is the next.
        """
        rows = as_array("vertices", vertices, (None, 2)).copy()
        recipe = ("with_barrier", rows)
        return _build("ps_shape_create_with_barrier", [self, len(rows), rows], recipe, (self,))

    def with_interface(self, inner: Shape) -> Shape:
        """This shape with a barrier along the boundary of `inner`, such as a lens's surface.

        Give it a law that transmits, such as `Dielectric`. The inner face of wall i of `inner` is
        wall `self.wall_count + i`, and its outer face is `self.wall_count + inner.wall_count + i`.
        """
        operands = (self, require_shape("inner", inner))
        return _build("ps_shape_create_with_interface", operands, ("with_interface",), operands)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._recipe.steps(), (self.area, self.perimeter))

    def __copy__(self) -> Shape:
        return self

    def __deepcopy__(self, memo: object) -> Shape:
        return self

    def __repr__(self) -> str:
        kind = "composed" if self._recipe.operands else self._recipe.method.replace("_", " ")
        walls = "1 wall" if self.wall_count == 1 else f"{self.wall_count} walls"
        box = ", ".join(f"{value:g}" for value in self.bounds)
        note = "" if self.is_closed else ", open"
        return f"<Shape: {kind}, {walls}, area {self.area:g}, bounds ({box}){note}>"
