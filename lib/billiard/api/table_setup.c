#include "billiard/table.h"

#include "billiard/fast/kernel_data.h"
#include "core/memory.h"
#include "core/random.h"

#include <stdlib.h>
#include <string.h>

static ps_status_t check_shape(const ps_shape_t *shape)
{
    for (size_t i = 0; i < shape->boundary_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (piece->role == PSI_PIECE_OPEN)
            return psi_fail(
                PS_EINVAL,
                "the table is not closed: the callback of wall %d is still >= 0 beyond "
                "its bounds near (%g, %g); widen them, or intersect it with another shape",
                piece->wall, piece->start.x, piece->start.y);
    }
    for (size_t i = 0; i < shape->field_count; i++)
        if (shape->fields[i].jumps)
            return psi_fail(PS_EINVAL,
                            "the callback of wall %d jumps at its wall, so it has no normal; a "
                            "billiard needs one that passes smoothly through zero",
                            shape->fields[i].wall);
    return PS_OK;
}

ps_status_t psi_table_create(psi_table_t *table, const ps_shape_t *shape)
{
    *table = (psi_table_t){0};
    PSI_TRY(psi_shape_copy(shape, &table->shape));
    PSI_TRY(check_shape(shape));
    table->rules = psi_allocate(shape->wall_count, sizeof *table->rules);
    table->plain = psi_allocate(shape->wall_count, sizeof *table->plain);
    if (!table->rules || !table->plain)
        return PS_ENOMEM;
    table->special_walls = shape->wall_count;
    PSI_TRY(psi_quick_create(&table->quick, shape));
    psi_table_review_rules(table, 0, shape->wall_count);
    return PS_OK;
}

ps_status_t psi_table_copy(psi_table_t *table, const psi_table_t *original)
{
    PSI_TRY(psi_table_create(table, original->shape));
    table->holes = psi_duplicate(original->holes, original->hole_count, sizeof *table->holes);
    if (!table->holes)
        return PS_ENOMEM;
    table->hole_count = table->hole_capacity = original->hole_count;
    table->omega = original->omega;
    table->gravity = original->gravity;
    table->seed = original->seed;
    table->first_index = original->first_index;
    memcpy(table->rules, original->rules, table->shape->wall_count * sizeof *table->rules);
    psi_table_review_rules(table, 0, table->shape->wall_count);
    return PS_OK;
}

void psi_table_release(psi_table_t *table)
{
    psi_quick_destroy(table->quick);
    free(table->plain);
    free(table->holes);
    free(table->rules);
    ps_shape_destroy(table->shape);
    *table = (psi_table_t){0};
}

/* `calls_back` only makes long calls look at the clock more often, so it may stay set. */
void psi_table_review_rules(psi_table_t *table, size_t first, size_t end)
{
    if (end - first == table->shape->wall_count)
        table->calls_back = false;
    for (size_t wall = first; wall < end; wall++) {
        const psi_rule_t *rule = &table->rules[wall];
        table->special_walls += table->plain[wall];
        table->plain[wall] = rule->law == PS_WALL_MIRROR && !rule->reflection && !rule->has_hole;
        table->special_walls -= table->plain[wall];
        table->calls_back |= rule->reflection != NULL;
    }
}

double psi_start_draw(const psi_table_t *table, size_t index, uint64_t draw)
{
    return psi_random_uniform(table->seed, table->first_index + index, UINT64_C(1) << 63 | draw);
}
