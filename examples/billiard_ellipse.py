"""The two kinds of caustic in an ellipse, and a table that is given only as a function."""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

focus = np.sqrt(2**2 - 1**2)
ellipse = ps.Billiard(ps.Shape.ellipse(2, 1))
starts = {
    "Outside the foci: an elliptic caustic": ((0, 0.6), (1, 0)),
    "Between the foci: a hyperbolic caustic": ((0.1, 0.2), (0.8, 0.6)),
}

figure, axes = plt.subplots(1, 3, figsize=(15, 3.2), layout="constrained")
for ax, (title, ((x, y), (vx, vy))) in zip(axes, starts.items(), strict=False):
    plot.orbit(ellipse, ellipse.trace((x, y), (vx, vy), collisions=250), ax)
    # The product of the angular momenta about the foci is conserved, and fixes the caustic.
    product = (x * vy - y * vx) ** 2 - (focus * vy) ** 2
    xs, ys = np.meshgrid(np.linspace(-2, 2, 400), np.linspace(-1, 1, 200))
    ax.contour(xs, ys, xs**2 / (focus**2 + product) + ys**2 / product, [1], colors="crimson")
    ax.plot([-focus, focus], [0, 0], "k.")
    ax.set_title(title)


def cassini(x: float, y: float) -> float:
    return 1.5 - ((x - 1) ** 2 + y**2) * ((x + 1) ** 2 + y**2)


oval = ps.Billiard(ps.Shape.implicit(cassini, bounds=(-1.6, -0.8, 1.6, 0.8)))
plot.orbit(oval, oval.trace((0.1, 0.2), (0.8, 0.6), collisions=400), axes[2])
axes[2].set_title("A Cassini oval, from a callback")
figure.savefig("billiard_ellipse.png", dpi=110)
