#include "billiard/measure/rulers.h"

#include "core/memory.h"
#include "geometry/arc_length.h"
#include "shape/query/summary.h"

#include <stdlib.h>

/* The length has singularities at about the lesser ratio of the axes from the real line, or 1/2 on
 * a circle.  With intervals this many times shorter, the polynomials are exact to rounding. */
static const double fineness = 40;
static const double thinnest = 1.0 / 16;

static double node(int i)
{
    return psi_direction_of_turns((i + 0.5) / (2 * PSI_RULER_TERMS)).x;
}

/* Newton's divided differences at the Chebyshev points, multiplied out.  It overwrites the values.
 */
static void interpolate(double *values, double *terms)
{
    double nodes[PSI_RULER_TERMS];
    for (int i = 0; i < PSI_RULER_TERMS; i++)
        nodes[i] = node(i);
    for (int order = 1; order < PSI_RULER_TERMS; order++)
        for (int i = PSI_RULER_TERMS - 1; i >= order; i--)
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int i = PSI_RULER_TERMS - 1; i >= 0; i--) {
        for (int j = PSI_RULER_TERMS - 1; j > 0; j--)
            terms[j] = terms[j - 1] - nodes[i] * terms[j];
        terms[0] = values[i] - nodes[i] * terms[0];
    }
}

static void fit_interval(const psi_piece_t *ellipse, int interval, int intervals, double *terms)
{
    double values[PSI_RULER_TERMS];
    for (int i = 0; i < PSI_RULER_TERMS; i++) {
        double place = (interval + (1 + node(i)) / 2) / intervals;
        values[i] =
            psi_piece_length_to(ellipse, psi_angle((psi_point_t){1 - place, place}) / PSI_TURN);
    }
    interpolate(values, terms);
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
        fit_interval(&ellipse, i, ruler->intervals, ruler->terms[i].items);
    return PS_OK;
}

/* Anticlockwise from the piece's axis, in units of its radius there, up to half a turn each way. */
static double reading_at_start(const psi_ruler_t *ruler, const psi_piece_t *piece)
{
    psi_point_t d = psi_subtract(piece->start, piece->anchor);
    psi_point_t round = {psi_dot(piece->axis, d) * ruler->ratio, psi_cross(piece->axis, d)};
    double place = fabs(round.y) / (fabs(round.x) + fabs(round.y)) * ruler->intervals;
    int interval = (int)psi_min(place, ruler->intervals - 1);
    double length = psi_ruler_polynomial(ruler->terms[interval].items, 2 * (place - interval) - 1);
    return copysign(1, round.y + 0.0) *
           (ruler->quarter - copysign(1, round.x) * (ruler->quarter - length));
}

static ps_status_t gauge_arc(psi_rulers_t *rulers, const psi_piece_t *piece, psi_gauge_t *gauge)
{
    double ratio = piece->radii[1] / piece->radii[0]; /* NaN unless it is anchored at its centre */
    size_t i = 0;
    while (i < rulers->count && rulers->items[i].ratio != ratio)
        i++;
    if (!(ratio >= thinnest && ratio <= 1 / thinnest) || i == PSI_MOST_RULERS)
        return PS_OK;
    if (i == rulers->count)
        PSI_TRY(make_ruler(&rulers->items[rulers->count++], ratio));
    const psi_ruler_t *ruler = &rulers->items[i];
    *gauge = (psi_gauge_t){.origin = piece->anchor,
                           .axis = piece->axis,
                           .stretch = ratio,
                           .intervals = ruler->intervals,
                           .quarter = ruler->quarter,
                           .start = reading_at_start(ruler, piece),
                           .radius = copysign(piece->radii[0], piece->bend[0]),
                           .whole = 4 * ruler->quarter * piece->radii[0],
                           .offset = piece->offset,
                           .length = piece->length,
                           .terms = ruler->terms};
    return PS_OK;
}

static void gauge_segment(const psi_piece_t *piece, psi_gauge_t *gauge, double *terms)
{
    terms[1] = 1;
    gauge->origin = piece->start;
    gauge->axis = psi_right(piece->linear);
    gauge->stretch = 1;
    gauge->offset = piece->offset;
}

/* The interpolant errs most at the ends or in the middle, and serves if that is only by rounding.
 */
static void gauge_polynomial(const psi_piece_t *piece, psi_gauge_t *gauge, double *terms)
{
    double values[PSI_RULER_TERMS], error = 0;
    for (int i = 0; i < PSI_RULER_TERMS; i++)
        values[i] = psi_piece_length_to(piece, (1 + node(i)) / 2);
    interpolate(values, terms);
    for (int t = -1; t <= 1; t++)
        error += fabs(psi_ruler_polynomial(terms, t) - psi_piece_length_to(piece, (1 + t) / 2.0));
    double run = psi_dot(piece->axis, psi_subtract(piece->end, piece->start));
    if (!(error <= piece->rounding && run > piece->rounding))
        return;
    gauge->origin = psi_midpoint(piece->start, piece->end);
    gauge->axis = piece->axis;
    gauge->stretch = 2 / run;
    gauge->offset = piece->offset;
}

static ps_status_t make_gauges(psi_rulers_t *rulers, psi_pieces_t pieces)
{
    for (size_t i = 0; i < pieces.count; i++) {
        const psi_piece_t *piece = &pieces.items[i];
        psi_gauge_t *gauge = &rulers->gauges[i];
        *gauge =
            (psi_gauge_t){.offset = NAN, .length = piece->length, .terms = &rulers->polynomials[i]};
        if (i >= pieces.boundary_count)
            continue;
        if (psi_piece_is_straight(piece))
            gauge_segment(piece, gauge, rulers->polynomials[i].items);
        else if (psi_piece_is_polynomial(piece))
            gauge_polynomial(piece, gauge, rulers->polynomials[i].items);
        else
            PSI_TRY(gauge_arc(rulers, piece, gauge));
    }
    return PS_OK;
}

ps_status_t psi_rulers_create(psi_rulers_t *rulers, const ps_shape_t *shape)
{
    psi_pieces_t pieces = psi_boundary_pieces(shape);
    *rulers = (psi_rulers_t){shape, PSI_SELECT_KERNELS(psi_birkhoff_kernels),
                             .last = nextafter(psi_shape_summary(shape).perimeter, 0)};
    rulers->gauges = psi_allocate(pieces.count, sizeof *rulers->gauges);
    rulers->polynomials = psi_allocate(pieces.count, sizeof *rulers->polynomials);
    ps_status_t status =
        rulers->gauges && rulers->polynomials ? make_gauges(rulers, pieces) : PS_ENOMEM;
    if (status != PS_OK)
        psi_rulers_release(rulers);
    return status;
}

void psi_rulers_release(psi_rulers_t *rulers)
{
    for (size_t i = 0; i < rulers->count; i++)
        free(rulers->items[i].terms);
    free(rulers->gauges);
    free(rulers->polynomials);
    *rulers = (psi_rulers_t){0};
}

void psi_measure_birkhoff(const psi_rulers_t *rulers, const psi_flights_t *flights,
                          psi_lane_points_t *places)
{
    uint32_t lanes = rulers->kernels->measure(rulers->gauges, rulers->last, flights, places);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), number = (int)flights->piece[lane];
        psi_site_t site = {psi_point_in_lane(&flights->point, lane),
                           .wall = psi_boundary_pieces(rulers->shape).items[number].wall,
                           .piece = number};
        places->x[lane] =
            psi_min(psi_max(psi_boundary_length(rulers->shape, &site), 0), rulers->last);
    }
}
