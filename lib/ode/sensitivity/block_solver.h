/* The linear systems of an extended problem, from the factors of the original one. */
#ifndef PSI_ODE_SENSITIVITY_BLOCK_SOLVER_H
#define PSI_ODE_SENSITIVITY_BLOCK_SOLVER_H

#include "ode/integrator.h"

ps_status_t psi_create_block_solver(psi_linear_solver_t **solver,
                                    const psi_integrator_t *integrator, bool is_complex);

#endif
