/* The progress callback is heard within the steps of a large system. */
#include "ode/systems.h"

#include <stdatomic.h>

/* Only the factorisations poll at the first size, and every evaluation of f at the second. */
enum {
    FULL_SIZE = 200,
    LARGE_SIZE = 500
};

enum {
    DENSE,
    BANDED,
    SUPERNODAL,
    PIVOTING,
    FACTORIZATIONS
};

static double coupling[FULL_SIZE][FULL_SIZE];

static int coupled(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    for (size_t i = 0; i < FULL_SIZE; i++) {
        dydt[i] = 0;
        for (size_t j = 0; j < FULL_SIZE; j++)
            dydt[i] += coupling[i][j] * y[j];
    }
    return 0;
}

/* The coupling has no diagonal, so with a cyclic shift for M the matrix of a step has none. */
static void shift_mass(ps_ode_t *ode)
{
    size_t starts[FULL_SIZE + 1] = {0}, columns[FULL_SIZE];
    double ones[FULL_SIZE];
    for (size_t i = 0; i < FULL_SIZE; i++) {
        starts[i + 1] = i + 1;
        columns[i] = (i + 1) % FULL_SIZE;
        ones[i] = 1;
    }
    assert_ok(ps_ode_set_sparse_mass(ode, FULL_SIZE, starts, FULL_SIZE, columns, ones));
}

static const char *lacks_solver(int factorization)
{
    return factorization >= SUPERNODAL ? lacks_klu(factorization) : NULL;
}

static ps_ode_t *start_coupled(int factorization, ps_ode_method_t method)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < FULL_SIZE; i++)
        for (size_t j = 0; j < FULL_SIZE; j++)
            coupling[i][j] = i == j ? 0 : next_uniform(&seed) - 0.5;
    ps_ode_t *ode = start_system(FULL_SIZE, coupled, NULL, coupling[0], 1e-4);
    assert_ok(ps_ode_set_method(ode, method));
    assert_ok(ps_ode_set_constant_jacobian(ode, (size_t)FULL_SIZE * FULL_SIZE, coupling[0]));
    if (factorization == BANDED)
        assert_ok(ps_ode_set_linear_solver(ode, PS_ODE_SOLVER_BANDED));
    if (factorization >= SUPERNODAL)
        assert_ok(ps_ode_set_linear_solver(ode, PS_ODE_SOLVER_SPARSE));
    if (factorization == PIVOTING)
        shift_mass(ode);
    assert_ok(ps_ode_advance(ode, 0));
    return ode;
}

static void expect_same_and_destroy(ps_ode_t *first, ps_ode_t *second)
{
    assert_same_state(first, second);
    ps_ode_destroy(first);
    ps_ode_destroy(second);
}

/* A call's first poll always reaches the callback, and these steps are all of new lengths. */
static void fail_each_step(ps_ode_t *failed, ps_ode_t *plain, ps_ode_counter_t work)
{
    for (uint64_t step = 0; step < 2; step++) {
        uint64_t before = counter_of(failed, work);
        assert_ok(ps_ode_set_progress(failed, always_fail, NULL));
        assert_fails(ps_ode_step(failed, 1), PS_ECALLBACK, "progress callback returned -7");
        ck_assert_uint_eq(counter_of(failed, work), before + 1);
        assert_same_state(failed, plain);
        assert_ok(ps_ode_set_progress(failed, NULL, NULL));
        assert_ok(ps_ode_step(failed, 1));
        assert_ok(ps_ode_step(plain, 1));
    }
    expect_same_and_destroy(failed, plain);
}

START_TEST(a_failure_ends_a_factorization_and_the_run_goes_on_with_the_same_bits)
{
    const ps_ode_method_t methods[] = {PS_ODE_RODAS5P, PS_ODE_RADAU5};
    for (size_t k = 0; k < COUNT_OF(methods); k++)
        fail_each_step(start_coupled(_i, methods[k]), start_coupled(_i, methods[k]),
                       PS_ODE_FACTORIZATIONS);
}
END_TEST

START_TEST(a_stop_within_a_step_lets_it_finish)
{
    ps_ode_t *stopped = start_coupled(_i, PS_ODE_RODAS5P),
             *plain = start_coupled(_i, PS_ODE_RODAS5P);
    assert_ok(ps_ode_set_progress(stopped, always_stop, NULL));
    for (int step = 0; step < 2; step++) {
        assert_status(ps_ode_advance(stopped, 1), PS_STOPPED);
        assert_ok(ps_ode_step(plain, 1));
    }
    expect_same_and_destroy(stopped, plain);
}
END_TEST

REGISTER_UNLESS(lacks_solver, factorization_progress, FACTORIZATIONS,
                a_failure_ends_a_factorization_and_the_run_goes_on_with_the_same_bits,
                a_stop_within_a_step_lets_it_finish)

/* If `user` is not NULL, it is slow, and says there that it has been called. */
static int decay(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    for (size_t i = 0; i < LARGE_SIZE; i++)
        dydt[i] = -y[i];
    if (user) {
        *(atomic_bool *)user = true;
        outwait_a_report();
    }
    return 0;
}

static ps_ode_t *start_decay(ps_ode_method_t method)
{
    ps_ode_t *ode = start_system(LARGE_SIZE, decay, NULL, (double[LARGE_SIZE]){1}, 1e-9);
    assert_ok(ps_ode_set_method(ode, method));
    return ode;
}

START_TEST(a_failure_ends_an_explicit_step)
{
    fail_each_step(start_decay(PS_ODE_DOP853), start_decay(PS_ODE_DOP853), PS_ODE_EVALUATIONS);
}
END_TEST

enum {
    THREADS = 3,
    MEMBERS = THREADS + 1
};

static int fail_once_all_threads_work(double fraction, void *user)
{
    const atomic_bool *begun = user;
    return begun[0] && begun[1] && begun[2] ? always_fail(fraction, NULL) : 0;
}

/* The differences for a first step would take each member over ten seconds. */
START_TEST(a_failure_abandons_the_steps_of_a_sweep_on_all_threads)
{
    static double starts[MEMBERS][LARGE_SIZE], states[MEMBERS][LARGE_SIZE],
        ends[MEMBERS][1 + LARGE_SIZE];
    atomic_bool begun[MEMBERS] = {false};
    void *users[MEMBERS] = {begun, begun + 1, begun + 2, begun + 3};
    ps_status_t statuses[MEMBERS];
    ps_ode_t *ode = start_decay(PS_ODE_RODAS5P);
    assert_ok(ps_ode_set_threads(ode, THREADS));
    assert_ok(ps_ode_set_progress(ode, fail_once_all_threads_work, begun));
    assert_fails(ps_ode_sweep(ode, 0, MEMBERS, starts[0], users, 1, (double[]){1}, states[0],
                              ends[0], statuses),
                 PS_ECALLBACK, "progress callback returned -7");
    for (size_t member = 0; member < MEMBERS; member++) {
        assert_status(statuses[member], PS_STOPPED);
        ck_assert(ends[member][0] == 0 && isnan(states[member][0]));
    }
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_TESTS(evaluation_progress, a_failure_ends_an_explicit_step)
REGISTER_TESTS(abandoned_threads, a_failure_abandons_the_steps_of_a_sweep_on_all_threads)
