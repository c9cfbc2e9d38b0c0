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

# The rectangle meets each arc at 45 degrees.
x, y = 1 + 0.5**0.5, 0.5**0.5
orbit = billiard.trace((0, y), (1, 0), collisions=5)
corners = np.array([(x, y), (x, -y), (-x, -y), (-x, y), (x, y)])
along = np.linspace(corners[:-1], corners[1:], 300).reshape(-1, 2)

levels = ps.spectrum(stadium, between=(60, 63), threads=0)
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
