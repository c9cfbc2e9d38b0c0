#include "membrane/attachments/point_weights.h"

#include <math.h>

/* In cells.  A smaller bump can miss every node, and a larger disc covers any grid. */
static const double least_bump = 1.5, largest_radius = 1e9;

static psi_point_weights_t locate(const psi_grid_t *grid, psi_weights_form_t form, double x,
                                  double y, double radius)
{
    return (psi_point_weights_t){.grid = grid,
                                 .form = form,
                                 .x = (x - grid->x) / grid->spacing,
                                 .y = (y - grid->y) / grid->spacing,
                                 .radius = fmin(radius / grid->spacing, largest_radius),
                                 .total = 1};
}

static uint32_t clip(double index, size_t count)
{
    return index > 0 ? (uint32_t)fmin(index, (double)count) : 0;
}

/* Cut the walk's run down to the columns that have weight, and tell if any are left. */
static bool cut_run(psi_weights_walk_t *walk)
{
    const psi_point_weights_t *weights = walk->weights;
    psi_span_t *span = &walk->span;
    double rise = span->row - weights->y, reach = weights->radius;
    if (weights->form != PSI_WEIGHTS_BILINEAR)
        reach = sqrt(fmax(reach * reach - rise * rise, 0));
    uint32_t start = clip(ceil(weights->x - reach), span->run->end);
    uint32_t end = clip(floor(weights->x + reach) + 1, span->run->end);
    span->start = start > span->run->start ? start : span->run->start;
    span->count = end > span->start ? end - span->start : 0;
    return span->count > 0;
}

bool psi_weights_next(psi_weights_walk_t *walk)
{
    const psi_point_weights_t *weights = walk->weights;
    const psi_grid_t *grid = weights->grid;
    psi_span_t *span = &walk->span;
    if (!span->run)
        span->row = clip(ceil(weights->y - weights->radius), grid->rows);
    size_t next = span->run ? (size_t)(span->run - grid->runs) + 1 : grid->row[span->row].first_run;
    size_t end = grid->row[clip(floor(weights->y + weights->radius) + 1, grid->rows)].first_run;
    for (; next < end; next++) {
        while (next >= grid->row[span->row + 1].first_run)
            span->row++;
        span->run = &grid->runs[next];
        if (cut_run(walk))
            return true;
    }
    return false;
}

/* A node beyond a free rim may have almost no mass, so its share fades with its area.  The least
 * that a node on a straight rim or in a corner has is a quarter. */
double psi_point_weight(const psi_point_weights_t *weights, const psi_span_t *span, size_t column)
{
    double dx = fabs((double)column - weights->x), dy = fabs((double)span->row - weights->y);
    double area = (span->run->apertures_x + span->run->apertures_y) / 4;
    if (weights->form == PSI_WEIGHTS_BILINEAR)
        return fmax(1 - dx, 0) * fmax(1 - dy, 0) * fmin(4 * area, 1) / weights->total;
    double depth = fmax(1 - (dx * dx + dy * dy) / (weights->radius * weights->radius), 0);
    return depth * depth * area / weights->total;
}

/* A fixed corner of a cell takes its share of what acts there, and one beyond a free rim does not.
 */
psi_point_weights_t psi_weights_spread(const psi_grid_t *grid, double x, double y, double radius)
{
    psi_point_weights_t weights = locate(grid, PSI_WEIGHTS_BUMP, x, y, radius);
    bool is_scaled = weights.radius >= least_bump;
    if (!is_scaled) {
        weights.form = PSI_WEIGHTS_BILINEAR;
        weights.radius = 1;
    }
    if (!is_scaled && !grid->has_free_rim)
        return weights;
    double total = 0;
    for (psi_weights_walk_t walk = {.weights = &weights}; psi_weights_next(&walk);) {
        is_scaled |= walk.span.run->apertures_x + walk.span.run->apertures_y < 4;
        for (size_t i = 0; i < walk.span.count; i++)
            total += psi_point_weight(&weights, &walk.span, walk.span.start + i);
    }
    weights.total = is_scaled && total > 0 ? total : 1;
    return weights;
}

/* Find the nearest of the weighted nodes that a contact may push, as weights for that node alone.
 */
static bool find_nearest(const psi_point_weights_t *weights, psi_point_weights_t *nearest)
{
    double least = INFINITY;
    for (psi_weights_walk_t walk = {.weights = weights}; psi_weights_next(&walk);) {
        for (size_t i = 0; i < walk.span.count && !psi_run_is_heavy(walk.span.run); i++) {
            double x = (double)(walk.span.start + i), y = walk.span.row;
            double square =
                (x - weights->x) * (x - weights->x) + (y - weights->y) * (y - weights->y);
            if (square < least) {
                least = square;
                *nearest = (psi_point_weights_t){weights->grid, PSI_WEIGHTS_DISC, x, y, 0, 1};
            }
        }
    }
    return least < INFINITY;
}

ps_status_t psi_weights_rod(const psi_grid_t *grid, double x, double y, double radius,
                            psi_point_weights_t *weights)
{
    psi_point_weights_t disc = locate(grid, PSI_WEIGHTS_DISC, x, y, radius);
    disc.radius += psi_grid_tolerance(grid); /* nodes on the rod's edge all count */
    if (find_nearest(&disc, weights)) {
        *weights = disc;
        return PS_OK;
    }
    disc.radius = least_bump;
    if (find_nearest(&disc, weights))
        return PS_OK;
    return psi_fail(PS_EINVAL,
                    "a rod at (%g, %g) has no node far enough from the rim; refine the grid", x, y);
}

psi_point_weights_t psi_weights_everywhere(const psi_grid_t *grid)
{
    return (psi_point_weights_t){grid, PSI_WEIGHTS_DISC, 0, 0, largest_radius, 1};
}

/* Summed as the kernel sums a probe's, span by span. */
double psi_weights_average(const psi_point_weights_t *weights, const psi_engine_t *engine)
{
    double total = 0, *heights = engine->row;
    for (psi_weights_walk_t walk = {.weights = weights}; psi_weights_next(&walk);) {
        const psi_span_t *span = &walk.span;
        psi_engine_read(engine, engine->arrays.current, span->row, span->start, span->count,
                        heights);
        double sum = 0;
        for (size_t i = 0; i < span->count; i++)
            sum += psi_point_weight(weights, span, span->start + i) * heights[i];
        total += sum;
    }
    return total;
}
