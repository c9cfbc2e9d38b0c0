#include "ode/systems.h"

static const ps_ode_method_t methods[] = {PS_ODE_AUTOMATIC, PS_ODE_TSIT5, PS_ODE_RODAS5P,
                                          PS_ODE_RADAU,     PS_ODE_RKC,   PS_ODE_BDF};

/* A dose of 1 from t = 24 to 24.01.  At the breaks themselves it is not defined. */
static int infusion(double t, const double *y, double *dydt, void *user)
{
    (void)y, (void)user;
    dydt[0] = t > 24 && t < 24.01 ? 100 : 0;
    return t == 24 || t == 24.01 ? -1 : 0;
}

START_TEST(a_pulse_between_breaks_is_found_either_way)
{
    const double times[] = {24, 24.005, 24.01, 100}, doses[] = {0, 0.5, 1, 1};
    double states[4];
    ps_ode_t *ode = start_system(1, infusion, NULL, (double[]){0}, 1e-6);
    assert_ok(ps_ode_set_method(ode, methods[_i]));
    assert_ok(ps_ode_set_breaks(ode, 4, (double[]){24.01, 24, 500, 24}));
    assert_ok(ps_ode_solve(ode, 4, times, states, NULL));
    for (size_t k = 0; k < 4; k++)
        assert_near(states[k], doses[k], 1e-9);
    assert_ok(ps_ode_advance(ode, 24.01));
    assert_ok(ps_ode_advance(ode, 0));
    assert_near(component_of(ode, 0), 0, 1e-9);
    ck_assert_uint_eq(counter_of(ode, PS_ODE_REJECTED_STEPS), 0);
    ps_ode_destroy(ode);
}
END_TEST

/* v' = i and 0 = source - v - i, with the source on from t = 1. */
static int circuit(double t, const double *y, double *f, void *user)
{
    (void)user;
    f[0] = y[1];
    f[1] = (t > 1) - y[0] - y[1];
    return 0;
}

START_TEST(algebraic_components_follow_a_jump_with_or_without_a_break)
{
    const ps_ode_method_t implicit[] = {PS_ODE_RODAS5P, PS_ODE_RADAU, PS_ODE_BDF};
    ps_ode_t *ode = start_system(2, circuit, NULL, (double[]){0, 0}, 1e-8);
    assert_ok(ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 0}));
    assert_ok(ps_ode_set_method(ode, implicit[_i % 3]));
    assert_ok(ps_ode_set_breaks(ode, (size_t)_i / 3, (double[]){1}));
    assert_ok(ps_ode_advance(ode, 3));
    assert_near(component_of(ode, 0), 1 - exp(-2), 1e-6);
    assert_near(component_of(ode, 1), exp(-2), 1e-6);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(bad_breaks_are_refused)
{
    ps_ode_t *ode = start_system(1, infusion, NULL, (double[]){0}, 1e-6);
    assert_fails(ps_ode_set_breaks(ode, 2, (double[]){1, NAN}), PS_EINVAL, "times[1]");
    assert_ok(ps_ode_set_breaks(ode, 1, (double[]){1}));
    assert_ok(ps_ode_set_method(ode, PS_ODE_RK4));
    assert_ok(ps_ode_set_fixed_step(ode, 0.3));
    assert_fails(ps_ode_advance(ode, 2), PS_EINVAL, "breaks");
    assert_ok(ps_ode_set_breaks(ode, 0, NULL));
    assert_ok(ps_ode_advance(ode, 2));
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(breaks, COUNT_OF(methods), a_pulse_between_breaks_is_found_either_way,
               algebraic_components_follow_a_jump_with_or_without_a_break)
REGISTER_TESTS(break_refusal, bad_breaks_are_refused)
