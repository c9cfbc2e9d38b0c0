"""Pictures of orbits, phase portraits and ensembles."""

import copy
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array
from ..billiard import Billiard, Orbit, Portrait
from ..errors import ArgumentError
from ._shape import shape

__all__ = ["ensemble", "orbit", "phase_portrait"]

_POINTS_PER_CURVE = 48


def _curve(billiard: Billiard, traced: Orbit) -> FloatArray:
    """The collisions, with points between them where the flights bend."""
    omega, gravity = billiard.magnetic_field, complex(*billiard.gravity)
    if not (omega or gravity):
        return traced.position
    first = traced.position[0], traced.velocity[0]
    if omega and len(traced) == 1 and billiard.next_collision(*first) is None:
        interval = 2 * np.pi / abs(omega) / _POINTS_PER_CURVE  # of a circle that meets no wall
        return billiard.trace_frames(*first, interval, _POINTS_PER_CURVE + 1)[:, :2]
    start, velocity = (rows[:-1, None] @ (1, 1j) for rows in (traced.position, traced.velocity))
    t = np.diff(traced.t)[:, None] * np.linspace(0, 1, _POINTS_PER_CURVE, endpoint=False)
    if omega:
        points = start + velocity * np.expm1(1j * omega * t) / (1j * omega)
    else:
        points = start + velocity * t + gravity * t**2 / 2
    return np.vstack([points.reshape(-1, 1).view(float), traced.position[-1]])


def _draw_table(billiard: Billiard, ax: Axes, points: FloatArray) -> None:
    """Unless it is there already. A periodic one is drawn as far as the points go."""
    label, view = f"_table {id(billiard.shape)}", None
    drawn = [patch for patch in ax.patches if patch.get_label() == label]
    if billiard.shape.is_periodic:
        reach = np.ptp(np.reshape(billiard.shape.bounds, (2, 2)), axis=0).max()
        corners = [points.min(axis=0) - reach, points.max(axis=0) + reach]
        corners += list(np.transpose([ax.get_xlim(), ax.get_ylim()])) if drawn else []
        view = [*np.min(corners, axis=0), *np.max(corners, axis=0)]
        while drawn:
            drawn.pop().remove()
    if not drawn:
        shape(billiard.shape, ax, view=view, label=label)


def orbit(billiard: Billiard, traced: Orbit, ax: Axes | None = None, **style: Any) -> Line2D:
    """Draw an orbit from `billiard.trace` in its table. `style` goes to matplotlib's Line2D."""
    ax = ax or plt.gca()
    points = _curve(billiard, traced)
    _draw_table(billiard, ax, points)
    (line,) = ax.plot(*points.T, linewidth=float(np.clip(8 / np.sqrt(len(traced)), 0.1, 1.5)))
    line.set(**style)
    return line


def phase_portrait(
    portrait: Portrait, ax: Axes | None = None, *, values: ArrayLike | None = None, **style: Any
) -> PathCollection:
    """Draw the result of `billiard.phase_portrait`.

    Each particle has its own colour, or that of its entry in `values`, such as its Lyapunov
    exponent. `style` goes to matplotlib's scatter.
    """
    ax = ax or plt.gca()
    count, known = len(portrait.s), ~np.isnan(portrait.s)
    size = np.clip(60_000 / max(known.sum(), 1), 0.2, 9)
    options: dict[str, Any] = {"s": size, "linewidths": 0, "rasterized": True}
    if {"c", "color"}.isdisjoint(style):
        colors = np.arange(count) % 10 if values is None else as_array("values", values, (count,))
        options["c"] = np.broadcast_to(colors[:, None], known.shape)[known]
        options |= {"cmap": "tab10", "vmin": -0.5, "vmax": 9.5} if values is None else {}
    points = ax.scatter(portrait.s[known], portrait.p[known], **options | style)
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

    `style` goes to matplotlib's scatter. Keep the result, or save it with `.save("name.gif")`.
    """
    moments = as_array("times", times, (None,))
    frames = _positions(billiard, moments)
    ax = ax or plt.gca()
    _draw_table(billiard, ax, frames.reshape(-1, 2))
    size = np.clip(6000 / billiard.count, 0.5, 25)
    options: dict[str, Any] = {"s": size, "linewidths": 0, "zorder": 2}
    dots = ax.scatter(frames[0, :, 0], frames[0, :, 1], **options | style)

    def show(index: int) -> list[Artist]:
        dots.set_offsets(frames[index])
        return [dots, ax.set_title(f"t = {moments[index]:.4g}", y=1)]

    show(0)
    return FuncAnimation(ax.figure.figure, show, len(frames), interval=1000 / fps)
