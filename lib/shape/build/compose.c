/* Gathers the operands, their walls and their callbacks.  boolean_split.c works out the boundary.
 */
#include "shape/build/compose.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/build/boolean_split.h"
#include "shape/build/finish.h"

#include <stdlib.h>

typedef struct {
    const ps_shape_t *base;
    size_t count;
    const ps_shape_t *const *others;
    bool cut;
} recipe_t;

static ps_status_t add_operand(ps_shape_t *shape, const ps_shape_t *source, bool cut)
{
    psi_operands_t *operands = &shape->operands;
    if (!source)
        return psi_fail(PS_EINVAL, "operand %zu is NULL", operands->count);
    if (psi_shape_is_periodic(source))
        return psi_fail(PS_EINVAL, "a periodic shape cannot be intersected or cut");
    psi_operand_t *operand = &operands->items[operands->count];
    *operand = (psi_operand_t){NULL, cut, shape->level_set_count, shape->wall_count};
    PSI_TRY(psi_shape_retain(source, &operand->shape));
    operands->count++;
    operands->kept_count += !cut;
    if (source->operands.depth >= operands->depth)
        operands->depth = source->operands.depth + 1;
    shape->level_set_count += source->level_set_count;
    shape->wall_count += source->wall_count;
    shape->bounds = cut ? shape->bounds : psi_box_intersection(shape->bounds, source->bounds);
    PSI_TRY(
        psi_check_limit("the nesting of shapes with callbacks", operands->depth, PSI_MAX_NESTING));
    PSI_TRY(psi_check_limit("the number of callbacks", shape->level_set_count, PSI_MAX_LEVEL_SETS));
    return psi_check_limit("the number of walls", shape->wall_count, PSI_MAX_WALLS);
}

static ps_status_t gather_level_sets(ps_shape_t *shape)
{
    shape->level_sets = psi_allocate(shape->level_set_count, sizeof *shape->level_sets);
    if (!shape->level_sets)
        return PS_ENOMEM;
    for (size_t i = 0; i < shape->operands.count; i++) {
        const psi_operand_t *operand = &shape->operands.items[i];
        for (size_t j = 0; j < operand->shape->level_set_count; j++) {
            psi_level_set_t *level_set = &shape->level_sets[operand->first_level_set + j];
            *level_set = operand->shape->level_sets[j];
            level_set->wall += (int32_t)operand->first_wall;
            level_set->weight *= operand->cut ? -1 : 1;
        }
    }
    return PS_OK;
}

/* A callback's frame lies a little beyond its bounds. */
static psi_box_t cut_box(const void *context, size_t item)
{
    const psi_operand_t *operand = &((const psi_operands_t *)context)->items[item];
    const ps_shape_t *source = operand->shape;
    if (!operand->cut)
        return PSI_EMPTY_BOX;
    double margin = PSI_WALL_SLACK * source->tolerance;
    for (size_t i = 0; i < source->level_set_count; i++)
        margin = psi_max(margin, source->level_sets[i].size / 1024);
    return psi_box_grown(source->bounds, margin);
}

static void forget_operands(psi_operands_t *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        ps_shape_destroy(operands->items[i].shape);
    free(operands->items);
    free(operands->cut_index.nodes);
    *operands = (psi_operands_t){0};
}

static ps_status_t fill_composition(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    if (!recipe->others)
        return psi_fail(PS_EINVAL, "obstacles is NULL");
    PSI_TRY(psi_check_limit("the number of obstacles", recipe->count, PSI_MAX_WALLS));
    psi_operands_t *operands = &shape->operands;
    operands->to_own = PSI_IDENTITY;
    operands->items = psi_allocate(recipe->count + 1, sizeof *operands->items);
    if (!operands->items)
        return PS_ENOMEM;
    shape->bounds = psi_box_around((psi_point_t){0, 0}, INFINITY);
    PSI_TRY(add_operand(shape, recipe->base, false));
    for (size_t i = 0; i < recipe->count; i++)
        PSI_TRY(add_operand(shape, recipe->others[i], recipe->cut));
    PSI_TRY(gather_level_sets(shape));
    PSI_TRY(psi_box_tree_build(&operands->cut_index, operands->count, cut_box, operands));
    PSI_TRY(psi_shape_split_operands(shape));
    if (shape->level_set_count == 0)
        forget_operands(operands);
    return PS_OK;
}

ps_status_t ps_shape_create_intersection(ps_shape_t **shape, const ps_shape_t *first,
                                         const ps_shape_t *second)
{
    return psi_shape_build(shape, fill_composition, &(recipe_t){first, 1, &second, false});
}

ps_status_t ps_shape_create_difference(ps_shape_t **shape, const ps_shape_t *first,
                                       const ps_shape_t *second)
{
    return psi_shape_build(shape, fill_composition, &(recipe_t){first, 1, &second, true});
}

ps_status_t ps_shape_create_with_obstacles(ps_shape_t **shape, const ps_shape_t *base, size_t count,
                                           const ps_shape_t *const *obstacles)
{
    return psi_shape_build(shape, fill_composition, &(recipe_t){base, count, obstacles, true});
}

static ps_status_t create_discs(size_t count, const double *discs, ps_shape_t **circles)
{
    for (size_t i = 0; i < count; i++, discs += 3) {
        PSI_TRY(psi_poll_round(i));
        ps_status_t status = ps_shape_create_circle(&circles[i], discs[2], discs[0], discs[1]);
        if (status != PS_OK)
            return psi_fail(status, "disc %zu: %s", i, ps_last_error());
    }
    return PS_OK;
}

ps_status_t psi_fill_with_discs(ps_shape_t *shape, const void *recipe)
{
    const psi_discs_t *given = recipe;
    if (!given->discs)
        return psi_fail(PS_EINVAL, "discs is NULL");
    PSI_TRY(psi_check_limit("the number of discs", given->count, PSI_MAX_WALLS));
    ps_shape_t **circles = psi_allocate(given->count, sizeof(ps_shape_t *));
    if (!circles)
        return PS_ENOMEM;
    ps_status_t status = create_discs(given->count, given->discs, circles);
    if (status == PS_OK)
        status = fill_composition(
            shape, &(recipe_t){given->base, given->count, (const ps_shape_t **)circles, true});
    for (size_t i = 0; i < given->count; i++)
        ps_shape_destroy(circles[i]);
    free(circles);
    return status;
}

ps_status_t ps_shape_create_with_discs(ps_shape_t **shape, const ps_shape_t *base, size_t count,
                                       const double *discs)
{
    return psi_shape_build(shape, psi_fill_with_discs, &(psi_discs_t){base, count, discs});
}
