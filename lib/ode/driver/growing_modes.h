/* Implicit steps that damp what should grow. */
#ifndef PSI_ODE_DRIVER_GROWING_MODES_H
#define PSI_ODE_DRIVER_GROWING_MODES_H

#include "ode/methods/stepper.h"

/* Reject the attempt, which has used direct solves, if it is such a step. */
ps_status_t psi_check_growing_modes(psi_integrator_t *integrator, psi_attempt_t *attempt);

#endif
