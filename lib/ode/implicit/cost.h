/* What direct solves would cost, so that the automatic choice can weigh them. */
#ifndef PSI_ODE_IMPLICIT_COST_H
#define PSI_ODE_IMPLICIT_COST_H

#include "ode/integrator.h"

/* In evaluations of f, each with the vector arithmetic of an explicit stage. */
typedef struct {
    double set_up; /* a Jacobian and its real factors */
    double step;   /* of BDF, with its share of those */
} psi_direct_cost_t;

/* The layout of the direct solver. */
psi_layout_t psi_chosen_solver(const psi_problem_t *problem);

/* Roughly how many explicit steps cost as much as an implicit one. */
double psi_implicit_cost(const psi_problem_t *problem);

static inline bool psi_factors_are_costly(const psi_problem_t *problem)
{
    return psi_implicit_cost(problem) > 10;
}

/* Whether the automatic choices include the methods that need no matrix. */
bool psi_may_avoid_matrix(const psi_problem_t *problem);

/* Whether they are the only implicit ones. */
bool psi_must_avoid_matrix(const psi_problem_t *problem);

/* From the size alone.  It takes a sparse pattern for that of a mesh in two dimensions. */
psi_direct_cost_t psi_guess_direct_cost(const psi_problem_t *problem);

/* From the true fill.  The first call orders a sparse pattern, at about the cost below. */
ps_status_t psi_find_direct_cost(psi_integrator_t *integrator, psi_direct_cost_t *cost);
double psi_cost_of_ordering(const psi_problem_t *problem);

#endif
