#include "shape/fit/curve_fit.h"

#include "core/progress.h"
#include "core/root_bracket.h"

typedef struct {
    const psi_parametric_t *curve;
    psi_fitter_t fitter;
    double t[2]; /* at the ends of the piece in hand */
    psi_point_t ends[2];
} walker_t;

typedef struct {
    const psi_parametric_t *curve;
    psi_point_t through, normal;
    psi_point_t nearest; /* to the line, of the points tried */
    double least;
    ps_status_t status;
} line_t;

static double distance_before(const line_t *line, psi_point_t point)
{
    return psi_cross(line->normal, psi_subtract(point, line->through));
}

static double distance_at(double t, void *context)
{
    line_t *line = context;
    psi_point_t point;
    line->status = line->curve->point(line->curve->context, t, &point);
    if (line->status != PS_OK)
        return NAN;
    double distance = distance_before(line, point);
    if (fabs(distance) < line->least) {
        line->least = fabs(distance);
        line->nearest = point;
    }
    return distance;
}

/* A psi_offset_fn.  The wall is nearly square to the normal, so t need not be found exactly. */
static ps_status_t offset_of_curve(const void *wall, psi_point_t guess, psi_point_t normal,
                                   double step, double reach, double *offset)
{
    (void)step;
    const walker_t *walker = wall;
    line_t line = {walker->curve, guess, normal, .least = INFINITY};
    psi_bracket_t bracket = {walker->t[0], distance_before(&line, walker->ends[0]), walker->t[1],
                             distance_before(&line, walker->ends[1])};
    double width = (walker->t[1] - walker->t[0]) * walker->fitter.least_tolerance / 4 /
                   (bracket.inside_value - bracket.outside_value);
    if (bracket.inside_value >= 0 && bracket.outside_value < 0)
        psi_narrow_bracket(&bracket, distance_at, &line, width);
    *offset = psi_dot(normal, psi_subtract(line.nearest, guess));
    if (!(fabs(*offset) <= reach && line.least <= psi_greatest_noise(&walker->fitter)))
        *offset = NAN;
    return line.status;
}

static bool is_short(const walker_t *walker)
{
    return psi_is_near(walker->ends[0], walker->ends[1], psi_shortest_piece(&walker->fitter));
}

static ps_status_t fit_to(walker_t *walker, double t, psi_fit_t *fit)
{
    walker->t[1] = t;
    PSI_TRY(walker->curve->point(walker->curve->context, t, &walker->ends[1]));
    *fit = (psi_fit_t){.degree = 1};
    if (is_short(walker))
        return PS_OK;
    return psi_fit_piece(&walker->fitter, walker->ends[0], walker->ends[1], NULL, fit);
}

/* Bisect for a piece that only just fits.  On a smooth curve that takes a few tries, and otherwise
 * it ends within rounding of the first corner. */
static ps_status_t shorten(walker_t *walker, psi_fit_t *fit)
{
    double good = walker->t[0], bad = walker->t[1];
    psi_point_t beyond = walker->ends[1];
    for (int attempt = 0; attempt < 128; attempt++) {
        double middle = good + (bad - good) / 2;
        if (middle == good || middle == bad)
            break;
        PSI_TRY(fit_to(walker, middle, fit));
        if (fit->misfit >= 0.25 && fit->misfit <= 1)
            return PS_OK;
        *(fit->misfit > 1 ? &bad : &good) = middle;
        beyond = fit->misfit > 1 ? walker->ends[1] : beyond;
    }
    PSI_TRY(fit_to(walker, good, fit));
    psi_point_t last = walker->ends[1];
    if (!psi_is_near(last, beyond, psi_greatest_noise(&walker->fitter)))
        return psi_fail(PS_EINVAL, "the curve is open: at %.9g it jumps from (%g, %g) to (%g, %g)",
                        bad, last.x, last.y, beyond.x, beyond.y);
    if (is_short(walker) || psi_is_same(fit->piece.start, fit->piece.end)) {
        PSI_TRY(fit_to(walker, bad, fit));
        *fit = (psi_fit_t){psi_fit_chord(&walker->fitter, walker->ends[0], beyond), .degree = 1};
    }
    return PS_OK;
}

/* What is too short for a piece is left to the next. */
static ps_status_t walk(ps_shape_t *shape, walker_t *walker, psi_point_t start)
{
    const psi_parametric_t *curve = walker->curve;
    size_t first = shape->piece_count;
    for (double step = curve->longest_step; walker->t[0] < curve->to;) {
        PSI_TRY(psi_poll());
        PSI_TRY(psi_check_limit("the number of pieces in a curve", shape->piece_count - first,
                                PSI_MAX_FITTED_PIECES));
        double t = psi_max(walker->t[0] + step, nextafter(walker->t[0], INFINITY));
        psi_fit_t fit;
        PSI_TRY(fit_to(walker, t > curve->to - step / 16 ? curve->to : t, &fit));
        if (fit.misfit > 1)
            PSI_TRY(psi_fit_allow_noise(&walker->fitter, &fit));
        if (fit.misfit > 1)
            PSI_TRY(shorten(walker, &fit));
        if (!is_short(walker)) {
            fit.piece.wall = curve->wall;
            if (shape->piece_count == first && !psi_is_same(start, fit.piece.start))
                fit.piece = psi_piece_stretched(&fit.piece, start, fit.piece.end);
            PSI_TRY(psi_shape_add_fitted(shape, &fit.piece));
            psi_fit_forget_noise(&walker->fitter);
            walker->ends[0] = walker->ends[1];
        }
        step = psi_min((walker->t[1] - walker->t[0]) * psi_fit_growth(&fit), curve->longest_step);
        walker->t[0] = walker->t[1];
    }
    return PS_OK;
}

ps_status_t psi_shape_add_curve(ps_shape_t *shape, const psi_parametric_t *curve, psi_point_t start,
                                psi_point_t end)
{
    walker_t walker = {curve, .t = {curve->from}};
    walker.fitter = psi_fitter(offset_of_curve, &walker, curve->box);
    PSI_TRY(curve->point(curve->context, curve->from, &walker.ends[0]));
    PSI_TRY(walk(shape, &walker, start));
    psi_piece_t *last = shape->piece_count > 0 ? &shape->pieces[shape->piece_count - 1] : NULL;
    if (last && !psi_is_same(last->end, end) && !psi_is_same(last->start, end))
        *last = psi_piece_stretched(last, last->start, end);
    return PS_OK;
}

/* Taken from the nearer end, so that it gives both ends exactly. */
static ps_status_t bezier_point(const void *context, double t, psi_point_t *point)
{
    const psi_point_t *points = context;
    double s = 1 - t, weights[4] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    psi_point_t base = points[t < 0.5 ? 0 : 3], sum = {0, 0};
    for (int i = 0; i < 4; i++)
        sum = psi_along(sum, weights[i], psi_subtract(points[i], base));
    *point = psi_add(base, sum);
    return PS_OK;
}

/* One whose ends are close together is a loop, which its chord would hide. */
ps_status_t psi_shape_add_bezier(ps_shape_t *shape, const psi_point_t points[4], psi_box_t box,
                                 int32_t wall)
{
    double reach = psi_distance(points[0], points[1]) + psi_distance(points[2], points[3]);
    double step = psi_is_near(points[0], points[3], reach) ? 0.25 : 1;
    psi_parametric_t curve = {bezier_point, points, 0, 1, step, box, wall};
    return psi_shape_add_curve(shape, &curve, points[0], points[3]);
}
