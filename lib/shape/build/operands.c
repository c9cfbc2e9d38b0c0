#include "shape/build/operands.h"

#include "shape/query/contains.h"

#include <stdlib.h>

static void add_to_nearer_end(psi_hull_t *hull, psi_box_t whole, psi_box_t box)
{
    psi_point_t sides = psi_subtract(whole.high, whole.low);
    psi_point_t offset = psi_subtract(psi_add(box.low, box.high), psi_add(whole.low, whole.high));
    int end = (sides.x > 0.9 * sides.y ? offset.x : offset.y) > 0;
    hull->ends[end] = psi_box_union(hull->ends[end], box);
}

static psi_hull_t hull_of_operand(const void *context, size_t item)
{
    const psi_operands_t *operands = context;
    const psi_operand_t *operand = &operands->items[item];
    psi_hull_t hull = {{PSI_EMPTY_BOX, PSI_EMPTY_BOX}};
    if (operand->use != PSI_CUT && operand->use != PSI_UNITE)
        return hull;
    const ps_shape_t *source = operand->shape;
    for (size_t i = 0; i < source->boundary_count; i++) {
        psi_hull_t own = psi_piece_hull(&source->pieces[i], PSI_WALL_SLACK * source->tolerance);
        for (int end = 0; end < 2; end++)
            add_to_nearer_end(&hull, psi_shape_wall_box(source), own.ends[end]);
    }
    for (int end = 0; end < 2; end++)
        if (!psi_boxes_meet(hull.ends[end], hull.ends[end]))
            hull.ends[end] = hull.ends[!end];
    return hull;
}

ps_status_t psi_operands_prepare(psi_operands_t *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        operands->tolerance = psi_max(operands->tolerance, operands->items[i].shape->tolerance);
    for (size_t i = 0; i < operands->count; i++)
        if (operands->items[i].shape->size < PSI_LEAST_OPERAND * operands->tolerance)
            return psi_fail(PS_EINVAL,
                            "operand %zu is too small compared with the others: its size is %g", i,
                            operands->items[i].shape->size);
    return psi_hull_tree_build(&operands->index, operands->count, hull_of_operand, operands);
}

void psi_operands_release(psi_operands_t *operands)
{
    free(operands->items);
    psi_box_tree_release(&operands->index);
}

typedef struct {
    const psi_operands_t *operands;
    size_t owner;
    psi_point_t point, step; /* a tolerance, to the side that the other operands must leave alone */
    bool two_sided;
} question_t;

/* Of two walls that coincide and face the same way, the earlier operand's stays.  A two-sided wall
 * gives way to any. */
static ps_status_t spares(const question_t *question, size_t other, bool *spared)
{
    const psi_operand_t *operand = &question->operands->items[other];
    bool kept = operand->use == PSI_KEEP;
    int sides = other < question->owner || question->two_sided ? 2 : 1;
    psi_boundary_rule_t rule = PSI_BOUNDARY_EITHER;
    if (question->two_sided && other < question->owner)
        rule = kept ? PSI_BOUNDARY_OUTSIDE : PSI_BOUNDARY_INSIDE;
    *spared = true;
    for (int side = 0; other != question->owner && *spared && side < sides; side++) {
        PSI_TRY(psi_shape_holds(operand->shape,
                                psi_along(question->point, side ? -1 : 1, question->step), rule,
                                spared));
        *spared ^= !kept;
    }
    return PS_OK;
}

/* Where two walls run within rounding of each other, both are cut at the same places.  Their
 * middles then agree on which stays. */
ps_status_t psi_operands_spare(const psi_operands_t *operands, size_t owner,
                               const psi_piece_t *part, bool *spared)
{
    psi_point_t point = psi_piece_point(part, 0.5);
    double step =
        operands->items[owner].use == PSI_UNITE ? -operands->tolerance : operands->tolerance;
    question_t question = {
        operands, owner, point,
        psi_scale(part->two_sided ? step / 2 : step, psi_piece_normal(part, point)),
        part->two_sided};
    *spared = true;
    for (size_t i = 0; *spared && i < operands->count && operands->items[i].use == PSI_KEEP; i++)
        PSI_TRY(spares(&question, i, spared));
    psi_search_t search = {.box = psi_box_around(point, operands->tolerance)};
    for (size_t i; *spared && psi_search_next(&operands->index, &search, &i);)
        PSI_TRY(spares(&question, i, spared));
    return PS_OK;
}
