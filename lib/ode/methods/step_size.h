/* The length of adaptive steps. */
#ifndef PSI_ODE_METHODS_STEP_SIZE_H
#define PSI_ODE_METHODS_STEP_SIZE_H

#include "ode/methods/stepper.h"

#include <math.h>

/* A few roundings of the time, and never so little that its reciprocal overflows. */
static inline double psi_shortest_step(double time)
{
    return 4 * DBL_EPSILON * fabs(time) + 0x1p-960;
}

/* Set history.step.  It needs the derivative, and history.direction. */
ps_status_t psi_choose_first_step(psi_integrator_t *integrator, double end);

/* Give the attempt the error that makes the next one about this share of its length. */
static inline void psi_reject_attempt(psi_attempt_t *attempt, double share)
{
    attempt->error = pow(fmax(share, 0.01), -2 * attempt->error_order);
}

/* The control of the one-step methods. */
extern const psi_step_control_t psi_predictive_control;

#endif
