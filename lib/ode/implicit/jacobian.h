/* Filling the Jacobian, from the user or by differences. */
#ifndef PSI_ODE_IMPLICIT_JACOBIAN_H
#define PSI_ODE_IMPLICIT_JACOBIAN_H

#include "ode/integrator.h"

/* Check the limits, and allocate room for its values. */
ps_status_t psi_allocate_jacobian(const psi_problem_t *problem, double **values);

/* The values that the user gives, by callback or as constants. */
ps_status_t psi_call_jacobian(const psi_integrator_t *integrator, double t, const double *y,
                              double *values);

/* Fill the system's Jacobian, which drops its factors.  `f` is f(t, y), or NULL if not known. */
ps_status_t psi_evaluate_jacobian(psi_integrator_t *integrator, double t, const double *y,
                                  const double *f);

/* Whether some entry is NaN or Inf.  If so, give its place. */
bool psi_find_bad_entry(const psi_problem_t *problem, const double *values, size_t *row,
                        size_t *column);

#endif
