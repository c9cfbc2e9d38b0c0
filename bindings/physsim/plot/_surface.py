"""Builds the 3-D view of a membrane and its rods and balls."""

from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LightSource, Normalize
from matplotlib.ticker import MaxNLocator

from .._arrays import FloatArray, blocks
from ..errors import ArgumentError
from ..membrane import Attachment, Membrane

COLORS = "RdBu_r"
ROD_COLOR = "#333333"
_SURFACE_COLORS = "viridis"
_ROD_FILL, _BALL_FILL = (0.45, 0.45, 0.48, 1), (0.95, 0.3, 0.2, 1)
_SURFACE_NODES = 100  # along a side; matplotlib draws each facet by itself


def _cells(nodes: FloatArray) -> FloatArray:
    return np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)


def _nearest_on_rim(drum: Membrane, points: FloatArray) -> FloatArray:
    outline = drum.shape.outline().points @ [1, 1j]
    starts, sides = outline[:-1], np.diff(outline)
    starts, sides = starts[np.abs(sides) > 0], sides[np.abs(sides) > 0]
    nearest = np.empty(len(points), complex)
    for block in blocks(len(points), len(sides)):
        given = (points[block] @ [1, 1j])[:, None]
        feet = starts + sides * np.clip(((given - starts) / sides).real, 0, 1)
        nearest[block] = feet[np.arange(len(feet)), np.abs(feet - given).argmin(axis=1)]
    return np.column_stack([nearest.real, nearest.imag])


def _facets(drum: Membrane, heights: FloatArray) -> FloatArray:
    """The corners of each cell that has a free node, on a grid thinned for drawing.

    Those outside the shape are drawn on its rim.
    """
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
    corners = facets.reshape(-1, 3)
    outside = ~drum.shape.contains(corners[:, :2])
    corners[outside, :2] = _nearest_on_rim(drum, corners[outside, :2])
    return corners.reshape(facets.shape)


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


def _ball_facets(drum: Membrane, ball: Attachment, stretch: float) -> FloatArray:
    """A ball that rests on its height, and looks round once heights are stretched."""
    radius = max(ball.radius, 0.02 * max(np.ptp(drum.x), np.ptp(drum.y)))
    (x, y), around = ball.position, np.linspace(0, 2 * np.pi, 25)
    down = np.linspace(0, np.pi, 13)[:, None]
    ring = radius * np.sin(down)
    z = ball.value + radius / stretch * (1 + np.cos(down)) + 0 * around
    return _cells(np.dstack([x + ring * np.cos(around), y + ring * np.sin(around), z])).reshape(
        -1, 4, 3
    )


def color_range(drum: Membrane, heights: FloatArray) -> FloatArray:
    """The heights of all but the narrowest peaks, which would leave no colours for the rest."""
    return np.percentile(heights[drum.inside], [0.5, 99.5])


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


def draw_surface(
    ax: Any, drum: Membrane, heights: FloatArray, reach: float, color_ends: FloatArray
) -> Artist:
    """One collection for the membrane and what touches it, so that each can hide the other."""
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    facets, stretch = _facets(drum, heights), _box(drum)[2] / (2 * reach)
    colors = plt.get_cmap(_SURFACE_COLORS)(Normalize(*color_ends)(facets[..., 2].mean(axis=1)))
    for item in drum.attachments:
        if item.kind.startswith("rod"):
            body, fill = _rod_facets(drum, item, reach), _ROD_FILL
        elif item.kind == "mallet":
            body, fill = _ball_facets(drum, item, stretch), _BALL_FILL
        else:
            continue
        facets = np.concatenate([facets, body])
        colors = np.concatenate([colors, np.tile(fill, (len(body), 1))])
    colors = _shade(facets, colors, stretch)
    surface: Artist = Poly3DCollection(facets, facecolors=colors, linewidths=0, antialiased=False)
    ax.add_collection3d(surface)
    ax.set(xlim=drum.x[[0, -1]], ylim=drum.y[[0, -1]], zlim=(-reach, reach))
    return surface


def axes_3d(given: Axes | None, drum: Membrane) -> Axes:
    ax: Any = given or plt.figure().add_subplot(projection="3d")
    if ax.name != "3d":
        raise ArgumentError('ax must be made with projection="3d"')
    ax.plot(*drum.shape.outline().points.T, 0, color=ROD_COLOR, linewidth=0.8, zorder=3)
    ax.set(xlabel="x", ylabel="y", zlabel="height")
    ax.set_box_aspect(_box(drum))
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_major_locator(MaxNLocator(4))
    return cast(Axes, ax)
