/* Setting whole fields, and the clock. */

#include "core/memory.h"
#include "membrane/api/inputs.h"
#include "membrane/api/settings.h"
#include "membrane/model/levels.h"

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
                bool is_density = field == PS_FIELD_DENSITY;
                if (is_density ? !(*value > 0 && isfinite(*value))
                               : !isfinite(psi_engine_round(&membrane->engine, *value)))
                    return psi_fail(PS_EINVAL, "the value at (%g, %g) is %g; it must be %s",
                                    psi_grid_x(grid, i), psi_grid_y(grid, j), *value,
                                    is_density ? "a positive, finite density"
                                               : "finite in the membrane's precision");
                *least = *value < *least ? *value : *least;
                *most = *value > *most ? *value : *most;
            }
        }
    }
    return PS_OK;
}

/* Store the values or, given a numerator, that over each of them. */
static void store(const ps_membrane_t *membrane, void *array, source_t source,
                  const double *numerator)
{
    const psi_grid_t *grid = &membrane->grid;
    double *quotients = membrane->scratch.result;
    for (size_t j = 0, node = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            const double *values = values_of(grid, source, j, run, node);
            size_t count = run->end - run->start;
            for (size_t i = 0; numerator && i < count; i++)
                quotients[i] = *numerator / values[i];
            psi_engine_write(&membrane->engine, array, j, run->start, count,
                             numerator ? quotients : values);
            node += count;
        }
    }
}

/* Data that do not vanish at the rim would give a heavy node an energy of the order of its mass.
 * So put it where its neighbours hold it, which for smooth data is where it already is. */
static void settle_node(const ps_membrane_t *membrane, void *array, const psi_run_t *run,
                        size_t column, size_t row)
{
    const psi_engine_t *engine = &membrane->engine;
    double across[3], below, above;
    psi_engine_read(engine, array, row, column - 1, 3, across);
    psi_engine_read(engine, array, row - 1, column, 1, &below);
    psi_engine_read(engine, array, row + 1, column, 1, &above);
    double share = 1 / (run->links_x + run->links_y);
    double value = share * across[0] + share * across[2] + share * below + share * above;
    psi_engine_write(engine, array, row, column, 1, &value);
}

static void store_level(const ps_membrane_t *membrane, void *array, source_t source)
{
    store(membrane, array, source, NULL);
    for (size_t j = 0; j < membrane->grid.rows; j++)
        PSI_FOR_EACH_RUN (run, &membrane->grid, j)
            for (size_t i = run->start; psi_run_is_heavy(run) && i < run->end; i++)
                settle_node(membrane, array, run, i, j);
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
        store(membrane, engine->arrays.inverse_density, source, &least);
    }
    return PS_OK;
}

static void forget_contacts(psi_attachments_t *list)
{
    for (size_t i = 0; i < list->count; i++)
        list->items[i].reading = list->items[i].impulse = 0;
}

static void flatten(ps_membrane_t *membrane)
{
    forget_contacts(&membrane->attachments);
    psi_engine_clear(&membrane->engine);
    membrane->state = PSI_HOLDS_VELOCITY;
}

static ps_status_t set_field(ps_membrane_t *membrane, ps_field_t field, source_t source)
{
    double least, most;
    PSI_TRY(find_range(membrane, field, source, &least, &most));
    if (field == PS_FIELD_DENSITY)
        return set_density(membrane, source, least, most);
    if (field == PS_FIELD_PREVIOUS_HEIGHT)
        PSI_TRY(psi_refresh_signals(membrane));
    if (field == PS_FIELD_HEIGHT)
        psi_convert_to_velocity(membrane);
    if (membrane->state == PSI_OVERFLOWED)
        flatten(membrane);

    const psi_arrays_t *arrays = &membrane->engine.arrays;
    store_level(membrane, field == PS_FIELD_HEIGHT ? arrays->current : arrays->previous, source);
    membrane->state = field == PS_FIELD_PREVIOUS_HEIGHT ? PSI_HOLDS_PREVIOUS : PSI_HOLDS_VELOCITY;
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

ps_status_t ps_membrane_fill_field(ps_membrane_t *membrane, ps_field_t field, ps_profile_fn profile,
                                   void *user)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_field(field));
    PSI_REQUIRE_POINTER(profile);
    double *values = psi_allocate(psi_grid_free_nodes(&membrane->grid), sizeof *values);
    if (!values)
        return PS_ENOMEM;
    ps_status_t status = psi_evaluate_profile(membrane, profile, user, values);
    if (status == PS_OK)
        status = set_field(membrane, field, (source_t){values, true});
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
