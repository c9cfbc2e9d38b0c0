#include "billiard/measure/rulers.h"

#include "core/memory.h"
#include "geometry/arc_length.h"

#include <stdlib.h>

/* The length has singularities at about the lesser ratio of the axes from the real line, or 1/2 on
 * a circle.  With intervals this many times shorter, the polynomials are exact to rounding. */
static const double fineness = 40;
static const double thinnest = 1.0 / 16;

/* Newton's divided differences at the Chebyshev points, multiplied out.  The variable runs from -1
 * to 1 over the interval. */
static void fit_interval(const psi_piece_t *ellipse, int interval, int intervals, double *terms)
{
    double nodes[PSI_RULER_TERMS], values[PSI_RULER_TERMS];
    for (int i = 0; i < PSI_RULER_TERMS; i++) {
        nodes[i] = psi_direction_of_turns((i + 0.5) / (2 * PSI_RULER_TERMS)).x;
        double place = (interval + (1 + nodes[i]) / 2) / intervals;
        values[i] =
            psi_piece_length_to(ellipse, psi_angle((psi_point_t){1 - place, place}) / PSI_TURN);
    }
    for (int order = 1; order < PSI_RULER_TERMS; order++)
        for (int i = PSI_RULER_TERMS - 1; i >= order; i--)
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int i = PSI_RULER_TERMS - 1; i >= 0; i--) {
        for (int j = PSI_RULER_TERMS - 1; j > 0; j--)
            terms[j] = terms[j - 1] - nodes[i] * terms[j];
        terms[0] = values[i] - nodes[i] * terms[0];
    }
}

static ps_status_t make_ruler(psi_ruler_t *ruler, double ratio)
{
    psi_piece_t ellipse = psi_ellipse((psi_point_t){0, 0}, 1, ratio);
    ruler->ratio = ratio;
    ruler->quarter = psi_piece_length_to(&ellipse, 0.25);
    ruler->intervals = (int)ceil(fineness * psi_max(ratio, 1 / ratio));
    ruler->terms = psi_allocate((size_t)ruler->intervals, sizeof *ruler->terms);
    if (!ruler->terms)
        return PS_ENOMEM;
    for (int i = 0; i < ruler->intervals; i++)
        fit_interval(&ellipse, i, ruler->intervals, ruler->terms[i]);
    return PS_OK;
}

/* Anticlockwise from the piece's axis, in units of its radius there, up to half a turn each way. */
static inline double read_ruler(const psi_ruler_t *ruler, const psi_piece_t *piece,
                                psi_point_t point)
{
    psi_point_t d = psi_subtract(point, piece->anchor);
    double x = psi_dot(piece->axis, d) * ruler->ratio, y = psi_cross(piece->axis, d);
    double place = fabs(y) / (fabs(x) + fabs(y)) * ruler->intervals;
    int interval = (int)psi_min(place, ruler->intervals - 1);
    const double *p = ruler->terms[interval];
    double t = 2 * (place - interval) - 1, square = t * t;
    double length = (p[0] + p[1] * t + (p[2] + p[3] * t) * square) +
                    (p[4] + p[5] * t + (p[6] + p[7] * t) * square) * (square * square);
    return copysign(ruler->quarter - copysign(ruler->quarter - length, x), y + 0.0);
}

static ps_status_t choose_ruler(psi_rulers_t *rulers, size_t number)
{
    const psi_piece_t *piece = &rulers->pieces[number];
    rulers->gauges[number].is_segment = psi_piece_is_straight(piece);
    double ratio = piece->radii[1] / piece->radii[0]; /* NaN unless it is anchored at its centre */
    if (!(ratio >= thinnest && ratio <= 1 / thinnest))
        return PS_OK;
    size_t i = 0;
    while (i < rulers->count && rulers->items[i].ratio != ratio)
        i++;
    if (i == PSI_MOST_RULERS)
        return PS_OK;
    if (i == rulers->count)
        PSI_TRY(make_ruler(&rulers->items[rulers->count++], ratio));
    const psi_ruler_t *ruler = &rulers->items[i];
    rulers->gauges[number] = (psi_gauge_t){ruler, read_ruler(ruler, piece, piece->start), false};
    return PS_OK;
}

ps_status_t psi_rulers_create(psi_rulers_t *rulers, const ps_shape_t *shape)
{
    psi_pieces_t pieces = psi_boundary_pieces(shape);
    *rulers = (psi_rulers_t){shape, .pieces = pieces.items};
    rulers->gauges = psi_allocate(pieces.count, sizeof *rulers->gauges);
    ps_status_t status = rulers->gauges ? PS_OK : PS_ENOMEM;
    for (size_t i = 0; status == PS_OK && i < pieces.boundary_count; i++)
        status = choose_ruler(rulers, i);
    if (status != PS_OK)
        psi_rulers_release(rulers);
    return status;
}

void psi_rulers_release(psi_rulers_t *rulers)
{
    for (size_t i = 0; i < rulers->count; i++)
        free(rulers->items[i].terms);
    free(rulers->gauges);
    *rulers = (psi_rulers_t){0};
}

static double along_segment(const psi_piece_t *piece, psi_point_t point)
{
    double length = psi_cross(psi_subtract(point, piece->start), piece->linear);
    return piece->offset + psi_min(psi_max(length, 0), piece->length);
}

/* A point that rounding has put outside an arc belongs to its nearer end. */
static double along_arc(const psi_gauge_t *arc, const psi_piece_t *piece, psi_point_t point)
{
    double whole = 4 * arc->ruler->quarter * piece->radii[0];
    double length = (read_ruler(arc->ruler, piece, point) - arc->start) *
                    copysign(piece->radii[0], piece->bend[0]);
    length +=
        whole * ((length < (piece->length - whole) / 2) - (length > (piece->length + whole) / 2));
    return piece->offset + psi_min(psi_max(length, 0), piece->length);
}

/* The lanes are sorted by the kind of piece, so that the processor need not guess it. */
void psi_measure_lengths(const psi_rulers_t *rulers, const psi_flights_t *flights, double *lengths)
{
    uint32_t arcs = 0, segments = 0;
    for (uint32_t lanes = flights->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), number = (int)flights->piece[lane];
        arcs |= (uint32_t)(rulers->gauges[number].ruler != NULL) << lane;
        segments |= (uint32_t)rulers->gauges[number].is_segment << lane;
    }
    for (uint32_t lanes = segments; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), number = (int)flights->piece[lane];
        lengths[lane] =
            along_segment(&rulers->pieces[number], psi_point_in_lane(&flights->point, lane));
    }
    for (uint32_t lanes = arcs; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), number = (int)flights->piece[lane];
        lengths[lane] = along_arc(&rulers->gauges[number], &rulers->pieces[number],
                                  psi_point_in_lane(&flights->point, lane));
    }
    for (uint32_t lanes = flights->lanes & ~arcs & ~segments; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), number = (int)flights->piece[lane];
        psi_site_t site = {psi_point_in_lane(&flights->point, lane),
                           .wall = rulers->pieces[number].wall, .piece = number};
        lengths[lane] = psi_boundary_length(rulers->shape, &site);
    }
}
