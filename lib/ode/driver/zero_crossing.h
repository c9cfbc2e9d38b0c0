/* Steps that carry a component through a zero which the solution cannot pass. */
#ifndef PSI_ODE_DRIVER_ZERO_CROSSING_H
#define PSI_ODE_DRIVER_ZERO_CROSSING_H

#include "ode/methods/stepper.h"

/* Take the sign of this value as the one that a component belongs to. */
static inline double psi_sign_of(double value)
{
    return value < 0 ? -1 : 1;
}

/* Reject the attempt if it is such a step.  This may move the state, by less than its tolerance. */
ps_status_t psi_check_zero_crossings(psi_integrator_t *integrator, psi_attempt_t *attempt);

#endif
