#include "spectrum/scaling/quadrature.h"

#include "core/memory.h"
#include "geometry/angle.h"

enum {
    NEWTON_STEPS = 6,
    EXTRA_POINTS = 2 /* on each panel */
};

static const double points_per_source = 1.8;

typedef struct {
    psi_quadrature_t *quadrature;
    const psi_gauss_rules_t *rules;
    const psi_grading_t *grading;
    const psi_sector_t *sector;
} builder_t;

/* Newton's method for a zero of the Legendre polynomial of degree n, from near x. */
static void find_gauss_point(int n, double x, double *point, double *weight)
{
    double slope = 1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double value = 1, previous = 0;
        for (int degree = 1; degree <= n; degree++) {
            double next = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
            previous = value;
            value = next;
        }
        slope = n * (previous - x * value) / (1 - x * x);
        x -= value / slope;
    }
    *point = (1 - x) / 2;
    *weight = 1 / ((1 - x * x) * slope * slope);
}

void psi_find_gauss_rules(psi_gauss_rules_t *rules)
{
    for (int n = 1; n <= PSI_MAX_GAUSS_POINTS; n++)
        for (int i = 0; i < n; i++)
            find_gauss_point(n, psi_direction(PSI_PI * (i + 0.75) / (n + 0.5)).x,
                             &rules->points[n - 1][i], &rules->weights[n - 1][i]);
}

/* The points follow the sources' distance, which changes exponentially with the measure. */
static ps_status_t add_panel(const builder_t *builder, psi_knot_t start, psi_knot_t end,
                             size_t points)
{
    double from = start.measures[PSI_ARC_LENGTH], span = end.measures[PSI_ARC_LENGTH] - from;
    double rate = log(end.distance / start.distance);
    psi_quadrature_t *quadrature = builder->quadrature;
    psi_node_t *nodes = psi_grow(quadrature->nodes, &quadrature->capacity,
                                 quadrature->count + points, sizeof *nodes);
    if (!nodes)
        return PS_ENOMEM;
    quadrature->nodes = nodes;
    for (size_t i = 0; i < points; i++) {
        double share = builder->rules->points[points - 1][i];
        double weight = builder->rules->weights[points - 1][i] * span;
        if (rate != 0) {
            weight *= rate * exp(rate * share) / expm1(rate);
            share = expm1(rate * share) / expm1(rate);
        }
        psi_rim_point_t at = psi_rim_locate(builder->grading->rim, from + share * span);
        nodes[quadrature->count++] =
            (psi_node_t){psi_subtract(at.point, builder->sector->center.point), at.normal,
                         weight * (double)builder->sector->copies};
    }
    return PS_OK;
}

/* Cover a smooth stretch with panels of equal measure. */
static ps_status_t add_stretch(const builder_t *builder, double from, double to)
{
    const psi_grading_t *grading = builder->grading;
    double start = psi_grading_measure(grading, PSI_ALONG_RIM, from);
    double span = psi_grading_measure(grading, PSI_ALONG_RIM, to) - start;
    size_t points = (size_t)ceil(span * grading->density * points_per_source);
    size_t panels = points / (PSI_MAX_GAUSS_POINTS - EXTRA_POINTS) + 1;
    double share;
    psi_knot_t knot = psi_grading_find(grading, PSI_ARC_LENGTH, from, &share);
    for (size_t panel = 1; panel <= panels; panel++) {
        double measure = start + span * (double)panel / (double)panels;
        psi_knot_t end = panel < panels ? psi_grading_find(grading, PSI_ALONG_RIM, measure, &share)
                                        : psi_grading_find(grading, PSI_ARC_LENGTH, to, &share);
        PSI_TRY(add_panel(builder, knot, end, (points + panels - 1) / panels + EXTRA_POINTS));
        knot = end;
    }
    return PS_OK;
}

ps_status_t psi_quadrature_create(psi_quadrature_t *quadrature, const psi_gauss_rules_t *rules,
                                  const psi_grading_t *grading, const psi_sector_t *sector)
{
    *quadrature = (psi_quadrature_t){0};
    builder_t builder = {quadrature, rules, grading, sector};
    const psi_rim_t *rim = grading->rim;
    double from = sector->sides[0].length, to = sector->sides[1].length;
    double margin = 1e-8 * rim->perimeter;
    for (int lap = 0; lap < 2; lap++)
        for (size_t i = 0; i + 1 < rim->count; i++) {
            double length = rim->samples[i].length + lap * rim->perimeter;
            if (!rim->samples[i].is_joint || length < from + margin || length > to - margin)
                continue;
            PSI_TRY(add_stretch(&builder, from, length));
            from = length;
        }
    return add_stretch(&builder, from, to);
}
