#include "membrane/filter.h"

#include "shape/angle.h"

#include <math.h>

/* The error of a static solution after n steps is at most about 2 n exp(-n decay). */
static const double static_decay = 40;

ps_status_t psi_filter_create(psi_filter_t *filter, const ps_membrane_t *membrane, bool massive)
{
    *filter = (psi_filter_t){.membrane = membrane, .progress = membrane->progress};
    psi_progress_begin(&filter->progress);
    psi_engine_t *engine = &filter->engine;
    const psi_grid_t *grid = &membrane->grid;
    PSI_TRY(psi_engine_allocate(engine, grid, PS_FLOAT64));
    PSI_TRY(psi_engine_plan(engine));
    if (!massive || !membrane->engine.arrays.lightness)
        return PS_OK;
    PSI_TRY(psi_engine_reserve_lightness(engine));
    psi_engine_use_lightness(engine);
    for (size_t row = 0; row < grid->rows; row++)
        psi_engine_write(engine, engine->arrays.lightness, row, 0, grid->columns,
                         psi_read_lightness(membrane, row));
    return PS_OK;
}

/* The lowest eigenvalue of the whole grid's rectangle. */
double psi_filter_lowest(const psi_filter_t *filter)
{
    const psi_grid_t *grid = filter->engine.grid;
    double ratio = filter->membrane->engine.scheme.ratio;
    double along_x = psi_direction_of_turns(0.25 / (double)(grid->columns - 1)).y;
    double along_y = psi_direction_of_turns(0.25 / (double)(grid->rows - 1)).y;
    return 4 * (along_x * along_x + ratio * along_y * along_y) / (1 + ratio);
}

/* A component obeys x' = (2 - loss - gain lambda) x - (1 - loss) x_previous, whose roots have the
 * modulus sqrt(1 - loss) from lambda = cutoff to top, and are real beyond. */
double psi_filter_tune(psi_filter_t *filter, double cutoff)
{
    double ratio = filter->membrane->engine.scheme.ratio;
    filter->top = fmax(4, 2 * cutoff);
    double sum = sqrt(filter->top) + sqrt(cutoff);
    filter->gain = 4 / (sum * sum);
    filter->engine.scheme = (psi_scheme_t){.stiffness = filter->gain / (1 + ratio),
                                           .ratio = ratio,
                                           .loss = filter->gain * sqrt(filter->top * cutoff)};
    return 2 * sqrt(cutoff / filter->top);
}

ps_status_t psi_filter_run(psi_filter_t *filter, const psi_schedule_t *schedule, uint64_t steps)
{
    size_t touched = schedule ? psi_grid_free_nodes(filter->engine.grid) : 0;
    while (steps > 0) {
        size_t depth = psi_engine_depth(&filter->engine, filter->membrane->pool, touched, steps);
        if (!psi_engine_sweep(&filter->engine, schedule, filter->membrane->pool, depth))
            return psi_fail(PS_EOVERFLOW, "the loads are too large for a finite static shape");
        steps -= depth;
        filter->fraction += filter->step_share * (double)depth;
        PSI_TRY(psi_progress_report(&filter->progress, filter->fraction));
    }
    return PS_OK;
}

static ps_status_t relax(psi_filter_t *filter, psi_attachments_t *loads)
{
    double steps = ceil(static_decay / psi_filter_tune(filter, psi_filter_lowest(filter)));
    const psi_schedule_t *schedule = psi_attachments_schedule(loads, filter->engine.grid);
    for (size_t step = 0; step < PSI_MAX_DEPTH; step++)
        loads->schedule.drives[step] =
            filter->engine.scheme.stiffness / filter->membrane->parameters.tension_x;
    filter->step_share = 1 / steps;
    return psi_filter_run(filter, schedule, (uint64_t)steps);
}

ps_status_t psi_filter_solve(psi_filter_t *filter, psi_loads_fn fill, const void *context)
{
    const psi_grid_t *grid = filter->engine.grid;
    psi_attachments_t loads = {0};
    psi_attachment_t load = {.kind = PS_ATTACHMENT_PRESSURE};
    PSI_TRY(psi_footprint_create(&load.footprint, grid, &load, true));
    ps_status_t status = fill(filter->membrane, context, load.footprint.values);
    if (status == PS_OK)
        status = psi_attachments_reserve(&loads, grid, &load.footprint);
    if (status == PS_OK) {
        psi_attachments_append(&loads, &load);
        status = relax(filter, &loads);
    } else {
        psi_footprint_release(&load.footprint);
    }
    psi_attachments_release(&loads);
    return status;
}
