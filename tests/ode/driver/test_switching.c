#include "ode/systems.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

static ps_ode_method_t last_method(const ps_ode_t *ode)
{
    ps_ode_method_t method;
    assert_ok(ps_ode_get_last_method(ode, &method));
    return method;
}

/* The solution is sin t, and it attracts at a rate of 1e7 from t = 5 to 10, but of 1 elsewhere. */
static int stiff_for_a_while(double t, const double *y, double *dydt, void *user)
{
    (void)user;
    dydt[0] = cos(t) - (t > 5 && t < 10 ? 1e7 : 1) * (y[0] - sin(t));
    return 0;
}

START_TEST(the_method_follows_the_stiffness_both_ways)
{
    double tolerance = pow(10, -3 - _i);
    ps_ode_t *ode = start_system(1, stiff_for_a_while, NULL, (double[]){0}, tolerance);
    const double ends[] = {4.5, 9, 60};
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        assert_ok(ps_ode_advance(ode, ends[k]));
        assert_near(component_of(ode, 0), sin(ends[k]), 30 * tolerance);
        assert_that((last_method(ode) >= PS_ODE_RODAS5P) == (k == 1), "method %d at t = %g",
                    (int)last_method(ode), ends[k]);
    }
    ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 2000); /* explicit steps would number 1e7 */
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(an_oscillator_is_not_taken_for_stiff)
{
    ps_ode_t *ode = start_system(2, rotation, NULL, (double[]){0, 1}, pow(10, -3 - _i));
    assert_ok(ps_ode_advance(ode, 300));
    ck_assert_uint_lt(counter_of(ode, PS_ODE_IMPLICIT_STEPS), counter_of(ode, PS_ODE_STEPS) / 10);
    ps_ode_destroy(ode);
}
END_TEST

static int lorenz(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = 10 * (y[1] - y[0]);
    dydt[1] = y[0] * (28 - y[2]) - y[1];
    dydt[2] = y[0] * y[1] - 8 * y[2] / 3;
    return 0;
}

START_TEST(chaos_is_not_taken_for_stiff)
{
    ps_ode_t *ode = start_system(3, lorenz, NULL, (double[]){1, 1, 1}, pow(10, -3 - _i));
    assert_ok(ps_ode_advance(ode, 100));
    ck_assert_uint_lt(counter_of(ode, PS_ODE_IMPLICIT_STEPS), counter_of(ode, PS_ODE_STEPS) / 20);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(many_short_calls_still_find_the_stiffness)
{
    ps_ode_t *ode = start_problem(problem_named("prothero"), pow(10, -3 - _i), false);
    for (int frame = 1; frame <= 500; frame++)
        assert_ok(ps_ode_advance(ode, frame * 1e-3));
    ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 700);
    ps_ode_destroy(ode);
}
END_TEST

/* The time is too coarse for any explicit step to be stable. */
START_TEST(stiffness_below_the_rounding_of_the_time_is_found)
{
    ps_ode_t *ode = start_system(1, growth, &(double){-1e12}, (double[]){0}, 1e-6);
    assert_ok(ps_ode_set_state(ode, 1e9, 1, (double[]){1e-7}));
    assert_ok(ps_ode_advance(ode, 2e9));
    assert_near(component_of(ode, 0), 0, 1e-9);
    ps_ode_destroy(ode);
}
END_TEST

#ifdef __GLIBC__
typedef struct {
    const problem_t *problem;
    size_t in_use, changes;
} heap_watch_t;

static int watch_heap(double t, const double *y, double *dydt, void *user)
{
    heap_watch_t *watch = user;
    struct mallinfo2 heap = mallinfo2();
    watch->changes += watch->in_use > 0 && watch->in_use != heap.uordblks + heap.hblkhd;
    watch->in_use = heap.uordblks + heap.hblkhd;
    return watch->problem->rhs(t, y, dydt, (void *)watch->problem);
}
#endif

START_TEST(steps_and_switches_allocate_nothing)
{
#ifdef __GLIBC__
    heap_watch_t watch = {.problem = problem_named("vdpol")};
    ps_ode_t *ode = start_system(2, watch_heap, &watch, (double[]){2, 0}, 1e-8);
    assert_ok(ps_ode_advance(ode, 2));
    ck_assert_uint_gt(counter_of(ode, PS_ODE_SWITCHES), 1);
    ck_assert_uint_eq(watch.changes, 0);
    ps_ode_destroy(ode);
#endif
}
END_TEST

START_TEST(tighter_tolerances_get_higher_orders)
{
    const double tolerances[] = {1e-3, 1e-7, 1e-11};
    const ps_ode_method_t methods[] = {PS_ODE_RODAS5P, PS_ODE_RADAU9, PS_ODE_RADAU13};
    for (size_t k = 0; k < COUNT_OF(methods); k++) {
        ps_ode_t *ode = start_problem(problem_named("rober"), tolerances[k], true);
        assert_ok(ps_ode_advance(ode, 1e6));
        ck_assert_int_eq(last_method(ode), methods[k]);
        ps_ode_destroy(ode);
    }
}
END_TEST

REGISTER_LOOPS(switching, 9, the_method_follows_the_stiffness_both_ways,
               an_oscillator_is_not_taken_for_stiff, chaos_is_not_taken_for_stiff,
               many_short_calls_still_find_the_stiffness)
REGISTER_TESTS(choice, stiffness_below_the_rounding_of_the_time_is_found,
               steps_and_switches_allocate_nothing, tighter_tolerances_get_higher_orders)
