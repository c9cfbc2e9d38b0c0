/* Deciding which vectors the kernel updates, and which of them need weights.  Only vectors that
 * the rim passes through get weights of their own, so the plan grows with the perimeter. */
#include "core/progress.h"
#include "membrane/stepper/engine.h"

#include "core/memory.h"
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
        uint32_t score = run->links_x == 2 && run->links_y == 2 ? 1 : lanes + 1;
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
        patch->weights[j] = places_of_row(planner, row + j)[last];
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

static void write_weights(psi_engine_t *engine, size_t place, const double *weights)
{
    size_t lanes = engine->kernels->lanes;
    psi_engine_write(engine, engine->arrays.weights, 0, place * lanes, lanes, weights);
}

void psi_engine_update_weights(psi_engine_t *engine)
{
    double *weights = engine->row;
    for (size_t index = 0; index < engine->mixed_count; index++) {
        psi_mixed_t mixed = engine->mixed[index];
        if (index == 0 || mixed.row != engine->mixed[index - 1].row) {
            memset(weights, 0, engine->arrays.pitch * sizeof *weights);
            PSI_FOR_EACH_RUN (run, engine->grid, mixed.row)
                for (size_t i = run->start; i < run->end; i++)
                    weights[i] = 1 / run->mass;
        }
        write_weights(engine, FIRST_MIXED + index, weights + mixed.column);
    }
    for (size_t i = 0; i < engine->kernels->lanes; i++)
        weights[i] = 1;
    write_weights(engine, ALL_INTERIOR, weights);
}

ps_status_t psi_engine_plan(psi_engine_t *engine)
{
    size_t lanes = engine->kernels->lanes;
    planner_t planner = {.engine = engine, .vectors = (engine->grid->columns + lanes - 3) / lanes};
    planner.places = psi_allocate(PSI_GROUP_ROWS * planner.vectors, sizeof *planner.places);
    engine->arrays.groups = psi_allocate(engine->grid->rows, sizeof(psi_group_t));
    ps_status_t status =
        planner.places && engine->arrays.groups ? plan_groups(&planner) : PS_ENOMEM;
    free(planner.places);
    PSI_TRY(status);

    PSI_TRY(psi_allocate_aligned(&engine->arrays.weights, FIRST_MIXED + engine->mixed_count,
                                 lanes * psi_engine_item_size(engine)));
    psi_engine_update_weights(engine);
    return PS_OK;
}
