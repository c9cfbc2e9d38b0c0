"""In a circle, angular momentum is conserved, so every chord touches one inner circle."""

import math

import matplotlib.pyplot as plt

import physsim as ps
from physsim import plot

half = math.sqrt(2) / 2
starts = {
    "An orbit fills a ring": ((0.5, 0), (0.3, 1), 300),
    "The inscribed square closes": ((half, half), (-1, 0), 100),
    "From y = 0.705 it slowly turns": ((half, 0.705), (-1, 0), 100),
}

billiard = ps.Billiard(ps.Shape.circle(1))
figure, axes = plt.subplots(1, 3, figsize=(12, 4.2), layout="constrained")
for ax, (title, (position, velocity, collisions)) in zip(axes, starts.items(), strict=True):
    plot.orbit(billiard, billiard.trace(position, velocity, collisions), ax)
    ax.set_title(title)
figure.savefig("billiard_circle.png", dpi=120)
