/* Steps that carry a component through a value which the solution cannot pass: an amount through
 * 0, or a fraction through 1. */
#ifndef PSI_ODE_DRIVER_BARRIERS_H
#define PSI_ODE_DRIVER_BARRIERS_H

#include "ode/methods/stepper.h"

/* How many of those two levels a value is above. */
static inline unsigned char psi_range_of(double value)
{
    return (value >= 0) + (value > 1);
}

/* Reject the attempt if it is such a step.  This may move the state, by less than its tolerance. */
ps_status_t psi_check_barriers(psi_integrator_t *integrator, psi_attempt_t *attempt);

#endif
