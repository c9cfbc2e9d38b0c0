"""Pictures of shapes."""

from __future__ import annotations

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array
from ..errors import LimitError
from ..shape._shape import Shape, require_shape

_MOST_CELLS = 100_000
_MARGIN = 0.03
_PROBES = np.array([(0.137, 0.291), (-0.219, 0.073), (0.317, -0.181)])


def _loops(points: FloatArray) -> Path:
    """One path for an outline whose loops are separated by rows of NaN."""
    gap = np.isnan(points[:, 0])
    codes = np.full(len(points), Path.LINETO)
    codes[np.r_[True, gap[:-1]]] = Path.MOVETO
    codes[np.r_[gap[1:], True]] = Path.CLOSEPOLY
    return Path(points[~gap], codes[~gap])


def _close_channels(loops: list[FloatArray], shifts: FloatArray, far: float) -> list[FloatArray]:
    """The copies of each loop.

    One that ends in another cell is the wall of a channel. Its copies are joined end to end, and
    closed out of sight, all on the same side.
    """
    copies, side = [], None
    for loop in loops:
        period = loop[-1] - loop[0]
        if np.hypot(*period) < 1e-9 * far:
            copies += [*(shifts[:, None] + loop)]
            continue
        across = np.array([-period[1], period[0]]) / np.hypot(*period)
        side = across if side is None else side
        repeats = np.ceil(2 * far / np.hypot(*period))
        wall = (np.arange(-repeats, repeats)[:, None, None] * period + loop).reshape(-1, 2)
        _, rows = np.unique(np.round((shifts - shifts[0]) @ side / far, 9), return_index=True)
        for line in shifts[rows, None] + wall:
            copies.append(np.vstack([line, line[[-1, 0]] + 4 * far * side, line[0]]))
    return copies


def _joined(loops: list[FloatArray]) -> Path:
    return _loops(np.vstack([part for loop in loops for part in (loop, [np.nan] * 2)])[:-1])


def _winding(loops: list[FloatArray], point: FloatArray) -> int:
    angles = (np.unwrap(np.arctan2(*(loop - point).T[::-1])) for loop in loops)
    return round(sum(angle[-1] - angle[0] for angle in angles) / (2 * np.pi))


def _repeated(region: Shape, lattice: FloatArray, view: FloatArray) -> Path:
    """The view, less the obstacles of every cell that it touches."""
    # Wider than the view, so that the frame stays out of sight.
    reach = np.abs(lattice).sum(axis=0) + np.subtract(region.bounds[2:], region.bounds[:2])
    (xmin, ymin), (xmax, ymax) = view[:2] - reach, view[2:] + reach
    frame = np.array([(xmin, ymin), (xmax, ymin), (xmax, ymax), (xmin, ymax), (xmin, ymin)])
    indices = (frame - np.reshape(region.bounds, (2, 2)).mean(axis=0)) @ np.linalg.inv(lattice)
    low, high = np.floor(indices.min(axis=0)), np.ceil(indices.max(axis=0)) + 1
    if np.prod(high - low) > _MOST_CELLS:
        raise LimitError(f"the view spans more than {_MOST_CELLS} cells; draw a smaller one")
    shifts = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T @ lattice
    points = region.outline(1e-3 * np.hypot(*lattice[0])).points
    parts = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    loops = [parts[0], *(part[1:] for part in parts[1:])]
    copies = _close_channels(loops, shifts, float(np.hypot(*np.ptp(shifts, axis=0))))
    # The frame is added as often as makes the winding number 1 in the shape, and 0 outside.
    probes = (view[:2] + view[2:]) / 2 + _PROBES @ lattice
    frames = np.median([region.contains(point) - _winding(copies, point) for point in probes])
    return _joined(copies + [frame[:: 1 if frames > 0 else -1]] * abs(int(frames)))


def _default_view(region: Shape, points: FloatArray) -> FloatArray:
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    lattice = region.lattice
    margin = _MARGIN * np.max(high - low) if lattice is None else 1.5 * np.hypot(*lattice[1])
    return np.concatenate([low - margin, high + margin])


def shape(
    region: Shape, ax: Axes | None = None, *, view: ArrayLike | None = None, **style: Any
) -> PathPatch:
    """Draw a shape, filled and with its walls, on equal axes.

    `view` is (xmin, ymin, xmax, ymax); a periodic shape is repeated to fill it. `style` goes to
    matplotlib's PathPatch.
    """
    lattice, points = require_shape("region", region).lattice, region.outline().points
    box = _default_view(region, points) if view is None else as_array("view", view, (4,))
    path = _loops(points) if lattice is None else _repeated(region, lattice, box)
    ax = ax or plt.gca()
    patch = PathPatch(path, facecolor="#f3f0e8", edgecolor="#222222", linewidth=1.2)
    patch.set(**style)
    ax.add_artist(patch)  # add_patch would walk a large path in Python to find its limits
    ax.set(xlim=box[::2], ylim=box[1::2], aspect="equal", xlabel="x", ylabel="y")
    return patch
