#include "membrane/attachments/footprint.h"

#include "core/memory.h"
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
            values[i] = psi_point_weight(weights, span->start + i, span->row);
        span->values = values;
        values += span->count;
    }
}

ps_status_t psi_footprint_create(psi_footprint_t *footprint, const psi_grid_t *grid,
                                 const psi_attachment_t *item, bool profiled)
{
    psi_point_weights_t weights;
    *footprint = (psi_footprint_t){0};
    PSI_TRY(choose_weights(grid, item, &weights));
    for (psi_weights_walk_t walk = {.weights = &weights}; psi_weights_next(&walk);) {
        footprint->span_count++;
        footprint->node_count += walk.span.count;
    }
    bool has_values = profiled || weights.form != PSI_WEIGHTS_DISC;
    footprint->spans = psi_allocate(footprint->span_count, sizeof *footprint->spans);
    if (has_values)
        footprint->values = psi_allocate(footprint->node_count, sizeof *footprint->values);
    if (!footprint->spans || (has_values && !footprint->values)) {
        psi_footprint_release(footprint);
        return PS_ENOMEM;
    }
    fill_spans(footprint, &weights);
    return PS_OK;
}

void psi_footprint_release(psi_footprint_t *footprint)
{
    free(footprint->spans);
    free(footprint->values);
    *footprint = (psi_footprint_t){0};
}
