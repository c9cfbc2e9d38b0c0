/* The Jacobian by finite differences. */
#ifndef PSI_ODE_IMPLICIT_FINITE_DIFFERENCES_H
#define PSI_ODE_IMPLICIT_FINITE_DIFFERENCES_H

#include "ode/integrator.h"

/* Fill the system's values.  They depend on t and y alone.  `f` is f(t, y), or NULL if not known.
 */
ps_status_t psi_difference_jacobian(psi_integrator_t *integrator, double t, const double *y,
                                    const double *f);

/* |f_i| + sum_j |J_ij y_j|, which sets the rounding of equation i.  `f` may be NULL. */
double psi_size_of_terms(const psi_problem_t *problem, const double *values, const double *y,
                         const double *f, size_t i);

#endif
