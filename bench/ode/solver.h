/* What the benchmark needs of an ODE solver.  Each solver's file is linked with driver.c into a
 * library of its own. */
#ifndef BENCH_ODE_SOLVER_H
#define BENCH_ODE_SOLVER_H

#include "ode/problems.h"

/* No solver comes near this in a run that works. */
enum {
    SOLVER_STEP_LIMIT = 200000
};

typedef struct solver solver_t;

/* Sets up for the problem with atol = S rtol.  The file says what `variant` chooses.  NULL on
 * failure.  No solver is timed for this part. */
solver_t *solver_create(const problem_t *problem, int variant, double rtol);

/* Forgets any earlier run, and takes y from one time to another. */
bool solver_run(solver_t *solver, double from, double to, double *y);

void solver_destroy(solver_t *solver);

/* Solves from the initial state up to `end`, again and again, and leaves the result in y. */
bool solve_repeatedly(solver_t *solver, const problem_t *problem, double end, size_t repeats,
                      double *y);

#endif
