"""Jacobians and mass matrices in every form, on problems with closed-form solutions."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, sparse

import physsim as ps

needs_klu = pytest.mark.skipif(not ps.has_feature("klu"), reason="built without KLU")

# Stiff and lopsided, so that a transposed or shifted Jacobian shows.
N = 40
A = sparse.diags([50.0, 300.0, -900.0, 100.0], [-2, -1, 0, 1], (N, N)).tocsr()
PACKED = np.repeat([[100.0], [-900.0], [300.0], [50.0]], N, axis=1)
START = np.sin(np.arange(N))
END = 0.01


def linear(t, y):
    return A @ y


def jacobian_forms():
    band = {"lband": 2, "uband": 1}
    yield {}, A.toarray()
    yield {}, np.asfortranarray(A.toarray(), np.float32)
    yield {}, A.toarray().astype(int).tolist()
    yield band, PACKED
    yield band, A.toarray()
    yield band, A
    yield {"linear_solver": "banded"}, A.tocsc()
    for options, matrix in [
        ({}, A.tolil()),
        ({}, sparse.coo_array(A)),
        ({"jac_sparsity": A}, A.data),
        ({"jac_sparsity": A.toarray() != 0}, A.toarray()),
    ]:
        yield pytest.param(options, matrix, marks=needs_klu)


@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize(("options", "matrix"), list(jacobian_forms()))
def test_jacobian_reaches_c_entry_for_entry(options, matrix, constant):
    jac = matrix if constant else lambda t, y: matrix
    ode = ps.ODE(linear, START, method="LinearizedEuler", step=END, jac=jac, **options)
    assert ode.check_jacobian().error < 1e-6
    ode.advance(END)
    assert_allclose(ode.state, np.linalg.solve(np.eye(N) - END * A.toarray(), START), atol=1e-13)


@pytest.mark.parametrize(
    "options", [{"lband": 2, "uband": 1}, pytest.param({"jac_sparsity": A}, marks=needs_klu)]
)
def test_a_pattern_makes_finite_differences_cheap(options):
    ode = ps.ODE(linear, START, method="LinearizedEuler", step=END, **options)
    ode.advance(END)
    assert_allclose(ode.state, np.linalg.solve(np.eye(N) - END * A.toarray(), START), atol=1e-6)
    assert ode.counters["evaluations"] < N / 2


def test_check_names_the_wrong_entry():
    wrong = A.toarray()
    wrong[7, 5] *= 2
    ode = ps.ODE(linear, START, jac=wrong)
    assert ode.check_jacobian(tolerance=1)[:2] == (7, 5)
    with pytest.raises(ps.ArgumentError, match=r"7\D+5"):
        ode.check_jacobian()


def test_entry_outside_the_band_is_named():
    with pytest.raises(ps.ArgumentError, match=r"\(0, 1\)"):
        ps.ODE(linear, START, jac=A, lband=2)


def feed(t, y):
    """Each odd component gains the square of its neighbour, which starts at zero."""
    return np.stack([np.ones(N // 2), y[::2] ** 2], axis=1).ravel()


def feed_jacobian(t, y):
    dense = np.zeros((N, N))
    dense[np.arange(1, N, 2), np.arange(0, N, 2)] = 2 * y[::2]
    return sparse.csr_matrix(dense)


@needs_klu
def test_sparse_jacobian_may_gain_entries_during_a_run():
    times = np.linspace(0, 3, 7)
    expected = np.tile(np.stack([times, times**3 / 3], axis=1), N // 2)
    for output in (lambda ode: ode.solve(times), lambda ode: ode.record(3, times=times).states):
        ode = ps.ODE(feed, np.zeros(N), method="Rodas5P", jac=feed_jacobian)
        assert_allclose(output(ode), expected, atol=1e-9)
    twin = pickle.loads(pickle.dumps(ode))
    assert_array_equal(twin.solve([4]), ode.solve([4]))
    with pytest.raises(ps.ArgumentError, match="jac_sparsity must include"):
        ps.ODE(feed, np.zeros(N), method="Rodas5P", jac=feed_jacobian).sweep(times)


MASS = sparse.diags([0.25, 2.0, 0.5], [-1, 0, 1], (N, N))
DIAGONAL = np.linspace(1, 2, N)


@pytest.mark.parametrize(
    ("mass", "dense"),
    [
        (MASS, MASS.toarray()),
        (MASS.toarray(), MASS.toarray()),
        (DIAGONAL, np.diag(DIAGONAL)),
        (2, 2 * np.eye(N)),
    ],
)
def test_mass_in_every_form(mass, dense):
    ode = ps.ODE(linear, START, mass=mass, rtol=1e-9, atol=1e-12)
    expected = linalg.expm(END * np.linalg.solve(dense, A.toarray())) @ START
    assert_allclose(ode.solve([END])[0], expected, atol=1e-8)
    ode.configure(mass=None)
    ode.reset(START)
    assert_allclose(ode.solve([END])[0], linalg.expm(END * A.toarray()) @ START, atol=1e-8)


def test_singular_mass_records_a_consistent_start():
    def constrained(t, y):
        return [-y[0], y[1] - y[0] ** 2]

    run = ps.ODE(constrained, [2, 0], mass=[1, 0], rtol=1e-9).record(1)
    assert_allclose(run.y, [2 * np.exp(-run.t), 4 * np.exp(-2 * run.t)], rtol=1e-7)


@pytest.mark.parametrize("given", [None, (-4, -0.5), lambda t, q, v: ([[-4]], [[-0.5]])])
def test_second_order_step_is_that_of_cloth_simulation(given):
    mass, h, q, v = 2, 0.1, 1, 3
    ode = ps.ODE.second_order(
        lambda t, q, v: -4 * q - 0.5 * v,
        q,
        v,
        mass=mass,
        jac=given,
        method="LinearizedEuler",
        step=h,
    )
    ode.advance(h)
    v += h * (-4 * q - 0.5 * v - 4 * h * v) / (mass + 0.5 * h + 4 * h * h)
    assert_allclose(ode.state, [q + h * v, v], rtol=1e-7)


def test_second_order_jacobian_may_leave_out_a_zero_matrix():
    for jac in ((A, None), lambda t, q, v: (A, None)):
        ode = ps.ODE.second_order(lambda t, q, v: A @ q, START, START, jac=jac, lband=2, uband=1)
        assert ode.check_jacobian().error < 1e-6


def test_verlet_follows_its_exact_discrete_frequency():
    h = 0.1
    run = ps.ODE.second_order(lambda t, q, v: -q, 1, 0, method="Verlet", step=h).record(20)
    assert_allclose(run.y[0], np.cos(2 * np.arcsin(h / 2) / h * run.t), atol=1e-12)


def test_time_derivative_is_used():
    calls = []

    def by_time(t, y):
        calls.append(t)
        return 1e3 * np.cos(t) - np.sin(t)

    ode = ps.ODE(
        lambda t, y: -1e3 * (y - np.sin(t)) + np.cos(t),
        0,
        method="Rodas5P",
        time_derivative=by_time,
    )
    assert_allclose(ode.solve([2]), np.sin(2), rtol=1e-5)
    assert len(calls) >= ode.counters["steps"]


def test_autonomous_saves_evaluations():
    work = []
    for autonomous in (False, True):
        ode = ps.ODE(lambda t, y: -y, 1, method="Rodas5P", step=0.1, autonomous=autonomous)
        ode.advance(1)
        work.append(ode.counters["evaluations"])
    assert work[1] <= work[0] - 10


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("form", ["full", "packed", "packed with filled corners"])
def test_with_as_many_diagonals_as_rows_either_form_is_recognised(form, dtype):
    full = np.array([[-1e4, 1e4, 0], [1, -2, 1], [0, 5e3, -1e4]])
    packed = np.array([[0, 1e4, 1], [-1e4, -2, -1e4], [1, 5e3, 0]])
    given = {"full": full, "packed": packed}.get(form, packed + np.diag([7, 0, 7]))
    options = {"method": "LinearizedEuler", "step": 1, "lband": 1, "uband": 1}
    start = np.ones(3, dtype)
    result = ps.solve_ivp(lambda t, y: full @ y, (0, 1), start, jac=lambda t, y: given, **options)
    assert_allclose(result.y[:, -1], np.linalg.solve(np.eye(3) - full, start), rtol=1e-9)


def test_differences_tell_the_form_where_the_corners_do_not():
    full = np.array([[0, 1, 0], [-4, -1, 2], [0, -3, 0.0]])
    options = {"method": "LinearizedEuler", "step": 1, "lband": 1, "uband": 1}
    ode = ps.ODE(lambda t, y: full @ y, np.ones(3), jac=full, **options)
    assert_allclose(ode.solve(1)[0], np.linalg.solve(np.eye(3) - full, np.ones(3)), rtol=1e-9)


def test_krylov_solves_use_the_product_and_the_preconditioner():
    matrix, shifts, products = A.toarray(), [], []

    def product(t, y, v):
        products.append(t)
        return matrix @ v

    def preconditioner(t, y, shift, r):
        assert shifts
        return np.linalg.solve(shift * np.eye(N) - matrix, r)

    ode = ps.ODE(linear, START, method="BDF", linear_solver="krylov", rtol=1e-8, atol=1e-11)
    ode.configure(
        jac_product=product,
        preconditioner=preconditioner,
        preconditioner_setup=lambda t, y, shift: shifts.append(shift),
    )
    assert_allclose(ode.solve(END)[0], linalg.expm(END * matrix) @ START, atol=1e-5)
    assert products
    assert 0 < ode.counters["linear_iterations"] <= 2 * ode.counters["newton_iterations"]
    assert ode.counters["jacobians"] == 0


@pytest.mark.parametrize("method", ["RKC", "BDF"])
def test_the_methods_for_large_systems_can_be_chosen(method):
    ode = ps.ODE(linear, START, method=method, rtol=1e-7)
    assert_allclose(ode.solve(END)[0], linalg.expm(END * A.toarray()) @ START, atol=1e-4)
    assert ode.last_method == method


def test_a_declared_index_admits_the_pendulum():
    """From the horizontal, a quarter period is K(1/2) sqrt(l / g), and then v^2 = 2 g l."""

    def pendulum(t, state):
        x, y, u, v, tension = state
        return [u, v, -tension * x, -tension * y - 1, x * x + y * y - 1]

    span, start, options = (0, 1.8540746773), [1, 0, 0, 0, 0], {"mass": [1, 1, 1, 1, 0]}
    assert "index" in ps.solve_ivp(pendulum, span, start, **options).message
    result = ps.solve_ivp(pendulum, span, start, index=[1, 1, 2, 2, 3], rtol=1e-8, **options)
    assert_allclose(result.y[:4, -1], [0, -1, -np.sqrt(2), 0], atol=1e-4)
