/* A little work through every path of the ODE solver that allocates or starts threads. */
#include "host/scenarios.h"

static const size_t row_starts[] = {0, 1, 3}, columns[] = {1, 0, 1};

static int spring(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -y[0] - 0.1 * y[1];
    return 0;
}

static double position(double t, const double *y, void *user)
{
    (void)t, (void)user;
    return y[0];
}

static ps_status_t run_on(ps_ode_t *ode, double span)
{
    return ps_ode_advance(ode, ps_ode_time(ode) + span);
}

static ps_status_t use_layouts(ps_ode_t *ode)
{
    PSI_TRY(ps_ode_set_method(ode, PS_ODE_RADAU5));
    PSI_TRY(ps_ode_set_banded(ode, 1, 1));
    PSI_TRY(run_on(ode, 1));
    PSI_TRY(ps_ode_set_linear_solver(ode, ps_has_feature("klu") ? PS_ODE_SOLVER_SPARSE
                                                                : PS_ODE_SOLVER_DENSE));
    PSI_TRY(ps_ode_set_sparse(ode, 2, row_starts, 3, columns));
    PSI_TRY(run_on(ode, 1));
    PSI_TRY(ps_ode_set_sparse(ode, 2, (size_t[]){0, 1, 2}, 2, columns));
    PSI_TRY(run_on(ode, 1));
    PSI_TRY(ps_ode_set_dense(ode));
    PSI_TRY(ps_ode_set_constant_jacobian(ode, 4, (double[]){0, 1, -1, -0.1}));
    return ps_ode_check_jacobian(ode, 1e-4, NULL, NULL, NULL);
}

static ps_status_t use_masses(ps_ode_t *ode)
{
    PSI_TRY(ps_ode_set_sparse_mass(ode, 2, row_starts, 3, columns, (double[]){1, 1, 1}));
    PSI_TRY(ps_ode_set_method(ode, PS_ODE_TSIT5));
    PSI_TRY(run_on(ode, 0.1));
    PSI_TRY(ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 0}));
    PSI_TRY(ps_ode_set_index(ode, 2, (size_t[]){1, 2}));
    PSI_TRY(ps_ode_set_index(ode, 0, NULL));
    PSI_TRY(ps_ode_set_breaks(ode, 1, (double[]){0.5}));
    PSI_TRY(ps_ode_set_method(ode, PS_ODE_RODAS5P));
    PSI_TRY(run_on(ode, 0.1));
    PSI_TRY(ps_ode_set_nonnegative(ode, 1, columns));
    PSI_TRY(ps_ode_set_nonnegative(ode, 0, NULL));
    return ps_ode_set_mass(ode, 2, (double[]){1, 0, 0, 1});
}

enum {
    CROWD = 60
};

static int crowd(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    for (size_t i = 0; i < CROWD; i++)
        dydt[i] = -y[i];
    return 0;
}

/* A full matrix has enough fill for the sparse solver's supernodes. */
static ps_status_t use_sparse_factors(ps_ode_t *ode)
{
    PSI_TRY(ps_ode_set_linear_solver(ode, PS_ODE_SOLVER_SPARSE));
    PSI_TRY(ps_ode_set_method(ode, PS_ODE_LINEARIZED_EULER));
    PSI_TRY(ps_ode_set_fixed_step(ode, 1));
    PSI_TRY(ps_ode_set_state(ode, 0, CROWD, (double[CROWD]){1}));
    PSI_TRY(run_on(ode, 1));

    /* With J = I + a cyclic shift, I / h - J has no diagonal, and has to be pivoted. */
    static double jacobian[CROWD][CROWD];
    for (size_t i = 0; i < CROWD; i++)
        jacobian[i][i] = jacobian[i][(i + 1) % CROWD] = 1;
    PSI_TRY(ps_ode_set_constant_jacobian(ode, (size_t)CROWD * CROWD, jacobian[0]));
    return run_on(ode, 1);
}

static ps_status_t use_everything(ps_ode_t *ode)
{
    const double starts[] = {1, 0, 0, 1};
    double states[4];
    ps_status_t statuses[2];
    unsigned char checkpoint[4096];
    size_t size;
    PSI_TRY(ps_ode_set_state(ode, 0, 2, starts));
    for (int event = 0; event < 3; event++)
        PSI_TRY(ps_ode_add_event(ode, position, NULL, PS_ODE_EITHER, 0));
    PSI_TRY(run_on(ode, 10));
    PSI_TRY(ps_ode_save(ode, sizeof checkpoint, checkpoint, &size));
    PSI_TRY(ps_ode_restore(ode, size, checkpoint));
    PSI_TRY(use_layouts(ode));
    PSI_TRY(use_masses(ode));
    PSI_TRY(ps_ode_set_threads(ode, 2));
    return ps_ode_sweep(ode, 0, 2, starts, NULL, 1, (double[]){2}, states, NULL, statuses);
}

ps_status_t ode_scenario(void)
{
    ps_ode_t *ode;
    PSI_TRY(ps_ode_create(&ode, 2, spring, NULL));
    ps_status_t status = use_everything(ode);
    ps_ode_destroy(ode);
    if (status != PS_OK || !ps_has_feature("klu"))
        return status;
    PSI_TRY(ps_ode_create(&ode, CROWD, crowd, NULL));
    status = use_sparse_factors(ode);
    ps_ode_destroy(ode);
    return status;
}
