/* The standard problems, against their reference values. */
#include "ode/systems.h"

#include <stdlib.h>

static const double asked_digits[] = {4, 7, 10};

/* Two digits may be lost, or three in bruss2d.  The orbits amplify errors, so they are held to the
 * digits of scipy 1.17's DOP853 less one, and to 1.5 times its steps.  The stiff problems may take
 * 1.5 times the steps of scipy's Radau at 1e-4, and then no more than it takes at 1e-7.  prothero,
 * whose interpolant scipy does not control, gets its count at 1e-10; bruss2d gets bruss1d's. */
static const struct {
    const char *name;
    double digits[3];
    uint64_t steps[3];
} expected[] = {
    {"decay", {2, 5, 8}, {75, 299, 299}},
    {"prothero", {2, 5, 8}, {59, 59, 59}},
    {"rober", {2, 5, 8}, {244, 823, 823}},
    {"rober_dae", {2, 5, 8}, {244, 823, 823}},
    {"vdpol", {2, 5, 8}, {466, 1552, 1552}},
    {"hires", {2, 5, 8}, {112, 358, 358}},
    {"orego", {2, 5, 8}, {549, 1850, 1850}},
    {"pollu", {2, 5, 8}, {66, 215, 215}},
    {"bruss1d", {2, 5, 8}, {63, 217, 217}},
    {"arenstorf", {0.67, 2.17, 4.89}, {63, 126, 264}},
    {"pleiades", {1.18, 3.65, 6.73}, {72, 156, 339}},
    {"bruss2d", {1, 4, 7}, {63, 217, 217}},
};

/* f has a new form from the break on. */
static void cross_break(ps_ode_t *ode, const problem_t *problem)
{
    double *y = calloc(problem->n, sizeof *y);
    assert_ok(ps_ode_advance(ode, nextafter(problem->break_time, 0)));
    assert_ok(ps_ode_get_state(ode, problem->n, y));
    assert_ok(ps_ode_set_state(ode, problem->break_time, problem->n, y));
    free(y);
}

static void check_problem(size_t index, size_t level, bool with_jacobian)
{
    const problem_t *problem = problem_named(expected[index].name);
    for (size_t k = 0; k < problem->end_count; k++) {
        ps_ode_t *ode = start_problem(problem, pow(10, -asked_digits[level]), with_jacobian);
        if (problem->break_time > 0)
            cross_break(ode, problem);
        assert_ok(ps_ode_advance(ode, problem->ends[k]));
        double digits = digits_of(ode, problem);
        /* A sparse system's many steps of BDF are cheap beside its factorisations. */
        uint64_t steps = counter_of(ode, problem->layout == PROBLEM_SPARSE ? PS_ODE_FACTORIZATIONS
                                         : problem->n > 100                ? PS_ODE_IMPLICIT_STEPS
                                                                           : PS_ODE_STEPS);
        assert_that(digits >= expected[index].digits[level] &&
                        steps <= expected[index].steps[level],
                    "%s has %.2f digits after %d steps, when asked for %g", problem->name, digits,
                    (int)steps, asked_digits[level]);
        ps_ode_destroy(ode);
    }
}

START_TEST(the_default_method_meets_the_tolerance)
{
    cap_instruction_set(_i);
    for (size_t index = 0; index + 1 < COUNT_OF(expected); index++)
        for (size_t variant = 0; variant < 6; variant++)
            check_problem(index, variant / 2, variant % 2);
}
END_TEST

START_TEST(the_default_method_meets_the_tolerance_on_a_sparse_system)
{
    check_problem(COUNT_OF(expected) - 1, (size_t)_i / 2, _i % 2);
}
END_TEST

START_TEST(every_implicit_method_solves_the_stiff_problems)
{
    ps_ode_method_t method = _i == 0 ? PS_ODE_STIFF : (ps_ode_method_t)(PS_ODE_DOP853 + _i);
    for (const problem_t *problem = problems; problem < problems + PROBLEM_COUNT; problem++)
        for (int with_jacobian = 0; problem->stiff && problem->n < 100 && with_jacobian < 2;
             with_jacobian++) {
            ps_ode_t *ode = start_problem(problem, 1e-7, with_jacobian);
            assert_ok(ps_ode_set_method(ode, method));
            for (size_t k = 0; k < problem->end_count; k++) {
                assert_ok(ps_ode_advance(ode, problem->ends[k]));
                assert_that(digits_of(ode, problem) >= 5, "%s has %.2f digits", problem->name,
                            digits_of(ode, problem));
            }
            ps_ode_destroy(ode);
        }
}
END_TEST

/* Scaling by a power of two is exact, so a problem in other units must take the same steps. */
START_TEST(the_units_do_not_matter)
{
    const double unit = 0x1p-40, tick = 0x1p-30;
    double rate = -3, scaled_rate = rate / tick;
    ps_ode_t *plain = start_system(1, growth, &rate, (double[]){1}, 1e-8);
    ps_ode_t *scaled = start_system(1, growth, &scaled_rate, &unit, 1e-8);
    assert_ok(ps_ode_set_tolerances(scaled, 1e-8, 1e-8 * unit));
    assert_ok(ps_ode_set_method(plain, (ps_ode_method_t)_i));
    assert_ok(ps_ode_set_method(scaled, (ps_ode_method_t)_i));
    assert_ok(ps_ode_advance(plain, 2));
    assert_ok(ps_ode_advance(scaled, 2 * tick));
    assert_near(component_of(plain, 0), exp(-6), 1e-7);
    assert_near(component_of(scaled, 0) / unit, component_of(plain, 0), 0);
    ps_ode_destroy(plain);
    ps_ode_destroy(scaled);
}
END_TEST

START_TEST(a_late_start_and_a_purely_relative_tolerance_work)
{
    const double start = 1e9;
    ps_ode_t *ode = start_system(2, rotation, NULL, (double[]){0, 1}, 1e-8);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)_i));
    assert_ok(ps_ode_set_tolerances(ode, 1e-8, 0));
    assert_ok(ps_ode_set_state(ode, start, 2, (double[]){0, 1}));
    assert_ok(ps_ode_advance(ode, start + 5));
    assert_near(component_of(ode, 0), sin(5), 1e-6);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, accuracy, INSTRUCTION_SETS,
                the_default_method_meets_the_tolerance)
REGISTER_UNLESS(lacks_klu, slow_accuracy, 6,
                the_default_method_meets_the_tolerance_on_a_sparse_system)
REGISTER_LOOPS(implicit_accuracy, 6, every_implicit_method_solves_the_stiff_problems)
REGISTER_LOOPS(units, PS_ODE_RADAU13 + 1, the_units_do_not_matter,
               a_late_start_and_a_purely_relative_tolerance_work)
