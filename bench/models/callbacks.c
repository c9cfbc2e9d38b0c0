/* The swept systems as C callbacks.  `user` points to the member's parameter. */
#include "callbacks.h"

int lorenz(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    dydt[0] = 10 * (y[1] - y[0]);
    dydt[1] = y[0] * (*(const double *)user - y[2]) - y[1];
    dydt[2] = y[0] * y[1] - 8.0 / 3 * y[2];
    return 0;
}

int lorenz_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t;
    const double rows[] = {-10,  10,   0,       *(const double *)user - y[2], -1, -y[0],
                           y[1], y[0], -8.0 / 3};
    for (int k = 0; k < 9; k++)
        dfdy[k] = rows[k];
    return 0;
}

int robertson(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    const double conversion = *(const double *)user * y[0] - 1e4 * y[1] * y[2];
    const double production = 3e7 * y[1] * y[1];
    dydt[0] = -conversion;
    dydt[1] = conversion - production;
    dydt[2] = production;
    return 0;
}

int robertson_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t;
    dfdy[0] = -*(const double *)user;
    dfdy[1] = 1e4 * y[2];
    dfdy[2] = 1e4 * y[1];
    dfdy[7] = 6e7 * y[1];
    for (int j = 0; j < 3; j++)
        dfdy[3 + j] = -dfdy[j] - dfdy[6 + j];
    return 0;
}

int van_der_pol(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    dydt[0] = y[1];
    dydt[1] = *(const double *)user * ((1 - y[0] * y[0]) * y[1] - y[0]);
    return 0;
}

int van_der_pol_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t;
    const double mu = *(const double *)user;
    dfdy[1] = 1;
    dfdy[2] = -mu * (2 * y[0] * y[1] + 1);
    dfdy[3] = mu * (1 - y[0] * y[0]);
    return 0;
}

/* A solver that knows as much as one from text does.  NULL on failure. */
ps_ode_t *callbacks_create(size_t n, ps_ode_rhs_fn rhs, ps_ode_jacobian_fn jacobian)
{
    ps_ode_t *ode;
    ps_ode_create(&ode, n, rhs, NULL);
    ps_ode_set_jacobian(ode, jacobian);
    ps_ode_set_autonomous(ode, 1);
    return ode;
}
