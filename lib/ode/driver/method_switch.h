/* The automatic choice of method and order. */
#ifndef PSI_ODE_DRIVER_METHOD_SWITCH_H
#define PSI_ODE_DRIVER_METHOD_SWITCH_H

#include "ode/methods/registry.h"

ps_ode_method_t psi_first_method(const psi_problem_t *problem);

/* These may change the method and the length of the next step, once that has been proposed. */
void psi_review_accepted(psi_integrator_t *integrator, const psi_attempt_t *attempt);
void psi_review_rejected(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                         ps_status_t cause);

/* As a last resort, leave an explicit method for an implicit one.  False if that is not possible.
 */
bool psi_try_implicit(psi_integrator_t *integrator, const psi_attempt_t *failed);

#endif
