/* The linear systems (s M - J) x = r of the implicit methods. */
#ifndef PSI_ODE_IMPLICIT_LINEAR_SYSTEM_H
#define PSI_ODE_IMPLICIT_LINEAR_SYSTEM_H

#include "ode/integrator.h"

psi_layout_t psi_chosen_solver(const psi_problem_t *problem);

/* Roughly how many explicit steps cost as much as an implicit one. */
double psi_implicit_cost(const psi_problem_t *problem);

static inline bool psi_factors_are_costly(const psi_problem_t *problem)
{
    return psi_implicit_cost(problem) > 10;
}

/* Allocate the Jacobian and the factors, unless they are there.  A failure leaves neither. */
ps_status_t psi_set_up_system(psi_integrator_t *integrator);
void psi_free_system(psi_system_t *system);

/* Have the Jacobian at the anchor, after moving that to the state if it is no longer good. */
ps_status_t psi_update_jacobian(psi_integrator_t *integrator);

/* Factors 0 are real, and the others complex.  Nothing is done if they hold this shift already. */
static inline ps_status_t psi_factorize_system(psi_integrator_t *integrator, size_t index,
                                               psi_complex_t shift)
{
    psi_system_t *system = &integrator->system;
    psi_complex_t *held = &system->shifts[index];
    if (held->real == shift.real && held->imaginary == shift.imaginary)
        return PS_OK;
    integrator->counters[PS_ODE_FACTORIZATIONS]++;
    held->real = 0;
    PSI_TRY(psi_factorize(system->factors[index], shift));
    *held = shift;
    return PS_OK;
}

void psi_solve_second_order(psi_integrator_t *integrator, size_t index, psi_planes_t x);

static inline void psi_solve_system(psi_integrator_t *integrator, size_t index, psi_planes_t x)
{
    if (integrator->problem->force)
        psi_solve_second_order(integrator, index, x);
    else
        psi_solve(integrator->system.factors[index], x);
}

#endif
