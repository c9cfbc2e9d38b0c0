/* Dense output, recorded steps, and the ways of cutting a run into calls. */
#include "ode/systems.h"

enum {
    TIMES = 2000,
    TERMS = 8
};

static const ps_ode_method_t implicit_methods[] = {PS_ODE_AUTOMATIC, PS_ODE_RODAS5P, PS_ODE_RADAU5,
                                                   PS_ODE_RADAU9, PS_ODE_RADAU13};
static double times[TIMES], states[3 * TIMES];

START_TEST(a_stiff_interpolant_is_as_good_as_the_tolerance)
{
    for (int digits = 3; digits <= 11; digits++) {
        double tolerance = pow(10, -digits);
        ps_ode_t *ode = start_problem(problem_named("prothero"), tolerance, true);
        assert_ok(ps_ode_set_method(ode, implicit_methods[_i]));
        for (size_t k = 0; k < TIMES; k++)
            times[k] = 10.0 * (k + 1) / TIMES;
        assert_ok(ps_ode_solve(ode, TIMES, times, states, NULL));
        for (size_t k = 0; k < TIMES; k++)
            assert_near(states[k], sin(times[k]), 10 * tolerance * (1 + fabs(sin(times[k]))));
        ps_ode_destroy(ode);
    }
}
END_TEST

/* The yardstick is the other form of the problem, by another method, at the ends of its steps. */
START_TEST(an_algebraic_interpolant_is_as_good_as_the_tolerance)
{
    for (size_t k = 0; k < TIMES; k++)
        times[k] = pow(10, -6 + 17.0 * k / TIMES);
    for (int digits = 4; digits <= 10; digits += 3) {
        double tolerance = pow(10, -digits), exact[3];
        ps_ode_t *ode = start_problem(problem_named("rober_dae"), tolerance, true);
        ps_ode_t *yardstick = start_problem(problem_named("rober"), 1e-13, true);
        assert_ok(ps_ode_set_method(ode, implicit_methods[_i]));
        assert_ok(ps_ode_solve(ode, TIMES, times, states, NULL));
        for (size_t k = 0; k < TIMES; k++) {
            assert_ok(ps_ode_advance(yardstick, times[k]));
            assert_ok(ps_ode_get_state(yardstick, 3, exact));
            for (size_t i = 0; i < 3; i++)
                assert_near(states[3 * k + i], exact[i],
                            10 * (tolerance * (1e-6 + exact[i]) + (i == 2) * 1e-14));
        }
        ps_ode_destroy(ode);
        ps_ode_destroy(yardstick);
    }
}
END_TEST

static ps_ode_t *start_oscillator(int variant)
{
    ps_ode_t *ode = start_problem(problem_named("vdpol"), variant % 2 ? 1e-4 : 1e-9, variant < 2);
    assert_ok(ps_ode_set_method(ode, variant < 4 ? PS_ODE_AUTOMATIC : PS_ODE_RADAU));
    return ode;
}

START_TEST(watching_a_run_does_not_change_its_steps)
{
    ps_ode_t *plain = start_oscillator(_i), *watched = start_oscillator(_i),
             *stepped = start_oscillator(_i);
    assert_ok(ps_ode_advance(plain, 2));
    for (size_t k = 0; k < TIMES; k++)
        times[k] = 2.0 * (k + 1) / TIMES;
    assert_ok(ps_ode_add_event(watched, height, NULL, PS_ODE_EITHER, 0));
    assert_ok(ps_ode_set_progress(watched, always_stop, NULL));
    ps_status_t status = PS_STOPPED;
    for (size_t first = 0, done; status == PS_STOPPED; first += done)
        status = ps_ode_solve(watched, TIMES - first, times + first, states + 2 * first, &done);
    assert_ok(status);
    assert_same_state(plain, watched);
    ck_assert_uint_eq(counter_of(watched, PS_ODE_EVENTS), 2);
    while (ps_ode_time(stepped) < 2)
        assert_ok(ps_ode_step(stepped, 2));
    assert_same_state(plain, stepped);
    ps_ode_destroy(plain);
    ps_ode_destroy(watched);
    ps_ode_destroy(stepped);
}
END_TEST

START_TEST(recorded_interpolants_follow_the_solution_backwards)
{
    ps_ode_t *ode = start_system(2, rotation, NULL, (double[]){0, 1}, 1e-9);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)_i));
    ck_assert_uint_eq(ps_ode_interpolant_terms(ode), TERMS);
    double ends[3], values[3][2], rows[3][TERMS][2], start = 0;
    ps_status_t status = PS_FULL;
    for (size_t count; status == PS_FULL;) {
        status = ps_ode_record(ode, -7, 0, NULL, NULL, NULL, 3, ends, *values, **rows, &count);
        for (size_t k = 0; k < count; start = ends[k++]) {
            double sum = 0;
            for (size_t term = TERMS; term-- > 0;)
                sum = 0.3 * sum + rows[k][term][0];
            assert_near(sum, sin(start + 0.3 * (ends[k] - start)), 1e-7);
            assert_near(values[k][1], cos(ends[k]), 1e-7);
        }
    }
    assert_ok(status);
    assert_near(start, -7, 0);
    assert_fails(ps_ode_interpolate(ode, -7.5, 2, *values), PS_EINVAL, "outside");
    assert_ok(ps_ode_advance(ode, 1));
    assert_near(component_of(ode, 0), sin(1), 1e-7);
    ps_ode_destroy(ode);
}
END_TEST

typedef struct {
    double rate, horizon;
} guarded_t;

static int guarded_growth(double t, const double *y, double *dydt, void *user)
{
    guarded_t *guarded = user;
    return t > guarded->horizon ? -1 : growth(t, y, dydt, &guarded->rate);
}

START_TEST(the_equations_may_change_between_calls)
{
    const double rates[] = {-1, 2, -1e4, 3, 0, -2}, spans[] = {1, 0.5, 1e-4, 1, 7, 1e-15};
    guarded_t guarded = {0};
    double exponent = 0;
    ps_ode_t *ode = start_system(1, guarded_growth, &guarded, (double[]){1}, 1e-9);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)_i));
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        guarded = (guarded_t){rates[k], guarded.horizon + spans[k]};
        exponent += rates[k] * spans[k];
        assert_ok(ps_ode_advance(ode, guarded.horizon));
        assert_near(ps_ode_time(ode), guarded.horizon, 0);
        assert_near(log(component_of(ode, 0)), exponent, 1e-7);
    }
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(the_first_and_largest_steps_are_obeyed)
{
    ps_ode_t *ode = start_system(2, falling, NULL, (double[]){0, 1}, 1e-3);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)_i));
    assert_ok(ps_ode_set_first_step(ode, 0.125));
    assert_ok(ps_ode_set_largest_step(ode, 0.25));
    size_t count;
    assert_ok(ps_ode_record(ode, 1, 0, NULL, NULL, NULL, TIMES, times, NULL, NULL, &count));
    ck_assert_uint_eq(count, 5);
    assert_same_bits(times, ((double[]){0.125, 0.375, 0.625, 0.875, 1}), 5 * sizeof *times);
    assert_near(ps_ode_last_step(ode), 0.125, 0);
    assert_fails(ps_ode_solve(ode, 3, (double[]){2, 4, 3}, states, NULL), PS_EINVAL, "times[1]");
    ps_ode_destroy(ode);
}
END_TEST

/* A tank that drains by Torricelli's law is empty at t = 2, and a steady leak at t = 1. */
static int draining(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = -sqrt(fabs(y[0]));
    dydt[1] = -1;
    return 0;
}

START_TEST(marked_components_stay_nonnegative)
{
    ps_ode_t *ode = start_system(2, draining, NULL, (double[]){1, 1}, 1e-7);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)_i));
    assert_ok(ps_ode_set_nonnegative(ode, 2, (size_t[]){0, 1}));
    for (size_t k = 0; k < TIMES; k++)
        times[k] = 4.0 * k / TIMES;
    assert_ok(ps_ode_solve(ode, TIMES, times, states, NULL));
    for (size_t k = 0; k < TIMES; k++) {
        assert_that(states[2 * k] >= 0 && states[2 * k + 1] >= 0, "negative at t = %g", times[k]);
        assert_near(states[2 * k], pow(fmax(1 - times[k] / 2, 0), 2), 1e-5);
        assert_near(states[2 * k + 1], fmax(1 - times[k], 0), 1e-5);
    }
    assert_ok(ps_ode_change_state(ode, 2, (double[]){1, -1}));
    assert_fails(ps_ode_advance(ode, 5), PS_EINVAL, "component 1 is -1");
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(setting_the_state_equals_a_fresh_handle)
{
    ps_ode_t *fresh = start_oscillator(_i), *used = start_oscillator(_i);
    assert_ok(ps_ode_advance(used, 0.9));
    assert_ok(ps_ode_set_state(used, 0, 2, (double[]){2, 0}));
    assert_ok(ps_ode_advance(used, 2));
    assert_ok(ps_ode_advance(fresh, 2));
    assert_same_state(fresh, used);
    ps_ode_destroy(fresh);
    ps_ode_destroy(used);
}
END_TEST

REGISTER_LOOPS(dense_output, COUNT_OF(implicit_methods),
               a_stiff_interpolant_is_as_good_as_the_tolerance,
               an_algebraic_interpolant_is_as_good_as_the_tolerance)
REGISTER_LOOPS(same_steps, 6, watching_a_run_does_not_change_its_steps,
               setting_the_state_equals_a_fresh_handle)
REGISTER_LOOPS(output, PS_ODE_RADAU13 + 1, recorded_interpolants_follow_the_solution_backwards,
               the_equations_may_change_between_calls, the_first_and_largest_steps_are_obeyed,
               marked_components_stay_nonnegative)
