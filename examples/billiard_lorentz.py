"""Diffusion without randomness: a particle among discs on a triangular lattice."""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.8), layout="constrained")
times = np.linspace(0, 200, 21)

for gap in (0.2, 0.3):  # up to 0.309, no flight is unbounded
    spacing = 2 + gap
    gas = ps.Shape.lorentz_gas(1, a=(spacing, 0), b=(spacing / 2, spacing * np.sqrt(3) / 2))
    billiard = ps.Billiard(gas, threads=0)
    billiard.scatter(10_000, seed=1)
    square, error = billiard.mean_square_displacement(times)
    diffusion = billiard.diffusion(early=20, late=200)
    right.errorbar(times, square, error, marker=".", label=f"gap {gap}: D = {diffusion}")

plot.orbit(billiard, billiard.trace((spacing / 2, 0.1), (0.6, 0.8), duration=300), left)
left.set_title("One orbit, gap 0.3")
right.set(xlabel="time", ylabel="mean square displacement", title="The slope is 4 D")
right.legend()
figure.savefig("billiard_lorentz.png", dpi=110)
