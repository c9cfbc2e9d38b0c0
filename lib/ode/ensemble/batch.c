#include "ode/ensemble/batch.h"

#include "core/memory.h"

#include <stdlib.h>

ps_status_t psi_compile_batch(psi_batch_programs_t *programs, const psi_ode_model_t *model,
                              bool with_derivatives)
{
    const psi_graph_t *graph = &model->formula.graph;
    *programs = (psi_batch_programs_t){.model = model};
    if (!psi_is_formula(model))
        return PS_OK;
    PSI_TRY(psi_compile(&programs->rhs, model->back_end, graph, model->size, model->formula.outputs,
                        PSI_LANES));
    if (!with_derivatives)
        return PS_OK;
    if (model->rates)
        PSI_TRY(psi_compile(&programs->time_derivative, model->back_end, graph, model->size,
                            model->rates, PSI_LANES));
    return psi_compile(&programs->jacobian, model->back_end, graph, model->derivatives.entries,
                       model->derivatives.nodes, PSI_LANES);
}

void psi_free_batch_programs(psi_batch_programs_t *programs)
{
    psi_free_program(&programs->rhs);
    psi_free_program(&programs->jacobian);
    psi_free_program(&programs->time_derivative);
    psi_free_program(&programs->series);
    psi_free_graph(&programs->series_graph);
}

ps_status_t psi_create_batch(psi_batch_t *batch, const psi_batch_programs_t *programs,
                             const psi_graph_t *graph)
{
    const psi_ode_model_t *model = programs->model;
    *batch = (psi_batch_t){.programs = programs, .graph = graph};
    PSI_TRY(psi_allocate_aligned((void **)&batch->parameters,
                                 model->parameter_count + model->derivatives.entries,
                                 PSI_LANES * sizeof(double)));
    batch->entries = batch->parameters + model->parameter_count * PSI_LANES;
    if (!psi_is_formula(model))
        return PS_OK;
    PSI_TRY(psi_create_frame(&batch->frame, graph, PSI_LANES));
    batch->time = batch->frame.values + (size_t)model->formula.time * PSI_LANES;
    return PS_OK;
}

void psi_free_batch(psi_batch_t *batch)
{
    psi_free_frame(&batch->frame);
    psi_free_aligned(batch->parameters);
}

void psi_set_lane_parameters(psi_batch_t *batch, size_t lane, const double *values)
{
    const psi_ode_model_t *model = batch->programs->model;
    for (size_t k = 0; k < model->parameter_count; k++)
        batch->parameters[k * PSI_LANES + lane] = values[k];
    if (batch->time)
        psi_set_frame_parameters(&batch->frame, batch->graph, lane, values);
}

void psi_evaluate_batch_jacobian(psi_batch_t *batch, const double *t, const double *y)
{
    const psi_ode_model_t *model = batch->programs->model;
    if (!batch->time)
        memset(batch->entries, 0, model->derivatives.entries * PSI_LANES * sizeof(double));
    psi_call_batch(batch, &batch->programs->jacobian, model->batch_jacobian, t, y, batch->entries);
}
