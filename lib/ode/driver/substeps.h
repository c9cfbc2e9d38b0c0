/* Crossing a jump or a transient that is shorter than the rounding of the time. */
#ifndef PSI_ODE_DRIVER_SUBSTEPS_H
#define PSI_ODE_DRIVER_SUBSTEPS_H

#include "ode/methods/stepper.h"

/* Make good an attempt of the shortest length that has failed.  If that cannot be done, the status
 * is one of those of equations.h.  Either way the history is lost, and the state is kept. */
ps_status_t psi_take_substeps(psi_integrator_t *integrator, psi_attempt_t *attempt);

#endif
