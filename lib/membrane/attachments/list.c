#include "membrane/attachments/list.h"

#include "core/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static ps_status_t reserve_steps(double **table, size_t *capacity, size_t width)
{
    double *grown = psi_grow(*table, capacity, width, PSI_MAX_WAVEFRONT_STEPS * sizeof *grown);
    if (!grown)
        return PS_ENOMEM;
    *table = grown;
    return PS_OK;
}

static ps_status_t reserve_schedule(psi_schedule_t *schedule, size_t rows, size_t owners,
                                    size_t span_count)
{
    if (!schedule->row_first)
        schedule->row_first = psi_allocate(rows + 1, sizeof *schedule->row_first);
    if (!schedule->row_first)
        return PS_ENOMEM;
    psi_span_t *spans =
        psi_grow(schedule->spans, &schedule->span_capacity, span_count, sizeof *spans);
    if (!spans)
        return PS_ENOMEM;
    schedule->spans = spans;
    PSI_TRY(reserve_steps(&schedule->drives, &schedule->drive_capacity, owners));
    return reserve_steps(&schedule->partial_sums, &schedule->sum_capacity, span_count);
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
                            list->span_count + psi_footprint_room(footprint));
}

static void count_in(psi_attachments_t *list, const psi_footprint_t *footprint)
{
    list->span_count += psi_footprint_room(footprint);
    list->node_count += footprint->node_count;
    list->stale = true;
}

static void count_out(psi_attachments_t *list, psi_footprint_t *footprint)
{
    list->span_count -= psi_footprint_room(footprint);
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

void psi_attachments_shift(psi_attachments_t *list, const psi_grid_t *grid,
                           psi_attachment_t *mallet, double x, double y)
{
    list->node_count -= mallet->footprint.node_count;
    mallet->x = x;
    mallet->y = y;
    psi_footprint_shift(mallet, grid);
    list->node_count += mallet->footprint.node_count;
    list->stale = true;
}

void psi_attachments_mark_placed(psi_attachments_t *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (psi_is_contact(list->items[i].kind))
            list->items[i].change = PSI_PLACED;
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
    free(list->schedule.spans);
    free(list->schedule.row_first);
    free(list->schedule.drives);
    free(list->schedule.partial_sums);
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

static bool is_active(ps_attachment_t kind, const psi_span_t *span)
{
    return !psi_is_contact(kind) || !psi_run_is_heavy(span->run);
}

/* Put an attachment's spans before those already in their rows. */
static void prepend_spans(psi_schedule_t *schedule, const psi_attachment_t *item, size_t owner)
{
    for (size_t i = item->footprint.span_count; i-- > 0;) {
        psi_span_t span = item->footprint.spans[i];
        span.owner = (uint32_t)owner;
        span.kind = item->kind;
        if (is_active(item->kind, &span))
            schedule->spans[--schedule->row_first[span.row]] = span;
    }
}

/* A counting sort, filled from the back. */
static void update_schedule(psi_attachments_t *list, size_t rows)
{
    psi_schedule_t *schedule = &list->schedule;
    memset(schedule->row_first, 0, (rows + 1) * sizeof *schedule->row_first);
    for (const psi_attachment_t *item = list->items; item < list->items + list->count; item++)
        for (size_t i = 0; i < item->footprint.span_count; i++)
            schedule->row_first[item->footprint.spans[i].row] +=
                is_active(item->kind, &item->footprint.spans[i]);
    for (size_t row = 0; row < rows; row++)
        schedule->row_first[row + 1] += schedule->row_first[row];
    schedule->span_count = schedule->row_first[rows];
    schedule->owner_count = list->count;
    for (int action = PSI_ACTIONS - 1; action >= 0; action--)
        for (size_t owner = list->count; owner-- > 0;)
            if ((int)psi_kinds[list->items[owner].kind].action == action)
                prepend_spans(schedule, &list->items[owner], owner);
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
