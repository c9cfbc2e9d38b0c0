/* The height over the chord is sampled at 13 Chebyshev points.  Of its Chebyshev series the first
 * eight terms are kept, and the other five measure the error (Trefethen, Approximation Theory and
 * Approximation Practice, chapters 3 and 4). */
#include "shape/fit/piece_fit.h"

enum {
    INTERVALS = 12,
    NODES = INTERVALS + 1
};

/* With a misfit of 2 the slope is still below the 0.04 of geometry/piece.h. */
static const double steepest = 0.035;

/* cos(j pi / 12). */
static double node(int j)
{
    static const double cosines[7] = {
        1, 0.96592582628906829, 0.86602540378443865, 0.70710678118654752, 0.5, 0.25881904510252076,
        0};
    j %= 2 * INTERVALS;
    j = j > INTERVALS ? 2 * INTERVALS - j : j;
    return j > INTERVALS / 2 ? -cosines[INTERVALS - j] : cosines[j];
}

/* A function's own rounding is not known, so a shape gives it some thousands of units. */
psi_fitter_t psi_fitter(psi_offset_fn offset, const void *wall, psi_box_t box)
{
    double size = psi_box_size(box), magnitude = psi_box_magnitude(box);
    double tolerance = PSI_FIT_ERROR * magnitude;
    return (psi_fitter_t){offset,    wall,     size, 0x1p-41 * size + 4 * PSI_ROUNDING * magnitude,
                          tolerance, tolerance};
}

static double height_of_guide(const psi_piece_t *guide, psi_point_t foot, psi_point_t normal)
{
    double height = 0;
    for (int round = 0; guide && round < 2; round++) {
        psi_point_t point = psi_along(foot, height, normal);
        height -= psi_piece_value(guide, point) / psi_dot(psi_piece_gradient(guide, point), normal);
    }
    return isfinite(height) ? height : 0;
}

/* Each sample is predicted by the guide, corrected in Newton's form through the samples before it.
 * That takes few calls, and keeps to the right wall where another is near. */
static ps_status_t sample(const psi_fitter_t *fitter, const psi_piece_t *chord,
                          const psi_piece_t *guide, double heights[NODES], bool *found)
{
    static const int order[NODES] = {12, 0, 6, 9, 3, 11, 1, 8, 4, 10, 2, 7, 5};
    psi_point_t middle = psi_midpoint(chord->start, chord->end), normal = chord->linear;
    psi_point_t radius = psi_subtract(chord->end, middle);
    double reach = psi_norm(radius) / 4 + 4 * fitter->tolerance, step = 0, differences[NODES];
    *found = true;
    for (int i = 0; i < NODES && *found; i++) {
        double s = node(order[i]), product = 1;
        psi_point_t foot = psi_along(middle, s, radius);
        double guess = height_of_guide(guide, foot, normal), offset;
        for (int k = 0; k < i; k++) {
            guess += differences[k] * product;
            product *= s - node(order[k]);
        }
        offset = -guess;
        if (i >= 2)
            PSI_TRY(fitter->offset(fitter->wall, psi_along(foot, guess, normal), normal,
                                   psi_max(step, fitter->tolerance / 2), reach, &offset));
        heights[order[i]] = guess + offset;
        *found = fabs(guess + offset) <= reach;
        differences[i] = offset / product;
        step = fabs(offset) / 8;
    }
    return PS_OK;
}

static void transform(const double heights[NODES], double series[NODES])
{
    for (int k = 0; k < NODES; k++) {
        series[k] = 0;
        for (int j = 1; j < INTERVALS; j++)
            series[k] += heights[j] * node(j * k);
        series[k] *= (k == 0 || k == INTERVALS ? 1.0 : 2.0) / INTERVALS;
    }
}

/* From T[k + 1] = 2 s T[k] - T[k - 1].  The first two terms then put the ends on the chord. */
static void to_powers(const double series[NODES], int degree, double height[PSI_PIECE_TERMS])
{
    double rows[2][PSI_PIECE_TERMS] = {{1}, {0, 1}};
    for (int k = 2; k <= degree; k++) {
        double *row = rows[k & 1];
        for (int i = 0; i <= k; i++) {
            row[i] = (i > 0 ? 2 * rows[!(k & 1)][i - 1] : 0) - row[i];
            height[i] += i >= 2 ? series[k] * row[i] : 0;
        }
    }
    for (int i = PSI_PIECE_TERMS - 1; i >= 2; i--)
        height[i & 1] -= height[i];
}

static psi_piece_t labelled(const psi_fitter_t *fitter, psi_piece_t piece)
{
    piece.rounding = psi_max(piece.rounding, fitter->rounding);
    piece.error = fitter->tolerance;
    return piece;
}

psi_piece_t psi_fit_chord(const psi_fitter_t *fitter, psi_point_t start, psi_point_t end)
{
    return labelled(fitter, psi_segment(start, end));
}

/* The least degree that leaves out no more than this. */
static int degree_within(const double series[NODES], double error)
{
    int degree = PSI_PIECE_TERMS - 1;
    while (degree > 2 && fabs(series[degree]) <= error)
        error -= fabs(series[degree--]);
    return degree;
}

/* Terms that are only noise would disturb the normal, and so would a large first omitted term.  So
 * the former are left out, and the steps aim at a term that hardly stands out of the noise. */
static void truncate_series(const psi_fitter_t *fitter, const double series[NODES], psi_fit_t *fit)
{
    int degree = degree_within(series, fit->error / 2);
    double slope = 0, height[PSI_PIECE_TERMS] = {0};
    for (int k = 2; k <= degree; k++)
        slope += (k * k + (k & 1)) * fabs(series[k]);
    to_powers(series, degree, height);
    fit->piece = labelled(fitter, psi_polynomial_piece(fit->piece.start, fit->piece.end, height));
    fit->degree = degree_within(series, fitter->tolerance / 2);
    fit->steepness = slope / fit->piece.half / steepest;
    double fourth = fit->steepness * fit->steepness * fit->steepness * fit->steepness;
    double noise = psi_max(fabs(series[10]), psi_max(fabs(series[11]), fabs(series[12])));
    double omitted =
        fit->degree < 6 ? 0 : psi_max(fabs(series[8]), 4 * fabs(series[9])) - 3 * noise;
    fit->misfit = psi_max(fit->error / fitter->tolerance, fourth * fourth);
    fit->excess = psi_max(64 * omitted / fitter->tolerance, fourth * fourth);
}

ps_status_t psi_fit_piece(const psi_fitter_t *fitter, psi_point_t start, psi_point_t end,
                          const psi_piece_t *guide, psi_fit_t *fit)
{
    *fit = (psi_fit_t){psi_fit_chord(fitter, start, end), 1, .error = INFINITY, .misfit = INFINITY};
    double heights[NODES] = {0}, series[NODES], highest = 0;
    bool found = false;
    if (!psi_is_same(start, end))
        PSI_TRY(sample(fitter, &fit->piece, guide, heights, &found));
    if (!found)
        return PS_OK;
    transform(heights, series);
    fit->error = 0;
    for (int k = 0; k < NODES; k++) {
        fit->error += k >= PSI_PIECE_TERMS ? fabs(series[k]) : 0;
        highest = psi_max(highest, fabs(heights[k]));
    }
    fit->misfit = highest / (3 * fitter->tolerance);
    if (fit->misfit > 1)
        truncate_series(fitter, series, fit);
    return PS_OK;
}

double psi_fit_growth(const psi_fit_t *fit)
{
    if (fit->misfit <= 1 && fit->degree < 6)
        return psi_min(fit->degree < 4 ? 4 : 2, 0.95 / fit->steepness);
    double excess = fit->misfit > 1 ? psi_max(fit->misfit, fit->excess) : fit->excess;
    return psi_min(psi_max(0.95 / sqrt(sqrt(sqrt(excess))), 0.5), 1.125);
}

/* The error of a fit so short that a smooth wall leaves none. */
static ps_status_t probe_noise(const psi_fitter_t *fitter, const psi_fit_t *fit, double share,
                               double *noise)
{
    psi_fitter_t lenient = *fitter;
    lenient.tolerance = fit->error;
    double length = psi_distance(fit->piece.start, fit->piece.end), offset;
    psi_point_t ends[2], normal = fit->piece.linear;
    *noise = 0;
    for (int i = 0; i < 2; i++) {
        ends[i] = psi_piece_point(&fit->piece,
                                  share + i * psi_min(0x1p-5, 0x1p-14 * fitter->size / length));
        PSI_TRY(fitter->offset(fitter->wall, ends[i], normal, fit->error, length / 8, &offset));
        if (isnan(offset))
            return PS_OK;
        ends[i] = psi_along(ends[i], offset, normal);
    }
    psi_fit_t probe;
    PSI_TRY(psi_fit_piece(&lenient, ends[0], ends[1], NULL, &probe));
    *noise = probe.error < INFINITY ? probe.error : 0;
    return PS_OK;
}

/* A kink can spoil one probe, but noise spoils both. */
ps_status_t psi_fit_allow_noise(psi_fitter_t *fitter, psi_fit_t *fit)
{
    if (!(fit->error > fitter->tolerance && fit->error < psi_greatest_noise(fitter)))
        return PS_OK;
    double first, second = 0;
    PSI_TRY(probe_noise(fitter, fit, 0.23, &first));
    if (4 * first > fitter->tolerance)
        PSI_TRY(probe_noise(fitter, fit, 0.71, &second));
    if (4 * second <= fitter->tolerance)
        return PS_OK;
    fitter->tolerance = psi_min(4 * psi_min(first, second), psi_greatest_noise(fitter));
    psi_piece_t guide = fit->piece;
    return psi_fit_piece(fitter, guide.start, guide.end, &guide, fit);
}

void psi_fit_forget_noise(psi_fitter_t *fitter)
{
    fitter->tolerance = psi_max(0.875 * fitter->tolerance, fitter->least_tolerance);
}

static bool continues_line(const psi_piece_t *before, const psi_piece_t *piece)
{
    psi_point_t chord = psi_subtract(piece->end, before->start);
    double gap = psi_cross(chord, psi_subtract(piece->start, before->start));
    return psi_piece_is_straight(before) && psi_piece_is_straight(piece) && !before->ends_loop &&
           before->wall == piece->wall && before->role == piece->role &&
           psi_dot(before->linear, piece->linear) > 0.5 &&
           fabs(gap) <= psi_min(before->error, piece->error) * psi_norm(chord);
}

ps_status_t psi_shape_add_fitted(ps_shape_t *shape, const psi_piece_t *piece)
{
    psi_piece_t *before = shape->piece_count > 0 ? &shape->pieces[shape->piece_count - 1] : NULL;
    if (!before || !continues_line(before, piece))
        return psi_shape_add_piece(shape, piece);
    *before = psi_piece_straightened(piece, before->start, piece->end);
    return PS_OK;
}
