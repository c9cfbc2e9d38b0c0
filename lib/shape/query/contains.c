#include "shape/query/contains.h"

#include "core/call.h"
#include "core/progress.h"
#include "shape/model.h"

/* A point on the chord counts as moved a little to the right, and far less up.  Both tests below
 * ask this one question, so they cannot disagree about it. */
static bool is_left_of_chord(const psi_piece_t *piece, psi_point_t point)
{
    psi_point_t chord = psi_subtract(piece->end, piece->start);
    double side = psi_cross(chord, psi_subtract(point, piece->start));
    if (side != 0)
        return side > 0;
    return chord.y != 0 ? chord.y < 0 : chord.x > 0;
}

static bool is_between_chord_and_arc(const psi_piece_t *piece, psi_point_t point)
{
    if (psi_piece_is_polynomial(piece))
        return psi_piece_spans(piece, point) &&
               (psi_piece_value(piece, point) > 0) != is_left_of_chord(piece, point);
    return psi_piece_value(piece, point) * piece->bend[0] > 0 &&
           (psi_piece_is_closed(piece) || is_left_of_chord(piece, point) == (piece->bend[0] < 0));
}

/* The even-odd rule for the polygon of chords, turned over between each arc and its chord. */
static bool boundary_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule,
                           double tolerance)
{
    bool inside = false;
    psi_search_t search = {.box = psi_box_around(point, psi_max(tolerance - shape->tolerance, 0))};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        if ((rule != PSI_BOUNDARY_EITHER || piece->two_sided) &&
            psi_piece_touches(piece, point, tolerance))
            return rule != PSI_BOUNDARY_OUTSIDE;
        inside ^= is_between_chord_and_arc(piece, point);
    }
    search = (psi_search_t){.box = {point, {INFINITY, point.y}}};
    for (size_t i; psi_search_next(&shape->chords, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool rises = piece->end.y > point.y;
        inside ^= rises != (piece->start.y > point.y) && is_left_of_chord(piece, point) == rises;
    }
    return inside;
}

static bool lattice_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule)
{
    psi_point_t exact = psi_lattice_coordinates(&shape->lattice, point);
    psi_point_t cell = shape->patch ? (psi_point_t){rint(exact.x), rint(exact.y)}
                                    : psi_lattice_nearest(&shape->lattice, point);
    psi_point_t shift = psi_lattice_shift(&shape->lattice, cell);
    double tolerance = psi_max(shape->tolerance, PSI_ROUNDING * psi_magnitude(point));
    if (shape->patch)
        return boundary_holds(shape->patch, psi_subtract(point, shift), rule, tolerance);
    const psi_piece_t *disc = &shape->pieces[0];
    return psi_distance(psi_subtract(point, shift), disc->anchor) + rule * tolerance >=
           disc->radii[0];
}

ps_status_t psi_shape_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule,
                            bool *inside)
{
    *inside = psi_shape_is_periodic(shape) ? lattice_holds(shape, point, rule)
                                           : boundary_holds(shape, point, rule, shape->tolerance);
    return PS_OK;
}

ps_status_t psi_shape_admits(const ps_shape_t *shape, psi_point_t point, bool *inside)
{
    return psi_shape_holds(shape, point, PSI_BOUNDARY_INSIDE, inside);
}

ps_status_t psi_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                               uint8_t *inside)
{
    for (size_t i = 0; i < count; i++) {
        bool holds;
        psi_point_t point = {points[2 * i], points[2 * i + 1]};
        PSI_TRY(psi_poll_round(i));
        PSI_TRY(psi_shape_holds(shape, point, PSI_BOUNDARY_INSIDE, &holds));
        inside[i] = holds;
    }
    return PS_OK;
}

ps_status_t ps_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                              uint8_t *inside)
{
    PSI_REQUIRE_POINTER(shape);
    PSI_REQUIRE_POINTER(points);
    PSI_REQUIRE_POINTER(inside);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_TRY(psi_check_limit("the number of points", count, UINT64_C(1) << 32));
    PSI_TRY(psi_check_finite_array("points", 2 * count, points));
    PSI_WATCH_THREAD();
    return psi_shape_contains(shape, count, points, inside);
}
