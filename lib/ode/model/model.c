#include "ode/model/model.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

ps_status_t psi_require_model(const ps_ode_t *ode)
{
    if (!ode->model)
        return psi_fail(PS_EINVAL, "this needs a model, from ps_ode_create_formula or "
                                   "ps_ode_create_batch");
    return PS_OK;
}

ps_status_t psi_require_formula(const ps_ode_t *ode)
{
    if (!psi_is_formula(ode->model))
        return psi_fail(PS_EINVAL, "this needs a model from ps_ode_create_formula");
    return PS_OK;
}

void psi_free_formula_events(psi_formula_event_t *first)
{
    while (first) {
        psi_formula_event_t *next = first->next;
        psi_free_program(&first->program);
        free(first->text);
        free(first);
        first = next;
    }
}

void psi_destroy_model(psi_ode_model_t *model)
{
    if (!model)
        return;
    psi_free_instance(&model->own);
    psi_free_formula(&model->formula);
    psi_free_program(&model->rhs);
    psi_free_program(&model->jacobian);
    psi_free_program(&model->time_derivative);
    psi_free_formula_events(model->events);
    psi_free_derivatives(&model->derivatives);
    free(model->rates);
    free(model->names);
    free(model->places);
    free(model);
}

ps_status_t psi_create_instance(psi_model_instance_t *instance, const psi_ode_model_t *model)
{
    *instance = (psi_model_instance_t){.model = model};
    instance->parameters =
        psi_allocate(model->parameter_count + model->derivatives.entries, sizeof(double));
    if (!instance->parameters)
        return PS_ENOMEM;
    instance->entries = instance->parameters + model->parameter_count;
    if (!psi_is_formula(model))
        return PS_OK;
    PSI_TRY(psi_create_frame(&instance->frame, &model->formula.graph, 1));
    instance->time = instance->frame.values + model->formula.time;
    return PS_OK;
}

void psi_free_instance(psi_model_instance_t *instance)
{
    psi_free_frame(&instance->frame);
    free(instance->parameters);
}

void psi_set_instance_parameters(psi_model_instance_t *instance, const double *values)
{
    const psi_ode_model_t *model = instance->model;
    for (size_t k = 0; k < model->parameter_count; k++)
        instance->parameters[k] = values[k];
    psi_set_frame_parameters(&instance->frame, &model->formula.graph, 0, values);
}

ps_status_t psi_renew_instance(psi_ode_model_t *model)
{
    psi_model_instance_t instance;
    ps_status_t status = psi_create_instance(&instance, model);
    if (status != PS_OK) {
        psi_free_instance(&instance);
        return status;
    }
    psi_set_instance_parameters(&instance, model->own.parameters);
    psi_free_instance(&model->own);
    model->own = instance;
    return PS_OK;
}
