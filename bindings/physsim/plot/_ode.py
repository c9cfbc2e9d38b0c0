"""Pictures of solutions of ODEs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._arrays import as_array
from ..errors import ArgumentError
from ..ode import ODEResult, Trajectory

_MOST_LABELS = 10


def _curves(result: ODEResult | Trajectory) -> tuple[Any, Any]:
    """The dense output, if there is one, smooths the lines between long steps."""
    ends = result.step_times
    if result.sol is None or len(ends) < 2:
        return result.t, result.y
    places = np.linspace(0, len(ends) - 1, (len(ends) - 1) * max(1, 2000 // len(ends)) + 1)
    times = np.interp(places, np.arange(len(ends)), ends)
    return times, result.sol(times)


def _draw_step_sizes(ax: Axes, ends: Any, log_time: bool) -> Line2D:
    sizes = np.abs(np.diff(ends))
    shown = ends > 0 if log_time else slice(None)
    twin = ax.twinx()
    (line,) = twin.plot(
        ends[shown],
        np.append(sizes[:1], sizes)[shown],
        drawstyle="steps-pre",
        color="0.6",
        linewidth=1,
        label="step size",
    )
    twin.set_yscale("log")
    if sizes.max() < 10 * sizes.min():  # do not magnify the rounding of a fixed step
        twin.set_ylim(sizes.min() / 10, sizes.max() * 10)
    twin.set_ylabel("step size", color="0.4")
    twin.tick_params(axis="y", which="both", colors="0.4")
    # The legend looks for room on `ax` alone, so an unseen copy there keeps it off this line.
    ax.add_artist(Line2D(line.get_xdata(), line.get_ydata(), transform=twin.transData, lw=0))
    ax.set_zorder(twin.get_zorder() + 1)
    ax.patch.set_visible(False)
    return line


def solution(
    result: ODEResult | Trajectory,
    ax: Axes | None = None,
    *,
    components: Sequence[int] | None = None,
    labels: Sequence[str] | None = None,
    step_sizes: bool = True,
    log_time: bool = False,
) -> list[Line2D]:
    """Draw a result of `solve_ivp` or `ODE.record`, with its step sizes on a second axis.

    Returns a line for each component, and then that of the step sizes. A complex component has a
    dashed line too, for its imaginary part.
    """
    if not isinstance(result, ODEResult | Trajectory):
        raise ArgumentError(
            f"result must come from solve_ivp or ODE.record, not be a {type(result).__name__}"
        )
    size = len(result.y)
    chosen = as_array("components", range(size) if components is None else components, (None,), int)
    if np.any((chosen < -size) | (chosen >= size)):
        raise ArgumentError(f"components must be from 0 to {size - 1}")
    names = [f"$y_{{{index % size}}}$" for index in chosen] if labels is None else labels
    if len(names) != len(chosen):
        raise ArgumentError(f"there are {len(names)} labels for {len(chosen)} components")
    ax = ax or plt.subplots(layout="constrained")[1]
    times, values = _curves(result)
    shown = times > 0 if log_time else slice(None)
    lines = []
    for name, curve in zip(names, values[chosen][:, shown], strict=True):
        lines += ax.plot(times[shown], curve.real, label=name)
        if np.iscomplexobj(curve):
            color = lines[-1].get_color()
            lines += ax.plot(times[shown], curve.imag, "--", color=color, label=f"Im {name}")
    ax.set(xlabel="t", ylabel="y", xscale="log" if log_time else "linear")
    if step_sizes and len(result.step_times) > 1:
        lines.append(_draw_step_sizes(ax, result.step_times, log_time))
    if 0 < len(lines) <= _MOST_LABELS:
        ax.legend(handles=lines)
    return lines
