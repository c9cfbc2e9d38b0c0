"""Fits the three rate constants of Robertson's stiff reactions to data. Writes fit_rates.png.

The data are synthetic: the model's own solution at known constants, with 2% noise.
"""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import least_squares

import physsim as ps

TRUE_RATES, GUESS, NOISE = np.array([0.04, 3e7, 1e4]), np.array([0.4, 1e6, 1e5]), 0.02
TIMES = np.geomspace(1e-3, 1e5, 25)

REACTIONS = """
param k1 = 0.04; param k2 = 3e7; param k3 = 1e4

# A -> B, 2 B -> B + C, and B + C -> A + C
a' = -k1*a + k3*b*c
b' = k1*a - k3*b*c - k2*b^2
c' = k2*b^2
"""

model = ps.ODE(REACTIONS, [1, 0, 0], rtol=1e-7, atol=1e-14)


def predict(rates: np.ndarray, times: np.ndarray) -> np.ndarray:
    return model.sweep(times, args=[rates]).states[0]


data = predict(TRUE_RATES, TIMES) * np.random.default_rng(1).lognormal(0, NOISE, (len(TIMES), 3))


def residuals(log_rates: np.ndarray) -> np.ndarray:
    return np.log(predict(np.exp(log_rates), TIMES) / data).ravel() / NOISE


def jacobian(log_rates: np.ndarray) -> np.ndarray:
    """d log y / d log k = (k / y) dy/dk."""
    model.configure(args=np.exp(log_rates))
    states, dy_dk, _ = model.sensitivities(TIMES)
    return (dy_dk * np.exp(log_rates) / states[:, :, None]).reshape(-1, 3) / NOISE


fit = least_squares(residuals, np.log(GUESS), jacobian)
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
