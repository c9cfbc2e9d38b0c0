"""Pictures of membranes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import AxesImage
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_float, as_instance
from ..errors import ArgumentError
from ..membrane import Attachment, Membrane, Modes
from ..shape import Shape
from ._animation import frame_interval
from ._shape import shape
from ._surface import COLORS, ROD_COLOR, axes_3d, color_range, draw_surface

_MARKERS = {
    "rod_below": "^",
    "rod_above": "v",
    "rod_holding": "s",
    "force": "P",
    "probe": "o",
    "mallet": "D",
}


def _heights(drum: Membrane, values: ArrayLike | None) -> FloatArray:
    drum = as_instance("drum", drum, Membrane)
    return drum.height if values is None else as_array("values", values, drum._size)


def _centered(values: FloatArray, limit: float | None) -> Normalize:
    reach = float(np.abs(values).max()) or 1.0 if limit is None else as_float("limit", limit)
    if not 0 < reach < math.inf:
        raise ArgumentError(f"the colour scale's limit is {reach}; it must be positive and finite")
    return Normalize(-reach, reach)


def _image(
    ax: Axes, region: Shape, x: FloatArray, y: FloatArray, values: FloatArray, norm: Normalize
) -> AxesImage:
    """The image covers the whole grid, and is clipped to the shape."""
    half = (x[1] - x[0]) / 2
    extent = x[0] - half, x[-1] + half, y[0] - half, y[-1] + half
    image = ax.imshow(values, COLORS, norm, interpolation="bilinear", origin="lower", extent=extent)
    image.set_clip_path(shape(region, ax, facecolor="none"))
    return image


def _mark(ax: Axes, item: Attachment) -> None:
    ax.plot(*item.position, _MARKERS[item.kind], color=ROD_COLOR, markeredgecolor="white")
    if item.radius > 0:
        ax.add_artist(Circle(item.position, item.radius, fill=False, edgecolor=ROD_COLOR))


def membrane(
    drum: Membrane,
    ax: Axes | None = None,
    *,
    values: ArrayLike | None = None,
    limit: float | None = None,
    label: str | None = "height",
) -> AxesImage:
    """Draw the heights as a colour map, and mark the rods, forces, probes and mallets.

    `values` replaces the heights, for example by `drum.velocity` or `drum.sag()`. The colours run
    from -limit to limit. With label=None there is no colour bar.
    """
    heights = _heights(drum, values)
    ax = ax or plt.gca()
    image = _image(ax, drum.shape, drum.x, drum.y, heights, _centered(heights, limit))
    for item in drum.attachments:
        if item.kind in _MARKERS:
            _mark(ax, item)
    if label is not None:
        shrink = float(np.clip(np.ptp(drum.y) / np.ptp(drum.x), 0.5, 1))
        ax.figure.colorbar(image, ax=ax, label=label, shrink=shrink)
    return image


def membrane_surface(
    drum: Membrane,
    ax: Axes | None = None,
    *,
    values: ArrayLike | None = None,
    limit: float | None = None,
) -> Artist:
    """Draw the heights as a 3-D surface, with its rods and balls.

    Heights from -limit to limit are in view. The colour scale leaves out narrow peaks.
    """
    heights = _heights(drum, values)
    reach = float(_centered(heights, limit).vmax or 1)
    return draw_surface(axes_3d(ax, drum), drum, heights, reach, color_range(drum, heights))


def _survey(drum: Membrane, times: FloatArray, start: bytes) -> tuple[float, FloatArray]:
    """The largest height at these times, and the range for a surface's colours."""
    largest, ranges = 0.0, []
    try:
        for time in times:
            drum.advance(time)
            heights = drum.height
            largest = max(largest, np.abs(heights).max())
            ranges.append(color_range(drum, heights))
    finally:
        drum.restore(start)
    return largest or 1.0, np.array([np.min(ranges), np.max(ranges)])


def membrane_animation(
    drum: Membrane,
    times: ArrayLike,
    ax: Axes | None = None,
    *,
    surface: bool = False,
    limit: float | None = None,
    fps: float = 20,
) -> FuncAnimation:
    """Animate the membrane at ascending `times`, as a colour map or as a 3-D surface.

    Playing it advances the membrane, and playing it again first restores the present state.
    For a surface, or without a `limit`, the run is made once beforehand to find the scales.
    """
    heights, moments = _heights(drum, None), as_array("times", times, (None,))
    if not (len(moments) and np.all(np.diff(moments, prepend=drum.time - 1e-6 * drum.dt) >= 0)):
        raise ArgumentError(f"times must ascend from the membrane's time, {drum.time:g}")
    start, interval = drum.checkpoint(), frame_interval(fps)
    largest, colors = _survey(drum, moments if surface or limit is None else moments[:1], start)
    reach = float(_centered(heights, largest if limit is None else limit).vmax or 1)
    axes = axes_3d(ax, drum) if surface else ax or plt.gca()
    drawn: list[Any] = [
        draw_surface(axes, drum, heights, reach, colors)
        if surface
        else membrane(drum, axes, limit=reach)
    ]

    def draw(time: float) -> list[Artist]:
        if time < drum.time - 1e-6 * drum.dt:
            drum.restore(start)
        drum.advance(time)
        if surface:
            drawn.pop().remove()
            drawn.append(draw_surface(axes, drum, drum.height, reach, colors))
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
        images.append(
            _image(panel, found.region, found.x, found.y, values, _centered(values, None))
        )
        panel.set_title(f"$\\omega$ = {omega:.5g}", fontsize="medium")
        if panel.get_subplotspec() is not None:
            panel.label_outer()
    return images
