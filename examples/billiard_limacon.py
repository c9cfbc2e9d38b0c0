"""Light leaves a limacon microcavity to one side, although its rays are chaotic.

The rays that stay longest escape along the unstable manifold of the chaotic saddle, so the far
field forgets how they were started. The earliest escapes are therefore left out.
"""

import math

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

cavity = ps.Billiard(ps.Shape.polar(lambda phi: 1 + 0.43 * math.cos(phi)))
cavity.scatter_on_boundary(200_000, seed=1)

figure = plt.figure(figsize=(10, 4.6), layout="constrained")
rays, fields = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2, projection="polar")
for polarization in ("TM", "TE"):
    cavity.set_wall_law(ps.Dielectric(3.3, polarization))
    far_field = cavity.escape(300).far_field(120, after=20)
    middles = (far_field.angle[1:] + far_field.angle[:-1]) / 2
    fields.plot(middles, far_field.density.value, label=polarization)
    forward = far_field.counts[np.abs(middles) < math.pi / 2].sum() / far_field.counts.sum()
    print(f"{polarization}: {forward:.0%} of the light leaves to the right")
fields.set(title="Far field, per radian")
fields.legend(loc="upper left")

for start in cavity.from_birkhoff([(s, 0.75) for s in np.linspace(0, 6, 12)]):
    orbit = cavity.trace(start[:2], start[2:], duration=300)
    line = plot.orbit(cavity, orbit, rays, linewidth=0.25)
    if orbit.fate is ps.Fate.ESCAPED:
        ray = orbit.position[-1] + np.outer((0, 0.5), orbit.velocity[-1])
        rays.plot(*ray.T, color=line.get_color())
rays.set(xlim=(-1.5, 2.5), ylim=(-2, 2), title="Twelve rays, until they escape")
figure.savefig("billiard_limacon.png", dpi=120)
