#include "billiard/fast/describe_walls.h"

/* How near its ends a piece is irregular. */
static double end_margin(const psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    return fast->margin + 2 * psi_boundary_corner_zone(fast->shape, piece);
}

static psi_fast_wall_t describe_segment(const psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    psi_point_t normal = piece->linear;
    int face = normal.x < 0 || (normal.x == 0 && normal.y < 0);
    psi_fast_wall_t wall = {.kind = PSI_FAST_SLANTED,
                            .pieces = {PSI_NONE, PSI_NONE},
                            .normal = psi_scale(face ? -1 : 1, normal),
                            .offsets = {NAN, NAN}};
    wall.guard = psi_left(wall.normal);
    if (normal.x == 0 || normal.y == 0) {
        wall.kind = normal.x == 0 ? PSI_FAST_HORIZONTAL : PSI_FAST_VERTICAL;
        wall.normal = (psi_point_t){normal.x != 0, normal.y != 0};
        wall.guard = (psi_point_t){wall.normal.y, wall.normal.x};
    }
    wall.pieces[face] = (int32_t)(piece - fast->pieces.items);
    wall.offsets[face] = psi_dot(wall.normal, piece->anchor);
    wall.middle = psi_dot(wall.guard, psi_midpoint(piece->start, piece->end));
    wall.inner = psi_distance(piece->start, piece->end) / 2 - end_margin(fast, piece);
    wall.outer = psi_distance(piece->start, piece->end) / 2 + 2 * fast->margin;
    return wall;
}

/* An arc is the part of its ellipse on one side of its chord. */
static psi_fast_wall_t describe_arc(const psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    bool round = piece->bend[0] == piece->bend[1], whole = psi_piece_is_closed(piece);
    double radius = psi_min(piece->radii[0], piece->radii[1]);
    psi_fast_wall_t wall = {.kind = psi_piece_is_disc(piece) ? PSI_FAST_DISC
                                    : round                  ? PSI_FAST_ARC
                                                             : PSI_FAST_ELLIPTIC,
                            .pieces = {(int32_t)(piece - fast->pieces.items), PSI_NONE},
                            .center = piece->anchor,
                            .rows = {psi_scale(1 / piece->radii[0], piece->axis),
                                     psi_scale(1 / piece->radii[1], psi_left(piece->axis))},
                            .radius = round ? radius : 1,
                            .square = round ? radius * radius : 1,
                            .side = copysign(1, piece->bend[0]),
                            .inner = -1,
                            .outer = -1};
    wall.slack = -PSI_LEAST_WIDTH * fast->summary.tolerance / radius * wall.square;
    if (whole)
        return wall;
    psi_point_t guard =
        psi_scale(wall.side, psi_right(psi_unit(psi_subtract(piece->end, piece->start))));
    double chord = psi_dot(guard, psi_subtract(piece->start, piece->anchor));
    wall.guard = round ? guard
                       : (psi_point_t){piece->radii[0] * psi_dot(piece->axis, guard),
                                       piece->radii[1] * psi_cross(piece->axis, guard)};
    wall.inner = chord + end_margin(fast, piece);
    wall.outer = chord - fast->margin;
    return wall;
}

psi_fast_wall_t psi_describe_wall(const psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    return psi_piece_is_straight(piece) ? describe_segment(fast, piece) : describe_arc(fast, piece);
}

/* The kernels need a centre, and leave a particle on an arc only to within the rounding of its
 * flight.  That must be small beside the radius, and a thin ellipse magnifies it. */
bool psi_suits_kernels(const psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    double least = psi_min(piece->radii[0], piece->radii[1]);
    return psi_piece_is_straight(piece) ||
           (least > PSI_LEAST_KERNEL_RADIUS * fast->summary.tolerance &&
            psi_max(piece->radii[0], piece->radii[1]) <= 16 * least);
}

static psi_round_wall_t describe_round_wall(const psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    psi_fast_wall_t wall = psi_describe_wall(fast, piece);
    psi_round_wall_t round = {
        piece->anchor,          piece->linear,          wall.guard,
        piece->level,           piece->bend[0],         piece->radii[0],
        {wall.inner, INFINITY}, {wall.outer, INFINITY}, (int32_t)(piece - fast->pieces.items)};
    double middle = wall.middle - psi_dot(wall.guard, piece->anchor);
    for (int end = 0; end < 2 && psi_piece_is_straight(piece); end++) {
        round.inner[end] = middle + (end ? wall.inner : -wall.inner);
        round.outer[end] = middle + (end ? wall.outer : -wall.outer);
    }
    return round;
}

/* The rounding of a discriminant grows with the square of a circle's distance over its radius, and
 * must stay far below that of a graze. */
void psi_describe_round_walls(psi_fast_plan_t *fast)
{
    const psi_piece_t *pieces = fast->pieces.items;
    size_t count = fast->pieces.boundary_count;
    if (count > PSI_MOST_FAST_WALLS)
        return;
    for (size_t i = 0; i < count; i++)
        if (!psi_piece_is_round(&pieces[i]) ||
            fabs(pieces[i].bend[0]) * fast->summary.size > 0x1p12)
            return;
    for (int arcs = 0; arcs < 2; arcs++)
        for (size_t i = 0; i < count; i++)
            if (psi_piece_is_straight(&pieces[i]) != arcs)
                fast->round_walls[fast->round_count++] = describe_round_wall(fast, &pieces[i]);
}
