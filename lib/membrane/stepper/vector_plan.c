/* Deciding which vectors the kernel updates, and which of them need weights.  Only vectors that
 * the rim passes through get weights of their own, so the plan grows with the perimeter. */
#include "core/progress.h"
#include "membrane/stepper/engine.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "membrane/stepper/vector_plan.h"

#include <stdlib.h>
#include <string.h>

/* Places in the pool of weights. */
enum {
    ALL_FIXED,
    ALL_INTERIOR,
    FIRST_MIXED
};

typedef struct {
    psi_engine_t *engine;
    size_t vectors;   /* in a row */
    uint32_t *places; /* of each vector of the last PSI_GROUP_ROWS rows */
    size_t mixed_capacity, patch_count, patch_capacity;
} planner_t;

static uint32_t *places_of_row(const planner_t *planner, size_t row)
{
    return planner->places + row % PSI_GROUP_ROWS * planner->vectors;
}

/* Score an interior node 1 and a rim node more than a whole vector of those. */
static void score_vectors(const planner_t *planner, size_t row, uint32_t *scores)
{
    const psi_grid_t *grid = planner->engine->grid;
    uint32_t lanes = (uint32_t)planner->engine->kernels->lanes;
    PSI_FOR_EACH_RUN (run, grid, row) {
        uint32_t score = psi_run_is_interior(run) ? 1 : lanes + 1;
        for (uint32_t i = run->start - 1, end; i < run->end - 1; i = end) {
            end = (i / lanes + 1) * lanes;
            scores[i / lanes] += score * ((end < run->end - 1 ? end : run->end - 1) - i);
        }
    }
}

static ps_status_t place_row(planner_t *planner, size_t row)
{
    psi_engine_t *engine = planner->engine;
    size_t lanes = engine->kernels->lanes;
    uint32_t *places = places_of_row(planner, row);
    memset(places, 0, planner->vectors * sizeof *places);
    if (row < engine->grid->rows)
        score_vectors(planner, row, places);
    for (size_t vector = 0; vector < planner->vectors; vector++) {
        if (places[vector] == 0 || places[vector] == lanes) {
            places[vector] = places[vector] ? ALL_INTERIOR : ALL_FIXED;
            continue;
        }
        psi_mixed_t *mixed = psi_grow(engine->mixed, &planner->mixed_capacity,
                                      engine->mixed_count + 1, sizeof *mixed);
        if (!mixed)
            return PS_ENOMEM;
        engine->mixed = mixed;
        places[vector] = (uint32_t)(FIRST_MIXED + engine->mixed_count);
        mixed[engine->mixed_count++] = (psi_mixed_t){(uint32_t)row, (uint32_t)(1 + vector * lanes)};
    }
    return PS_OK;
}

/* Every row of the group has this place at this vector.  Rows from the grid's last on are never
 * stepped, so they do not count. */
static bool is_all(const planner_t *planner, size_t row, size_t vector, uint32_t place)
{
    if (vector == planner->vectors)
        return place == ALL_FIXED;
    for (size_t j = row; j < row + PSI_GROUP_ROWS && j + 1 < planner->engine->grid->rows; j++)
        if (places_of_row(planner, j)[vector] != place)
            return false;
    return true;
}

static ps_status_t append_patch(planner_t *planner, size_t row, size_t start, size_t last)
{
    psi_arrays_t *arrays = &planner->engine->arrays;
    psi_patch_t *patches = psi_grow(arrays->patches, &planner->patch_capacity,
                                    planner->patch_count + 1, sizeof *patches);
    if (!patches)
        return PS_ENOMEM;
    arrays->patches = patches;
    psi_patch_t *patch = &patches[planner->patch_count++];
    *patch = (psi_patch_t){.start = (uint32_t)start, .plain = (uint32_t)(last - start)};
    for (size_t j = 0; j < PSI_GROUP_ROWS; j++)
        patch->weights[j] = places_of_row(planner, row + j)[last] * (uint32_t)arrays->planes;
    return PS_OK;
}

static ps_status_t plan_group(planner_t *planner, size_t row)
{
    psi_group_t *group = &planner->engine->arrays.groups[row];
    group->first = (uint32_t)planner->patch_count;
    for (size_t vector = 0; vector < planner->vectors; vector++) {
        if (is_all(planner, row, vector, ALL_FIXED))
            continue;
        size_t start = vector;
        while (is_all(planner, row, vector, ALL_INTERIOR) &&
               !is_all(planner, row, vector + 1, ALL_FIXED))
            vector++;
        PSI_TRY(append_patch(planner, row, start, vector));
    }
    group->end = (uint32_t)planner->patch_count;
    return PS_OK;
}

static ps_status_t plan_groups(planner_t *planner)
{
    for (size_t row = 1; row < PSI_GROUP_ROWS; row++)
        PSI_TRY(place_row(planner, row));
    for (size_t row = 1; row + 1 < planner->engine->grid->rows; row++) {
        PSI_TRY(place_row(planner, row + PSI_GROUP_ROWS - 1));
        PSI_TRY(plan_group(planner, row));
        PSI_TRY(psi_poll_round(row));
    }
    return PS_OK;
}

enum {
    MAX_LANES = 16
};

/* The planes of one place, before they are rounded. */
typedef struct {
    double planes[PSI_PLANES][MAX_LANES];
} weights_t;

/* The closures make the couplings add up as an interior node's do, and the weight undoes that.  So
 * no term is large, however light the node. */
static void weigh_node(const psi_run_t *run, double ratio, double inverse_density, size_t lane,
                       weights_t *weights)
{
    const double *couplings = run->couplings;
    double mean = psi_mean_of_links(couplings[PSI_WEST] + couplings[PSI_EAST],
                                    couplings[PSI_SOUTH] + couplings[PSI_NORTH], ratio);
    weights->planes[PSI_PLANE_WEIGHT][lane] = mean / run->mass;
    weights->planes[PSI_PLANE_LOAD][lane] = run->area / run->mass;
    for (int side = 0; side < PSI_SIDES; side++)
        weights->planes[PSI_PLANE_CLOSURES + side][lane] =
            mean > 0 ? 1 - couplings[side] / mean : 1;
    weights->planes[PSI_PLANE_ABSORPTION][lane] = run->absorption * sqrt(inverse_density);
}

static void write_weights(psi_engine_t *engine, size_t place, const weights_t *weights)
{
    size_t lanes = engine->kernels->lanes, planes = engine->arrays.planes;
    for (size_t plane = 0; plane < planes; plane++)
        psi_store_values(engine->arrays.weights, engine->precision,
                         (place * planes + plane) * lanes, lanes, weights->planes[plane]);
}

void psi_engine_update_weights(psi_engine_t *engine)
{
    const psi_grid_t *grid = engine->grid;
    size_t lanes = engine->kernels->lanes, next = 0;
    for (size_t index = 0; index < engine->mixed_count; index++) {
        psi_mixed_t mixed = engine->mixed[index];
        weights_t weights = {{{0}}};
        next = psi_max_size(next, grid->row[mixed.row].first_run);
        for (size_t lane = 0, end = grid->row[mixed.row + 1].first_run; lane < lanes; lane++) {
            size_t column = mixed.column + lane;
            while (next < end && grid->runs[next].end <= column)
                next++;
            if (next < end && grid->runs[next].start <= column)
                weigh_node(&grid->runs[next], grid->tension_ratio,
                           psi_engine_medium(engine, mixed.row, column).inverse_density, lane,
                           &weights);
        }
        write_weights(engine, FIRST_MIXED + index, &weights);
    }
    weights_t interior = {{{0}}};
    for (size_t lane = 0; lane < lanes; lane++)
        interior.planes[PSI_PLANE_WEIGHT][lane] = interior.planes[PSI_PLANE_LOAD][lane] = 1;
    write_weights(engine, ALL_INTERIOR, &interior);
}

/* Only the absorption depends on it. */
void psi_engine_follow_density(psi_engine_t *engine)
{
    if (engine->arrays.planes == PSI_PLANES)
        psi_engine_update_weights(engine);
}

static size_t count_planes(const psi_grid_t *grid)
{
    size_t planes = 1;
    for (size_t i = 0; i < grid->row[grid->rows].first_run; i++) {
        if (grid->runs[i].absorption > 0)
            return PSI_PLANES;
        if (!psi_run_is_fully_coupled(&grid->runs[i]))
            planes = PSI_PLANE_ABSORPTION;
    }
    return planes;
}

ps_status_t psi_engine_plan(psi_engine_t *engine)
{
    size_t lanes = engine->kernels->lanes;
    engine->arrays.planes = count_planes(engine->grid);
    planner_t planner = {.engine = engine, .vectors = (engine->grid->columns + lanes - 3) / lanes};
    planner.places = psi_allocate(PSI_GROUP_ROWS * planner.vectors, sizeof *planner.places);
    engine->arrays.groups = psi_allocate(engine->grid->rows, sizeof(psi_group_t));
    ps_status_t status =
        planner.places && engine->arrays.groups ? plan_groups(&planner) : PS_ENOMEM;
    free(planner.places);
    PSI_TRY(status);

    PSI_TRY(psi_allocate_aligned(&engine->arrays.weights, FIRST_MIXED + engine->mixed_count,
                                 engine->arrays.planes * lanes * psi_engine_item_size(engine)));
    psi_engine_update_weights(engine);
    return PS_OK;
}
