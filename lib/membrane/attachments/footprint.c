#include "membrane/attachments/footprint.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "membrane/attachments/point_weights.h"

#include <stdlib.h>

static ps_status_t choose_weights(const psi_grid_t *grid, const psi_attachment_t *item,
                                  psi_point_weights_t *weights)
{
    if (!psi_has_position(item->kind))
        *weights = psi_weights_everywhere(grid);
    else if (psi_is_contact(item->kind))
        return psi_weights_rod(grid, item->x, item->y, item->radius, weights);
    else
        *weights = psi_weights_spread(grid, item->x, item->y, item->radius);
    return PS_OK;
}

static void fill_spans(psi_footprint_t *footprint, const psi_point_weights_t *weights)
{
    psi_span_t *span = footprint->spans;
    double *values = footprint->values;
    for (psi_weights_walk_t walk = {.weights = weights}; psi_weights_next(&walk); span++) {
        *span = walk.span;
        if (!values)
            continue;
        for (size_t i = 0; i < span->count && weights->form != PSI_WEIGHTS_DISC; i++)
            values[i] = psi_point_weight(weights, span, span->start + i);
        span->values = values;
        values += span->count;
    }
}

static void count_nodes(psi_footprint_t *footprint, const psi_point_weights_t *weights)
{
    footprint->span_count = footprint->node_count = 0;
    for (psi_weights_walk_t walk = {.weights = weights}; psi_weights_next(&walk);) {
        footprint->span_count++;
        footprint->node_count += walk.span.count;
    }
}

/* The most nodes that these weights can have, wherever they are put. */
static size_t most_nodes(const psi_point_weights_t *weights)
{
    double side = floor(2 * weights->radius) + 2;
    return (size_t)fmin(side * side, (double)psi_grid_free_nodes(weights->grid));
}

ps_status_t psi_footprint_create(psi_footprint_t *footprint, const psi_grid_t *grid,
                                 const psi_attachment_t *item, bool profiled)
{
    psi_point_weights_t weights;
    *footprint = (psi_footprint_t){0};
    PSI_TRY(choose_weights(grid, item, &weights));
    count_nodes(footprint, &weights);
    size_t nodes = footprint->node_count, spans = footprint->span_count;
    if (psi_is_mallet(item->kind)) {
        nodes = most_nodes(&weights);
        spans = psi_min_size(nodes, grid->row[grid->rows].first_run);
    }
    footprint->spare_spans = spans - footprint->span_count;
    bool has_values = profiled || weights.form != PSI_WEIGHTS_DISC;
    footprint->spans = psi_allocate(spans, sizeof *footprint->spans);
    if (has_values)
        footprint->values = psi_allocate(nodes, sizeof *footprint->values);
    if (!footprint->spans || (has_values && !footprint->values)) {
        psi_footprint_release(footprint);
        return PS_ENOMEM;
    }
    fill_spans(footprint, &weights);
    return PS_OK;
}

void psi_footprint_shift(psi_attachment_t *mallet, const psi_grid_t *grid)
{
    psi_footprint_t *footprint = &mallet->footprint;
    psi_point_weights_t weights = psi_weights_spread(grid, mallet->x, mallet->y, mallet->radius);
    size_t room = psi_footprint_room(footprint);
    count_nodes(footprint, &weights);
    footprint->spare_spans = room - footprint->span_count;
    fill_spans(footprint, &weights);
}

void psi_footprint_release(psi_footprint_t *footprint)
{
    free(footprint->spans);
    free(footprint->values);
    *footprint = (psi_footprint_t){0};
}
