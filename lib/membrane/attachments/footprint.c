#include "membrane/attachments/list.h"

#include "core/memory.h"

#include <stdlib.h>

static ps_status_t choose_stamp(const psi_grid_t *grid, const psi_attachment_t *item,
                                psi_stamp_t *stamp)
{
    if (!psi_has_position(item->kind))
        *stamp = psi_stamp_everywhere(grid);
    else if (psi_is_contact(item->kind))
        return psi_stamp_rod(grid, item->x, item->y, item->radius, stamp);
    else
        *stamp = psi_stamp_spread(grid, item->x, item->y, item->radius);
    return PS_OK;
}

static void fill_touches(psi_footprint_t *footprint, const psi_stamp_t *stamp)
{
    psi_touch_t *touch = footprint->touches;
    double *values = footprint->values;
    for (psi_stamp_walk_t walk = {.stamp = stamp}; psi_stamp_next(&walk); touch++) {
        *touch = walk.touch;
        if (!values)
            continue;
        for (size_t i = 0; i < touch->count && stamp->form != PSI_STAMP_DISC; i++)
            values[i] = psi_stamp_share(stamp, touch->start + i, touch->row);
        touch->values = values;
        values += touch->count;
    }
}

ps_status_t psi_footprint_create(psi_footprint_t *footprint, const psi_grid_t *grid,
                                 const psi_attachment_t *item, bool profiled)
{
    psi_stamp_t stamp;
    *footprint = (psi_footprint_t){0};
    PSI_TRY(choose_stamp(grid, item, &stamp));
    for (psi_stamp_walk_t walk = {.stamp = &stamp}; psi_stamp_next(&walk);) {
        footprint->touch_count++;
        footprint->node_count += walk.touch.count;
    }
    bool has_values = profiled || stamp.form != PSI_STAMP_DISC;
    footprint->touches = psi_allocate(footprint->touch_count, sizeof *footprint->touches);
    if (has_values)
        footprint->values = psi_allocate(footprint->node_count, sizeof *footprint->values);
    if (!footprint->touches || (has_values && !footprint->values)) {
        psi_footprint_release(footprint);
        return PS_ENOMEM;
    }
    fill_touches(footprint, &stamp);
    return PS_OK;
}

void psi_footprint_release(psi_footprint_t *footprint)
{
    free(footprint->touches);
    free(footprint->values);
    *footprint = (psi_footprint_t){0};
}
