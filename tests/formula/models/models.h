/* Models that several topics use. */
#ifndef TESTS_FORMULA_MODELS_H
#define TESTS_FORMULA_MODELS_H

#include "support/support.h"

#include <stdbool.h>

extern const char robertson_text[];

/* From (1, 0, 0) with the default rates; see tests/ode/reference.tsv. */
extern const double robertson_at_40[3];

ps_ode_t *model_of(const char *text, double relative, double absolute);

/* The same as a ps_ode_batch_fn, with its Jacobian. */
int robertson_batch(size_t lanes, const double *t, const double *y, const double *k, double *dydt,
                    void *user);
int robertson_batch_jacobian(size_t lanes, const double *t, const double *y, const double *k,
                             double *dfdy, void *user);

/* Replace y, the state at t = 0, by that at `end`. */
void solve_to(ps_ode_t *ode, double end, double *y);

uint64_t count_of(const ps_ode_t *ode, ps_ode_counter_t counter);

#endif
