"""A cloth of 32 x 32 masses on stiff springs swings down from two corners. Writes cloth.gif.

The linearised implicit step of Baraff and Witkin is stable at one step a frame, 1/30 s, where
explicit Euler explodes.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.colors import LightSource
from scipy import sparse

import physsim as ps

SIDE, STEP, DURATION = 32, 1 / 30, 3.0
MASS, STIFFNESS, DRAG, GRAVITY = 0.2 / SIDE**2, 1000.0, 2e-4, np.array([0, 0, -9.81])

grid = np.arange(SIDE**2).reshape(SIDE, SIDE)
flat = np.stack([grid % SIDE, grid // SIDE, 0 * grid], axis=-1).reshape(-1, 3) / (SIDE - 1)
free = np.ones((SIDE**2, 3))
free[grid[0, [0, -1]]] = 0

# Springs join neighbours along the threads and, far softer, across them.
pairs = [(grid[:, 1:], grid[:, :-1]), (grid[1:], grid[:-1])]
pairs += [(grid[1:, 1:], grid[:-1, :-1]), (grid[1:, :-1], grid[:-1, 1:])]
heads, tails = np.hstack([np.reshape(pair, (2, -1)) for pair in pairs])
stiffness = np.where(np.arange(len(heads)) < 2 * SIDE * (SIDE - 1), STIFFNESS, STIFFNESS / 5000)
rest = np.linalg.norm(flat[heads] - flat[tails], axis=1)
nodes = sparse.identity(SIDE**2, format="csr")
difference = sparse.kron(
    nodes[heads] - nodes[tails], np.eye(3), format="csr"
)  # q to spring vectors
spread = (sparse.diags(free.ravel()) @ difference.T).tocsr()  # their pulls to the free masses


def springs(q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    vectors = (difference @ q).reshape(-1, 3)
    lengths = np.linalg.norm(vectors, axis=1)
    return vectors / lengths[:, None], lengths


def force(t: float, q: np.ndarray, v: np.ndarray) -> np.ndarray:
    directions, lengths = springs(q)
    pulls = (stiffness * (lengths - rest))[:, None] * directions
    return (MASS * GRAVITY * free).ravel() - spread @ pulls.ravel() - DRAG * v


def jacobian(t: float, q: np.ndarray, v: np.ndarray) -> tuple[sparse.spmatrix, sparse.spmatrix]:
    """For stability, this leaves out the negative sideways stiffness of a compressed spring."""
    directions, lengths = springs(q)
    along = directions[:, :, None] * directions[:, None, :]
    sideways = np.maximum(1 - rest / lengths, 0)[:, None, None] * (np.eye(3) - along)
    blocks = stiffness[:, None, None] * (along + sideways)
    each = sparse.bsr_matrix((blocks, np.arange(len(blocks)), np.arange(len(blocks) + 1)))
    return -spread @ each.tocsr() @ difference, -DRAG * sparse.identity(q.size)


def simulate(method: str, duration: float) -> np.ndarray:
    """The positions, by frame, row, column and axis."""
    band = 3 * (SIDE + 1) + 2
    cloth = ps.ODE.second_order(
        force, flat.ravel(), np.zeros(flat.size), mass=MASS, jac=jacobian, lband=band, uband=band
    )
    cloth.configure(method=method, step=STEP)
    positions = cloth.record(duration).states[:, : flat.size]
    stretch = np.mean(springs(positions[-1])[1] / rest)
    print(f"{method}: after {duration:g} s the mean spring has {stretch:.3g} times its length")
    return positions.reshape(-1, SIDE, SIDE, 3)


simulate("Euler", 0.5)
frames = simulate("LinearizedEuler", DURATION)

figure = plt.figure(figsize=(4.4, 4.4), dpi=80)
ax = figure.add_axes((0, 0.03, 0.93, 0.92), projection="3d")
ax.set(xlim=(-0.2, 1.2), ylim=(-1, 1), zlim=(-1.3, 0.1), xlabel="x", ylabel="y", zlabel="z")
ax.set(aspect="equal", xticks=[0, 1], yticks=[-1, 0, 1], zticks=[-1, 0])
ax.view_init(15, 55)
ax.plot([0, 1], [0, 0], [0, 0], "ko", zorder=10)
checks = np.where((grid // SIDE // 4 + grid % SIDE // 4) % 2, "tomato", "gold")
light = LightSource(20, 25)


def draw(frame: int) -> None:
    for surface in list(ax.collections):
        surface.remove()
    ax.plot_surface(*np.moveaxis(frames[frame], -1, 0), facecolors=checks, lightsource=light)
    ax.set_title(f"t = {frame * STEP:.2f} s")


FuncAnimation(figure, draw, range(0, len(frames), 2)).save("cloth.gif", "pillow", fps=15)
