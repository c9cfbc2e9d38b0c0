/* Consistent values for a system whose mass matrix may be singular. */
#ifndef PSI_ODE_DRIVER_DAE_INITIAL_H
#define PSI_ODE_DRIVER_DAE_INITIAL_H

#include "ode/integrator.h"

/* PS_ESINGULAR if the index is above 1 at the state.  It needs the derivative. */
ps_status_t psi_check_index(psi_integrator_t *integrator);

/* Move the state, keeping M y, until f is in the range of M.  A failure leaves it as it was. */
ps_status_t psi_make_consistent(psi_integrator_t *integrator);

#endif
