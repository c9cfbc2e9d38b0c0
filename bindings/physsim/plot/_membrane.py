"""Pictures of membranes."""

import math
from collections.abc import Sequence
from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LightSource, Normalize
from matplotlib.image import AxesImage
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_float
from ..errors import ArgumentError
from ..membrane import Attachment, Membrane, Modes
from ..shape import Shape
from ._shape import shape

__all__ = ["membrane", "membrane_animation", "membrane_surface", "modes"]

_COLORS = "RdBu_r"
_ROD_COLOR = "#333333"
_MARKERS = {"rod_below": "^", "rod_above": "v", "rod_holding": "s", "force": "P", "probe": "o"}
_SURFACE_NODES = 100  # along a side; matplotlib draws each facet by itself


def _heights(drum: Membrane, values: ArrayLike | None) -> FloatArray:
    if not isinstance(drum, Membrane):
        raise ArgumentError(f"drum must be a Membrane, not {type(drum).__name__}")
    return drum.height if values is None else as_array("values", values, drum._size)


def _centred(values: FloatArray, limit: float | None) -> Normalize:
    reach = float(np.abs(values).max()) or 1.0 if limit is None else as_float("limit", limit)
    if not 0 < reach < math.inf:
        raise ArgumentError(f"the colour scale's limit is {reach}; it must be positive and finite")
    return Normalize(-reach, reach)


def _image(
    ax: Axes, region: Shape, x: FloatArray, y: FloatArray, values: FloatArray, norm: Normalize
) -> AxesImage:
    """Nodes outside the shape hold 0, so the picture is right up to the rim that clips it."""
    half = (x[1] - x[0]) / 2
    extent = x[0] - half, x[-1] + half, y[0] - half, y[-1] + half
    image = ax.imshow(
        values, _COLORS, norm, interpolation="bilinear", origin="lower", extent=extent
    )
    image.set_clip_path(shape(region, ax, facecolor="none"))
    return image


def _mark(ax: Axes, item: Attachment) -> None:
    ax.plot(*item.position, _MARKERS[item.kind], color=_ROD_COLOR, markeredgecolor="white")
    if item.radius > 0:
        ax.add_artist(Circle(item.position, item.radius, fill=False, edgecolor=_ROD_COLOR))


def membrane(
    drum: Membrane,
    ax: Axes | None = None,
    *,
    values: ArrayLike | None = None,
    limit: float | None = None,
    label: str | None = "height",
) -> AxesImage:
    """Draw the heights as a colour map, and mark the rods, forces and probes.

    `values` replaces the heights, with `drum.velocity` or `drum.sag()` say. The colours run from
    -limit to limit. With label=None there is no colour bar.
    """
    heights = _heights(drum, values)
    ax = ax or plt.gca()
    image = _image(ax, drum.shape, drum.x, drum.y, heights, _centred(heights, limit))
    for item in drum.attachments:
        if item.kind in _MARKERS:
            _mark(ax, item)
    if label is not None:
        shrink = float(np.clip(np.ptp(drum.y) / np.ptp(drum.x), 0.5, 1))
        ax.figure.colorbar(image, ax=ax, label=label, shrink=shrink)
    return image


def _cells(nodes: FloatArray) -> FloatArray:
    return np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)


def _facets(drum: Membrane, heights: FloatArray) -> FloatArray:
    """The corners of each cell that has a free node, on a grid thinned for drawing."""
    rows, columns = (
        np.linspace(0, count - 1, min(count, _SURFACE_NODES)).round().astype(int)
        for count in heights.shape
    )
    kept = np.ix_(rows, columns)
    nodes = np.dstack(
        [*np.meshgrid(drum.x[columns], drum.y[rows]), heights[kept], drum.inside[kept]]
    )
    cells = _cells(nodes)
    facets: FloatArray = cells[cells[..., 3].any(axis=2)][..., :3]
    return facets


def _rod_facets(drum: Membrane, rod: Attachment, reach: float) -> FloatArray:
    """A rod from the edge of the picture, in short pieces that sort well by depth.

    It narrows towards its tip, to stay inside the peak that it raises between the nodes.
    """
    side = 1 if rod.kind == "rod_above" else -1
    tip = np.clip(rod.value + 0.02 * side * reach, -reach, reach)
    levels = np.linspace(side * reach, tip, 16)
    flat, taper = max(rod.radius - drum.spacing, 0), [0.15 * reach, 0.6 * reach]
    shaft = max(rod.radius, 0.011 * max(np.ptp(drum.x), np.ptp(drum.y)))
    radii = np.r_[0, np.interp(np.abs(levels - tip), taper, [flat, shaft]), 0][:, None]
    (x, y), angles = rod.position, np.linspace(0, 2 * np.pi, 13)
    z = np.r_[levels[0], levels, tip][:, None] + 0 * angles
    rings = np.dstack([x + radii * np.cos(angles), y + radii * np.sin(angles), z])
    return _cells(rings).reshape(-1, 4, 3)


def _shade(facets: FloatArray, colors: FloatArray, stretch: float) -> FloatArray:
    """Light the facets as they look once heights are stretched to fill the picture."""
    points = facets * [1, 1, stretch]
    normals = np.cross(points[:, 2] - points[:, 0], points[:, 3] - points[:, 1])
    lengths = np.linalg.norm(normals, axis=1)
    facing = np.abs(normals @ LightSource(250, 55).direction) / np.where(lengths > 0, lengths, 1)
    return np.column_stack([colors[:, :3] * (0.55 + 0.45 * facing[:, None]), colors[:, 3]])


def _box(drum: Membrane) -> tuple[float, float, float]:
    width, depth = float(np.ptp(drum.x)), float(np.ptp(drum.y))
    return width, depth, 0.55 * max(width, depth)


def _surface(ax: Any, drum: Membrane, heights: FloatArray, norm: Normalize) -> Artist:
    """One collection for the membrane and its rods, so that each can hide the other."""
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    reach = float(norm.vmax or 1)
    facets = _facets(drum, heights)
    colors = plt.get_cmap(_COLORS)(norm(facets[..., 2].mean(axis=1)))
    for item in drum.attachments:
        if item.kind.startswith("rod"):
            rod = _rod_facets(drum, item, reach)
            facets = np.concatenate([facets, rod])
            colors = np.concatenate([colors, np.tile([0.35, 0.35, 0.35, 1], (len(rod), 1))])
    colors = _shade(facets, colors, _box(drum)[2] / (2 * reach))
    surface: Artist = Poly3DCollection(facets, facecolors=colors, linewidths=0, antialiased=False)
    ax.add_collection3d(surface)
    ax.set(xlim=drum.x[[0, -1]], ylim=drum.y[[0, -1]], zlim=(-reach, reach))
    return surface


def _axes_3d(given: Axes | None, drum: Membrane) -> Axes:
    ax: Any = given or plt.figure().add_subplot(projection="3d")
    if ax.name != "3d":
        raise ArgumentError('ax must be made with projection="3d"')
    ax.plot(*drum.shape.outline().points.T, 0, color=_ROD_COLOR, linewidth=0.8, zorder=3)
    ax.set(xlabel="x", ylabel="y", zlabel="height")
    ax.set_box_aspect(_box(drum))
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_major_locator(MaxNLocator(4))
    return cast(Axes, ax)


def membrane_surface(
    drum: Membrane,
    ax: Axes | None = None,
    *,
    values: ArrayLike | None = None,
    limit: float | None = None,
) -> Artist:
    """Draw the heights as a 3-D surface with its rods. Heights from -limit to limit are in view."""
    heights = _heights(drum, values)
    return _surface(_axes_3d(ax, drum), drum, heights, _centred(heights, limit))


def _largest_height(drum: Membrane, times: FloatArray, start: bytes) -> float:
    largest = 0.0
    try:
        for time in times:
            drum.advance(time)
            largest = max(largest, np.abs(drum.height).max())
    finally:
        drum.restore(start)
    return largest or 1.0


def membrane_animation(
    drum: Membrane,
    times: ArrayLike,
    ax: Axes | None = None,
    *,
    surface: bool = False,
    limit: float | None = None,
    interval: float = 50,
) -> FuncAnimation:
    """Animate the membrane at ascending `times`, as a colour map or as a 3-D surface.

    Playing it advances the membrane, and playing it again first restores the present state.
    Without a `limit`, the run is made once beforehand to find the largest height.
    """
    heights, moments = _heights(drum, None), as_array("times", times, (None,))
    if not (len(moments) and np.all(np.diff(moments, prepend=drum.time - 1e-6 * drum.dt) >= 0)):
        raise ArgumentError(f"times must ascend from the membrane's time, {drum.time:g}")
    start = drum.checkpoint()
    norm = _centred(heights, _largest_height(drum, moments, start) if limit is None else limit)
    axes = _axes_3d(ax, drum) if surface else ax or plt.gca()
    drawn: list[Any] = [
        _surface(axes, drum, heights, norm) if surface else membrane(drum, axes, limit=norm.vmax)
    ]

    def draw(time: float) -> list[Artist]:
        if time < drum.time - 1e-6 * drum.dt:
            drum.restore(start)
        drum.advance(time)
        if surface:
            drawn.pop().remove()
            drawn.append(_surface(axes, drum, drum.height, norm))
        else:
            drawn[0].set_data(drum.height)
        axes.set_title(f"t = {drum.time:.4g}")
        return drawn

    figure: Any = axes.figure
    return FuncAnimation(figure.figure, draw, moments.tolist(), interval=interval)


def modes(
    found: Modes, ax: Sequence[Axes] | None = None, *, columns: int | None = None
) -> list[AxesImage]:
    """Draw mode shapes side by side, each titled with its angular frequency.

    `ax` holds one Axes for each mode that is wanted. By default a new figure shows them all.
    """
    if not isinstance(found, Modes):
        raise ArgumentError(f"found must be the Modes of a membrane, not {type(found).__name__}")
    aspect = float(np.clip(np.ptp(found.y) / np.ptp(found.x), 0.25, 2))
    panels = list(np.ravel(np.array(ax, object))) if ax is not None else []
    if ax is None:
        across = as_count("columns", columns or math.ceil(math.sqrt(len(found) * aspect)))
        down = math.ceil(len(found) / across)
        figure = plt.figure(
            figsize=(2.6 * across, (2.3 * aspect + 0.7) * down), layout="constrained"
        )
        panels = [figure.add_subplot(down, across, index + 1) for index in range(len(found))]
    images = []
    for panel, omega, values in zip(panels, found.omega, found.shapes, strict=False):
        images.append(_image(panel, found.region, found.x, found.y, values, _centred(values, None)))
        panel.set_title(f"$\\omega$ = {omega:.5g}", fontsize="medium")
        if panel.get_subplotspec() is not None:
            panel.label_outer()
    return images
