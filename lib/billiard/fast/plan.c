/* Describes a shape to the kernels. */
#include "billiard/fast/kernel_data.h"

#include "billiard/fast/disc_grid.h"
#include "billiard/fast/special_outlines.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DISCS_WITHOUT_GRID = 10
};

/* How near its ends a piece is irregular. */
static double keep_off(const psi_quick_t *quick, const psi_piece_t *piece)
{
    double zone = 0;
    for (int end = 0; end < 2; end++)
        if (piece->corners[end] != PSI_NONE)
            zone = psi_max(zone, quick->shape->corners[piece->corners[end]].zone);
    return quick->margin + 2 * zone;
}

static psi_quick_wall_t describe_segment(const psi_quick_t *quick, const psi_piece_t *piece)
{
    psi_point_t normal = piece->linear;
    int face = normal.x < 0 || (normal.x == 0 && normal.y < 0);
    psi_quick_wall_t wall = {.kind = PSI_QUICK_SLANTED,
                             .pieces = {PSI_NONE, PSI_NONE},
                             .normal = psi_scale(face ? -1 : 1, normal),
                             .offsets = {NAN, NAN}};
    wall.guard = psi_left(wall.normal);
    if (normal.x == 0 || normal.y == 0) {
        wall.kind = normal.x == 0 ? PSI_QUICK_HORIZONTAL : PSI_QUICK_VERTICAL;
        wall.normal = (psi_point_t){normal.x != 0, normal.y != 0};
        wall.guard = (psi_point_t){wall.normal.y, wall.normal.x};
    }
    wall.pieces[face] = (int32_t)(piece - quick->shape->pieces);
    wall.offsets[face] = psi_dot(wall.normal, piece->anchor);
    wall.middle = psi_dot(wall.guard, psi_midpoint(piece->start, piece->end));
    wall.inner = psi_distance(piece->start, piece->end) / 2 - keep_off(quick, piece);
    wall.outer = psi_distance(piece->start, piece->end) / 2 + 2 * quick->margin;
    return wall;
}

/* An arc is the part of its ellipse on one side of its chord. */
static psi_quick_wall_t describe_arc(const psi_quick_t *quick, const psi_piece_t *piece)
{
    bool round = piece->bend[0] == piece->bend[1], whole = psi_piece_is_closed(piece);
    double radius = psi_min(piece->radii[0], piece->radii[1]);
    psi_quick_wall_t wall = {.kind = psi_piece_is_disc(piece) ? PSI_QUICK_DISC
                                     : round                  ? PSI_QUICK_ARC
                                                              : PSI_QUICK_ELLIPTIC,
                             .pieces = {(int32_t)(piece - quick->shape->pieces), PSI_NONE},
                             .center = piece->anchor,
                             .rows = {psi_scale(1 / piece->radii[0], piece->axis),
                                      psi_scale(1 / piece->radii[1], psi_left(piece->axis))},
                             .radius = round ? radius : 1,
                             .square = round ? radius * radius : 1,
                             .side = copysign(1, piece->bend[0]),
                             .inner = -1,
                             .outer = -1};
    wall.slack = -16 * quick->shape->tolerance / radius * wall.square;
    if (whole)
        return wall;
    psi_point_t guard =
        psi_scale(wall.side, psi_right(psi_unit(psi_subtract(piece->end, piece->start))));
    double chord = psi_dot(guard, psi_subtract(piece->start, piece->anchor));
    wall.guard = round ? guard
                       : (psi_point_t){piece->radii[0] * psi_dot(piece->axis, guard),
                                       piece->radii[1] * psi_cross(piece->axis, guard)};
    wall.inner = chord + keep_off(quick, piece);
    wall.outer = chord - quick->margin;
    return wall;
}

/* A ray can meet only one of two segments that face opposite ways. */
static bool pair_up(const psi_quick_t *quick, psi_quick_wall_t *listed,
                    const psi_quick_wall_t *wall)
{
    int face = wall->pieces[0] == PSI_NONE;
    if (wall->kind > PSI_QUICK_SLANTED || listed->kind != wall->kind ||
        listed->pieces[face] != PSI_NONE || !psi_is_same(listed->normal, wall->normal) ||
        fabs(listed->middle - wall->middle) + fabs(listed->inner - wall->inner) +
                fabs(listed->outer - wall->outer) >
            quick->margin / 2)
        return false;
    listed->pieces[face] = wall->pieces[face];
    listed->offsets[face] = wall->offsets[face];
    return true;
}

static bool add_wall(psi_quick_t *quick, const psi_piece_t *piece)
{
    psi_quick_wall_t wall =
        psi_piece_is_straight(piece) ? describe_segment(quick, piece) : describe_arc(quick, piece);
    for (size_t i = 0; i < quick->count; i++)
        if (pair_up(quick, &quick->walls[i], &wall))
            return true;
    if (quick->count == PSI_MOST_QUICK_WALLS)
        return false;
    quick->walls[quick->count++] = wall;
    return true;
}

/* The kernels need a centre, and leave a particle on an arc only to within the rounding of its
 * flight.  That must be small beside the radius, and a thin ellipse magnifies it. */
static bool suits_kernels(const ps_shape_t *shape, const psi_piece_t *piece)
{
    double least = psi_min(piece->radii[0], piece->radii[1]);
    return psi_piece_is_straight(piece) ||
           (least > 0x1p26 * shape->tolerance &&
            psi_max(piece->radii[0], piece->radii[1]) <= 16 * least);
}

static ps_status_t describe(psi_quick_t *quick, bool *suits)
{
    const ps_shape_t *shape = quick->shape;
    quick->wall_of_piece = psi_allocate(shape->piece_count, sizeof *quick->wall_of_piece);
    if (!quick->wall_of_piece)
        return PS_ENOMEM;
    size_t discs = 0;
    for (size_t i = 0; i < shape->piece_count; i++) {
        quick->wall_of_piece[i] = shape->pieces[i].wall;
        discs += psi_piece_is_disc(&shape->pieces[i]);
        *suits &= suits_kernels(shape, &shape->pieces[i]);
    }
    if (*suits && discs > MOST_DISCS_WITHOUT_GRID)
        PSI_TRY(psi_disc_grid_create(&quick->grid, shape, discs, quick->margin));
    for (size_t i = 0; *suits && i < shape->piece_count; i++)
        if (quick->grid.columns == 0 || !psi_piece_is_disc(&shape->pieces[i]))
            *suits = add_wall(quick, &shape->pieces[i]);
    if (*suits)
        psi_quick_find_rim(quick);
    return PS_OK;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ps_status_t psi_quick_create(psi_quick_t **quick, const ps_shape_t *shape)
{
    double margin = psi_max(0x1p-22 * shape->size, 0x1p22 * shape->tolerance);
    bool suits =
        shape->field_count == 0 && !psi_shape_is_periodic(shape) && margin < shape->size / 256;
    if (!suits)
        return PS_OK;
    *quick = psi_allocate(1, sizeof **quick);
    if (!*quick)
        return PS_ENOMEM;
    (*quick)->kernels = PSI_SELECT_KERNELS(psi_billiard_kernels);
    (*quick)->shape = shape;
    (*quick)->margin = margin;
    (*quick)->past_bits = bits_of(-1.25 * margin) + bits_of(1) / 2;
    PSI_TRY(describe(*quick, &suits));
    if (!suits) {
        psi_quick_destroy(*quick);
        *quick = NULL;
    }
    return PS_OK;
}

void psi_quick_destroy(psi_quick_t *quick)
{
    if (!quick)
        return;
    psi_disc_grid_release(&quick->grid);
    free(quick->wall_of_piece);
    free(quick);
}
