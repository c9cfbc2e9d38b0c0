/* The list of attachments and its schedule. */
#include "membrane/attachments/list.h"

#include "core/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static ps_status_t reserve_steps(double **table, size_t *capacity, size_t width)
{
    double *grown = psi_grow(*table, capacity, width, PSI_MAX_DEPTH * sizeof *grown);
    if (!grown)
        return PS_ENOMEM;
    *table = grown;
    return PS_OK;
}

static ps_status_t reserve_schedule(psi_schedule_t *schedule, size_t rows, size_t owners,
                                    size_t touch_count)
{
    if (!schedule->row_first)
        schedule->row_first = psi_allocate(rows + 1, sizeof *schedule->row_first);
    if (!schedule->row_first)
        return PS_ENOMEM;
    psi_touch_t *touches =
        psi_grow(schedule->touches, &schedule->touch_capacity, touch_count, sizeof *touches);
    if (!touches)
        return PS_ENOMEM;
    schedule->touches = touches;
    PSI_TRY(reserve_steps(&schedule->drives, &schedule->drive_capacity, owners));
    return reserve_steps(&schedule->tallies, &schedule->tally_capacity, touch_count);
}

ps_status_t psi_attachments_reserve(psi_attachments_t *list, const psi_grid_t *grid,
                                    const psi_footprint_t *footprint)
{
    psi_attachment_t *items =
        psi_grow(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (!items)
        return PS_ENOMEM;
    list->items = items;
    return reserve_schedule(&list->schedule, grid->rows, list->count + 1,
                            list->touch_count + footprint->touch_count);
}

static void count_in(psi_attachments_t *list, const psi_footprint_t *footprint)
{
    list->touch_count += footprint->touch_count;
    list->node_count += footprint->node_count;
    list->stale = true;
}

static void count_out(psi_attachments_t *list, psi_footprint_t *footprint)
{
    list->touch_count -= footprint->touch_count;
    list->node_count -= footprint->node_count;
    list->stale = true;
    psi_footprint_release(footprint);
}

void psi_attachments_append(psi_attachments_t *list, const psi_attachment_t *item)
{
    list->items[list->count++] = *item;
    list->last_id = item->id;
    count_in(list, &item->footprint);
}

void psi_attachments_replace(psi_attachments_t *list, psi_attachment_t *old,
                             const psi_attachment_t *item)
{
    count_out(list, &old->footprint);
    *old = *item;
    count_in(list, &item->footprint);
}

void psi_attachments_remove(psi_attachments_t *list, psi_attachment_t *item)
{
    count_out(list, &item->footprint);
    list->count--;
    memmove(item, item + 1, (size_t)(list->items + list->count - item) * sizeof *item);
}

void psi_attachments_release(psi_attachments_t *list)
{
    for (size_t i = 0; i < list->count; i++)
        psi_footprint_release(&list->items[i].footprint);
    free(list->items);
    free(list->schedule.touches);
    free(list->schedule.row_first);
    free(list->schedule.drives);
    free(list->schedule.tallies);
}

static int compare_ids(const void *key, const void *item)
{
    uint64_t wanted = *(const uint64_t *)key, found = ((const psi_attachment_t *)item)->id;
    return (wanted > found) - (wanted < found);
}

psi_attachment_t *psi_attachments_search(const psi_attachments_t *list, uint64_t id)
{
    if (list->count == 0)
        return NULL;
    return bsearch(&id, list->items, list->count, sizeof *list->items, compare_ids);
}

ps_status_t psi_attachments_find(const psi_attachments_t *list, uint64_t id,
                                 psi_attachment_t **item)
{
    *item = psi_attachments_search(list, id);
    if (!*item)
        return psi_fail(PS_EINVAL, "the membrane has no attachment with id %" PRIu64, id);
    return PS_OK;
}

static int turn_of(ps_attachment_t kind)
{
    return psi_is_load(kind) ? 0 : psi_is_contact(kind) ? 1 : 2;
}

static bool is_active(ps_attachment_t kind, const psi_touch_t *touch)
{
    return !psi_is_contact(kind) || !psi_run_is_heavy(touch->run);
}

/* Put an attachment's touches before those already in their rows. */
static void prepend_touches(psi_schedule_t *schedule, const psi_attachment_t *item, size_t owner)
{
    for (size_t i = item->footprint.touch_count; i-- > 0;) {
        psi_touch_t touch = item->footprint.touches[i];
        touch.owner = (uint32_t)owner;
        touch.kind = item->kind;
        if (is_active(item->kind, &touch))
            schedule->touches[--schedule->row_first[touch.row]] = touch;
    }
}

/* A counting sort, filled from the back. */
static void update_schedule(psi_attachments_t *list, size_t rows)
{
    psi_schedule_t *schedule = &list->schedule;
    memset(schedule->row_first, 0, (rows + 1) * sizeof *schedule->row_first);
    for (const psi_attachment_t *item = list->items; item < list->items + list->count; item++)
        for (size_t i = 0; i < item->footprint.touch_count; i++)
            schedule->row_first[item->footprint.touches[i].row] +=
                is_active(item->kind, &item->footprint.touches[i]);
    for (size_t row = 0; row < rows; row++)
        schedule->row_first[row + 1] += schedule->row_first[row];
    schedule->touch_count = schedule->row_first[rows];
    schedule->owner_count = list->count;
    for (int turn = 2; turn >= 0; turn--)
        for (size_t owner = list->count; owner-- > 0;)
            if (turn_of(list->items[owner].kind) == turn)
                prepend_touches(schedule, &list->items[owner], owner);
    list->stale = false;
}

const psi_schedule_t *psi_attachments_schedule(psi_attachments_t *list, const psi_grid_t *grid)
{
    if (list->count == 0)
        return NULL;
    if (list->stale)
        update_schedule(list, grid->rows);
    return &list->schedule;
}
