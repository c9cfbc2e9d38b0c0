/* Implicit steps that hold a component in place by a stiffness which has gone. */
#ifndef PSI_ODE_IMPLICIT_LOST_STIFFNESS_H
#define PSI_ODE_IMPLICIT_LOST_STIFFNESS_H

#include "ode/methods/stepper.h"

/* Reject the attempt, which has used direct solves, if it is such a step. */
ps_status_t psi_check_lost_stiffness(psi_integrator_t *integrator, psi_attempt_t *attempt);

#endif
