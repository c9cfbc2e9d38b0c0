/* RKC, BDF and the choice by cost, on m u' = m laplacian u in a square with u = 0 around it. */
#include "ode/systems.h"

enum {
    SIDE = 20,
    NODES = SIDE * SIDE
};

static const double conduction = (SIDE + 1) * (SIDE + 1), end = 0.1;

typedef struct {
    double mass, reaction; /* the second is a decay of node 0's own, which is off the modes */
    size_t setups, solves;
} plate_t;

static int plate_rates(double t, const double *u, double *dudt, void *user)
{
    (void)t;
    const plate_t *plate = user;
    for (size_t i = 0; i < NODES; i++) {
        double sum = (i % SIDE > 0 ? u[i - 1] : 0) + (i % SIDE + 1 < SIDE ? u[i + 1] : 0) +
                     (i >= SIDE ? u[i - SIDE] : 0) + (i + SIDE < NODES ? u[i + SIDE] : 0);
        dudt[i] = plate->mass * conduction * (sum - 4 * u[i]);
    }
    dudt[0] -= plate->reaction * u[0];
    return 0;
}

static int plate_product(double t, const double *y, const double *v, double *product, void *user)
{
    (void)y;
    return plate_rates(t, v, product, user);
}

static int count_setup(double t, const double *y, double shift, void *user)
{
    (void)t, (void)y, (void)shift;
    ((plate_t *)user)->setups++;
    return 0;
}

static int jacobi(double t, const double *y, double shift, const double *r, double *x, void *user)
{
    (void)t, (void)y;
    plate_t *plate = user;
    plate->solves++;
    for (size_t i = 0; i < NODES; i++)
        x[i] = r[i] / (plate->mass * (shift + 4 * conduction) + (i == 0) * plate->reaction);
    return 0;
}

/* The sum of two modes of the mesh. */
static double exact(size_t i, double t)
{
    size_t row = i / SIDE;
    double sum = 0;
    for (int mode = 1; mode <= 7; mode += 6) {
        double angle = mode * M_PI / (SIDE + 1), rate = 4 * conduction * (1 - cos(angle));
        sum += sin(angle * (row + 1)) * sin(angle * (i % SIDE + 1)) * exp(-rate * t) / mode;
    }
    return sum;
}

static const struct {
    double tolerance, mass;
    ps_ode_method_t method, last;
    ps_ode_linear_solver_t solver;
    bool product, preconditioner;
} runs[] = {
    {1e-4, 1, PS_ODE_AUTOMATIC, PS_ODE_RKC, PS_ODE_SOLVER_AUTOMATIC, false, false},
    {1e-6, 3, PS_ODE_RKC, PS_ODE_RKC, PS_ODE_SOLVER_AUTOMATIC, false, false},
    {1e-7, 1, PS_ODE_STIFF, PS_ODE_BDF, PS_ODE_SOLVER_AUTOMATIC, false, false},
    {1e-10, 3, PS_ODE_BDF, PS_ODE_BDF, PS_ODE_SOLVER_KRYLOV, true, false},
    {1e-5, 3, PS_ODE_AUTOMATIC, PS_ODE_BDF, PS_ODE_SOLVER_AUTOMATIC, false, true},
    {1e-8, 1, PS_ODE_BDF, PS_ODE_BDF, PS_ODE_SOLVER_BANDED, false, false},
};

static ps_ode_t *start_plate(plate_t *plate, int index)
{
    double y[NODES], masses[NODES];
    plate->mass = runs[index].mass;
    for (size_t i = 0; i < NODES; i++) {
        y[i] = exact(i, 0);
        masses[i] = plate->mass;
    }
    ps_ode_t *ode = start_system(NODES, plate_rates, plate, y, runs[index].tolerance);
    assert_ok(ps_ode_set_method(ode, runs[index].method));
    assert_ok(ps_ode_set_linear_solver(ode, runs[index].solver));
    assert_ok(ps_ode_set_jacobian_product(ode, runs[index].product ? plate_product : NULL));
    if (plate->mass != 1)
        assert_ok(ps_ode_set_diagonal_mass(ode, NODES, masses));
    if (runs[index].preconditioner)
        assert_ok(ps_ode_set_preconditioner(ode, count_setup, jacobi));
    if (runs[index].solver == PS_ODE_SOLVER_BANDED)
        assert_ok(ps_ode_set_banded(ode, SIDE, SIDE));
    return ode;
}

START_TEST(modes_decay_at_their_rates)
{
    const double times[] = {0.01 * end, 0.1 * end, 0.37 * end, end};
    double states[4][NODES];
    plate_t plate = {0};
    ps_ode_t *ode = start_plate(&plate, _i);
    assert_ok(ps_ode_solve(ode, 4, times, states[0], NULL));
    for (size_t k = 0; k < 4; k++)
        for (size_t i = 0; i < NODES; i++)
            assert_near(states[k][i], exact(i, times[k]), 20 * runs[_i].tolerance);
    ps_ode_method_t last;
    assert_ok(ps_ode_get_last_method(ode, &last));
    ck_assert_int_eq(last, runs[_i].last);
    bool direct = runs[_i].solver == PS_ODE_SOLVER_BANDED;
    ck_assert_int_eq(counter_of(ode, PS_ODE_JACOBIANS) > 0, direct);
    ck_assert_int_eq(counter_of(ode, PS_ODE_LINEAR_ITERATIONS) > 0, last == PS_ODE_BDF && !direct);
    ck_assert_int_eq(plate.setups > 0 && plate.solves > plate.setups, runs[_i].preconditioner);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_restored_large_system_continues_with_the_same_bits)
{
    static unsigned char saved[1 << 17];
    plate_t plate = {0};
    ps_ode_t *whole = start_plate(&plate, _i), *cut = start_plate(&plate, _i);
    assert_ok(ps_ode_advance(whole, end));
    ps_status_t status;
    do {
        size_t size;
        assert_ok(ps_ode_save(cut, sizeof saved, saved, &size));
        ps_ode_destroy(cut);
        cut = start_plate(&plate, _i);
        assert_ok(ps_ode_restore(cut, size, saved));
        assert_ok(ps_ode_set_step_limit(cut, 5));
        status = ps_ode_advance(cut, end);
    } while (status == PS_ESTEPLIMIT);
    assert_ok(status);
    assert_same_state(whole, cut);
    ps_ode_destroy(whole);
    ps_ode_destroy(cut);
}
END_TEST

/* RKC alone would need sqrt(1e13 h) evaluations a step. */
START_TEST(extreme_stiffness_gets_its_factors)
{
    plate_t plate = {.reaction = 1e13};
    ps_ode_t *ode = start_plate(&plate, 0);
    assert_ok(ps_ode_advance(ode, end));
    assert_near(component_of(ode, 0), 0, 1e-6);
    ck_assert_uint_lt(counter_of(ode, PS_ODE_EVALUATIONS), 30000);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(settings_that_do_not_suit_krylov_are_refused)
{
    plate_t plate = {0};
    ps_ode_t *ode = start_plate(&plate, 3);
    assert_fails(ps_ode_set_preconditioner(ode, count_setup, NULL), PS_EINVAL, "NULL");
    assert_ok(ps_ode_set_fixed_step(ode, 0.01));
    assert_fails(ps_ode_advance(ode, end), PS_EINVAL, "fixed steps");
    assert_ok(ps_ode_set_method(ode, PS_ODE_RODAS5P));
    assert_fails(ps_ode_advance(ode, end), PS_EINVAL, "needs BDF");
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(large_systems, COUNT_OF(runs), modes_decay_at_their_rates,
               a_restored_large_system_continues_with_the_same_bits)
REGISTER_TESTS(cost, extreme_stiffness_gets_its_factors,
               settings_that_do_not_suit_krylov_are_refused)
