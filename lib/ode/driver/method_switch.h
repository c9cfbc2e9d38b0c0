/* The automatic choice of method and order. */
#ifndef PSI_ODE_DRIVER_METHOD_SWITCH_H
#define PSI_ODE_DRIVER_METHOD_SWITCH_H

#include "ode/methods/registry.h"

void psi_choose_first_method(psi_integrator_t *integrator);

/* These may change the method and the length of the next step, once that has been proposed.
 * `end` is that of the run. */
ps_status_t psi_review_accepted(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                double end);
void psi_review_rejected(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                         ps_status_t cause);

/* As a last resort, leave an explicit method for an implicit one.  False if that is not possible.
 */
bool psi_try_implicit(psi_integrator_t *integrator, const psi_attempt_t *failed);

#endif
