/* Naming the reason why a run cannot go on.  Each gives the status and sets the message. */
#ifndef PSI_ODE_DRIVER_DIAGNOSE_H
#define PSI_ODE_DRIVER_DIAGNOSE_H

#include "ode/integrator.h"

/* Evaluating the derivative at the state gave `status`, or a value that is not finite. */
ps_status_t psi_explain_start(const psi_integrator_t *integrator, ps_status_t status);

/* An adaptive step of this length failed and cannot be shortened to any purpose.  `cause` is one of
 * the statuses of equations.h, or PS_OK if the error was too large. */
ps_status_t psi_explain_adaptive(const psi_integrator_t *integrator, ps_status_t cause,
                                 double step);

ps_status_t psi_explain_fixed(const psi_integrator_t *integrator, ps_status_t cause);
ps_status_t psi_explain_singular(const psi_integrator_t *integrator);
ps_status_t psi_explain_step_limit(const psi_integrator_t *integrator);

/* PS_ETOLERANCE if some component's tolerance is below its rounding. */
ps_status_t psi_check_rounding(const psi_integrator_t *integrator);

/* Whether the state or its derivative is close to the largest double. */
bool psi_nears_overflow(const psi_integrator_t *integrator);

#endif
