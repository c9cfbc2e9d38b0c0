/* Problems on which error control alone ends wrong, or fails for no good reason. */
#include "ode/systems.h"

static const ps_ode_method_t methods[] = {PS_ODE_AUTOMATIC, PS_ODE_STIFF, PS_ODE_RODAS5P,
                                          PS_ODE_RADAU5,    PS_ODE_RADAU, PS_ODE_BDF};

/* With the tolerances of solve_ivp. */
static ps_ode_t *start_loosely(size_t n, ps_ode_rhs_fn rhs, void *user, const double *y, int index)
{
    ps_ode_t *ode = start_system(n, rhs, user, y, 1e-3);
    assert_ok(ps_ode_set_tolerances(ode, 1e-3, 1e-6));
    assert_ok(ps_ode_set_method(ode, methods[index]));
    return ode;
}

/* Half of the substrate becomes biomass.  `user` points to the sign in which it is counted. */
static int culture(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    double sign = *(const double *)user, substrate = sign * y[0];
    dydt[1] = 0.5 * y[1] * substrate / (0.01 + substrate);
    dydt[0] = -2 * sign * dydt[1];
    return 0;
}

START_TEST(a_substrate_runs_out)
{
    for (int k = 0; k < 2; k++) {
        double sign = 1 - 2 * k;
        ps_ode_t *ode = start_loosely(2, culture, &sign, (double[]){10 * sign, 0.01}, _i);
        assert_ok(ps_ode_advance(ode, 24));
        assert_near(component_of(ode, 1), 5.01, 1e-3);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* A fraction that is driven to within 1e-7 of 1. */
static int filling(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = (1 - y[0]) / (1e-4 + 1 - y[0]) - 1e-3;
    return 0;
}

START_TEST(a_fraction_stays_below_one)
{
    ps_ode_t *ode = start_loosely(1, filling, NULL, (double[]){0}, _i);
    assert_ok(ps_ode_advance(ode, 10));
    assert_near(component_of(ode, 0), 1, 1e-3);
    ps_ode_destroy(ode);
}
END_TEST

/* As many like reactors as `user` says, each with fuel and radicals. */
static int reactors(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    for (size_t i = 0; i < 2 * *(const size_t *)user; i += 2) {
        dydt[i + 1] = (1e-6 + 1e3 * y[i + 1]) * y[i];
        dydt[i] = -dydt[i + 1];
    }
    return 0;
}

START_TEST(radicals_ignite_with_every_linear_solver)
{
    for (size_t count = 1; count <= 2; count++)
        for (int solver = 1; solver <= 2 + ps_has_feature("klu"); solver++) {
            ps_ode_t *ode = start_loosely(2 * count, reactors, &count, (double[]){1, 0, 1, 0}, _i);
            assert_ok(ps_ode_set_linear_solver(ode, (ps_ode_linear_solver_t)solver));
            assert_ok(ps_ode_advance(ode, 1));
            assert_near(component_of(ode, 2 * count - 1), 1, 1e-3);
            ps_ode_destroy(ode);
        }
}
END_TEST

static int logistic(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[0] * (1 - y[0]);
    return 0;
}

/* It reaches a half at t = -log(seed), which is 92 at the most. */
START_TEST(a_seed_far_below_the_tolerance_grows)
{
    for (int decades = 10; decades <= 40; decades += 10) {
        ps_ode_t *ode = start_loosely(1, logistic, NULL, &(double){pow(10, -decades)}, _i);
        assert_ok(ps_ode_advance(ode, 400));
        assert_near(component_of(ode, 0), 1, 1e-2);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* A species that would grow at a rate of 1e6, beside one that decays. */
static int invasion(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = 1e6 * y[0];
    dydt[1] = -y[1];
    return 0;
}

START_TEST(an_absent_species_does_not_shorten_the_steps)
{
    ps_ode_t *ode = start_loosely(2, invasion, NULL, (double[]){0, 1}, _i);
    assert_ok(ps_ode_advance(ode, 1));
    assert_near(component_of(ode, 1), exp(-1), 1e-3);
    ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 50);
    ps_ode_destroy(ode);
}
END_TEST

enum {
    CROWD = 100
};

/* Robertson's rates by the minute in single precision, and components that do nothing. */
static int noisy_kinetics(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    float slow = 0.04F * (float)y[0] - 1e4F * (float)y[1] * (float)y[2];
    float fast = 3e7F * (float)y[1] * (float)y[1];
    memset(dydt, 0, CROWD * sizeof *dydt);
    dydt[0] = -slow / 60.0;
    dydt[1] = (slow - fast) / 60.0;
    dydt[2] = fast / 60.0;
    return 0;
}

START_TEST(noise_and_idle_components_change_nothing)
{
    ps_ode_t *ode = start_loosely(CROWD, noisy_kinetics, NULL, (double[CROWD]){1, 0, 0, 1, 1}, _i);
    assert_ok(ps_ode_advance(ode, 2400));
    assert_near(component_of(ode, 0), 0.7158270687, 5e-3);
    ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 200);
    ps_ode_destroy(ode);
}
END_TEST

static int fast_start(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = 1e50 / y[0];
    return 0;
}

START_TEST(a_transient_below_the_rounding_of_the_time_is_crossed)
{
    ps_ode_t *ode = start_loosely(1, fast_start, NULL, (double[]){0}, _i);
    assert_ok(ps_ode_set_state(ode, 1, 1, (double[]){1e6}));
    assert_ok(ps_ode_advance(ode, 2));
    assert_near(component_of(ode, 0) / sqrt(2e50), 1, 0.01);
    ps_ode_destroy(ode);
}
END_TEST

/* A stiff spring without damping, whose rest position moves smoothly. */
static int carried_spring(double t, const double *y, double *dydt, void *user)
{
    (void)user;
    dydt[0] = y[1];
    dydt[1] = 4e7 * (pow(sin(t), 4) - y[0]);
    return 0;
}

START_TEST(fast_oscillations_are_not_pumped_up)
{
    ps_ode_t *ode = start_loosely(2, carried_spring, NULL, (double[]){0, 0}, _i);
    assert_ok(ps_ode_advance(ode, 5));
    assert_near(component_of(ode, 1), 4 * pow(sin(5), 3) * cos(5), 0.05);
    ps_ode_destroy(ode);
}
END_TEST

static int oral_dose(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = -3 * y[0];
    dydt[1] = 3 * y[0] - 0.1 * y[1];
    return 0;
}

START_TEST(explicit_output_between_steps_meets_the_tolerance)
{
    static double times[2001], states[2001][2];
    double tolerance = pow(10, -4 - _i);
    for (size_t k = 0; k < COUNT_OF(times); k++)
        times[k] = 0.024 * k;
    ps_ode_t *ode = start_loosely(2, oral_dose, NULL, (double[]){100, 0}, 0);
    assert_ok(ps_ode_set_method(ode, PS_ODE_DOP853));
    assert_ok(ps_ode_set_tolerances(ode, tolerance, 1e-3 * tolerance));
    assert_ok(ps_ode_solve(ode, COUNT_OF(times), times, states[0], NULL));
    for (size_t k = 0; k < COUNT_OF(times); k++) {
        double gut = 100 * exp(-3 * times[k]), blood = 3 / 2.9 * (100 * exp(-0.1 * times[k]) - gut);
        assert_near(states[k][0], gut, 10 * tolerance * (1e-3 + gut));
        assert_near(states[k][1], blood, 10 * tolerance * (1e-3 + blood));
    }
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(safeguards, COUNT_OF(methods), a_substrate_runs_out, a_fraction_stays_below_one,
               radicals_ignite_with_every_linear_solver, a_seed_far_below_the_tolerance_grows,
               an_absent_species_does_not_shorten_the_steps,
               noise_and_idle_components_change_nothing,
               a_transient_below_the_rounding_of_the_time_is_crossed,
               fast_oscillations_are_not_pumped_up,
               explicit_output_between_steps_meets_the_tolerance)
