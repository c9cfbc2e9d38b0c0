/* A stretch of flight can hit a copy of a wall only if a thin rectangle around it holds a lattice
 * point.  That takes a few operations to decide at any length, so the walk doubles its stride
 * through a corridor and halves it to close in on a wall. */
#include "shape/raycast/lattice_walk.h"

#include "core/progress.h"
#include "shape/model.h"
#include "shape/raycast/piece_hit.h"

/* Only a flight that runs within rounding of a whole row of walls needs more strides. */
enum {
    MOST_STRIDES = 1 << 21,
    MOST_PIECES_ALONE = 16 /* beyond this, all are taken as one box */
};

/* The range of i for which |offset + i step| <= 1, narrowed from what it was. */
static void narrow_range(double offset, double step, double range[2])
{
    if (step == 0) {
        range[1] = fabs(offset) <= 1 ? range[1] : -INFINITY;
        return;
    }
    double first = (-1 - offset) / step, second = (1 - offset) / step;
    range[0] = psi_max(range[0], psi_min(first, second));
    range[1] = psi_min(range[1], psi_max(first, second));
}

/* Whether [-1, 1]^2 may hold a point offset + i a + j b.  With a reduced basis, few rows j cross
 * the square, or else they are so close that it surely does. */
static bool square_holds_point(psi_point_t offset, psi_point_t basis[2])
{
    psi_reduce_basis(basis);
    double area = psi_cross(basis[0], basis[1]);
    double spread = (fabs(basis[0].x) + fabs(basis[0].y)) / area;
    if (!(spread < 4))
        return true;
    double middle = -psi_cross(basis[0], offset) / area, first = ceil(middle - spread);
    for (int row = 0; row < 9 && first + row <= middle + spread; row++) {
        psi_point_t start = psi_along(offset, first + row, basis[1]);
        double range[2] = {-INFINITY, INFINITY};
        narrow_range(start.x, basis[0].x, range);
        narrow_range(start.y, basis[0].y, range);
        if (ceil(range[0]) <= range[1])
            return true;
    }
    return false;
}

typedef struct {
    psi_point_t middle, direction; /* of the chord */
    double reach, width;           /* along it and across it */
} stretch_t;

static stretch_t make_stretch(const ps_shape_t *shape, const psi_curve_t *curve, double from,
                              double to)
{
    psi_point_t start = psi_curve_point(curve, from), end = psi_curve_point(curve, to);
    double length = psi_distance(start, end);
    double rounding = PSI_HIT_RADIUS * shape->tolerance + PSI_ROUNDING * psi_magnitude(end);
    double sag = psi_curve_sag(curve, from, to);
    psi_point_t direction = length > 0 ? psi_unit(psi_subtract(end, start)) : (psi_point_t){1, 0};
    /* A parabola strays only along its axis, which in a long fall is nearly along the chord. */
    double across = curve->closure == 0
                        ? fabs(psi_cross(direction, curve->bend)) * (to - from) * (to - from) / 4
                        : sag;
    return (stretch_t){psi_midpoint(start, end), direction, length / 2 + sag + rounding,
                       across + rounding};
}

/* A vector in the coordinates in which the stretch is [-1, 1]^2. */
static psi_point_t within(const stretch_t *stretch, psi_point_t vector)
{
    return (psi_point_t){psi_dot(stretch->direction, vector) / stretch->reach,
                         psi_cross(stretch->direction, vector) / stretch->width};
}

/* The shifts that can bring a piece onto a stretch, or any piece if it is NULL, as another stretch.
 */
static stretch_t shifts_that_meet(const ps_shape_t *shape, const psi_piece_t *piece,
                                  stretch_t stretch)
{
    psi_point_t d = stretch.direction, center, extent;
    if (piece && psi_piece_is_disc(piece)) {
        center = piece->anchor;
        extent = (psi_point_t){piece->radii[0], piece->radii[0]};
    } else if (piece && psi_piece_is_straight(piece)) {
        center = psi_midpoint(piece->start, piece->end);
        extent = psi_multiply(psi_conjugate(d), psi_subtract(piece->end, center));
    } else {
        psi_box_t box = piece ? psi_piece_box(piece) : psi_shape_wall_box(shape);
        center = psi_midpoint(box.low, box.high);
        psi_point_t half = psi_subtract(box.high, center);
        extent = (psi_point_t){fabs(d.x) * half.x + fabs(d.y) * half.y,
                               fabs(d.y) * half.x + fabs(d.x) * half.y};
    }
    return (stretch_t){psi_subtract(stretch.middle, center), d, stretch.reach + fabs(extent.x),
                       stretch.width + fabs(extent.y)};
}

static psi_point_t cell_of_shift(const ps_shape_t *shape, psi_point_t shift)
{
    return psi_lattice_coordinates(&shape->lattice, psi_add(shift, shape->lattice.origin));
}

static psi_point_t offset_of_cell(const ps_shape_t *shape, const stretch_t *shifts,
                                  psi_point_t cell)
{
    return psi_subtract(psi_lattice_shift(&shape->lattice, cell), shifts->middle);
}

static bool may_hit(const ps_shape_t *shape, stretch_t stretch)
{
    bool alone = shape->boundary_count <= MOST_PIECES_ALONE;
    for (size_t i = 0; i < (alone ? shape->boundary_count : 1); i++) {
        stretch_t shifts = shifts_that_meet(shape, alone ? &shape->pieces[i] : NULL, stretch);
        psi_point_t near = cell_of_shift(shape, shifts.middle);
        psi_point_t offset =
            offset_of_cell(shape, &shifts, (psi_point_t){rint(near.x), rint(near.y)});
        psi_point_t basis[2] = {within(&shifts, shape->lattice.basis[0]),
                                within(&shifts, shape->lattice.basis[1])};
        if (square_holds_point(within(&shifts, offset), basis))
            return true;
    }
    return false;
}

static ps_status_t try_cell(const ps_shape_t *shape, const psi_curve_t *curve,
                            const double range[2], psi_point_t cell, psi_landing_t *landing)
{
    psi_curve_t local = *curve;
    local.origin = psi_subtract(curve->origin, psi_lattice_shift(&shape->lattice, cell));
    double earlier = landing->u;
    PSI_TRY(psi_cast_at_pieces(shape, &local, range[0], range[1], landing));
    if (landing->u < earlier) {
        landing->cell = cell;
        /* After a very long flight one Newton step was not enough. */
        landing->site.point =
            psi_piece_project(&shape->pieces[landing->site.piece], landing->site.point);
    }
    return PS_OK;
}

static ps_status_t try_cells(const ps_shape_t *shape, const psi_curve_t *curve,
                             const double range[2], stretch_t stretch, psi_landing_t *landing)
{
    const psi_point_t *basis = shape->lattice.basis;
    stretch_t shifts =
        shifts_that_meet(shape, shape->boundary_count == 1 ? shape->pieces : NULL, stretch);
    psi_point_t middle = cell_of_shift(shape, shifts.middle);
    double area = psi_cross(basis[0], basis[1]), spreads[2];
    for (int i = 0; i < 2; i++)
        spreads[i] = (shifts.reach * fabs(psi_cross(shifts.direction, basis[1 - i])) +
                      shifts.width * fabs(psi_dot(shifts.direction, basis[1 - i]))) /
                     area;
    psi_point_t first = {ceil(middle.x - spreads[0]), ceil(middle.y - spreads[1])};
    for (int j = 0; first.y + j <= middle.y + spreads[1]; j++) {
        for (int i = 0; first.x + i <= middle.x + spreads[0]; i++) {
            psi_point_t cell = {first.x + i, first.y + j};
            if (fabs(psi_cross(shifts.direction, offset_of_cell(shape, &shifts, cell))) <=
                shifts.width)
                PSI_TRY(try_cell(shape, curve, range, cell, landing));
        }
    }
    return PS_OK;
}

ps_status_t psi_walk_lattice(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                             psi_landing_t *landing)
{
    double spacing = psi_norm(shape->lattice.basis[0]), from = 0;
    double length = psi_min(spacing, psi_max(4 * shape->area / shape->perimeter, spacing / 256));
    horizon = psi_min(horizon, curve->end);
    for (int stride = 0; stride < MOST_STRIDES && from < landing->u; stride++) {
        PSI_TRY(psi_poll_round((size_t)stride));
        double to = psi_curve_stride(curve, from, length);
        stretch_t stretch = make_stretch(shape, curve, from, to);
        if (length <= 2 * spacing) {
            PSI_TRY(try_cells(shape, curve, (double[]){from, to}, stretch, landing));
        } else if (may_hit(shape, stretch)) {
            length /= 2;
            continue;
        }
        from = to;
        length *= 2;
        if (from >= horizon)
            break;
    }
    if (landing->u > from)
        landing->u = INFINITY;
    return PS_OK;
}
