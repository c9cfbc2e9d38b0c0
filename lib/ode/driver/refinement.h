/* A better interpolant for an explicit step, where the method's own is not good enough. */
#ifndef PSI_ODE_DRIVER_REFINEMENT_H
#define PSI_ODE_DRIVER_REFINEMENT_H

#include "ode/methods/stepper.h"

/* Check the trial interpolant, and replace it if need be.  The step itself is not changed. */
ps_status_t psi_refine_interpolant(psi_integrator_t *integrator, const psi_attempt_t *attempt);

#endif
