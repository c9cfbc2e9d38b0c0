"""A scarred eigenfunction of the stadium, under its periodic orbit. Writes scar.png.

The orbit is unstable, and no classical density stays near it. Yet some eigenfunctions gather along
it (Heller, 1984). Of the levels in a range, this draws the one that is largest on the orbit.
"""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

stadium = ps.Shape.stadium(radius=1, length=2)
billiard = ps.Billiard(stadium)

# The bow tie meets the arcs 60 degrees from their middles.
x, y = 1.5, 3**0.5 / 2
orbit = billiard.trace((0, 0), (x, y), collisions=5)
along = np.vstack([np.linspace((0, 0), (x, y), 200), np.linspace((x, y), (x, 0), 100)])

levels = ps.spectrum(stadium, between=(80, 85), symmetry={"x": "even", "y": "even"}, threads=0)
intensity = [
    stadium.area * np.mean(levels.eigenfunction(n, *along.T) ** 2) for n in range(len(levels))
]
best = int(np.argmax(intensity))
print(f"k = {levels.k[best]:.6f} is {intensity[best]:.1f} times its mean intensity on the orbit")

figure, ax = plt.subplots(figsize=(9, 4.8), layout="constrained")
plot.orbit(billiard, orbit, ax, color="#d6604d", linewidth=1)
plot.eigenfunction(levels, best, ax, squared=True, vmax=8 / stadium.area, zorder=1)
ax.set_title(f"$|u|^2$ at k = {levels.k[best]:.4f}")
figure.savefig("scar.png", dpi=110)
