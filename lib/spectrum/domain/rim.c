#include "spectrum/domain/rim.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/query/boundary.h"
#include "shape/query/summary.h"
#include "shape/retain.h"

#include <stdlib.h>

enum {
    LEAST_SAMPLES = 256,
    MAX_PIECES = 1 << 14
};

/* The most that the normal turns between two samples of one piece, in radians. */
static const double largest_turn = 0.05;

/* A piece's ends are sampled this share of the perimeter inside it. */
static const double inset = 1e-11;

/* Smaller jumps are the rounding of a smooth wall. */
static const double least_turn = 1e-6, least_curvature_jump = 1e-3;

/* A corner that turns right by less than this is only weakly singular. */
static const double largest_reentrant_turn = 0.1;

static ps_status_t find_site(const psi_rim_t *rim, double length, psi_site_t *site,
                             psi_rim_point_t *at)
{
    PSI_TRY(psi_boundary_site(rim->shape, length * rim->unit, site));
    *at = (psi_rim_point_t){psi_rim_from_shape(rim, site->point), psi_scale(-1, site->normal)};
    return PS_OK;
}

static ps_status_t take_sample(const psi_rim_t *rim, double length, double shift,
                               psi_sample_t *sample)
{
    psi_site_t site;
    *sample = (psi_sample_t){.length = length};
    PSI_TRY(find_site(rim, length + shift, &site, &sample->at));
    PSI_TRY(psi_boundary_curvature(rim->shape, &site, &sample->curvature));
    sample->curvature *= rim->unit;
    return psi_poll_round(rim->count);
}

static double turn_between(const psi_sample_t *from, const psi_sample_t *to)
{
    return psi_angle(psi_multiply(psi_conjugate(from->at.normal), to->at.normal));
}

static ps_status_t append(psi_rim_t *rim, psi_sample_t sample)
{
    psi_sample_t *samples = psi_grow(rim->samples, &rim->capacity, rim->count + 1, sizeof sample);
    if (!samples)
        return PS_ENOMEM;
    rim->samples = samples;
    if (rim->count > 0) {
        psi_sample_t *last = &samples[rim->count - 1];
        last->turn = turn_between(last, &sample);
        last->is_joint = last->length == sample.length &&
                         (fabs(last->turn) > least_turn ||
                          fabs(last->curvature - sample.curvature) > least_curvature_jump);
    }
    samples[rim->count++] = sample;
    return PS_OK;
}

static bool are_close(const psi_rim_t *rim, const psi_sample_t *from, const psi_sample_t *to)
{
    double gap = to->length - from->length;
    double bend = gap * psi_max(fabs(from->curvature), fabs(to->curvature));
    bool is_resolved = psi_max(fabs(turn_between(from, to)), bend) <= largest_turn;
    return gap <= rim->perimeter * (is_resolved ? 1.0 / LEAST_SAMPLES : 1e-7);
}

/* Append samples up to `end`, halving each step until it is short enough. */
static ps_status_t sample_up_to(psi_rim_t *rim, psi_sample_t end)
{
    while (rim->samples[rim->count - 1].length < end.length) {
        const psi_sample_t *last = &rim->samples[rim->count - 1];
        psi_sample_t next = end;
        while (!are_close(rim, last, &next))
            PSI_TRY(take_sample(rim, (last->length + next.length) / 2, 0, &next));
        PSI_TRY(append(rim, next));
    }
    return PS_OK;
}

static ps_status_t sample_pieces(psi_rim_t *rim, psi_pieces_t pieces)
{
    double shift = inset * rim->perimeter, from = 0;
    for (size_t i = 1; i <= pieces.boundary_count; i++) {
        double to = i < pieces.boundary_count ? pieces.items[i].offset / rim->unit : rim->perimeter;
        if (to - from < 4 * shift)
            continue;
        psi_sample_t start, end;
        PSI_TRY(take_sample(rim, from, shift, &start));
        PSI_TRY(take_sample(rim, to, -shift, &end));
        PSI_TRY(append(rim, start));
        PSI_TRY(sample_up_to(rim, end));
        from = to;
    }
    psi_sample_t first = rim->samples[0];
    first.length = rim->samples[rim->count - 1].length = rim->perimeter;
    return append(rim, first);
}

static ps_status_t check_corners(const psi_rim_t *rim)
{
    for (const psi_sample_t *sample = rim->samples; sample + 1 < rim->samples + rim->count;
         sample++) {
        psi_point_t point = psi_rim_to_shape(rim, sample->at.point);
        if (sample->turn < -largest_reentrant_turn)
            return psi_fail(PS_EINVAL,
                            "the shape has a re-entrant corner at (%.4g, %.4g), which the scaling "
                            "method cannot handle" PSI_USE_THE_GRID,
                            point.x, point.y);
    }
    return PS_OK;
}

/* Newton's divided differences at Chebyshev points.  Asking the shape for each point of each window
 * would take longer than solving it. */
static ps_status_t interpolate(const psi_rim_t *rim, psi_sample_t *sample)
{
    psi_rim_point_t *terms = sample->terms;
    double gap = sample[1].length - sample->length;
    for (int i = 0; i < PSI_RIM_TERMS; i++) {
        psi_site_t site;
        PSI_TRY(find_site(rim, sample->length + gap * rim->shares[i], &site, &terms[i]));
        for (int j = 0; j < i; j++) {
            double factor = 1 / (rim->shares[i] - rim->shares[j]);
            terms[i].point = psi_scale(factor, psi_subtract(terms[i].point, terms[j].point));
            terms[i].normal = psi_scale(factor, psi_subtract(terms[i].normal, terms[j].normal));
        }
    }
    return PS_OK;
}

static ps_status_t interpolate_all(psi_rim_t *rim)
{
    for (int i = 0; i < PSI_RIM_TERMS; i++)
        rim->shares[i] = (1 - psi_direction_of_turns((i + 0.5) / (2 * PSI_RIM_TERMS)).x) / 2;
    for (size_t i = 0; i + 1 < rim->count; i++) {
        if (rim->samples[i].length < rim->samples[i + 1].length)
            PSI_TRY(interpolate(rim, &rim->samples[i]));
        PSI_TRY(psi_poll_round(i));
    }
    return PS_OK;
}

psi_rim_point_t psi_rim_locate(const psi_rim_t *rim, double length)
{
    length = psi_max(length - floor(length / rim->perimeter) * rim->perimeter, 0);
    const psi_sample_t *low = rim->samples, *high = low + rim->count - 2;
    while (high - low > 1) {
        const psi_sample_t *middle = low + (high - low) / 2;
        *(middle->length <= length ? &low : &high) = middle;
    }
    double share = (length - low->length) / (high->length - low->length);
    psi_rim_point_t at = low->terms[PSI_RIM_TERMS - 1];
    for (int i = PSI_RIM_TERMS - 1; i-- > 0;) {
        at.point = psi_along(low->terms[i].point, share - rim->shares[i], at.point);
        at.normal = psi_along(low->terms[i].normal, share - rim->shares[i], at.normal);
    }
    return at;
}

/* The integral of r over the shape is that of r (r.n) / 3 along the rim.  This takes three Gauss
 * points between samples. */
static psi_point_t find_centroid(const psi_rim_t *rim)
{
    const double weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    psi_point_t sum = {0, 0};
    for (size_t i = 0; i + 1 < rim->count; i++) {
        double start = rim->samples[i].length, gap = rim->samples[i + 1].length - start;
        for (int k = 0; k < 3; k++) {
            psi_rim_point_t at = psi_rim_locate(rim, start + gap * (0.5 + (k - 1) * sqrt(0.15)));
            sum = psi_along(sum, weights[k] * gap * psi_dot(at.point, at.normal), at.point);
        }
    }
    return psi_scale(1 / (3 * rim->area), sum);
}

static ps_status_t check_loop(const ps_shape_t *shape, psi_pieces_t pieces)
{
    if (ps_shape_is_periodic(shape))
        return psi_fail(PS_EINVAL, "a periodic shape is unbounded, so it has no discrete levels");
    if (!ps_shape_is_closed(shape))
        return psi_fail(PS_EINVAL, "the shape extends beyond its bounds; enlarge them");
    for (size_t i = 0; i < pieces.boundary_count; i++)
        if (pieces.items[i].two_sided ||
            (pieces.items[i].ends_loop && i + 1 < pieces.boundary_count))
            return psi_fail(PS_EINVAL, "the shape has holes, barriers or separate parts, which the "
                                       "scaling method cannot handle" PSI_USE_THE_GRID);
    return psi_check_limit("the number of pieces of the boundary", pieces.boundary_count,
                           MAX_PIECES);
}

ps_status_t psi_rim_create(psi_rim_t *rim, const ps_shape_t *shape)
{
    psi_shape_summary_t summary = psi_shape_summary(shape);
    *rim = (psi_rim_t){.origin = psi_midpoint(summary.bounds.low, summary.bounds.high),
                       .unit = summary.size,
                       .area = summary.area / (summary.size * summary.size),
                       .perimeter = summary.perimeter / summary.size,
                       .rounding = summary.tolerance / summary.size};
    psi_pieces_t pieces = psi_boundary_pieces(shape);
    PSI_TRY(check_loop(shape, pieces));
    PSI_TRY(psi_shape_retain(shape, &rim->shape));
    PSI_TRY(sample_pieces(rim, pieces));
    PSI_TRY(check_corners(rim));
    PSI_TRY(interpolate_all(rim));
    rim->centroid = find_centroid(rim);
    return PS_OK;
}

void psi_rim_release(psi_rim_t *rim)
{
    ps_shape_destroy(rim->shape);
    free(rim->samples);
}
