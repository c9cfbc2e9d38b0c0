#include "spectrum/scaling/grading.h"

#include "core/memory.h"
#include "geometry/angle.h"

#include <stdlib.h>

typedef struct {
    double density;
    double wavelengths; /* the largest d */
    double radii;       /* the largest d, in radii of curvature of a wall that bends outwards */
    double corner_error;
} refinement_t;

static const refinement_t refinements[PSI_REFINEMENTS] = {
    {3.5, 1, 0.5, 3e-3}, {3.75, 0.9, 0.35, 1e-5}, {4.25, 0.7, 0.2, 1e-7}, {4.5, 0.4, 0.1, 1e-9}};

/* The most that d changes for each unit of arc length. */
static const double slope = 0.6;

/* The most that d is, in units of the shape's size. */
static const double farthest = 0.25;

/* A term a r^order that is resolved down to the share s of the largest d leaves an error of about
 * (a s^order)^2 in the level. */
static double share_to_resolve(const refinement_t *refinement, double a, double order)
{
    double square = a * a;
    return square > refinement->corner_error ? pow(refinement->corner_error / square, 0.5 / order)
                                             : 1;
}

/* At a corner of angle pi / order an eigenfunction has a term r^order, which is smooth only if the
 * order is whole.  A jump in curvature gives r^2 log r, and curved sides at a corner a power more.
 */
static double joint_share(const refinement_t *refinement, const psi_sample_t *joint, double largest)
{
    double order = PSI_PI / (PSI_PI - joint->turn);
    double before = joint[0].curvature * largest, after = joint[1].curvature * largest;
    double bend =
        fabs(after - before) + fabs(sin(joint->turn)) * psi_min(fabs(before), fabs(after));
    return psi_min(share_to_resolve(refinement, sin(PSI_PI * order), order),
                   share_to_resolve(refinement, psi_min(bend, 1), order + 1));
}

static void limit_distances(const psi_rim_t *rim, const refinement_t *refinement, double nearest,
                            double largest, double *distances)
{
    for (size_t i = 0; i < rim->count; i++) {
        const psi_sample_t *sample = &rim->samples[i];
        double bend = fabs(sample->curvature) * largest / (sample->curvature > 0 ? 4 : 1);
        double share = bend > refinement->radii ? refinement->radii / bend : 1;
        if (sample->is_joint)
            share = psi_min(share, joint_share(refinement, sample, largest));
        distances[i] = psi_min(psi_max(share * largest, nearest), largest);
    }
}

/* Twice round the rim in each direction. */
static void limit_slope(const psi_rim_t *rim, double *distances)
{
    size_t last = rim->count - 1;
    for (int lap = 0; lap < 2; lap++) {
        distances[0] = distances[last] = psi_min(distances[0], distances[last]);
        for (size_t i = 0; i < last; i++) {
            double rise = slope * (rim->samples[i + 1].length - rim->samples[i].length);
            distances[i + 1] = psi_min(distances[i + 1], distances[i] + rise);
        }
        for (size_t i = last; i-- > 0;) {
            double rise = slope * (rim->samples[i + 1].length - rim->samples[i].length);
            distances[i] = psi_min(distances[i], distances[i + 1] + rise);
        }
    }
}

static ps_status_t append(psi_grading_t *grading, psi_knot_t knot)
{
    psi_knot_t *knots =
        psi_grow(grading->knots, &grading->capacity, grading->count + 1, sizeof knot);
    if (!knots)
        return PS_ENOMEM;
    grading->knots = knots;
    knots[grading->count++] = knot;
    return PS_OK;
}

/* Append the knots up to the sample after that of the last one. */
static ps_status_t cross_gap(psi_grading_t *grading, const double *distances, double largest)
{
    psi_knot_t knot = grading->knots[grading->count - 1];
    size_t i = knot.sample;
    const psi_sample_t *sample = &grading->rim->samples[i];
    double start = sample[0].length, end = sample[1].length, turn = psi_max(sample->turn, 0);
    while (knot.sample == i) {
        double from = knot.measures[PSI_ARC_LENGTH], to = psi_min(from + knot.distance / 4, end);
        double distance = psi_min(largest, psi_min(distances[i] + slope * (to - start),
                                                   distances[i + 1] + slope * (end - to)));
        double step = 2 * (to - from) / (knot.distance + distance);
        double turned = end > start ? turn * (to - from) / (end - start) : turn;
        knot.measures[PSI_ARC_LENGTH] = to;
        knot.measures[PSI_ALONG_RIM] +=
            step + (end > start ? turned : 0) + fabs(log(distance / knot.distance));
        knot.measures[PSI_ALONG_SOURCES] += step + turned;
        knot.distance = distance;
        knot.sample += to == end;
        PSI_TRY(append(grading, knot));
    }
    return PS_OK;
}

ps_status_t psi_grading_create(psi_grading_t *grading, const psi_rim_t *rim, double k,
                               double nearest, int refinement)
{
    const refinement_t *settings = &refinements[refinement];
    *grading = (psi_grading_t){.rim = rim, .density = settings->density};
    double *distances = psi_allocate(rim->count, sizeof *distances);
    if (!distances)
        return PS_ENOMEM;
    double largest = settings->wavelengths * psi_min(PSI_TURN / k, farthest);
    limit_distances(rim, settings, nearest, largest, distances);
    limit_slope(rim, distances);
    ps_status_t status = append(grading, (psi_knot_t){.distance = distances[0]});
    for (size_t i = 0; i + 1 < rim->count && status == PS_OK; i++)
        status = cross_gap(grading, distances, largest);
    free(distances);
    return status;
}

void psi_grading_release(psi_grading_t *grading)
{
    free(grading->knots);
}

psi_knot_t psi_grading_find(const psi_grading_t *grading, psi_measure_t measure, double value,
                            double *share)
{
    const psi_knot_t *knots = grading->knots;
    size_t low = 0, high = grading->count - 1;
    const double *whole = knots[high].measures;
    double laps = floor(value / whole[measure]);
    value -= laps * whole[measure];
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(knots[middle].measures[measure] <= value ? &low : &high) = middle;
    }
    psi_knot_t found = knots[low];
    double gap = knots[high].measures[measure] - found.measures[measure];
    *share = gap > 0 ? (value - found.measures[measure]) / gap : 0;
    for (int m = 0; m < PSI_MEASURES; m++)
        found.measures[m] +=
            *share * (knots[high].measures[m] - found.measures[m]) + laps * whole[m];
    found.distance += *share * (knots[high].distance - found.distance);
    return found;
}

double psi_grading_measure(const psi_grading_t *grading, psi_measure_t measure, double length)
{
    double shift = 1e-8 * grading->rim->perimeter, share;
    psi_knot_t before = psi_grading_find(grading, PSI_ARC_LENGTH, length - shift, &share);
    psi_knot_t after = psi_grading_find(grading, PSI_ARC_LENGTH, length + shift, &share);
    return (before.measures[measure] + after.measures[measure]) / 2;
}
