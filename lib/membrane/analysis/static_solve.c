/* The forces act as a pressure on the filter, which is stepped until it has come to rest. */
#include "membrane/analysis/static_solve.h"

#include "core/memory.h"
#include "membrane/analysis/chebyshev.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The error after n steps is at most about 2 n exp(-n decay). */
static const double total_decay = 40;

typedef struct psi_statics {
    psi_filter_t filter;
    psi_attachments_t loads; /* the one pressure */
} statics_t;

void psi_forget_statics(ps_membrane_t *membrane)
{
    statics_t *statics = membrane->statics;
    if (!statics)
        return;
    psi_engine_release(&statics->filter.engine);
    psi_attachments_release(&statics->loads);
    free(statics);
    membrane->statics = NULL;
}

static bool can_resume(const statics_t *statics, const psi_footprint_t *forces)
{
    return statics && psi_filter_is_current(&statics->filter) &&
           memcmp((const void *)statics->loads.items->footprint.values,
                  (const void *)forces->values, forces->node_count * sizeof(double)) == 0;
}

static void plan_steps(statics_t *statics)
{
    psi_filter_t *filter = &statics->filter;
    double steps = ceil(total_decay / psi_filter_tune(filter, psi_filter_lowest(filter)));
    for (size_t step = 0; step < PSI_MAX_WAVEFRONT_STEPS; step++)
        statics->loads.schedule.drives[step] =
            filter->engine.scheme.stiffness / filter->membrane->parameters.tension_x;
    filter->step_share = 1 / steps;
    filter->steps_left = (uint64_t)steps;
}

/* Once it succeeds, it has taken over the load's footprint. */
static ps_status_t begin(ps_membrane_t *membrane, psi_attachment_t *load)
{
    psi_forget_statics(membrane);
    statics_t *statics = membrane->statics = psi_allocate(1, sizeof *statics);
    if (!statics)
        return PS_ENOMEM;
    PSI_TRY(psi_filter_create(&statics->filter, membrane, false));
    PSI_TRY(psi_attachments_reserve(&statics->loads, &membrane->grid, &load->footprint));
    psi_attachments_append(&statics->loads, load);
    load->footprint = (psi_footprint_t){0};
    plan_steps(statics);
    return PS_OK;
}

static ps_status_t relax(ps_membrane_t *membrane, psi_loads_fn fill, const void *context)
{
    static const psi_attachment_t pressure = {.kind = PS_ATTACHMENT_PRESSURE};
    psi_attachment_t load = pressure;
    PSI_TRY(psi_footprint_create(&load.footprint, &membrane->grid, &pressure, true));
    ps_status_t status = fill(membrane, context, load.footprint.values);
    if (status == PS_OK && !can_resume(membrane->statics, &load.footprint))
        status = begin(membrane, &load);
    psi_footprint_release(&load.footprint);
    PSI_TRY(status);
    statics_t *statics = membrane->statics;
    return psi_filter_run(&statics->filter,
                          psi_attachments_schedule(&statics->loads, &membrane->grid));
}

ps_status_t psi_solve_statics(ps_membrane_t *membrane, psi_loads_fn fill, const void *context,
                              const psi_engine_t **solution)
{
    PSI_WATCH(&membrane->progress, PSI_RESUMABLE);
    ps_status_t status = relax(membrane, fill, context);
    if (status == PS_OK)
        *solution = &membrane->statics->filter.engine;
    else if (status < 0)
        psi_forget_statics(membrane);
    return status;
}
