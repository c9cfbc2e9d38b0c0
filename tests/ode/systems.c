#include "ode/systems.h"

#include <stdlib.h>

int growth(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    dydt[0] = *(const double *)user * y[0];
    return 0;
}

int rotation(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -y[0];
    return 0;
}

int falling(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -2;
    return 0;
}

double height(double t, const double *y, void *user)
{
    (void)t;
    return y[0] - (user ? *(const double *)user : 0);
}

ps_ode_t *start_system(size_t n, ps_ode_rhs_fn rhs, void *user, const double *y, double tolerance)
{
    ps_ode_t *ode;
    assert_ok(ps_ode_create(&ode, n, rhs, user));
    assert_ok(ps_ode_set_tolerances(ode, tolerance, tolerance));
    assert_ok(ps_ode_set_state(ode, 0, n, y));
    return ode;
}

static void set_pattern(ps_ode_t *ode, const problem_t *problem)
{
    size_t *starts = calloc(problem->n + 1 + problem->nonzeros, sizeof *starts);
    size_t *columns = starts + problem->n + 1;
    problem->pattern(starts, columns);
    assert_ok(ps_ode_set_sparse(ode, problem->n, starts, problem->nonzeros, columns));
    free(starts);
}

/* The algebraic equation of rober_dae carries rounding of 1e-16 into y3. */
static void set_mass(ps_ode_t *ode, const problem_t *problem, double tolerance)
{
    double absolute = problem->scale * tolerance;
    assert_ok(ps_ode_set_mass(ode, problem->n, problem->mass));
    assert_ok(
        ps_ode_set_component_tolerances(ode, 3, (double[]){tolerance, tolerance, tolerance},
                                        (double[]){absolute, absolute, fmax(absolute, 1e-14)}));
}

ps_ode_t *start_problem(const problem_t *problem, double tolerance, bool with_jacobian)
{
    double *y = calloc(problem->n, sizeof *y);
    problem_start(problem, y);
    ps_ode_t *ode = start_system(problem->n, problem->rhs, (void *)problem, y, tolerance);
    free(y);
    assert_ok(ps_ode_set_tolerances(ode, tolerance, problem->scale * tolerance));
    assert_ok(ps_ode_set_jacobian(ode, with_jacobian ? problem->jacobian : NULL));
    if (problem->layout == PROBLEM_BANDED)
        assert_ok(ps_ode_set_banded(ode, problem->lower, problem->upper));
    if (problem->layout == PROBLEM_SPARSE)
        set_pattern(ode, problem);
    if (problem->mass)
        set_mass(ode, problem, tolerance);
    return ode;
}

static double *copy_state(const ps_ode_t *ode)
{
    double *y = calloc(ps_ode_size(ode), sizeof *y);
    assert_ok(ps_ode_get_state(ode, ps_ode_size(ode), y));
    return y;
}

double digits_of(ps_ode_t *ode, const problem_t *problem)
{
    double *y = copy_state(ode);
    double digits = problem_digits(problem, TESTS_FOLDER "/ode/reference.tsv", ps_ode_time(ode), y);
    free(y);
    return digits;
}

double component_of(const ps_ode_t *ode, size_t index)
{
    double *y = copy_state(ode), value = y[index];
    free(y);
    return value;
}

uint64_t counter_of(const ps_ode_t *ode, ps_ode_counter_t counter)
{
    uint64_t value;
    assert_ok(ps_ode_get_counter(ode, counter, &value));
    return value;
}

void assert_same_state(const ps_ode_t *first, const ps_ode_t *second)
{
    double *one = copy_state(first), *other = copy_state(second);
    assert_near(ps_ode_time(first), ps_ode_time(second), 0);
    assert_same_bits(one, other, ps_ode_size(first) * sizeof *one);
    ck_assert_uint_eq(counter_of(first, PS_ODE_STEPS), counter_of(second, PS_ODE_STEPS));
    free(one);
    free(other);
}
