"""Two slits in a ripple tank, with the fringes where theory puts them. Writes double_slit.png.

The barrier is free, as a wall in water is. The sides absorb, and a layer of drag before them damps
the waves that come at a slant. The wavelength and the speed of the waves are 1.
"""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

APART, SLIT, SPONGE, SCREEN = 3.5, 0.5, 3, 12

tank = ps.Shape.rectangle(-3, -13, 17, 13)
edges = [-14, -(APART + SLIT) / 2, -(APART - SLIT) / 2, (APART - SLIT) / 2, (APART + SLIT) / 2, 14]
for low, high in zip(edges[::2], edges[1::2], strict=True):
    tank -= ps.Shape.rectangle(-0.25, low, 0, high)
rim = {wall: "absorbing" if wall < 4 else "free" for wall in range(tank.wall_count)}
water = ps.Membrane(tank, 1 / 16, dt=1 / 24, rim=rim, dtype="float32")

x, y = np.meshgrid(water.x, water.y)
depth = np.maximum(x - 17, np.abs(y) - 13) / SPONGE + 1
water.drag = np.where((x > 0) & (depth > 0), 5 * depth**2, 0)
paddle = ps.Sinusoid(25, 2 * np.pi, phase=np.pi / 2)  # a sine would raise the mean level
water.add_pressure(paddle, np.exp(-(((x + 2.5) / 0.1) ** 2)))
water.advance(39.875)

angles = np.radians(np.linspace(-55, 55, 441))
screen = SCREEN * np.cos(angles), SCREEN * np.sin(angles)
first = water.sample(*screen)
water.advance(40.125)  # a quarter of a period
intensity = first**2 + water.sample(*screen) ** 2

orders = np.arange(-2, 3)
theory = np.degrees(np.arcsin(orders / APART))
windows = np.lib.stride_tricks.sliding_window_view(intensity, 41)
bright = angles[20:-20][windows.argmax(axis=1) == 20]
print("bright fringes at", np.degrees(bright).round(1), "degrees")
print("d sin(angle) = n wavelengths gives", theory.round(1))

figure, (left, right) = plt.subplots(
    1, 2, figsize=(9, 5.2), width_ratios=(3, 2), layout="constrained"
)
plot.membrane(water, left, limit=2 * np.sqrt(intensity.max()), label=None)
left.plot(*screen, "k:", linewidth=1)
for angle in np.radians(theory):
    left.plot([0, 14 * np.cos(angle)], [0, 14 * np.sin(angle)], "k--", linewidth=0.7)
left.set(xlim=(-3, 14), ylim=(-10, 10))
right.plot(intensity / intensity.max(), np.degrees(angles), label="on the dotted arc")
right.hlines(theory, 0, 1.05, "k", "--", linewidth=0.7, label=r"$d \sin\theta = n \lambda$")
right.set(xlabel="intensity", ylabel="angle (degrees)", xlim=(0, 1.05))
right.legend(loc="upper right")
figure.savefig("double_slit.png", dpi=100)
