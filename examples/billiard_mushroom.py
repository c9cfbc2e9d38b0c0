"""The mushroom: orbits that stay in the cap are regular, and all others are chaotic."""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

mushroom = ps.Shape.mushroom(radius=1, stem_width=1, stem_height=1)
billiard = ps.Billiard(mushroom, threads=0)
figure, (left, right) = plt.subplots(
    1, 2, figsize=(13, 4.6), width_ratios=(1, 2), layout="constrained"
)

plot.orbit(billiard, billiard.trace((0.1, -0.5), (0.6, 0.8), 250), left, color="tab:orange")
plot.orbit(billiard, billiard.trace((0, 0.72), (1, 0), 80), left, color="navy")
left.set_title("A chaotic orbit and a regular one")

billiard.scatter_on_boundary(120, seed=1)
exponents = billiard.lyapunov(duration=20_000).each
points = plot.phase_portrait(billiard.phase_portrait(800), right, values=exponents, cmap="plasma")
points.set_clim(0, 1.3 * exponents.max())
figure.colorbar(points, label="Lyapunov exponent")
right.set_title(r"Phase portrait; the cap is $0 < s < \pi$")
figure.savefig("billiard_mushroom.png", dpi=110)

billiard.scatter_on_boundary(4000, seed=2)
regular = billiard.lyapunov(duration=1000).each < 0.02
exact = (np.pi / 2 + np.sqrt(3) - np.pi / 3) / mushroom.perimeter
error = regular.std() / np.sqrt(len(regular))
print(f"regular share of the map: {regular.mean():.3f} +- {error:.3f}; exactly {exact:.3f}")
