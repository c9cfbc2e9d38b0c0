"""Pictures of spectra."""

from __future__ import annotations

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import StepPatch

from .._arrays import as_instance, as_length
from ..errors import ArgumentError
from ..spectra import Spectrum
from ._shape import shape

_PIXELS_PER_WAVELENGTH = 12
_FEWEST_PIXELS, _MOST_PIXELS = 200, 2000
_WIDEST_SPACING = 4


def _require_spectrum(levels: object, least: int) -> Spectrum:
    levels = as_instance("levels", levels, Spectrum)
    if len(levels) < least:
        raise ArgumentError(f"the spectrum has {len(levels)} levels, and this needs {least}")
    return levels


def eigenfunction(
    levels: Spectrum, index: int, ax: Axes | None = None, *, squared: bool = False, **style: Any
) -> AxesImage:
    """Draw the eigenfunction of `levels.k[index]` in its shape, or its square.

    `style` goes to matplotlib's imshow.
    """
    xmin, ymin, xmax, ymax = _require_spectrum(levels, 1).shape.bounds
    size = max(xmax - xmin, ymax - ymin)
    wanted = _PIXELS_PER_WAVELENGTH * levels.k[-1] * size / (2 * math.pi)
    pixel = size / np.clip(wanted, _FEWEST_PIXELS, _MOST_PIXELS)
    x, y = (np.arange(low, high + pixel, pixel) for low, high in ((xmin, xmax), (ymin, ymax)))
    values = levels.eigenfunction(index, x, y[:, None]) ** (2 if squared else 1)
    peak = np.abs(values).max()
    colors = {"cmap": "Greys", "vmin": 0} if squared else {"cmap": "RdBu_r", "vmin": -peak}
    extent = (x[0] - pixel / 2, x[-1] + pixel / 2, y[0] - pixel / 2, y[-1] + pixel / 2)
    ax = ax or plt.gca()
    image = ax.imshow(values, origin="lower", extent=extent, **{**colors, "vmax": peak, **style})
    image.set_clip_path(shape(levels.shape, ax, facecolor="none"))
    return image


def spacings(
    levels: Spectrum, ax: Axes | None = None, *, bins: int = 20, **style: Any
) -> StepPatch:
    """Draw the distribution of the unfolded level spacings, beside the GOE and Poisson laws.

    The levels should be of one symmetry class. GOE is drawn as Wigner's surmise. `style` goes to
    matplotlib's stairs.
    """
    gaps = np.diff(_require_spectrum(levels, 2).unfolded)
    counts, edges = np.histogram(gaps, as_length("bins", bins), (0, _WIDEST_SPACING))
    ax = ax or plt.gca()
    style = {"fill": True, "color": "#c9d6e3", "label": f"{len(levels)} levels", **style}
    patch = ax.stairs(counts / (len(gaps) * np.diff(edges)), edges, **style)
    s = np.linspace(0, _WIDEST_SPACING, 200)
    ax.plot(s, np.pi / 2 * s * np.exp(-np.pi / 4 * s**2), color="#b2182b", label="GOE")
    ax.plot(s, np.exp(-s), "--", color="#222222", label="Poisson")
    ax.set(xlim=(0, _WIDEST_SPACING), xlabel="spacing, in mean spacings", ylabel="density")
    ax.legend(frameon=False)
    return patch
