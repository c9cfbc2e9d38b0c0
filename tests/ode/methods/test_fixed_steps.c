/* Fixed steps, against the closed forms of the difference equations. */
#include "ode/systems.h"

static ps_ode_t *start_decay(ps_ode_method_t method, double step)
{
    ps_ode_t *ode = start_problem(problem_named("decay"), 1e-9, true);
    assert_ok(ps_ode_set_method(ode, method));
    assert_ok(ps_ode_set_fixed_step(ode, step));
    return ode;
}

START_TEST(each_method_multiplies_by_its_stability_function)
{
    const struct {
        ps_ode_method_t method;
        double step, factor;
    } cases[] = {{PS_ODE_EULER, 0.0015, -0.5},
                 {PS_ODE_EULER, 0.003, -2},
                 {PS_ODE_RK4, 0.001, 1 - 1 + 1.0 / 2 - 1.0 / 6 + 1.0 / 24},
                 {PS_ODE_LINEARIZED_EULER, 0.2, 1.0 / 201},
                 {PS_ODE_IMPLICIT_EULER, 0.2, 1.0 / 201}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        ps_ode_t *ode = start_decay(cases[k].method, cases[k].step);
        assert_ok(ps_ode_advance(ode, 10 * cases[k].step));
        assert_near(component_of(ode, 1) / pow(cases[k].factor, 10), 1, 1e-12);
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(one_huge_implicit_step_lands_on_the_origin)
{
    ps_ode_t *ode = start_decay(PS_ODE_LINEARIZED_EULER, 1e300);
    assert_ok(ps_ode_advance(ode, 1e300));
    assert_near(hypot(component_of(ode, 0), component_of(ode, 1)), 0, 1e-15);
    ps_ode_destroy(ode);
}
END_TEST

/* |y| doubles at each step, and 1000 y overflows once it is 2^1015. */
START_TEST(an_overflow_keeps_the_last_finite_state)
{
    ps_ode_t *ode = start_decay(PS_ODE_EULER, 0.003);
    assert_fails(ps_ode_advance(ode, 100), PS_EOVERFLOW, "blows up");
    assert_fails(ps_ode_advance(ode, 100), PS_EOVERFLOW, "at t = 3.04");
    assert_near(component_of(ode, 1) / -0x1p1015, 1, 1e-10);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(the_time_keeps_to_its_levels)
{
    ps_ode_t *ode = start_decay(PS_ODE_IMPLICIT_EULER, 0.1);
    const double ends[] = {0.05, 0.25, 0.3, 0.3, 0.7 - 1e-8, 0.8 - 1e-6, 0.35, -0.2};
    const int levels[] = {0, 2, 3, 3, 7, 7, 4, -2};
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        assert_ok(ps_ode_advance(ode, ends[k]));
        assert_near(ps_ode_time(ode), levels[k] * 0.1, 0);
    }
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(outputs_between_levels_are_covered)
{
    double rate = -1, states[3];
    ps_ode_t *ode = start_system(1, growth, &rate, (double[]){1}, 1e-6);
    assert_ok(ps_ode_set_method(ode, PS_ODE_EULER));
    assert_fails(ps_ode_advance(ode, 1), PS_EINVAL, "needs a fixed step");
    assert_ok(ps_ode_set_fixed_step(ode, 0.5));
    assert_ok(ps_ode_solve(ode, 3, (double[]){0, 0.5 + 1e-9, 0.75}, states, NULL));
    assert_same_bits(states, ((double[]){1, 0.5, 0.375}), sizeof states);
    assert_near(ps_ode_time(ode), 1, 0);
    assert_ok(ps_ode_set_method(ode, PS_ODE_AUTOMATIC));
    assert_fails(ps_ode_advance(ode, 2), PS_EINVAL, "one particular method");
    ps_ode_destroy(ode);
}
END_TEST

static int quadratic_decay(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = -y[0] * y[0];
    return 0;
}

/* From 1 with h = 2, y1 = 1 - 2 y1^2 has the root 1/2, and one Newton step gives 3/5.  Backwards,
 * y1 = 1 + 2 y1^2 has no root. */
START_TEST(only_the_full_method_iterates)
{
    for (int full = 0; full < 2; full++) {
        ps_ode_t *ode = start_system(1, quadratic_decay, NULL, (double[]){1}, 1e-10);
        assert_ok(ps_ode_set_method(ode, full ? PS_ODE_IMPLICIT_EULER : PS_ODE_LINEARIZED_EULER));
        assert_ok(ps_ode_set_fixed_step(ode, 2));
        if (full)
            assert_fails(ps_ode_advance(ode, -2), PS_ECONVERGE, "Newton");
        assert_ok(ps_ode_advance(ode, 2));
        assert_near(component_of(ode, 0), full ? 0.5 : 0.6, full ? 1e-14 : 1e-7);
        ps_ode_destroy(ode);
    }
}
END_TEST

REGISTER_TESTS(fixed, each_method_multiplies_by_its_stability_function,
               one_huge_implicit_step_lands_on_the_origin, an_overflow_keeps_the_last_finite_state,
               the_time_keeps_to_its_levels, outputs_between_levels_are_covered,
               only_the_full_method_iterates)
