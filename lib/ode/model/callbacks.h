/* A model as the solver's callbacks, whose `user` is an instance. */
#ifndef PSI_ODE_MODEL_CALLBACKS_H
#define PSI_ODE_MODEL_CALLBACKS_H

#include "ode/model/model.h"

int psi_formula_rhs(double t, const double *y, double *dydt, void *user);
int psi_batch_rhs(double t, const double *y, double *dydt, void *user);
int psi_model_jacobian(double t, const double *y, double *dfdy, void *user);
int psi_formula_time_derivative(double t, const double *y, double *dfdt, void *user);

/* This one's `user` is a psi_formula_event_t. */
double psi_formula_event(double t, const double *y, void *user);

#endif
