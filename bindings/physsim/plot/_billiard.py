"""Pictures of orbits, phase portraits and ensembles."""

from __future__ import annotations

import copy
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from .._arrays import FloatArray, as_array, as_instance
from ..billiard import Billiard, Orbit, Portrait
from ..errors import ArgumentError
from ._animation import frame_interval
from ._shape import shape

_POINTS_PER_CURVE = 48
_MOST_CELLS_ACROSS = 200
_MOST_JOINTS = 64  # more would hide the portrait
_OPENING_COLOR = "#d62728"
_ROUNDING = 1e-12  # relative to the largest coordinate


def _flights(billiard: Billiard, traced: Orbit) -> FloatArray:
    """The time of flight from each row. A circle that meets no wall is drawn once."""
    times = np.diff(traced.t, append=max(traced.duration, traced.t[-1]))
    if omega := billiard.magnetic_field:
        period, first = 2 * np.pi / abs(omega), (traced.position[0], traced.velocity[0])
        if len(traced) == 1 and not traced.duration and billiard.next_collision(*first) is None:
            times[-1] = period
        times[-1] = min(times[-1], period)
    return times


def _curve(billiard: Billiard, traced: Orbit) -> FloatArray:
    """The collisions and the end, with points between them where the flights bend."""
    omega, gravity = billiard.magnetic_field, complex(*billiard.gravity)
    times = _flights(billiard, traced)
    count = _POINTS_PER_CURVE if omega or gravity else 1
    start, velocity = (rows[:, None] @ (1, 1j) for rows in (traced.position, traced.velocity))
    t = times[:, None] * np.linspace(0, 1, count + 1)
    if omega:
        points = start + velocity * np.expm1(1j * omega * t) / (1j * omega)
    else:
        points = start + velocity * t + gravity * t**2 / 2
    last = points[-1] if times[-1] > 0 else points[-1, :1]
    return np.concatenate([points[:-1, :-1].ravel(), last]).reshape(-1, 1).view(float)


def _within_disc(segments: FloatArray, center: ArrayLike, radius: float) -> FloatArray:
    """The parts of some segments that lie in a disc."""
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    offset, square = start - np.asarray(center), (step**2).sum(axis=1)
    middle = -(offset * step).sum(axis=1) / square
    room = middle**2 - ((offset**2).sum(axis=1) - radius**2) / square
    shares = np.clip(middle[:, None] + np.sqrt(np.maximum(room, 0))[:, None] * (-1, 1), 0, 1)
    parts: FloatArray = start[:, None] + shares[..., None] * step[:, None]
    return np.compress(shares[:, 1] > shares[:, 0], parts, axis=0)


def _other_faces(segments: FloatArray, walls: NDArray[np.int64], wall: int) -> NDArray[np.int64]:
    """The other face of an interface or a barrier runs along the same segments in reverse."""
    reverse = segments[walls == wall][:1, None, ::-1]
    distances = np.abs(segments - reverse).max(axis=(2, 3))
    return walls[np.nonzero(distances <= _ROUNDING * np.abs(segments).max())[1]]


def _openings(billiard: Billiard) -> FloatArray:
    """The segments of the outline that absorb, as walls or as holes."""
    if not ("absorbing" in billiard._laws.values() or billiard._holes):
        return np.empty((0, 2, 2))
    points, walls = billiard.shape.outline()
    segments, walls = np.stack([points[:-1], points[1:]], axis=1), walls[:-1]
    real = np.abs(np.diff(segments, axis=1)).sum(axis=(1, 2)) > 0
    segments, walls = segments[real], walls[real]
    absorbs = np.zeros(billiard.shape.wall_count, bool)
    for number, law in billiard._laws.items():
        absorbs[slice(None) if number is None else number] = law == "absorbing"
        if isinstance(number, tuple):  # a dielectric, which is set on both faces
            absorbs[_other_faces(segments, walls, number[0])] = False
    holes = [
        _within_disc(segments if wall is None else segments[walls == wall], center, width / 2)
        for center, width, wall in billiard._holes
    ]
    return np.concatenate([segments[absorbs[walls]], *holes])


def _repeat(segments: FloatArray, lattice: FloatArray, view: FloatArray) -> FloatArray:
    corners = np.array([view[:2], view[2:], view[[0, 3]], view[[2, 1]]])
    indices = (corners - segments[0, 0]) @ np.linalg.inv(lattice)
    low, high = np.floor(indices.min(axis=0)) - 1, np.ceil(indices.max(axis=0)) + 2
    shifts = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T @ lattice
    copies: FloatArray = shifts[:, None, None] + segments
    return copies.reshape(-1, 2, 2)


def _draw_table(billiard: Billiard, ax: Axes, points: FloatArray) -> None:
    """Unless it is there already. A periodic one is drawn as far as the points go.

    Its obstacles fade as they grow in number, and are left out once they are too small to see.
    """
    label, openings = f"_table {id(billiard.shape)}", _openings(billiard)
    drawn = [patch for patch in ax.patches if patch.get_label() == label]
    for marks in [item for item in ax.collections if item.get_label() == label]:
        marks.remove()
    width, lattice = 2.5, billiard.shape.lattice
    if lattice is not None:
        reach = np.ptp(np.reshape(billiard.shape.bounds, (2, 2)), axis=0).max()
        corners = [points.min(axis=0) - reach, points.max(axis=0) + reach]
        corners += list(np.transpose([ax.get_xlim(), ax.get_ylim()])) if drawn else []
        view = np.concatenate([np.min(corners, axis=0), np.max(corners, axis=0)])
        while drawn:
            drawn.pop().remove()
        across = np.max(view[2:] - view[:2]) / np.sqrt(abs(np.linalg.det(lattice)))
        if across > _MOST_CELLS_ACROSS:
            ax.set(xlim=view[::2], ylim=view[1::2], aspect="equal", xlabel="x", ylabel="y")
            return
        weight = min(8 / across, 1)
        edge = str(0.75 - 0.62 * weight)
        shape(billiard.shape, ax, view=view, label=label, linewidth=1.2 * weight, edgecolor=edge)
        width *= weight
        openings = _repeat(openings, lattice, view) if len(openings) else openings
    elif not drawn:
        shape(billiard.shape, ax, label=label)
    if len(openings):
        marks = LineCollection(list(openings), colors=_OPENING_COLOR, linewidths=width, label=label)
        marks.set(capstyle="round", zorder=3)
        ax.add_collection(marks, autolim=False)


def orbit(billiard: Billiard, traced: Orbit, ax: Axes | None = None, **style: Any) -> Line2D:
    """Draw an orbit from `billiard.trace` in its table, whose holes and absorbing walls are red.

    `style` goes to matplotlib's Line2D.
    """
    billiard = as_instance("billiard", billiard, Billiard)
    points = _curve(billiard, as_instance("traced", traced, Orbit))
    ax = ax or plt.gca()
    _draw_table(billiard, ax, points)
    thinnest = 0.6 if billiard.shape.is_periodic else 0.1  # there it seldom covers its own track
    (line,) = ax.plot(*points.T, linewidth=float(np.clip(8 / np.sqrt(len(traced)), thinnest, 1.5)))
    line.set(**style)
    return line


def phase_portrait(
    portrait: Portrait, ax: Axes | None = None, *, values: ArrayLike | None = None, **style: Any
) -> PathCollection:
    """Draw the result of `billiard.phase_portrait`, with a line at each joint of the walls.

    Each particle has its own colour, or that of its entry in `values`, such as its Lyapunov
    exponent. `style` goes to matplotlib's scatter.
    """
    portrait = as_instance("portrait", portrait, Portrait)
    ax = ax or plt.gca()
    count, known = len(portrait.s), ~np.isnan(portrait.s)
    size = np.clip(60_000 / max(known.sum(), 1), 0.2, 9)
    options: dict[str, Any] = {"s": size, "linewidths": 0, "rasterized": True}
    if {"c", "color"}.isdisjoint(style):
        colors = np.arange(count) % 10 if values is None else as_array("values", values, (count,))
        options["c"] = np.broadcast_to(colors[:, None], known.shape)[known]
        options |= {"cmap": "tab10", "vmin": -0.5, "vmax": 9.5} if values is None else {}
    points = ax.scatter(portrait.s[known], portrait.p[known], **options | style)
    if portrait.joints is not None and 1 < len(portrait.joints) <= _MOST_JOINTS:
        ax.vlines(portrait.joints[1:], -1, 1, colors="#222222", linewidths=0.6, linestyles="dashed")
    ax.set(xlim=(0, portrait.perimeter), ylim=(-1, 1))
    ax.set(xlabel="arc length s", ylabel="p, the sine of the angle of incidence")
    return points


def _positions(billiard: Billiard, times: FloatArray) -> FloatArray:
    if not (billiard.count and len(times)):
        raise ArgumentError("an animation needs particles and times; call scatter() first")
    frames = np.empty((len(times), billiard.count, 2))
    with copy.copy(billiard) as twin:
        for frame, time in zip(frames, times, strict=True):
            twin.advance(time)
            frame[:] = twin.particles[:, :2]
    return frames


def ensemble(
    billiard: Billiard, times: ArrayLike, ax: Axes | None = None, *, fps: float = 20, **style: Any
) -> FuncAnimation:
    """Animate a copy of the ensemble, with a frame at each of these ascending, absolute times.

    `style` goes to matplotlib's scatter. Keep a reference to the result while it plays, or write
    it to a file with `.save("name.gif")`.
    """
    moments, interval = as_array("times", times, (None,)), frame_interval(fps)
    frames = _positions(as_instance("billiard", billiard, Billiard), moments)
    ax = ax or plt.gca()
    _draw_table(billiard, ax, frames.reshape(-1, 2))
    size = np.clip(6000 / billiard.count, 0.5, 25)
    options: dict[str, Any] = {"s": size, "linewidths": 0, "zorder": 2}
    dots = ax.scatter(frames[0, :, 0], frames[0, :, 1], **options | style)

    def show(index: int) -> list[Artist]:
        dots.set_offsets(frames[index])
        return [dots, ax.set_title(f"t = {moments[index]:.4g}", y=1)]

    show(0)
    return FuncAnimation(ax.figure.figure, show, len(frames), interval=interval)
