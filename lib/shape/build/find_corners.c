#include "shape/build/find_corners.h"

#include "core/memory.h"
#include "core/progress.h"

/* How far a piece's direction can be off because its ends are rounded, or it was fitted. */
static double direction_error(const psi_piece_t *piece, double least)
{
    double chord = psi_piece_is_closed(piece) ? INFINITY : psi_distance(piece->start, piece->end);
    double scale = piece->level != 0 ? psi_min(piece->radii[0], piece->radii[1]) : chord;
    double error = psi_max(piece->rounding, 256 * piece->error) / psi_max(scale, 2 * piece->half);
    return psi_min(psi_max(error, least), 0x1p-8);
}

/* Near a cusp the walls are this times s^2 / 2 apart, at a distance s from it. */
static double parting(const psi_piece_t *before, const psi_piece_t *after)
{
    return -psi_piece_curvature(before, before->end) - psi_piece_curvature(after, after->start);
}

/* How far the wall that arrives is on the shape's side of the one that leaves, at a share of the
 * first from their joint. */
static double clearance(const psi_piece_t *before, const psi_piece_t *after, double share)
{
    psi_point_t point = psi_piece_point(before, 1 - share);
    return psi_piece_value(after, point) / psi_norm(psi_piece_gradient(after, point));
}

static bool curvature_varies(const psi_piece_t *piece)
{
    return piece->bend[0] != piece->bend[1] || psi_piece_is_polynomial(piece);
}

/* Such a wall can have the curvature of one that it touches, and part from it only as s^4. */
static bool osculates(const psi_piece_t *before, const psi_piece_t *after)
{
    return (curvature_varies(before) || curvature_varies(after)) &&
           fabs(parting(before, after)) <= 0x1p-20 * fabs(psi_piece_curvature(after, after->start));
}

/* Whether they are the two faces of one wall. */
static bool are_faces(const psi_piece_t *before, const psi_piece_t *after)
{
    return before->two_sided && before->wall_behind == after->wall;
}

double psi_joint_turn(const psi_piece_t *before, const psi_piece_t *after)
{
    psi_point_t arriving = psi_piece_normal(before, before->end);
    psi_point_t turn = psi_multiply(psi_conjugate(arriving), psi_piece_normal(after, after->start));
    /* A slight kink can pass for smooth, but the tip of a needle must not pass for a cleft. */
    bool is_exact = !psi_piece_is_fitted(before) && !psi_piece_is_fitted(after);
    double least = turn.x < 0 && is_exact ? 0 : 0x1p-30;
    if (turn.x > 0 && !is_exact)
        least = 0x1p-22; /* a jump in curvature is placed only to the square root of rounding */
    double error = direction_error(before, least) + direction_error(after, least);
    if (turn.x > 0)
        return fabs(turn.y) <= error ? 0 : psi_angle(turn);
    if (are_faces(before, after) && fabs(turn.y) <= error + 4 * PSI_PARALLEL)
        return -PSI_PI;
    /* Walls that touch to within rounding can meet at an angle of up to sqrt(2 rounding K). */
    double gap = parting(before, after), rounding = psi_max(before->rounding, after->rounding);
    if (fabs(turn.y) > error + sqrt(4 * rounding * fabs(gap)))
        return psi_angle(turn);
    if (osculates(before, after))
        gap = clearance(before, after, psi_min(0.1 / before->span, 0.5));
    return gap != 0 ? copysign(PSI_PI, gap) : psi_angle(turn);
}

/* About how far from the joint osculating walls are more than `width` apart. */
static double osculating_zone(const psi_piece_t *before, const psi_piece_t *after, double width)
{
    double share = 0.5;
    while (share > 0x1p-24 && fabs(clearance(before, after, share / 2)) > width)
        share /= 2;
    return psi_distance(psi_piece_point(before, 1 - share), before->end);
}

static psi_corner_t make_corner(const psi_piece_t *before, const psi_piece_t *after, double turn,
                                double tolerance)
{
    psi_point_t arriving = psi_piece_normal(before, before->end);
    psi_point_t leaving = psi_piece_normal(after, after->start);
    psi_corner_t corner = {.point = after->start,
                           .normals = {arriving, leaving},
                           .bisector = psi_add(arriving, leaving),
                           .zone = PSI_HIT_RADIUS * tolerance,
                           .reentrant = turn < 0};
    if (fabs(turn) > PSI_PI / 2) {
        corner.bisector = psi_scale(turn, psi_right(psi_subtract(leaving, arriving)));
        double by_angle = corner.zone / fabs(psi_cross(arriving, leaving));
        double by_curvature = sqrt(2 * corner.zone / fabs(parting(before, after)));
        double room = psi_min(before->length, after->length) / 2;
        if (turn == -PSI_PI && are_faces(before, after))
            room = 0;
        else if (osculates(before, after))
            room = psi_min(room, osculating_zone(before, after, corner.zone));
        corner.zone = psi_max(corner.zone, psi_min(psi_min(by_angle, by_curvature), room));
    }
    corner.bisector = psi_unit(corner.bisector);
    return corner;
}

/* Along the axis of a cusp a particle crosses neither wall, and would slip out at the tip. */
static ps_status_t add_plug(ps_shape_t *shape, int32_t corner, int32_t wall)
{
    psi_point_t tip = shape->corners[corner].point, normal = shape->corners[corner].bisector;
    psi_piece_t plug = {.anchor = tip,
                        .linear = normal,
                        .axis = {1, 0},
                        .start = tip,
                        .end = tip,
                        .guards = {psi_right(normal), psi_left(normal)},
                        .wall = wall,
                        .corners = {corner, corner},
                        .role = PSI_PIECE_PLUG};
    return psi_shape_add_piece(shape, &plug);
}

/* The loop of a periodic shape may end in another cell, and is smooth there. */
static ps_status_t examine_joint(ps_shape_t *shape, psi_piece_t *before, psi_piece_t *after)
{
    bool meet = psi_is_near(before->end, after->start, shape->tolerance);
    double turn = meet ? psi_joint_turn(before, after) : 0;
    if (turn == 0)
        return PS_OK;
    psi_corner_t *corners =
        psi_grow(shape->corners, &shape->corner_capacity, shape->corner_count + 1, sizeof *corners);
    if (!corners)
        return PS_ENOMEM;
    shape->corners = corners;
    int32_t number = (int32_t)shape->corner_count++;
    corners[number] = make_corner(before, after, turn, shape->tolerance);
    before->corners[1] = after->corners[0] = number;
    return turn > PSI_PI - 0x1p-10 ? add_plug(shape, number, after->wall) : PS_OK;
}

ps_status_t psi_shape_find_corners(ps_shape_t *shape)
{
    for (size_t i = 0, first = 0; i < shape->boundary_count; i++) {
        PSI_TRY(psi_poll_round(i));
        bool last = shape->pieces[i].ends_loop;
        PSI_TRY(examine_joint(shape, &shape->pieces[i], &shape->pieces[last ? first : i + 1]));
        if (last)
            first = i + 1;
    }
    return PS_OK;
}

ps_status_t psi_shape_link_corners(ps_shape_t *shape)
{
    int32_t count = (int32_t)shape->corner_count;
    for (int32_t number = 0; number < count; number++) {
        PSI_TRY(psi_poll_round((size_t)number));
        psi_corner_t *corner = &shape->corners[number];
        psi_search_t search = {
            .box = psi_box_around(corner->point, PSI_HIT_RADIUS * shape->tolerance)};
        int32_t least = count;
        for (size_t i; psi_search_next(&shape->index, &search, &i);) {
            int32_t other = shape->pieces[i].corners[0], ahead = (other - number + count) % count;
            if (other != PSI_NONE && ahead > 0 && ahead < least &&
                psi_is_near(shape->corners[other].point, corner->point,
                            PSI_HIT_RADIUS * shape->tolerance)) {
                least = ahead;
                corner->to_twin = other - number;
            }
        }
    }
    return PS_OK;
}
