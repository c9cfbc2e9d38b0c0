/* A stretch of flight can hit a disc only if a thin rectangle around it holds a lattice point. That
 * takes a few operations to decide at any length, so the walk doubles its stride through a corridor
 * and halves it to close in on a disc. */
#include "shape/raycast/lattice_walk.h"

#include "core/progress.h"
#include "shape/model.h"
#include "shape/raycast/piece_hit.h"

/* Only a flight that runs within rounding of a whole row of discs needs more. */
enum {
    MOST_STRIDES = 1 << 21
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
    double reach, width;           /* of the centres that matter, along it and across it */
} stretch_t;

static stretch_t make_stretch(const ps_shape_t *shape, const psi_curve_t *curve, double from,
                              double to)
{
    psi_point_t start = psi_curve_point(curve, from), end = psi_curve_point(curve, to);
    double length = psi_distance(start, end);
    double rounding = PSI_HIT_RADIUS * shape->tolerance + PSI_ROUNDING * psi_magnitude(end);
    double margin = shape->pieces[0].radii[0] + rounding, sag = psi_curve_sag(curve, from, to);
    psi_point_t direction = length > 0 ? psi_unit(psi_subtract(end, start)) : (psi_point_t){1, 0};
    /* A parabola strays only along its axis, which in a long fall is nearly along the chord. */
    double across = curve->closure == 0
                        ? fabs(psi_cross(direction, curve->bend)) * (to - from) * (to - from) / 4
                        : sag;
    return (stretch_t){psi_midpoint(start, end), direction, length / 2 + sag + margin,
                       across + margin};
}

/* A vector in the coordinates in which the stretch is [-1, 1]^2. */
static psi_point_t within(const stretch_t *stretch, psi_point_t vector)
{
    return (psi_point_t){psi_dot(stretch->direction, vector) / stretch->reach,
                         psi_cross(stretch->direction, vector) / stretch->width};
}

static psi_point_t offset_of_disc(const ps_shape_t *shape, const stretch_t *stretch,
                                  psi_point_t cell)
{
    psi_point_t center = psi_add(shape->pieces[0].anchor, psi_lattice_shift(&shape->lattice, cell));
    return psi_subtract(center, stretch->middle);
}

static bool may_hit(const ps_shape_t *shape, const stretch_t *stretch)
{
    psi_point_t near = psi_lattice_coordinates(&shape->lattice, stretch->middle);
    psi_point_t offset = offset_of_disc(shape, stretch, (psi_point_t){rint(near.x), rint(near.y)});
    psi_point_t basis[2] = {within(stretch, shape->lattice.basis[0]),
                            within(stretch, shape->lattice.basis[1])};
    return square_holds_point(within(stretch, offset), basis);
}

static ps_status_t try_disc(const ps_shape_t *shape, const psi_curve_t *curve, psi_point_t cell,
                            psi_landing_t *landing)
{
    psi_curve_t local = *curve;
    local.origin = psi_subtract(curve->origin, psi_lattice_shift(&shape->lattice, cell));
    double earlier = landing->u;
    PSI_TRY(psi_cast_at_piece(shape, 0, &local, landing));
    if (landing->u < earlier) {
        landing->cell = cell;
        /* After a very long flight one Newton step was not enough. */
        landing->site.point = psi_piece_project(shape->pieces, landing->site.point);
    }
    return PS_OK;
}

static ps_status_t try_discs(const ps_shape_t *shape, const psi_curve_t *curve,
                             const stretch_t *stretch, psi_landing_t *landing)
{
    psi_point_t middle = psi_lattice_coordinates(&shape->lattice, stretch->middle);
    double area = psi_cross(shape->lattice.basis[0], shape->lattice.basis[1]), spreads[2];
    for (int i = 0; i < 2; i++)
        spreads[i] =
            (stretch->reach * fabs(psi_cross(stretch->direction, shape->lattice.basis[1 - i])) +
             stretch->width * fabs(psi_dot(stretch->direction, shape->lattice.basis[1 - i]))) /
            area;
    psi_point_t first = {ceil(middle.x - spreads[0]), ceil(middle.y - spreads[1])};
    for (int j = 0; first.y + j <= middle.y + spreads[1]; j++) {
        for (int i = 0; first.x + i <= middle.x + spreads[0]; i++) {
            psi_point_t cell = {first.x + i, first.y + j};
            psi_point_t offset = offset_of_disc(shape, stretch, cell);
            if (fabs(psi_cross(stretch->direction, offset)) <= stretch->width)
                PSI_TRY(try_disc(shape, curve, cell, landing));
        }
    }
    return PS_OK;
}

ps_status_t psi_walk_lattice(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                             psi_landing_t *landing)
{
    double spacing = psi_norm(shape->lattice.basis[0]), length = spacing, from = 0;
    horizon = psi_min(horizon, curve->end);
    for (int stride = 0; stride < MOST_STRIDES && from < landing->u; stride++) {
        PSI_TRY(psi_poll_round((size_t)stride));
        double to = psi_curve_stride(curve, from, length);
        stretch_t stretch = make_stretch(shape, curve, from, to);
        if (length <= 2 * spacing) {
            PSI_TRY(try_discs(shape, curve, &stretch, landing));
        } else if (may_hit(shape, &stretch)) {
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
