/* Choosing by cost, for a system that may do without a matrix. */
#ifndef PSI_ODE_DRIVER_LARGE_SYSTEMS_H
#define PSI_ODE_DRIVER_LARGE_SYSTEMS_H

#include "ode/methods/stepper.h"

typedef enum {
    PSI_STAY,
    PSI_GO_EXPLICIT,
    PSI_GO_CHEBYSHEV,
    PSI_GO_KRYLOV,     /* BDF without a matrix */
    PSI_GO_DIRECT,     /* BDF with one */
    PSI_GO_OSCILLATORY /* Radau, since BDF is not stable near the imaginary axis */
} psi_verdict_t;

/* Whether RKC is cheaper than BDF at this tolerance. */
bool psi_prefers_chebyshev(const psi_problem_t *problem);

/* An explicit method is held back by stability.  Look at the spectrum for a way out. */
ps_status_t psi_judge_stiffness(psi_integrator_t *integrator, psi_verdict_t *verdict);

/* Add up the cost of a step without a matrix, in a run to `end`, and weigh it against the other
 * ways.  An explicit step counts only if it `is_stiff`. */
ps_status_t psi_judge_step(psi_integrator_t *integrator, bool is_stiff, double end,
                           psi_verdict_t *verdict);

#endif
