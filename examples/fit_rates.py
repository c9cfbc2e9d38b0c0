"""Fits the three rate constants of Robertson's stiff reactions to data. Writes fit_rates.png.

The data are synthetic: the model's own solution at known constants, with 2% noise.
"""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import least_squares

import physsim as ps

TRUE_RATES, GUESS, NOISE = np.array([0.04, 3e7, 1e4]), np.array([0.4, 1e6, 1e5]), 0.02
TIMES = np.geomspace(1e-3, 1e5, 25)


def reactions(t: float, y: np.ndarray, k1: float, k2: float, k3: float) -> list[float]:
    """A -> B, 2 B -> B + C, and B + C -> A + C."""
    a, b, c = y
    return [-k1 * a + k3 * b * c, k1 * a - k3 * b * c - k2 * b * b, k2 * b * b]


# The fit differentiates the solution numerically, so it needs tight tolerances.
model = ps.ODE(reactions, [1, 0, 0], rtol=1e-9, atol=1e-16)


def predict(rates: np.ndarray, times: np.ndarray) -> np.ndarray:
    model.configure(args=rates)
    model.reset([1, 0, 0])
    return model.solve(times)


data = predict(TRUE_RATES, TIMES) * np.random.default_rng(1).lognormal(0, NOISE, (len(TIMES), 3))


def residuals(log_rates: np.ndarray) -> np.ndarray:
    return np.log(predict(np.exp(log_rates), TIMES) / data).ravel() / NOISE


fit = least_squares(residuals, np.log(GUESS), diff_step=1e-5)
rates, errors = np.exp(fit.x), np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac)))
for index, (rate, error, truth) in enumerate(zip(rates, errors, TRUE_RATES, strict=True), 1):
    print(f"k{index} = {rate:.4g} +- {error:.1%} (the data were made with {truth:g})")

figure, ax = plt.subplots(layout="constrained")
times, scale = np.geomspace(TIMES[0], TIMES[-1], 300), np.array([1, 1e4, 1])
fitted = scale * predict(rates, times)
for species, name in enumerate(["A", "$10^4$ B", "C"]):
    ax.plot(TIMES, scale[species] * data[:, species], "o", color=f"C{species}", label=name)
    ax.plot(times, fitted[:, species], color=f"C{species}")
ax.set(
    xscale="log", xlabel="t", ylabel="concentration", title="Synthetic data and the fitted model"
)
ax.legend()
figure.savefig("fit_rates.png", dpi=100)
