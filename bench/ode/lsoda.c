/* The compiled LSODA inside numbalsoda.  Its one entry point takes no Jacobian and allocates its
 * work space in every call, so it is timed with both handicaps. */
#include "solver.h"

#include <stdlib.h>
#include <string.h>

void lsoda_wrapper(problem_fn rhs, int n, double *start, void *user, int time_count, double *times,
                   double *states, double rtol, double atol, int step_limit, int *success);

struct solver {
    const problem_t *problem;
    double rtol;
    double states[]; /* at the start and at the end */
};

solver_t *solver_create(const problem_t *problem, int variant, double rtol)
{
    (void)variant;
    solver_t *solver = malloc(sizeof *solver + 2 * problem->n * sizeof(double));
    if (solver) {
        solver->problem = problem;
        solver->rtol = rtol;
    }
    return solver;
}

bool solver_run(solver_t *solver, double from, double to, double *y)
{
    const problem_t *problem = solver->problem;
    double times[2] = {from, to};
    int success = 0;
    lsoda_wrapper(problem->rhs, problem->n, y, (void *)problem, 2, times, solver->states,
                  solver->rtol, problem->scale * solver->rtol, SOLVER_STEP_LIMIT, &success);
    memcpy(y, solver->states + problem->n, problem->n * sizeof *y);
    return success == 1;
}

void solver_destroy(solver_t *solver)
{
    free(solver);
}
