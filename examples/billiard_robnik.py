"""The Robnik family, z + a z^2 for |z| <= 1: from the circle's order to the cardioid's chaos."""

import matplotlib.pyplot as plt

import physsim as ps
from physsim import plot

WALL = "x^2 + y^2 + 2*a*x + a^2 - (x^2 + y^2 - a^2)^2"

figure, axes = plt.subplots(2, 4, figsize=(16, 7), height_ratios=(2, 3), layout="constrained")
for (top, bottom), a in zip(axes.T, (0.05, 0.15, 0.25, 0.5), strict=True):
    table = ps.Shape.formula(WALL, bounds=(-1.1, -1.4, 1.6, 1.4), parameters={"a": a})
    billiard = ps.Billiard(table, threads=0)
    plot.orbit(billiard, billiard.trace((0.1, 0.6), (1, 0.1), 120), top)
    top.set_title(f"a = {a}")
    billiard.scatter_on_boundary(80, seed=1)
    plot.phase_portrait(billiard.phase_portrait(500), bottom)
figure.savefig("billiard_robnik.png", dpi=110)
