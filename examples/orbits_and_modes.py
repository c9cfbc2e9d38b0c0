"""One shape as a billiard table and as a drum. Writes orbits_and_modes.png.

Nearly every orbit of the stadium is chaotic, and most of its high modes look as disordered. But
a ball can bounce for ever between the straight walls, and some modes gather along those orbits.
"""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

stadium = ps.Shape.stadium(radius=1, length=2)
billiard = ps.Billiard(stadium)
drum = ps.Membrane(stadium, spacing=1 / 40, threads=0)
modes = drum.modes(70)

# How much of each mode lies between the straight walls.
squares = modes.shapes**2
share = squares[:, :, np.abs(drum.x) < 1].sum(axis=(1, 2)) / squares.sum(axis=(1, 2))
high = 50 + np.argsort(share[50:])

figure, panels = plt.subplots(2, 2, figsize=(9, 5.2), layout="constrained")
plot.orbit(billiard, billiard.trace((0.1, 0.2), (0.8, 0.6), collisions=150), panels[0, 0])
plot.orbit(billiard, billiard.trace((-0.95, 0), (0.02, 1), collisions=48), panels[1, 0])
panels[0, 0].set_title("a chaotic orbit")
panels[1, 0].set_title("a bouncing ball")
for ax, index in zip(panels[:, 1], [high[len(high) // 2], high[-1]], strict=True):
    plot.membrane(drum, ax, values=modes.shapes[index], label=None)
    ax.set_title(f"mode {index + 1}, $\\omega$ = {modes.omega[index]:.3f}")
figure.savefig("orbits_and_modes.png", dpi=110)
