/* Gathers the operands and numbers their walls.  boolean_split.c works out the boundary. */
#include "shape/build/compose.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/build/boolean_split.h"
#include "shape/build/finish.h"

#include <stdlib.h>

ps_status_t psi_check_operand(const ps_shape_t *operand, size_t number)
{
    if (!operand)
        return psi_fail(PS_EINVAL, "operand %zu is NULL", number);
    if (psi_shape_is_periodic(operand))
        return psi_fail(PS_EINVAL,
                        "a periodic shape cannot be intersected, united or cut with another shape");
    return PS_OK;
}

static ps_status_t add_operand(ps_shape_t *shape, psi_operands_t *operands,
                               const ps_shape_t *source, psi_use_t use)
{
    PSI_TRY(psi_check_operand(source, operands->count));
    if (operands->count == 0)
        shape->bounds = source->bounds;
    else if (use == PSI_KEEP)
        shape->bounds = psi_box_intersection(shape->bounds, source->bounds);
    else if (use == PSI_UNITE)
        shape->bounds = psi_box_union(shape->bounds, source->bounds);
    shape->has_given_bounds |= source->has_given_bounds;
    operands->items[operands->count++] =
        (psi_operand_t){source, use, (int32_t)shape->wall_count, false};
    shape->wall_count += (use == PSI_INSERT ? 2 : 1) * source->wall_count;
    return psi_check_limit("the number of walls", shape->wall_count, PSI_MAX_WALLS);
}

static ps_status_t compose(ps_shape_t *shape, const psi_composition_t *given,
                           psi_operands_t *operands)
{
    PSI_TRY(
        add_operand(shape, operands, given->base, given->use == PSI_UNITE ? PSI_UNITE : PSI_KEEP));
    for (size_t i = 0; i < given->count; i++)
        PSI_TRY(add_operand(shape, operands, given->others[i], given->use));
    PSI_TRY(psi_operands_prepare(operands));
    return psi_shape_split_operands(shape, operands);
}

ps_status_t psi_fill_composition(ps_shape_t *shape, const void *recipe)
{
    const psi_composition_t *given = recipe;
    if (!given->others)
        return psi_fail(PS_EINVAL, "obstacles is NULL");
    PSI_TRY(psi_check_limit("the number of obstacles", given->count, PSI_MAX_WALLS));
    psi_operands_t operands = {.items = psi_allocate(given->count + 1, sizeof *operands.items)};
    ps_status_t status = operands.items ? compose(shape, given, &operands) : PS_ENOMEM;
    psi_operands_release(&operands);
    return status;
}

ps_status_t ps_shape_create_union(ps_shape_t **shape, const ps_shape_t *first,
                                  const ps_shape_t *second)
{
    return psi_shape_build(shape, psi_fill_composition,
                           &(psi_composition_t){first, 1, &second, PSI_UNITE});
}

ps_status_t ps_shape_create_intersection(ps_shape_t **shape, const ps_shape_t *first,
                                         const ps_shape_t *second)
{
    return psi_shape_build(shape, psi_fill_composition,
                           &(psi_composition_t){first, 1, &second, PSI_KEEP});
}

ps_status_t ps_shape_create_difference(ps_shape_t **shape, const ps_shape_t *first,
                                       const ps_shape_t *second)
{
    return psi_shape_build(shape, psi_fill_composition,
                           &(psi_composition_t){first, 1, &second, PSI_CUT});
}

ps_status_t ps_shape_create_with_obstacles(ps_shape_t **shape, const ps_shape_t *base, size_t count,
                                           const ps_shape_t *const *obstacles)
{
    return psi_shape_build(shape, psi_fill_composition,
                           &(psi_composition_t){base, count, obstacles, PSI_CUT});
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
        status = psi_fill_composition(
            shape,
            &(psi_composition_t){given->base, given->count, (const ps_shape_t **)circles, PSI_CUT});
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
