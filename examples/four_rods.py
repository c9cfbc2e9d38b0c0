"""Four moving rods push a square membrane about. Writes four_rods.gif and four_rods.png."""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

square = ps.Shape.rectangle(0, 0, 99, 99)
drum = ps.Membrane(
    square,
    spacing=1,
    tension=20,
    density=5,
    drag=0.25,
    gravity=0.02,
    dt=0.1,
    damping="backward",
    threads=0,
)
drum.add_rod((25, 25), ps.Sinusoid(amplitude=6, omega=1))
drum.add_rod((75, 75), ps.Sinusoid(amplitude=-8, omega=0.7, phase=np.pi / 2))
drum.add_rod((55, 45), ps.Sinusoid(amplitude=-8, omega=0.2, phase=np.pi / 2))
drum.add_rod((48, 52), lambda t: 10 * np.cos(0.6 * t), pushes="down")
drum.previous_height = 0  # the classic start, flat now and one step ago

drum.advance(100)
print(f"height of the centre at t = {drum.time:g}: {drum.sample(50, 50):.9f}")

drum.advance(120.3)
figure = plt.figure(figsize=(8, 3.9))
view = figure.add_axes((0, 0, 0.57, 1), projection="3d")
view.view_init(elev=36, azim=-20)
view.set_axis_off()
plot.membrane_surface(drum, view, limit=7).set_clip_on(False)
view.set_box_aspect((1, 1, 0.7), zoom=1.3)
view.lines[0].set_clip_on(False)
above = figure.add_axes((0.63, 0.13, 0.35, 0.77), title="the velocity, from above")
plot.membrane(drum, above, values=drum.velocity, limit=1.1, label=None)
figure.savefig("four_rods.png", dpi=113)

ax = plt.figure(figsize=(5.2, 4.2)).add_axes((-0.05, 0, 1, 0.93), projection="3d")
ax.view_init(elev=30, azim=-32)
movie = plot.membrane_animation(drum, drum.time + 0.7 * np.arange(20), ax, surface=True, limit=10)
movie.save("four_rods.gif", writer="pillow", fps=8, dpi=90)
