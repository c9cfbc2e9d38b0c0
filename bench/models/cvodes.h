/* What Python calls of CVODES. */
#ifndef BENCH_MODELS_CVODES_H
#define BENCH_MODELS_CVODES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct solver solver_t;

void gradients_destroy(solver_t *solver);
solver_t *gradients_create(bool staggered, double rtol, double atol);
bool gradients_solve(solver_t *solver, const double *start, double end, size_t repeats,
                     double *result);

#endif
