/* Forward sensitivities, against exact derivatives and differences of whole solutions. */
#include "formula/models/models.h"

#include <stdio.h>

/* Logistic growth, and a follower that makes it stiff. */
static const char logistic_text[] = "param r = 2, K = 3e4, k = 1e5\n"
                                    "y' = r*y*(1 - y/K); z' = -k*(z - y)";

static int logistic(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    const double *p = user;
    dydt[0] = p[0] * y[0] * (1 - y[0] / p[1]);
    dydt[1] = -p[2] * (y[1] - y[0]);
    return 0;
}

static int logistic_band(double t, const double *y, double *dfdy, void *user)
{
    (void)t;
    const double *p = user;
    dfdy[1] = p[0] * (1 - 2 * y[0] / p[1]);
    dfdy[2] = p[2];
    dfdy[3] = -p[2];
    return 0;
}

static ps_ode_t *logistic_system(int kind, double *parameters)
{
    if (kind == 0)
        return model_of(logistic_text, 1e-8, 1e-6);
    ps_ode_t *ode;
    assert_ok(ps_ode_create(&ode, 2, logistic, parameters));
    assert_ok(ps_ode_set_tolerances(ode, 1e-8, 1e-6));
    if (kind == 2) {
        assert_ok(ps_ode_set_banded(ode, 1, 0));
        assert_ok(ps_ode_set_jacobian(ode, logistic_band));
    }
    return ode;
}

/* y = K / (1 + (K / y0 - 1) exp(-r t)).  The columns are K, r, y0 and z0. */
START_TEST(logistic_growth_has_its_exact_derivatives_at_every_output)
{
    const ps_ode_method_t methods[] = {PS_ODE_AUTOMATIC, PS_ODE_RADAU5, PS_ODE_DOP853, PS_ODE_BDF};
    const double r = 2, capacity = 3e4, start = 100, times[] = {0, 0.3, 1, 2, 3, 5};
    double parameters[] = {r, capacity, _i / 3 == 2 ? 5 : 1e5}, states[COUNT_OF(times)][10];
    ps_ode_t *ode = logistic_system(_i % 3, parameters), *extended;
    if (_i % 3 == 0)
        assert_ok(ps_ode_set_parameters(ode, 3, parameters));
    assert_ok(ps_ode_set_method(ode, methods[_i / 3]));
    assert_ok(ps_ode_set_state(ode, 0, 2, (double[]){start, 0}));
    assert_ok(ps_ode_create_sensitivity(&extended, ode, 2, (size_t[]){1, 0}, _i % 3 == 0 ? 0 : 3,
                                        _i % 3 == 0 ? NULL : parameters, 1));
    ps_ode_destroy(ode);
    assert_ok(ps_ode_solve(extended, COUNT_OF(times), times, *states, NULL));
    for (size_t k = 0; k < COUNT_OF(times); k++) {
        double decay = exp(-r * times[k]), y = capacity / (1 + (capacity / start - 1) * decay);
        assert_near(states[k][0], y, 2e-6 * y);
        assert_near(states[k][2], y * y * (1 - decay) / (capacity * capacity), 2e-6 * y / capacity);
        assert_near(states[k][3], times[k] * y * (1 - y / capacity), 2e-6 * y);
        assert_near(states[k][4], y * y * decay / (start * start), 2e-6 * y / start);
        assert_near(states[k][5], 0, 1e-9);
        assert_near(states[k][9], exp(-parameters[2] * times[k]), 1e-6);
    }
    ck_assert_uint_lt(count_of(extended, PS_ODE_STEPS), 1500);
    assert_same_bits(parameters, ((double[]){r, capacity}), 2 * sizeof(double));
    ps_ode_destroy(extended);
}
END_TEST

static void robertson_by_differences(size_t k, double *scaled)
{
    ps_ode_t *ode = model_of(robertson_text, 1e-12, 1e-16);
    double ends[2][3] = {{1, 0, 0}, {1, 0, 0}};
    for (int side = 0; side < 2; side++) {
        double rates[] = {0.04, 3e7, 1e4};
        rates[k] *= side ? 1 + 1e-4 : 1 - 1e-4;
        assert_ok(ps_ode_set_parameters(ode, 3, rates));
        solve_to(ode, 40, ends[side]);
    }
    for (size_t i = 0; i < 3; i++)
        scaled[i] = (ends[1][i] - ends[0][i]) / 2e-4;
    ps_ode_destroy(ode);
}

START_TEST(stiff_kinetics_match_differences_of_solutions)
{
    const double rates[] = {0.04, 3e7, 1e4}, tolerance = _i % 2 ? 1e-7 : 1e-4;
    double state[12], expected[3], plain[] = {1, 0, 0};
    ps_ode_t *ode, *extended;
    assert_ok(_i < 2 ? ps_ode_create_formula(&ode, robertson_text)
                     : ps_ode_create_batch(&ode, 3, 3, robertson_batch,
                                           _i < 4 ? robertson_batch_jacobian : NULL, NULL));
    assert_ok(ps_ode_set_parameters(ode, 3, rates));
    assert_ok(ps_ode_set_tolerances(ode, tolerance, 1e-6 * tolerance));
    assert_ok(ps_ode_set_state(ode, 0, 3, plain));
    assert_ok(ps_ode_create_sensitivity(&extended, ode, 3, NULL, 0, NULL, 0));
    assert_ok(ps_ode_advance(extended, 40));
    assert_ok(ps_ode_get_state(extended, 12, state));
    for (size_t k = 0; k < 3; k++) {
        robertson_by_differences(k, expected);
        for (size_t i = 0; i < 3; i++)
            assert_near(state[3 + 3 * i + k] * rates[k], expected[i],
                        10 * tolerance * robertson_at_40[i]);
    }
    solve_to(ode, 40, plain);
    ck_assert_uint_lt(count_of(extended, PS_ODE_STEPS) + count_of(extended, PS_ODE_REJECTED_STEPS),
                      3 * count_of(ode, PS_ODE_STEPS));
    ps_ode_destroy(ode);
    ps_ode_destroy(extended);
}
END_TEST

/* A chain of equal decays: dy_i/dy_j(0) is the Poisson weight exp(-t) t^(i - j) / (i - j)!. */
START_TEST(a_long_chain_has_its_transition_matrix)
{
    enum {
        N = 31
    };
    static double state[N + N * N];
    char text[32 * N], *end = stpcpy(text, "y0' = -y0");
    for (int i = 1; i < N; i++)
        end += sprintf(end, "; y%d' = y%d - y%d", i, i - 1, i);
    ps_ode_t *ode = model_of(text, 1e-8, 1e-10), *extended;
    assert_ok(ps_ode_set_method(ode, _i ? PS_ODE_STIFF : PS_ODE_AUTOMATIC));
    for (int i = 0; i < N; i++)
        state[i] = 1;
    assert_ok(ps_ode_set_state(ode, 0, N, state));
    assert_ok(ps_ode_create_sensitivity(&extended, ode, 0, NULL, 0, NULL, 1));
    assert_ok(ps_ode_advance(extended, 2));
    assert_ok(ps_ode_get_state(extended, COUNT_OF(state), state));
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            assert_near(state[N + i * N + j],
                        j > i ? 0 : exp(-2) * pow(2, i - j) / tgamma(i - j + 1), 1e-7);
    ps_ode_destroy(ode);
    ps_ode_destroy(extended);
}
END_TEST

/* 2 y' = a until the break at t = 1, so y = a / 2 from then on, and z = t. */
START_TEST(events_breaks_and_a_diagonal_mass_carry_over)
{
    ps_ode_t *ode = model_of("param a = 3; y' = where(t < 1, a, 0); z' = 1", 1e-9, 1e-9), *extended;
    double state[4];
    assert_ok(ps_ode_set_method(ode, PS_ODE_RODAS5P));
    assert_ok(ps_ode_set_diagonal_mass(ode, 2, (double[]){2, 1}));
    assert_ok(ps_ode_set_breaks(ode, 1, &(double){1}));
    assert_ok(ps_ode_add_formula_event(ode, "z - a", PS_ODE_EITHER, 1));
    assert_ok(ps_ode_set_state(ode, 0, 2, (double[]){0, 0}));
    assert_ok(ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0));
    assert_ok(ps_ode_set_parameters(extended, 1, &(double){4}));
    assert_status(ps_ode_advance(extended, 9), PS_EVENT);
    assert_ok(ps_ode_get_state(extended, 4, state));
    assert_near(ps_ode_time(extended), 4, 1e-12);
    assert_near(state[0], 2, 1e-12);
    assert_near(state[2], 0.5, 1e-12);
    assert_fails(ps_ode_change_state(extended, 4, state), PS_EINVAL, "jump");
    assert_fails(ps_ode_set_dense(extended), PS_EINVAL, "layout");
    ps_ode_destroy(ode);
    ps_ode_destroy(extended);
}
END_TEST

/* h' = q - sqrt h settles at q^2. */
START_TEST(a_tank_may_start_empty)
{
    ps_ode_t *ode = model_of("param q = 0.5; h' = q - sqrt(h)", 1e-7, 1e-9), *extended;
    double state[2];
    assert_ok(ps_ode_set_method(ode, _i ? PS_ODE_STIFF : PS_ODE_AUTOMATIC));
    assert_ok(ps_ode_set_state(ode, 0, 1, &(double){0}));
    assert_ok(ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0));
    assert_ok(ps_ode_advance(extended, 40));
    assert_ok(ps_ode_get_state(extended, 2, state));
    assert_near(state[1], 1, 1e-5);
    ps_ode_destroy(ode);
    ps_ode_destroy(extended);
}
END_TEST

START_TEST(index_beyond_the_callbacks_parameters_is_refused)
{
    double parameters[] = {2, 3e4, 5};
    ps_ode_t *extended, *ode = logistic_system(1, parameters);
    assert_ok(ps_ode_set_state(ode, 0, 2, (double[]){100, 0}));
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 1, &(size_t){3}, 3, parameters, 0),
                 PS_EINVAL, "only 3");
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(what_has_no_such_derivatives_is_refused_with_the_reason)
{
    ps_ode_t *extended, *ode = model_of("param k = 1, T = 2; y' = where(t < T, k, 0)", 1e-6, 1e-9);
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0), PS_EINVAL,
                 "no state");
    assert_ok(ps_ode_set_state(ode, 0, 1, &(double){1}));
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 2, NULL, 0, NULL, 0), PS_EINVAL,
                 "may jump");
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 3, NULL, 0, NULL, 0), PS_EINVAL,
                 "only 2");
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 0, NULL, 0, NULL, 0), PS_EINVAL,
                 "neither");
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 2, (size_t[]){0, 0}, 0, NULL, 0),
                 PS_EINVAL, "twice");
    assert_ok(ps_ode_set_nonnegative(ode, 1, &(size_t){0}));
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0), PS_EINVAL,
                 "at zero");
    assert_ok(ps_ode_set_diagonal_mass(ode, 1, &(double){0}));
    assert_fails(ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0), PS_EINVAL, "DAE");
    ck_assert_ptr_null(extended);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(exact_sensitivities, 12, logistic_growth_has_its_exact_derivatives_at_every_output)
REGISTER_LOOPS(stiff_sensitivities, 6, stiff_kinetics_match_differences_of_solutions)
REGISTER_LOOPS(sensitivity_methods, 2, a_long_chain_has_its_transition_matrix,
               a_tank_may_start_empty)
REGISTER_TESTS(sensitivity_settings, events_breaks_and_a_diagonal_mass_carry_over,
               index_beyond_the_callbacks_parameters_is_refused,
               what_has_no_such_derivatives_is_refused_with_the_reason)
