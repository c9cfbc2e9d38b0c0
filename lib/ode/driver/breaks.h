/* The times at which f may jump. */
#ifndef PSI_ODE_DRIVER_BREAKS_H
#define PSI_ODE_DRIVER_BREAKS_H

#include "ode/integrator.h"

/* Keep the callbacks strictly between the breaks on either side of the next step.  Returns the
 * break ahead, which is infinite if there is none. */
double psi_enter_interval(psi_integrator_t *integrator, double direction);

#endif
