/* A model, evaluated for PSI_LANES members at once.  Arrays are as in ps_ode_batch_fn. */
#ifndef PSI_ODE_ENSEMBLE_BATCH_H
#define PSI_ODE_ENSEMBLE_BATCH_H

#include "ode/model/model.h"

#include <string.h>

/* What the threads share.  Only a formula has the programs. */
typedef struct {
    const psi_ode_model_t *model;
    psi_program_t rhs, jacobian, time_derivative;
    psi_program_t series;     /* see series.h */
    psi_graph_t series_graph; /* the model's, with the series' nodes added */
} psi_batch_programs_t;

typedef struct {
    const psi_batch_programs_t *programs;
    const psi_graph_t *graph; /* of the frame */
    psi_frame_t frame;
    double *time; /* its place in the frame; NULL for callbacks */
    double *parameters, *entries;
    bool has_refused; /* a callback has not returned 0 */
} psi_batch_t;

/* Both may be freed whatever the status. */
ps_status_t psi_compile_batch(psi_batch_programs_t *programs, const psi_ode_model_t *model,
                              bool with_derivatives);
void psi_free_batch_programs(psi_batch_programs_t *programs);
ps_status_t psi_create_batch(psi_batch_t *batch, const psi_batch_programs_t *programs,
                             const psi_graph_t *graph);
void psi_free_batch(psi_batch_t *batch);

void psi_set_lane_parameters(psi_batch_t *batch, size_t lane, const double *values);

/* Only for a formula. */
static inline void psi_run_batch_program(psi_batch_t *batch, const psi_program_t *program,
                                         const double *t, const double *y, double *result)
{
    if (batch->programs->model->rates)
        memcpy(batch->time, t, PSI_LANES * sizeof *t);
    psi_run_program(program, y, result, &batch->frame);
}

static inline void psi_call_batch(psi_batch_t *batch, const psi_program_t *program,
                                  ps_ode_batch_fn callback, const double *t, const double *y,
                                  double *result)
{
    const psi_ode_model_t *model = batch->programs->model;
    if (batch->time)
        psi_run_batch_program(batch, program, t, y, result);
    else if (!batch->has_refused)
        batch->has_refused = callback(PSI_LANES, t, y, batch->parameters, result, model->user) != 0;
}

static inline void psi_evaluate_batch(psi_batch_t *batch, const double *t, const double *y,
                                      double *f)
{
    psi_call_batch(batch, &batch->programs->rhs, batch->programs->model->batch_rhs, t, y, f);
}

/* Fill `entries`. */
void psi_evaluate_batch_jacobian(psi_batch_t *batch, const double *t, const double *y);

#endif
