#include "billiard/fast/special_outlines.h"

typedef bool (*test_fn)(const psi_quick_t *quick, const psi_quick_wall_t *wall);

/* Swap the first wall from `place` on that passes the test into that place. */
static bool bring_forward(psi_quick_t *quick, size_t place, test_fn test)
{
    for (size_t i = place; i < quick->count; i++) {
        psi_quick_wall_t wall = quick->walls[i];
        if (test(quick, &wall)) {
            quick->walls[i] = quick->walls[place];
            quick->walls[place] = wall;
            return true;
        }
    }
    return false;
}

static bool is_on_bounds(const psi_quick_t *quick, const psi_quick_wall_t *pair)
{
    const ps_shape_t *shape = quick->shape;
    return fabs(pair->offsets[0] - psi_dot(pair->normal, shape->bounds.low)) <= shape->tolerance &&
           fabs(pair->offsets[1] - psi_dot(pair->normal, shape->bounds.high)) <= shape->tolerance;
}

static bool spans_bounds(const psi_quick_t *quick, const psi_quick_wall_t *pair)
{
    psi_box_t bounds = quick->shape->bounds;
    return is_on_bounds(quick, pair) &&
           2 * pair->outer > psi_dot(pair->guard, psi_subtract(bounds.high, bounds.low));
}

static bool is_sides_of_box(const psi_quick_t *quick, const psi_quick_wall_t *wall)
{
    return wall->kind == PSI_QUICK_VERTICAL && spans_bounds(quick, wall);
}

static bool is_floor_and_ceiling(const psi_quick_t *quick, const psi_quick_wall_t *wall)
{
    return wall->kind == PSI_QUICK_HORIZONTAL && is_on_bounds(quick, wall);
}

/* A half circle that goes smoothly from one segment of the first pair to the other. */
static bool is_cap(const psi_quick_t *quick, const psi_quick_wall_t *wall, int face)
{
    if (wall->kind != PSI_QUICK_ARC || wall->side < 0)
        return false;
    const psi_piece_t *pieces = quick->shape->pieces, *arc = &pieces[wall->pieces[0]];
    return arc->span == PSI_PI && arc->corners[0] == PSI_NONE && arc->corners[1] == PSI_NONE &&
           psi_is_same(arc->start, pieces[quick->walls->pieces[face]].end) &&
           psi_is_same(arc->end, pieces[quick->walls->pieces[!face]].start);
}

static bool is_left_cap(const psi_quick_t *quick, const psi_quick_wall_t *wall)
{
    return is_cap(quick, wall, 1);
}

static bool is_right_cap(const psi_quick_t *quick, const psi_quick_wall_t *wall)
{
    const psi_quick_wall_t *left = &quick->walls[1];
    return is_cap(quick, wall, 0) && wall->radius == left->radius &&
           wall->center.y == left->center.y;
}

void psi_quick_find_rim(psi_quick_t *quick)
{
    psi_quick_wall_t *walls = quick->walls;
    if (bring_forward(quick, 0, is_sides_of_box) && bring_forward(quick, 1, is_floor_and_ceiling) &&
        spans_bounds(quick, &walls[1]))
        walls->kind = PSI_QUICK_BOX;
    else if (bring_forward(quick, 0, is_floor_and_ceiling) &&
             bring_forward(quick, 1, is_left_cap) && bring_forward(quick, 2, is_right_cap))
        walls->kind = PSI_QUICK_STADIUM;
    quick->discs_in_box = walls->kind == PSI_QUICK_BOX;
    for (size_t i = 2; i < quick->count; i++)
        quick->discs_in_box &= walls[i].kind == PSI_QUICK_DISC;
}
