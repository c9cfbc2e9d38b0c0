/* Finding the next good step, which is left in the integrator's trial members. */
#ifndef PSI_ODE_DRIVER_STEP_H
#define PSI_ODE_DRIVER_STEP_H

#include "ode/driver/integration.h"
#include "ode/methods/stepper.h"

/* Evaluate the derivative at the state, or say why it cannot be used. */
ps_status_t psi_find_derivative(psi_integrator_t *integrator);

/* Whether a run that has got to this time and level has no step left to take. */
bool psi_is_over(const psi_integrator_t *integrator, const psi_integration_t *run, double time,
                 int64_t level);

ps_status_t psi_find_adaptive_step(psi_integrator_t *integrator, psi_integration_t *run,
                                   psi_attempt_t *attempt);
ps_status_t psi_find_fixed_step(psi_integrator_t *integrator, psi_integration_t *run,
                                psi_attempt_t *attempt);

/* How far from a level a time may be, and still count as that level. */
double psi_level_slack(const psi_problem_t *problem, double time);

#endif
