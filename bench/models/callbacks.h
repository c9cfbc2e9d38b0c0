/* What Python calls of the swept systems. */
#ifndef BENCH_MODELS_CALLBACKS_H
#define BENCH_MODELS_CALLBACKS_H

#include <physsim/ode.h>

int lorenz(double t, const double *y, double *dydt, void *user);
int lorenz_jacobian(double t, const double *y, double *dfdy, void *user);
int robertson(double t, const double *y, double *dydt, void *user);
int robertson_jacobian(double t, const double *y, double *dfdy, void *user);
int van_der_pol(double t, const double *y, double *dydt, void *user);
int van_der_pol_jacobian(double t, const double *y, double *dfdy, void *user);
ps_ode_t *callbacks_create(size_t n, ps_ode_rhs_fn rhs, ps_ode_jacobian_fn jacobian);

#endif
