/* Random models of the kinds that people solve every day, for the tests and the benchmark.  Each
 * ends where its solution is not sensitive, so that a large error there is the solver's fault. */
#ifndef TESTS_ODE_CORPUS_MODELS_H
#define TESTS_ODE_CORPUS_MODELS_H

#include "ode/problems.h"

enum {
    MODEL_FAMILIES = 11,
    MODEL_MAX_SIZE = 8,
    MODEL_MAX_PARAMETERS = 60
};

typedef struct model {
    problem_t problem; /* named after the family, with an exact Jacobian and one end */
    double start[MODEL_MAX_SIZE], parameters[MODEL_MAX_PARAMETERS];
    void (*rates)(double t, const double _Complex *y, const double *p, double _Complex *dydt);
} model_t;

/* Model `number` is of family number % MODEL_FAMILIES.  It points into itself.  The caller frees
 * it; NULL if memory has run out. */
model_t *model_create(size_t number);

/* Whether a final state is out by more than 1000 times the relative tolerance, or by a tenth.  The
 * error of component i is taken relative to |start_i| + |reference_i| + S. */
bool model_is_wrong(const model_t *model, double tolerance, const double *reference,
                    const double *y);

#endif
