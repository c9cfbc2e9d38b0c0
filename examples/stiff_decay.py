"""Why stiff problems need implicit methods: x' = -x, y' = -k y with k = 1000.

A step of explicit Euler multiplies y by 1 - k h, so it explodes unless h < 2 / k. One of implicit
Euler divides y by 1 + k h. Writes stiff_decay.png.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

import physsim as ps
from physsim.plot import solution

K = 1000
JACOBIAN = np.diag([-1, -K])


def decay(t: float, state: np.ndarray) -> list[float]:
    x, y = state.tolist()
    return [-x, -K * y]


def euler(method: str, start: tuple[float, float], h: float, steps: int) -> ps.ODEResult:
    return ps.solve_ivp(decay, (0, steps * h), start, method=method, step=h, jac=JACOBIAN)


def draw_explicit(ax: Axes, h: float, verdict: str) -> None:
    run = euler("Euler", (1, 1), h, 8)
    times = np.linspace(0, run.t[-1], 200)
    ax.plot(run.t, run.y[1], "o-", label="explicit Euler")
    ax.plot(times, np.exp(-K * times), "k--", label="exact")
    ax.set(title=f"h = {h}: explicit Euler {verdict}", xlabel="t", ylabel="y")
    ax.legend()


def draw_implicit(ax: Axes, h: float, steps: int, title: str) -> None:
    run = euler("LinearizedEuler", (100, 100), h, steps)
    times = np.append(0, np.geomspace(1e-6, 20, 200))
    ax.plot(*run.y, "o-", markersize=4, label="implicit Euler")
    ax.plot(100 * np.exp(-times), 100 * np.exp(-K * times), "k--", label="exact")
    ax.set(title=title, xlabel="x", ylabel="y", aspect="equal")
    ax.legend(loc="upper left")
    print(f"implicit Euler, h = {h:g}: {run.y[:, -1]} at t = {run.t[-1]:g}")


def draw_overflow(ax: Axes) -> None:
    run = euler("Euler", (100, 100), 0.2, 200)
    ax.plot(run.t, np.log10(np.abs(run.y[1])))
    ax.plot(run.t[-1], np.log10(abs(run.y[1, -1])), "X", label="last finite state")
    ax.set(title="h = 0.2: explicit Euler overflows", xlabel="t", ylabel=r"$\log_{10} |y|$")
    ax.legend()
    print(f"explicit Euler, h = 0.2: {run.y[:, -1]}; {run.message}")


figure, axes = plt.subplots(2, 3, figsize=(14, 8), layout="constrained")
draw_explicit(axes[0, 0], 0.0015, "oscillates and converges")
draw_explicit(axes[0, 1], 0.003, "diverges")
draw_overflow(axes[0, 2])
draw_implicit(axes[1, 0], 0.2, 50, "h = 0.2: implicit Euler converges")
draw_implicit(axes[1, 1], 1e12, 1, "h = 1e12: one step lands on the origin")
adaptive = ps.solve_ivp(decay, (0, 20), (100, 100), dense_output=True, rtol=1e-6)
solution(adaptive, labels=["x", "y"], log_time=True, ax=axes[1, 2])
axes[1, 2].set(title="The default method chooses its steps", ylabel="x, y")
figure.savefig("stiff_decay.png", dpi=80)
