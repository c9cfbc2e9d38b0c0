/* The list of methods, and what each setting of the method asks of the problem. */
#ifndef PSI_ODE_METHODS_REGISTRY_H
#define PSI_ODE_METHODS_REGISTRY_H

#include "ode/methods/stepper.h"

typedef struct {
    size_t vectors, state_size, solvers;
} psi_needs_t;

/* Fill the problem's table for this processor. */
void psi_list_steppers(psi_problem_t *problem);

/* The most that any method which may be chosen needs. */
psi_needs_t psi_method_needs(const psi_problem_t *problem);

/* PS_EINVAL if the method does not suit the other settings. */
ps_status_t psi_check_method(const psi_problem_t *problem);

/* Whether a run may ever use this method. */
bool psi_may_choose(const psi_problem_t *problem, ps_ode_method_t method);

/* Whether it may change between explicit and implicit methods. */
static inline bool psi_may_switch(const psi_problem_t *problem)
{
    return problem->method == PS_ODE_AUTOMATIC && !problem->may_be_algebraic;
}

#endif
