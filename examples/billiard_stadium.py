"""Chaos in the stadium and the Sinai table, beside a polygon, which has none."""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

tables = {
    "Stadium": ps.Shape.stadium(radius=1, length=2),
    "Sinai": ps.Shape.rectangle(-1, -1, 1, 1) - ps.Shape.circle(0.5),
    "Polygon": ps.Shape.polygon([(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)]),
}

figure, axes = plt.subplots(1, 3, figsize=(13, 3.8), width_ratios=(2, 1, 1), layout="constrained")
for ax, (name, table) in zip(axes, tables.items(), strict=True):
    billiard = ps.Billiard(table, threads=0)
    plot.orbit(billiard, billiard.trace((-0.7, 0.2), (np.cos(1), np.sin(1)), collisions=600), ax)
    billiard.scatter(200, seed=1)
    ax.set_title(f"{name}\nLyapunov exponent {billiard.lyapunov(duration=5000).per_time.value:.2f}")
figure.savefig("billiard_tables.png", dpi=120)

billiard = ps.Billiard(tables["Stadium"], threads=0)
billiard.scatter_beam(2000, (0.1, 0.2), (0.8, 0.6), width=0.02, spread=0.02)
direction = np.arctan2(billiard.particles[:, 3], billiard.particles[:, 2])
figure, ax = plt.subplots(figsize=(6, 3.4), gridspec_kw={"right": 0.98, "bottom": 0.15})
animation = plot.ensemble(billiard, np.linspace(0, 30, 76), ax, fps=10, c=direction, cmap="plasma")
animation.save("billiard_stadium.gif", writer="pillow", dpi=72)
