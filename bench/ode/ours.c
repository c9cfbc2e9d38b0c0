/* libphyssim with its default method.  It is told the Jacobian and its layout, and nothing else.
 * Variant 1 is not even told those. */
#include "solver.h"

#include <physsim/ode.h>
#include <stdlib.h>

struct solver {
    ps_ode_t *ode;
};

static bool set_pattern(ps_ode_t *ode, const problem_t *problem)
{
    size_t *row_starts = malloc((problem->n + 1 + problem->nonzeros) * sizeof *row_starts);
    if (!row_starts)
        return false;
    size_t *columns = row_starts + problem->n + 1;
    problem->pattern(row_starts, columns);
    const ps_status_t status =
        ps_ode_set_sparse(ode, problem->n, row_starts, problem->nonzeros, columns);
    free(row_starts);
    return status == PS_OK;
}

static bool set_layout(ps_ode_t *ode, const problem_t *problem)
{
    if (problem->layout == PROBLEM_BANDED)
        return ps_ode_set_banded(ode, problem->lower, problem->upper) == PS_OK;
    return problem->layout == PROBLEM_DENSE || set_pattern(ode, problem);
}

solver_t *solver_create(const problem_t *problem, int variant, double rtol)
{
    solver_t *solver = malloc(sizeof *solver);
    if (!solver)
        return NULL;
    if (ps_ode_create(&solver->ode, problem->n, problem->rhs, (void *)problem) == PS_OK &&
        (variant == 1 || (set_layout(solver->ode, problem) &&
                          ps_ode_set_jacobian(solver->ode, problem->jacobian) == PS_OK)) &&
        ps_ode_set_tolerances(solver->ode, rtol, problem->scale * rtol) == PS_OK &&
        ps_ode_set_step_limit(solver->ode, SOLVER_STEP_LIMIT) == PS_OK)
        return solver;
    solver_destroy(solver);
    return NULL;
}

bool solver_run(solver_t *solver, double from, double to, double *y)
{
    const size_t n = ps_ode_size(solver->ode);
    return ps_ode_set_state(solver->ode, from, n, y) == PS_OK &&
           ps_ode_advance(solver->ode, to) == PS_OK && ps_ode_get_state(solver->ode, n, y) == PS_OK;
}

void solver_destroy(solver_t *solver)
{
    ps_ode_destroy(solver->ode);
    free(solver);
}
