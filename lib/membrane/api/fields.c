/* Setting whole fields, and the clock. */

#include "core/memory.h"
#include "membrane/api/cell_average.h"
#include "membrane/api/inputs.h"
#include "membrane/api/settings.h"
#include "membrane/model/levels.h"
#include "membrane/stepper/vector_plan.h"

#include <math.h>
#include <stdlib.h>

/* The new values, as a grid array or as one value for each free node. */
typedef struct {
    const double *values;
    bool packed;
} source_t;

/* The source's values for a run.  `node` is the number of its first node. */
static const double *values_of(const psi_grid_t *grid, source_t source, size_t row,
                               const psi_run_t *run, size_t node)
{
    return source.values + (source.packed ? node : row * grid->columns + run->start);
}

/* What a value must be, if it is not; otherwise NULL. */
static const char *find_fault(const psi_engine_t *engine, ps_field_t field, double value)
{
    if (field == PS_FIELD_DENSITY)
        return value > 0 && isfinite(value) ? NULL : "a positive, finite density";
    if (field == PS_FIELD_DRAG)
        return value >= 0 && isfinite(value) ? NULL : "a finite drag, and not negative";
    return isfinite(psi_engine_round(engine, value)) ? NULL : "finite in the membrane's precision";
}

static ps_status_t find_range(const ps_membrane_t *membrane, ps_field_t field, source_t source,
                              double *least, double *most)
{
    const psi_grid_t *grid = &membrane->grid;
    *least = INFINITY;
    *most = -INFINITY;
    for (size_t j = 0, node = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            const double *value = values_of(grid, source, j, run, node);
            for (size_t i = run->start; i < run->end; i++, node++, value++) {
                const char *fault = find_fault(&membrane->engine, field, *value);
                if (fault)
                    return psi_fail(PS_EINVAL, "the value at (%g, %g) is %g; it must be %s",
                                    psi_grid_x(grid, i), psi_grid_y(grid, j), *value, fault);
                *least = *value < *least ? *value : *least;
                *most = *value > *most ? *value : *most;
            }
        }
    }
    return PS_OK;
}

/* A density is stored as the least over it, and a drag as a share of the greatest. */
static void store(const ps_membrane_t *membrane, void *array, ps_field_t field, source_t source)
{
    const psi_grid_t *grid = &membrane->grid;
    double *quotients = membrane->scratch.result;
    for (size_t j = 0, node = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            const double *values = values_of(grid, source, j, run, node);
            size_t count = run->end - run->start;
            for (size_t i = 0; psi_is_medium(field) && i < count; i++)
                quotients[i] = field == PS_FIELD_DENSITY ? membrane->parameters.density / values[i]
                                                         : values[i] / membrane->parameters.drag;
            psi_engine_write(&membrane->engine, array, j, run->start, count,
                             psi_is_medium(field) ? quotients : values);
            node += count;
        }
    }
}

static void store_level(const ps_membrane_t *membrane, void *array, source_t source)
{
    store(membrane, array, PS_FIELD_HEIGHT, source);
    for (size_t j = 0; j < membrane->grid.rows; j++)
        PSI_FOR_EACH_RUN (run, &membrane->grid, j)
            for (size_t i = run->start; psi_run_is_heavy(run) && i < run->end; i++)
                psi_settle_node(membrane, array, run, i, j);
}

static ps_status_t set_density(ps_membrane_t *membrane, source_t source, double least, double most)
{
    if (most / least > PSI_MAX_CONTRAST)
        return psi_fail(PS_EINVAL, "the densities %g and %g differ by more than a factor of %g",
                        least, most, PSI_MAX_CONTRAST);
    psi_engine_t *engine = &membrane->engine;
    psi_parameters_t wanted = membrane->parameters;
    wanted.density = least;
    PSI_TRY(psi_parameters_resolve(&wanted, membrane->grid.spacing));
    if (most > least)
        PSI_TRY(psi_engine_reserve_inverse_density(engine));

    psi_convert_to_velocity(membrane);
    psi_adopt_parameters(membrane, &wanted);
    engine->arrays.inverse_density = NULL;
    if (most > least) {
        psi_engine_use_inverse_density(engine);
        store(membrane, engine->arrays.inverse_density, PS_FIELD_DENSITY, source);
    }
    psi_engine_follow_density(engine);
    return PS_OK;
}

static ps_status_t set_drag(ps_membrane_t *membrane, source_t source, double least, double most)
{
    psi_engine_t *engine = &membrane->engine;
    psi_parameters_t wanted = membrane->parameters;
    wanted.drag = most;
    PSI_TRY(psi_parameters_resolve(&wanted, membrane->grid.spacing));
    if (most > least)
        PSI_TRY(psi_engine_reserve_drag(engine));

    psi_convert_to_velocity(membrane);
    psi_adopt_parameters(membrane, &wanted);
    engine->arrays.drag = NULL;
    if (most > least) {
        psi_engine_use_drag(engine);
        store(membrane, engine->arrays.drag, PS_FIELD_DRAG, source);
    }
    return PS_OK;
}

static void forget_contacts(psi_attachments_t *list)
{
    for (size_t i = 0; i < list->count; i++)
        list->items[i].reading = list->items[i].impulse = 0;
    psi_attachments_mark_placed(list);
}

static void flatten(ps_membrane_t *membrane)
{
    forget_contacts(&membrane->attachments);
    for (size_t i = 0; i < membrane->attachments.count; i++)
        psi_mallet_restart(&membrane->attachments.items[i].mallet);
    psi_engine_clear(&membrane->engine);
    membrane->state = PSI_HOLDS_VELOCITY;
}

static ps_status_t set_field(ps_membrane_t *membrane, ps_field_t field, source_t source)
{
    double least, most;
    PSI_TRY(find_range(membrane, field, source, &least, &most));
    if (field == PS_FIELD_DENSITY)
        return set_density(membrane, source, least, most);
    if (field == PS_FIELD_DRAG)
        return set_drag(membrane, source, least, most);
    if (field == PS_FIELD_PREVIOUS_HEIGHT)
        PSI_TRY(psi_refresh_signals(membrane));
    if (field == PS_FIELD_HEIGHT) {
        psi_convert_to_velocity(membrane);
        psi_attachments_mark_placed(&membrane->attachments);
    }
    if (membrane->state == PSI_OVERFLOWED)
        flatten(membrane);

    const psi_arrays_t *arrays = &membrane->engine.arrays;
    store_level(membrane, field == PS_FIELD_HEIGHT ? arrays->current : arrays->previous, source);
    membrane->state = field == PS_FIELD_PREVIOUS_HEIGHT ? PSI_HOLDS_PREVIOUS : PSI_HOLDS_VELOCITY;
    membrane->engine.has_curvature = false;
    membrane->clock.step_changes = 0;
    return PS_OK;
}

ps_status_t ps_membrane_set_field(ps_membrane_t *membrane, ps_field_t field, size_t count,
                                  const double *values)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_field(field));
    PSI_REQUIRE_POINTER(values);
    if (count != psi_grid_size(&membrane->grid))
        return psi_fail(PS_EINVAL, "count is %zu, but the grid has %zu rows of %zu nodes", count,
                        membrane->grid.rows, membrane->grid.columns);
    return set_field(membrane, field, (source_t){values, false});
}

/* The values at the nodes are checked before an average can hide a bad one. */
static ps_status_t fill_field(ps_membrane_t *membrane, ps_field_t field, ps_profile_fn profile,
                              void *user, double *values)
{
    source_t source = {values, true};
    PSI_TRY(psi_evaluate_profile(membrane, profile, user, values));
    if (psi_is_medium(field)) {
        double least, most;
        PSI_TRY(find_range(membrane, field, source, &least, &most));
        PSI_TRY(psi_average_at_jumps(membrane, profile, user, values));
    }
    return set_field(membrane, field, source);
}

ps_status_t ps_membrane_fill_field(ps_membrane_t *membrane, ps_field_t field, ps_profile_fn profile,
                                   void *user)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_field(field));
    PSI_REQUIRE_POINTER(profile);
    double *values = psi_allocate(psi_grid_free_nodes(&membrane->grid), sizeof *values);
    if (!values)
        return PS_ENOMEM;
    ps_status_t status = fill_field(membrane, field, profile, user, values);
    free(values);
    return status;
}

ps_status_t ps_membrane_set_time(ps_membrane_t *membrane, double time)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_finite("time", time));
    psi_convert_to_velocity(membrane);
    forget_contacts(&membrane->attachments);
    membrane->clock = (psi_clock_t){.origin = time};
    return PS_OK;
}

ps_status_t ps_membrane_reset(ps_membrane_t *membrane)
{
    PSI_ENTER(membrane);
    flatten(membrane);
    membrane->clock = (psi_clock_t){0};
    return PS_OK;
}
