/* The linear systems (s M - J) x = r of the implicit methods. */
#ifndef PSI_ODE_IMPLICIT_LINEAR_SYSTEM_H
#define PSI_ODE_IMPLICIT_LINEAR_SYSTEM_H

#include "ode/implicit/cost.h"

/* Allocate the Jacobian and so many solvers, unless they are there.  A failure leaves none. */
ps_status_t psi_allocate_system(psi_integrator_t *integrator, size_t solvers);
void psi_free_system(psi_system_t *system);

/* Have the Jacobian at the Jacobian's state, after moving that to the state if it is no longer
 * good. */
ps_status_t psi_update_jacobian(psi_integrator_t *integrator);

/* The same for the user's preconditioner, which is set up with this shift. */
ps_status_t psi_update_preconditioner(psi_integrator_t *integrator, double shift);

/* Solver 0 is real, and the others complex.  Nothing is done if it has this shift already. */
static inline ps_status_t psi_set_up_shift(psi_integrator_t *integrator, size_t index,
                                           psi_complex_t shift)
{
    psi_system_t *system = &integrator->system;
    psi_complex_t *held = &system->shifts[index];
    if (held->real == shift.real && held->imaginary == shift.imaginary)
        return PS_OK;
    integrator->counters[PS_ODE_FACTORIZATIONS]++;
    held->real = 0;
    PSI_TRY(psi_set_up_solver(system->solvers[index], shift));
    *held = shift;
    return PS_OK;
}

ps_status_t psi_solve_second_order(psi_integrator_t *integrator, size_t index,
                                   psi_split_complex_t x);

/* Replace x by the solution. */
static inline ps_status_t psi_solve_system(psi_integrator_t *integrator, size_t index,
                                           psi_split_complex_t x)
{
    if (integrator->problem->force)
        return psi_solve_second_order(integrator, index, x);
    return psi_solve(integrator->system.solvers[index], x);
}

#endif
