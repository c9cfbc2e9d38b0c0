"""The manual's two pictures."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator
from PIL import Image

from .comparison import OURS, Comparison, Contender
from .membrane import limits, wave
from .membrane.rows import DTYPES, LARGE
from .timing import cost

_COLORS = {OURS: "#d62728", "CVODE": "#1f77b4", "GSL": "#2ca02c", "LSODA": "#7f7f7f"}


def _save(figure: Figure, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
    Image.open(path).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(
        path, optimize=True
    )


def _draw_curves(axes: Axes, points: list[Contender]) -> None:
    solvers = list(dict.fromkeys((point.name, point.setting) for point in points))
    for name, setting in solvers:
        own = [point for point in points if (point.name, point.setting) == (name, setting)]
        first = setting == min(other for each, other in solvers if each == name)
        axes.semilogy(
            [point.digits for point in own],
            [cost(point) for point in own],
            ".-" if first else ".:",
            color=_COLORS[name],
            linewidth=1,
            label=f"{name} {setting}",
        )
    axes.set_xlim(2, 13)
    axes.grid(alpha=0.3)


def work_precision(lines: list[Comparison], path: Path) -> None:
    cases: dict[str, list[Contender]] = {line.work: [] for line in lines}
    for line in lines:
        cases[line.work] += [point for point in line.contenders if point.samples]
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    for axes, (name, points) in zip(figure.subplots(2, 3).flat, cases.items(), strict=True):
        _draw_curves(axes, points)
        axes.set_title(name)
    figure.supxlabel("correct digits")
    figure.supylabel("seconds for one solution")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=6)
    _save(figure, path)


def _draw_roofline(axes: Axes, dtype: str, lines: list[Comparison]) -> None:
    (roofs,) = (line for line in lines if line.work == dtype)
    (square,) = (line for line in lines if line.work.startswith(f"{LARGE} x {LARGE}, {dtype}"))
    rates = {roof.name: 1e-9 / min(roof.samples) for roof in roofs.contenders}
    bandwidth, peak = rates[limits.BANDWIDTH], rates[limits.ARITHMETIC]
    intensities = np.geomspace(0.2, 8, 200)
    label = f"roof: {bandwidth:.0f} GB/s, {peak:.0f} Gflop/s"
    axes.loglog(intensities, np.minimum(bandwidth * intensities, peak), "k", label=label)
    intensity = wave.OPERATIONS / (wave.WORDS * np.dtype(dtype).itemsize)
    for each in filter(lambda contender: contender.samples, square.contenders):
        rate = 1e-9 * wave.OPERATIONS / cost(each)
        color = _COLORS.get(each.name, _COLORS["CVODE"])
        axes.plot(intensity, rate, "o", color=color, label=f"{each.name}: {rate:.0f} Gflop/s")
    axes.set(
        title=f"{LARGE} x {LARGE}, {dtype}, two threads", xlabel="flop per byte of a full sweep"
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(NullLocator())
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")


def roofline(lines: list[Comparison], path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, dtype in zip(figure.subplots(1, 2, sharey=True), DTYPES, strict=True):
        _draw_roofline(axes, dtype, lines)
    figure.axes[0].set_ylabel("Gflop/s")
    _save(figure, path)
