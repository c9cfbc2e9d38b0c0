"""The small stiff problems as a Python user would write them, in a form that numba compiles."""

import numpy as np

Vector = tuple[float, ...]
Matrix = tuple[Vector, ...]


def rober(t: float, y: np.ndarray) -> Vector:
    conversion, production = 0.04 * y[0] - 1e4 * y[1] * y[2], 3e7 * y[1] * y[1]
    return -conversion, conversion - production, production


def rober_jacobian(t: float, y: np.ndarray) -> Matrix:
    by_second, by_third, production = 1e4 * y[2], 1e4 * y[1], 6e7 * y[1]
    return (
        (-0.04, by_second, by_third),
        (0.04, -by_second - production, -by_third),
        (0.0, production, 0.0),
    )


def vdpol(t: float, y: np.ndarray) -> Vector:
    position, velocity = y[0], y[1]
    return velocity, 1e6 * ((1 - position * position) * velocity - position)


def vdpol_jacobian(t: float, y: np.ndarray) -> Matrix:
    position, velocity = y[0], y[1]
    return (0.0, 1.0), (-1e6 * (2 * position * velocity + 1), 1e6 * (1 - position * position))


def hires(t: float, y: np.ndarray) -> Vector:
    binding = 280 * y[5] * y[7]
    bound = binding - 1.81 * y[6]
    return (
        -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007,
        1.71 * y[0] - 8.75 * y[1],
        -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4],
        8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3],
        -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6],
        -binding + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6],
        bound,
        -bound,
    )


def hires_jacobian(t: float, y: np.ndarray) -> Matrix:
    by_sixth, by_eighth = 280 * y[7], 280 * y[5]
    return (
        (-1.71, 0.43, 8.32, 0.0, 0.0, 0.0, 0.0, 0.0),
        (1.71, -8.75, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
        (0.0, 0.0, -10.03, 0.43, 0.035, 0.0, 0.0, 0.0),
        (0.0, 8.32, 1.71, -1.12, 0.0, 0.0, 0.0, 0.0),
        (0.0, 0.0, 0.0, 0.0, -1.745, 0.43, 0.43, 0.0),
        (0.0, 0.0, 0.0, 0.69, 1.71, -by_sixth - 0.43, 0.69, -by_eighth),
        (0.0, 0.0, 0.0, 0.0, 0.0, by_sixth, -1.81, by_eighth),
        (0.0, 0.0, 0.0, 0.0, 0.0, -by_sixth, 1.81, -by_eighth),
    )


def orego(t: float, y: np.ndarray) -> Vector:
    acid, bromide, cerium = y[0], y[1], y[2]
    return (
        77.27 * (bromide + acid * (1 - 8.375e-6 * acid - bromide)),
        (cerium - (1 + acid) * bromide) / 77.27,
        0.161 * (acid - cerium),
    )


def orego_jacobian(t: float, y: np.ndarray) -> Matrix:
    acid, bromide = y[0], y[1]
    return (
        (77.27 * (1 - 2 * 8.375e-6 * acid - bromide), 77.27 * (1 - acid), 0.0),
        (-bromide / 77.27, -(1 + acid) / 77.27, 1 / 77.27),
        (0.161, 0.0, -0.161),
    )
