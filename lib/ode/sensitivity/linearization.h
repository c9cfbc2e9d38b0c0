/* The exact variational equations of a formula. */
#ifndef PSI_ODE_SENSITIVITY_LINEARIZATION_H
#define PSI_ODE_SENSITIVITY_LINEARIZATION_H

#include "ode/sensitivity/sensitivity.h"

/* Refuse a formula whose f may jump at a time that depends on the m quantities. */
ps_status_t psi_check_continuity(const psi_sensitivity_t *sensitivity);

/* Compile the programs, and allocate the scratch space. */
ps_status_t psi_linearize(psi_sensitivity_t *sensitivity);

int psi_linearized_rhs(double t, const double *state, double *result, void *user);

/* Add the derivative of J S + df/dq by y, times `direction`, to the n m values of `result`. */
void psi_add_coupling(psi_sensitivity_t *sensitivity, double t, const double *state,
                      const double *direction, double *result);

#endif
