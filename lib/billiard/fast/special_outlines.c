#include "billiard/fast/special_outlines.h"

typedef bool (*test_fn)(const psi_fast_plan_t *fast, const psi_fast_wall_t *wall);

/* Swap the first wall from `place` on that passes the test into that place. */
static bool bring_forward(psi_fast_plan_t *fast, size_t place, test_fn test)
{
    for (size_t i = place; i < fast->count; i++) {
        psi_fast_wall_t wall = fast->walls[i];
        if (test(fast, &wall)) {
            fast->walls[i] = fast->walls[place];
            fast->walls[place] = wall;
            return true;
        }
    }
    return false;
}

static bool is_on_bounds(const psi_fast_plan_t *fast, const psi_fast_wall_t *pair)
{
    const psi_shape_summary_t *shape = &fast->summary;
    return fabs(pair->offsets[0] - psi_dot(pair->normal, shape->bounds.low)) <= shape->tolerance &&
           fabs(pair->offsets[1] - psi_dot(pair->normal, shape->bounds.high)) <= shape->tolerance;
}

static bool spans_bounds(const psi_fast_plan_t *fast, const psi_fast_wall_t *pair)
{
    psi_box_t bounds = fast->summary.bounds;
    return is_on_bounds(fast, pair) &&
           2 * pair->outer > psi_dot(pair->guard, psi_subtract(bounds.high, bounds.low));
}

static bool is_sides_of_box(const psi_fast_plan_t *fast, const psi_fast_wall_t *wall)
{
    return wall->kind == PSI_FAST_VERTICAL && spans_bounds(fast, wall);
}

static bool is_floor_and_ceiling(const psi_fast_plan_t *fast, const psi_fast_wall_t *wall)
{
    return wall->kind == PSI_FAST_HORIZONTAL && is_on_bounds(fast, wall);
}

/* A half circle that goes smoothly from one segment of the first pair to the other. */
static bool is_cap(const psi_fast_plan_t *fast, const psi_fast_wall_t *wall, int face)
{
    if (wall->kind != PSI_FAST_ARC || wall->side < 0)
        return false;
    const psi_piece_t *pieces = fast->pieces.items, *arc = &pieces[wall->pieces[0]];
    return arc->span == PSI_PI && arc->corners[0] == PSI_NONE && arc->corners[1] == PSI_NONE &&
           psi_is_same(arc->start, pieces[fast->walls->pieces[face]].end) &&
           psi_is_same(arc->end, pieces[fast->walls->pieces[!face]].start);
}

static bool is_left_cap(const psi_fast_plan_t *fast, const psi_fast_wall_t *wall)
{
    return is_cap(fast, wall, 1);
}

static bool is_right_cap(const psi_fast_plan_t *fast, const psi_fast_wall_t *wall)
{
    const psi_fast_wall_t *left = &fast->walls[1];
    return is_cap(fast, wall, 0) && wall->radius == left->radius &&
           wall->center.y == left->center.y;
}

void psi_find_special_outline(psi_fast_plan_t *fast)
{
    psi_fast_wall_t *walls = fast->walls;
    if (bring_forward(fast, 0, is_sides_of_box) && bring_forward(fast, 1, is_floor_and_ceiling) &&
        spans_bounds(fast, &walls[1]))
        walls->kind = PSI_FAST_BOX;
    else if (bring_forward(fast, 0, is_floor_and_ceiling) && bring_forward(fast, 1, is_left_cap) &&
             bring_forward(fast, 2, is_right_cap))
        walls->kind = PSI_FAST_STADIUM;
    fast->discs_in_box = walls->kind == PSI_FAST_BOX;
    for (size_t i = 2; i < fast->count; i++)
        fast->discs_in_box &= walls[i].kind == PSI_FAST_DISC;
}
