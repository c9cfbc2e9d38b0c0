"""A ball bounces on a trampoline. Writes trampoline.gif and trampoline.png."""

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps
from physsim import plot

bed = ps.Membrane(ps.Shape.circle(1.5), 0.075, tension=600, density=0.6, gravity=9.81, drag=1.5)
bed.viscosity = 3e-4
bed.height = bed.sag()
ball = bed.add_mallet((0.2, 0), mass=12, stiffness=2e5, radius=0.22, height=0.8)
start = bed.checkpoint()

times = np.linspace(0, 4, 401)
history = []
for time in times:
    bed.advance(time)
    history.append([ball.height, bed.sample(*ball.position), ball.energy + bed.energy])
ball_height, bed_height, energy = np.transpose(history)
print(f"lowest point {ball_height.min():.3f} m; energy {energy[0]:.1f} J, then {energy[-1]:.1f} J")

figure = plt.figure(figsize=(9, 4.2))
bed.restore(start)
bed.advance(times[ball_height.argmin()])
view = figure.add_axes((-0.02, 0, 0.55, 1), projection="3d")
view.view_init(elev=28)
view.set_axis_off()
plot.membrane_surface(bed, view, limit=0.8)
view.set_box_aspect((1, 1, 0.55), zoom=1.35)
graph = figure.add_axes((0.6, 0.14, 0.38, 0.78), xlabel="time (s)", ylabel="height (m)")
graph.plot(times, bed_height, label="the bed under it")
graph.plot(times, ball_height, color="tab:red", label="the ball")
graph.set_ylim(-0.55, 1)
graph.legend(loc="upper right", ncols=2)
figure.savefig("trampoline.png", dpi=100)

bed.restore(start)
ax = plt.figure(figsize=(4.8, 4)).add_axes((0, 0, 1, 0.93), projection="3d")
ax.view_init(elev=18)
ax.set_axis_off()
movie = plot.membrane_animation(bed, np.arange(30) / 25, ax, surface=True, limit=0.8)
ax.set_box_aspect((1, 1, 0.55), zoom=1.3)
movie.save("trampoline.gif", writer="pillow", fps=20, dpi=80)
