#include "billiard/fast/plan.h"

#include "billiard/fast/disc_grid.h"
#include "billiard/fast/special_outlines.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DISCS_WITHOUT_GRID = 10
};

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

/* A ray can meet only one of two segments that face opposite ways. */
static bool pair_up(const psi_fast_plan_t *fast, psi_fast_wall_t *listed,
                    const psi_fast_wall_t *wall)
{
    int face = wall->pieces[0] == PSI_NONE;
    if (wall->kind > PSI_FAST_SLANTED || listed->kind != wall->kind ||
        listed->pieces[face] != PSI_NONE || !psi_is_same(listed->normal, wall->normal) ||
        fabs(listed->middle - wall->middle) + fabs(listed->inner - wall->inner) +
                fabs(listed->outer - wall->outer) >
            fast->margin / 2)
        return false;
    listed->pieces[face] = wall->pieces[face];
    listed->offsets[face] = wall->offsets[face];
    return true;
}

static bool add_wall(psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    psi_fast_wall_t wall =
        psi_piece_is_straight(piece) ? describe_segment(fast, piece) : describe_arc(fast, piece);
    for (size_t i = 0; i < fast->count; i++)
        if (pair_up(fast, &fast->walls[i], &wall))
            return true;
    if (fast->count == PSI_MOST_FAST_WALLS)
        return false;
    fast->walls[fast->count++] = wall;
    return true;
}

/* The kernels need a centre, and leave a particle on an arc only to within the rounding of its
 * flight.  That must be small beside the radius, and a thin ellipse magnifies it. */
static bool suits_kernels(const psi_shape_summary_t *shape, const psi_piece_t *piece)
{
    double least = psi_min(piece->radii[0], piece->radii[1]);
    return psi_piece_is_straight(piece) ||
           (least > PSI_LEAST_KERNEL_RADIUS * shape->tolerance &&
            psi_max(piece->radii[0], piece->radii[1]) <= 16 * least);
}

static ps_status_t describe(psi_fast_plan_t *fast, bool *suits)
{

    fast->wall_of_piece = psi_allocate(fast->pieces.count, sizeof *fast->wall_of_piece);
    if (!fast->wall_of_piece)
        return PS_ENOMEM;
    size_t discs = 0;
    for (size_t i = 0; i < fast->pieces.count; i++) {
        fast->wall_of_piece[i] = fast->pieces.items[i].wall;
        discs += psi_piece_is_disc(&fast->pieces.items[i]);
        *suits &= suits_kernels(&fast->summary, &fast->pieces.items[i]);
    }
    if (*suits && discs > MOST_DISCS_WITHOUT_GRID)
        PSI_TRY(psi_disc_grid_create(fast, discs));
    for (size_t i = 0; *suits && i < fast->pieces.count; i++)
        if (fast->grid.columns == 0 || !psi_piece_is_disc(&fast->pieces.items[i]))
            *suits = add_wall(fast, &fast->pieces.items[i]);
    if (*suits)
        psi_find_special_outline(fast);
    return PS_OK;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ps_status_t psi_fast_plan_create(psi_fast_plan_t **fast, const ps_shape_t *shape)
{
    psi_shape_summary_t summary = psi_shape_summary(shape);
    double margin = psi_max(0x1p-22 * summary.size, PSI_KERNEL_MARGIN * summary.tolerance);
    bool suits = !summary.has_callbacks && !summary.is_periodic && margin < summary.size / 256;
    if (!suits)
        return PS_OK;
    *fast = psi_allocate(1, sizeof **fast);
    if (!*fast)
        return PS_ENOMEM;
    (*fast)->kernels = PSI_SELECT_KERNELS(psi_billiard_kernels);
    (*fast)->shape = shape;
    (*fast)->summary = summary;
    (*fast)->pieces = psi_boundary_pieces(shape);
    (*fast)->margin = margin;
    (*fast)->past_bits = bits_of(-1.25 * margin) + bits_of(1) / 2;
    PSI_TRY(describe(*fast, &suits));
    if (!suits) {
        psi_fast_plan_destroy(*fast);
        *fast = NULL;
    }
    return PS_OK;
}

void psi_fast_plan_destroy(psi_fast_plan_t *fast)
{
    if (!fast)
        return;
    psi_disc_grid_release(&fast->grid);
    free(fast->wall_of_piece);
    free(fast);
}
