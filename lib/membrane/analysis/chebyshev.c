#include "membrane/analysis/chebyshev.h"

#include "geometry/angle.h"
#include "membrane/model/levels.h"
#include "membrane/stepper/bands.h"
#include "membrane/stepper/vector_plan.h"

#include <math.h>

ps_status_t psi_filter_create(psi_filter_t *filter, ps_membrane_t *membrane)
{
    *filter = (psi_filter_t){.membrane = membrane, .revision = membrane->revision};
    psi_engine_t *engine = &filter->engine;
    const psi_grid_t *grid = &membrane->grid;
    PSI_TRY(psi_engine_allocate(engine, grid, PS_FLOAT64));
    PSI_TRY(psi_engine_plan(engine));
    if (!membrane->engine.arrays.inverse_density)
        return PS_OK;
    PSI_TRY(psi_engine_reserve_inverse_density(engine));
    psi_engine_use_inverse_density(engine);
    for (size_t row = 0; row < grid->rows; row++)
        psi_engine_write(engine, engine->arrays.inverse_density, row, 0, grid->columns,
                         psi_read_inverse_density(membrane, row));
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

ps_status_t psi_filter_run(psi_filter_t *filter)
{
    while (filter->steps_left > 0) {
        size_t depth =
            psi_engine_depth(&filter->engine, filter->membrane->pool, 0, filter->steps_left);
        if (!psi_engine_sweep(&filter->engine, NULL, filter->membrane->pool, depth))
            return psi_fail(PS_EOVERFLOW, "a mode overflowed");
        filter->steps_left -= depth;
        if (filter->steps_left > 0)
            PSI_TRY(psi_filter_report(filter));
    }
    return PS_OK;
}
