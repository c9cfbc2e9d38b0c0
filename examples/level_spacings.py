"""Chaos repels levels, and integrability does not. Writes level_spacings.png.

The stadium's orbits are chaotic, and its levels are spaced like those of a random matrix (GOE).
The disc's orbits are regular, and its levels fall like independent points (Poisson). Either law
holds only within one symmetry class: here the quarter stadium and the half disc.
"""

import matplotlib.pyplot as plt

import physsim as ps
from physsim import plot

classes = {
    "quarter stadium": (ps.Shape.stadium(radius=1, length=2), {"x": "odd", "y": "odd"}),
    "half disc": (ps.Shape.circle(1), {"y": "odd"}),
}

figure, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
for ax, (title, (shape, symmetry)) in zip(panels, classes.items(), strict=True):
    levels = ps.spectrum(shape, count=600, symmetry=symmetry, threads=0)
    print(f"{title}: {levels}, with errors below {levels.error.max():.0e}")
    plot.spacings(levels, ax, bins=16)
    ax.set_title(title)
figure.savefig("level_spacings.png", dpi=110)
