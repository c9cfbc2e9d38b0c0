/* Each allocation of formulas, models, lanes and sensitivities fails in turn. */
#include "formula/expression.h"
#include "host/scenarios.h"
#include "support/support.h"

#include <stdlib.h>

static ps_status_t expression_scenario(void)
{
    psi_expression_t *expression;
    psi_given_names_t given = {1, (const char *[]){"x"}, 1, (const char *[]){"a"}, &(double){2}};
    PSI_TRY(psi_create_expression(&expression, "r < 1; r = s*a; s = x^2", &given));
    psi_destroy_expression(expression);
    return PS_OK;
}

static int decay(size_t lanes, const double *t, const double *y, const double *k, double *dydt,
                 void *user)
{
    (void)t, (void)user;
    for (size_t lane = 0; lane < lanes; lane++)
        dydt[lane] = -k[lane] * y[lane];
    return 0;
}

static int decay_jacobian(size_t lanes, const double *t, const double *y, const double *k,
                          double *dfdy, void *user)
{
    (void)t, (void)y, (void)user;
    for (size_t lane = 0; lane < lanes; lane++)
        dfdy[lane] = -k[lane];
    return 0;
}

static ps_status_t sweep(ps_ode_t *ode)
{
    return ps_ode_sweep_parameters(ode, 0, 2, (double[]){1, 1}, (double[]){1, 1e6}, 1, &(double){1},
                                   (double[2]){0}, NULL, (ps_status_t[2]){0});
}

static ps_status_t use_model(ps_ode_t *ode, bool is_formula)
{
    PSI_TRY(sweep(ode));
    if (is_formula)
        PSI_TRY(ps_ode_add_formula_event(ode, "y < k", PS_ODE_EITHER, 0));
    PSI_TRY(ps_ode_set_banded(ode, 0, 0));
    PSI_TRY(ps_ode_set_diagonal_mass(ode, 1, &(double){2}));
    PSI_TRY(ps_ode_set_method(ode, PS_ODE_RADAU5));
    PSI_TRY(sweep(ode));
    PSI_TRY(ps_ode_set_state(ode, 0, 1, &(double){1}));
    ps_ode_t *extended;
    PSI_TRY(ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 1));
    ps_status_t status = ps_ode_advance(extended, 1);
    ps_ode_destroy(extended);
    return status;
}

static ps_status_t formula_scenario(void)
{
    ps_ode_t *ode;
    PSI_TRY(ps_ode_create_formula(&ode, "param k = 1; y' = sin(t) - k*y"));
    ps_status_t status = use_model(ode, true);
    ps_ode_destroy(ode);
    return status;
}

static ps_status_t batch_scenario(void)
{
    ps_ode_t *ode;
    PSI_TRY(ps_ode_create_batch(&ode, 1, 1, decay, decay_jacobian, NULL));
    ps_status_t status = use_model(ode, false);
    ps_ode_destroy(ode);
    return status;
}

START_TEST(each_failure_in_a_model_is_reported_and_leaks_nothing)
{
    if (_i == 0)
        setenv("PHYSSIM_JIT", "0", 1);
    fail_each_request(_i < 2 ? formula_scenario : _i == 2 ? batch_scenario : expression_scenario);
}
END_TEST

REGISTER_LOOPS(slow_model_allocation, 4, each_failure_in_a_model_is_reported_and_leaks_nothing)
