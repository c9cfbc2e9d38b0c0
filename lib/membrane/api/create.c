/* A membrane's life and its grid. */
#include "membrane/handle.h"

#include "core/memory.h"
#include "membrane/analysis/static_solve.h"
#include "membrane/analysis/subspace_iteration.h"
#include "membrane/api/settings.h"
#include "membrane/grid/rasterize.h"
#include "membrane/stepper/vector_plan.h"
#include "shape/retain.h"

#include <math.h>
#include <stdlib.h>

static ps_status_t allocate_scratch(psi_scratch_t *scratch, size_t columns)
{
    double *rows = psi_allocate(columns, 9 * sizeof *rows);
    if (!rows)
        return PS_ENOMEM;
    *scratch = (psi_scratch_t){rows,
                               rows + columns,
                               rows + 2 * columns,
                               rows + 3 * columns,
                               rows + 4 * columns,
                               rows + 5 * columns,
                               {rows + 6 * columns, rows + 7 * columns, rows + 8 * columns}};
    return PS_OK;
}

static ps_status_t check_rims(const ps_shape_t *shape, psi_rims_t rims, bool *has_free_rim)
{
    size_t walls = ps_shape_wall_count(shape);
    if (rims.count != 1 && rims.count != walls)
        return psi_fail(PS_EINVAL, "%zu kinds of rim were given, but the shape has %zu walls",
                        rims.count, walls);
    *has_free_rim = false;
    for (size_t wall = 0; wall < rims.count; wall++) {
        if ((unsigned)rims.kinds[wall] > PS_RIM_ABSORBING)
            return psi_fail(PS_EINVAL, "rims[%zu] is %d, which is not a valid ps_rim_t", wall,
                            (int)rims.kinds[wall]);
        *has_free_rim |= rims.kinds[wall] != PS_RIM_FIXED;
    }
    return PS_OK;
}

/* The levels come before the scan, so that a grid too large for memory is refused at once. */
static ps_status_t build(ps_membrane_t *membrane, const ps_shape_t *shape, double spacing,
                         ps_precision_t precision, psi_rims_t rims)
{
    bool has_free_rim;
    PSI_TRY(check_rims(shape, rims, &has_free_rim));
    psi_parameters_t defaults = {.tension_x = 1, .tension_y = 1, .density = 1, .automatic = true};
    PSI_WATCH_THREAD();
    PSI_TRY(psi_grid_measure(&membrane->grid, shape, spacing, has_free_rim));
    PSI_TRY(psi_parameters_resolve(&defaults, spacing));
    PSI_TRY(psi_engine_allocate(&membrane->engine, &membrane->grid, precision));
    PSI_TRY(allocate_scratch(&membrane->scratch, membrane->grid.columns));
    PSI_TRY(psi_shape_retain(shape, &membrane->shape));
    PSI_TRY(psi_grid_rasterize(&membrane->grid, shape, rims));
    PSI_TRY(psi_engine_plan(&membrane->engine));
    psi_adopt_parameters(membrane, &defaults);
    return PS_OK;
}

ps_status_t ps_membrane_create(ps_membrane_t **membrane, const ps_shape_t *shape, double spacing,
                               ps_precision_t precision)
{
    return ps_membrane_create_with_rim(membrane, shape, spacing, precision, 1,
                                       &(ps_rim_t){PS_RIM_FIXED});
}

ps_status_t ps_membrane_create_with_rim(ps_membrane_t **membrane, const ps_shape_t *shape,
                                        double spacing, ps_precision_t precision, size_t count,
                                        const ps_rim_t *rims)
{
    PSI_REQUIRE_POINTER(membrane);
    *membrane = NULL;
    PSI_REQUIRE_POINTER(shape);
    PSI_REQUIRE_POINTER(rims);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_TRY(psi_check_positive("spacing", spacing));
    if (precision != PS_FLOAT64 && precision != PS_FLOAT32)
        return psi_fail(PS_EINVAL, "precision is %d, which is not a valid ps_precision_t",
                        (int)precision);

    ps_membrane_t *created = psi_allocate(1, sizeof *created);
    if (!created)
        return PS_ENOMEM;
    ps_status_t status = build(created, shape, spacing, precision, (psi_rims_t){count, rims});
    if (status == PS_OK)
        *membrane = created;
    else
        ps_membrane_destroy(created);
    return status;
}

ps_status_t ps_membrane_destroy(ps_membrane_t *membrane)
{
    PSI_ENTER_DESTROY(membrane);
    psi_pool_destroy(membrane->pool);
    psi_forget_statics(membrane);
    psi_forget_modes(membrane);
    psi_attachments_release(&membrane->attachments);
    psi_engine_release(&membrane->engine);
    psi_grid_release(&membrane->grid);
    ps_shape_destroy(membrane->shape);
    free(membrane->scratch.below);
    free(membrane);
    return PS_OK;
}

ps_status_t ps_membrane_set_threads(ps_membrane_t *membrane, size_t threads)
{
    PSI_ENTER(membrane);
    return psi_pool_resize(&membrane->pool, threads);
}

size_t ps_membrane_threads(const ps_membrane_t *membrane)
{
    return membrane ? psi_pool_threads(membrane->pool) : 0;
}

ps_status_t ps_membrane_set_progress(ps_membrane_t *membrane, ps_progress_fn progress, void *user)
{
    PSI_ENTER(membrane);
    membrane->progress = (psi_progress_t){.function = progress, .user = user};
    return PS_OK;
}

size_t ps_membrane_columns(const ps_membrane_t *membrane)
{
    return membrane ? membrane->grid.columns : 0;
}

size_t ps_membrane_rows(const ps_membrane_t *membrane)
{
    return membrane ? membrane->grid.rows : 0;
}

double ps_membrane_spacing(const ps_membrane_t *membrane)
{
    return membrane ? membrane->grid.spacing : NAN;
}

ps_status_t ps_membrane_get_origin(const ps_membrane_t *membrane, double *x, double *y)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(x);
    PSI_REQUIRE_POINTER(y);
    *x = membrane->grid.x;
    *y = membrane->grid.y;
    return PS_OK;
}

ps_status_t ps_membrane_get_counter(const ps_membrane_t *membrane, ps_membrane_counter_t counter,
                                    uint64_t *value)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(value);
    switch (counter) {
    case PS_MEMBRANE_STEPS:
        *value = membrane->clock.steps;
        return PS_OK;
    case PS_MEMBRANE_FREE_NODES:
        *value = psi_grid_free_nodes(&membrane->grid);
        return PS_OK;
    }
    return psi_fail(PS_EINVAL, "counter is %d, which is not a valid ps_membrane_counter_t",
                    (int)counter);
}
