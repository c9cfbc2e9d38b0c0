"""Right-hand sides of four components, written in the ways that people write them."""

import math
from collections import namedtuple
from functools import partial
from math import exp, sin

import numpy as np
from numpy import zeros
from scipy import sparse, special

A = np.array([[-2, 1, 0, 0], [1, -2, 1, 0], [0, 1, -2, 1], [0, 0, 1, -2.5]])
SPARSE, SOURCE, BUFFER = sparse.csr_matrix(A), np.array([1.0, 0, 0, 0.5]), np.empty(4)
Rates = namedtuple("Rates", "growth death")


def unpacking(t, y):
    a, b, c, d = y
    return [b - a, a * (2 - c) - b, a * b - 8 / 3 * c, -(d**2) + abs(a) / 2**b]


def slices(t, y):
    return np.concatenate(([0], y[:-2] - 2 * y[1:-1] + y[2:], [np.float64(2) * t]))


def assignment(t, y):
    dydt = np.zeros(4)
    dydt[0], dydt[1:3] = -y[0], y[2:] * y[:2]
    dydt[1:] -= y[1:]
    dydt += SOURCE
    return dydt


def like(t, y):
    dydt = np.empty_like(y, dtype=float)
    dydt[::2], dydt[1::2] = y[1::2], -np.sin(y[::2])
    return dydt


def grid(t, y):
    u, change = y.reshape(2, 2), np.zeros((2, 2))
    np.reshape(change, -1)[0] = 1
    change[:, 1] = np.roll(u, 1, axis=0)[:, 0]
    return (change - u.T @ u - np.diff(np.pad(u, ((0, 1), (0, 0))), axis=0)).ravel()


def maths(t, y):
    a, b, c, d = map(float, y)
    return (
        math.cos(t) - math.atan2(a, 2) + math.log(1 + b * b, 3),
        sin(a) - exp(b) + math.sqrt(2) * math.erf(c),
        math.hypot(a, b, 1) - math.pow(1 + c * c, 0.3) + math.asinh(d),
        max(a, b, 0.5) - min([c, d]) - math.tanh(d) + math.pi,
    )


def local_import(t, y):
    import math as m

    result = zeros(len(y), dtype=np.float64)
    for i, value in enumerate(y):
        result[i] = m.cos(value) - i
    return result


def selections(t, y):
    gate = np.where((y > 0.4) & ~(y > 0.9), 1, 0.5 * y)
    pulse = (t % 0.7 < 0.3) * 2 + np.heaviside(t - 0.5, 1) + np.select([t < 0.2, t < 0.6], [1, 2])
    return pulse - gate - np.maximum(y, 0.3) + np.clip(y, 0, np.inf).clip(max=0.8) * np.sign(y)


def masked(t, y):
    y = y.copy()
    y[y < 0.5] = 0.5
    return np.asarray(-y, float) + (y > 0.7).astype(float)


def products(t, y):
    return A @ y + y @ A + A.dot(y) + np.dot(y, y) - np.einsum("ij,j", A, y) + SPARSE @ y


def reductions(t, y):
    spread = np.linalg.norm(y) + y.max() - np.min(y) + np.mean(y) + np.prod(y) + sum(y)
    return -y * spread + np.cumsum(y) / np.sum(y**2) + np.sin(y[:, None] - y).sum(axis=1)


def mixed_arrays(t, y):
    point = np.array([y[0], 0.5, y[1]])
    turned = np.cross(point, [0, 1, 2]) * np.exp([-t, 0, y[2]])
    return np.append(np.maximum(turned, -1), special.expit(y[3])) - np.full(4, y[0])


def numeric_work(t, y):
    matrix = np.eye(4)
    matrix[0, 1] = 0.5
    places = np.linspace(0, 1, 4)
    weights = np.ones(4)
    weights[places > 0.5] = 2
    return -np.linalg.inv(matrix) @ (weights * y) + np.interp(places, [0, 1], [2, 3])


def bodies(t, y):
    places = y.reshape(2, 2)
    apart = places[:, None] - places
    distances = np.linalg.norm(apart, axis=2)
    np.fill_diagonal(distances, np.inf)
    return (apart / distances[:, :, None] ** 3).sum(axis=1).flatten()


def from_outside(t, y):
    first, second = SOURCE.copy(), 2 * SOURCE
    first[0] = y[0] * np.sum(y > 0.5) / SOURCE.max()
    second += t * -SPARSE.T @ y
    np.add.at(second, [0, 0, 2], y[:3])
    return first + second


def type_test(t, y):
    return -y if isinstance(t, float) and np.isscalar(y[0]) else y


def with_args(t, y, k, count, rates, mode, table):
    total = sum(y[i] for i in range(count))
    return (k if mode == 1 else -k) * rates.growth * total - rates.death * y + table["shift"]


def closure(rate):
    def saturation(x):
        return math.tanh(x) if rate else saturation(x)

    return lambda t, y, cos=math.cos: [cos(t) - rate * saturation(x) for x in y]


class Neuron:
    def __init__(self, leak):
        self.leak = leak

    def opening(self, v):
        return 1 / (1 + math.exp(-v))

    def __call__(self, t, y):
        self.latest = t
        return np.array([self.opening(v) - self.leak * v for v in y])


TRACEABLE = {
    **{
        f.__name__: (f, ())
        for f in (
            *(unpacking, slices, assignment, like, grid, maths, local_import, selections),
            *(
                masked,
                products,
                reductions,
                mixed_arrays,
                numeric_work,
                bodies,
                from_outside,
                type_test,
            ),
        )
    },
    "args": (with_args, (0.5, 3, Rates(0.2, 1), 1, {"shift": 0.1})),
    "array args": (lambda t, y, k, matrix: matrix @ (k * y), (SOURCE, A)),
    "closure": (closure(2), ()),
    "object": (Neuron(0.5), ()),
    "method": (Neuron(0.5).__call__, ()),
    "partial": (partial(lambda k, t, y, f: [f(k * x) for x in y], 2, f=math.cos), ()),
}


def branch(t, y):
    if y[0] > 0.5:
        return -y
    return y


def branch_on_time(t, y):
    return -y + (1 if 0.2 < t < 0.4 else 0)


def caught(t, y):
    try:
        sign = -1 if y[0] > 0 else 1
    except Exception:
        sign = -1
    return sign * y


def look_up(t, y):
    return -y + SOURCE[int(t)]


def outside_buffer(t, y):
    BUFFER[:] = -y
    return BUFFER


def table(t, y):
    return np.interp(t, [0, 1], [0, 1]) - y


def linear_system(t, y):
    return np.linalg.solve(A, y)


def bessel(t, y):
    return special.j0(y)


def two_comparisons(t, y):
    return ((t > 0.2) + (t > 0.4)) * y


# Each with a part of the line that is to blame.
UNTRACEABLE = {
    branch: "if y[0] > 0.5",
    branch_on_time: "0.2 < t < 0.4",
    caught: "sign = -1 if",
    look_up: "int(t)",
    outside_buffer: "BUFFER[:]",
    table: "np.interp",
    linear_system: "linalg.solve",
    bessel: "j0",
    two_comparisons: "(t > 0.2) +",
}
