/* What Python calls of models from text. */
#ifndef BENCH_MODELS_FORMULA_H
#define BENCH_MODELS_FORMULA_H

#include <physsim/ode_model.h>
#include <stdbool.h>

ps_ode_t *model_create(const char *text, double rtol, double atol, const double *start,
                       bool gradients);
bool model_solve(ps_ode_t *ode, const double *start, double end, size_t repeats, double *y);
void model_destroy(ps_ode_t *ode);

#endif
