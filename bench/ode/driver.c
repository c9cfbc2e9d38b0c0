/* The timed loop, which is the same for every solver. */
#include "solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool solve(solver_t *solver, const problem_t *problem, double end, double *y)
{
    const double jump = problem->break_time;
    if (jump > 0 && !solver_run(solver, 0, nextafter(jump, 0), y))
        return false;
    return solver_run(solver, jump, end, y);
}

bool solve_repeatedly(solver_t *solver, const problem_t *problem, double end, size_t repeats,
                      double *y)
{
    double *start = malloc(problem->n * sizeof *start);
    bool solved = start != NULL;
    if (solved)
        problem_start(problem, start);
    for (size_t i = 0; solved && i < repeats; i++) {
        memcpy(y, start, problem->n * sizeof *y);
        solved = solve(solver, problem, end, y);
    }
    free(start);
    return solved;
}
