#include "ode/model/formula_events.h"

#include "core/memory.h"
#include "ode/model/callbacks.h"

#include <stdlib.h>
#include <string.h>

static ps_status_t compile_event(psi_ode_model_t *model, psi_formula_event_t *event,
                                 const char *text)
{
    psi_node_id_t node;
    PSI_TRY(psi_read_further(&model->formula, text, &node));
    PSI_TRY(psi_renew_instance(model));
    event->instance = &model->own;
    event->text = psi_duplicate(text, strlen(text) + 1, 1);
    if (!event->text)
        return PS_ENOMEM;
    return psi_compile(&event->program, model->back_end, &model->formula.graph, 1, &node, 1);
}

/* The model keeps the event until the handle is found to have none. */
static ps_status_t create_event(ps_ode_t *ode, const char *text, psi_formula_event_t **event)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_formula(ode));
    psi_ode_model_t *model = ode->model;
    *event = psi_allocate(1, sizeof **event);
    ps_status_t status = *event ? compile_event(model, *event, text) : PS_ENOMEM;
    if (status != PS_OK) {
        psi_free_formula_events(*event);
        return status;
    }
    if (ode->problem.event_count == 0)
        psi_free_formula_events(model->events);
    else
        (*event)->next = model->events;
    model->events = *event;
    return PS_OK;
}

ps_status_t ps_ode_add_formula_event(ps_ode_t *ode, const char *text, ps_ode_direction_t direction,
                                     uint64_t stop_every)
{
    psi_formula_event_t *event;
    PSI_TRY(create_event(ode, text, &event));
    return ps_ode_add_event(ode, psi_formula_event, event, direction, stop_every);
}

ps_status_t psi_bind_events(psi_bound_events_t *bound, const psi_problem_t *problem,
                            psi_model_instance_t *instance)
{
    bound->events = psi_duplicate(problem->events, problem->event_count, sizeof *bound->events);
    bound->formulas = psi_allocate(problem->event_count, sizeof *bound->formulas);
    if (!bound->events || !bound->formulas)
        return PS_ENOMEM;
    for (size_t k = 0; k < problem->event_count; k++) {
        if (bound->events[k].function != psi_formula_event)
            continue;
        bound->formulas[k] = *(const psi_formula_event_t *)bound->events[k].user;
        bound->formulas[k].instance = instance;
        bound->events[k].user = &bound->formulas[k];
    }
    return PS_OK;
}

void psi_free_bound_events(psi_bound_events_t *bound)
{
    free(bound->events);
    free(bound->formulas);
}
