#include "membrane/attachments/point_weights.h"

#include <math.h>

/* In cells.  A smaller bump can miss every node, and a larger disc covers any grid. */
static const double least_bump = 1.5, largest_radius = 1e9;

static psi_stamp_t locate(const psi_grid_t *grid, psi_stamp_form_t form, double x, double y,
                          double radius)
{
    return (psi_stamp_t){.grid = grid,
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

/* Cut the walk's run down to the columns that the stamp covers, and tell if any are left. */
static bool cut_run(psi_stamp_walk_t *walk)
{
    const psi_stamp_t *stamp = walk->stamp;
    psi_touch_t *touch = &walk->touch;
    double rise = touch->row - stamp->y, reach = stamp->radius;
    if (stamp->form != PSI_STAMP_BILINEAR)
        reach = sqrt(fmax(reach * reach - rise * rise, 0));
    uint32_t start = clip(ceil(stamp->x - reach), touch->run->end);
    uint32_t end = clip(floor(stamp->x + reach) + 1, touch->run->end);
    touch->start = start > touch->run->start ? start : touch->run->start;
    touch->count = end > touch->start ? end - touch->start : 0;
    return touch->count > 0;
}

bool psi_stamp_next(psi_stamp_walk_t *walk)
{
    const psi_stamp_t *stamp = walk->stamp;
    const psi_grid_t *grid = stamp->grid;
    psi_touch_t *touch = &walk->touch;
    if (!touch->run)
        touch->row = clip(ceil(stamp->y - stamp->radius), grid->rows);
    size_t next =
        touch->run ? (size_t)(touch->run - grid->runs) + 1 : grid->row[touch->row].first_run;
    size_t end = grid->row[clip(floor(stamp->y + stamp->radius) + 1, grid->rows)].first_run;
    for (; next < end; next++) {
        while (next >= grid->row[touch->row + 1].first_run)
            touch->row++;
        touch->run = &grid->runs[next];
        if (cut_run(walk))
            return true;
    }
    return false;
}

double psi_stamp_share(const psi_stamp_t *stamp, size_t column, size_t row)
{
    double dx = fabs((double)column - stamp->x), dy = fabs((double)row - stamp->y);
    if (stamp->form == PSI_STAMP_BILINEAR)
        return fmax(1 - dx, 0) * fmax(1 - dy, 0);
    double depth = fmax(1 - (dx * dx + dy * dy) / (stamp->radius * stamp->radius), 0);
    return depth * depth / stamp->total;
}

psi_stamp_t psi_stamp_spread(const psi_grid_t *grid, double x, double y, double radius)
{
    psi_stamp_t stamp = locate(grid, PSI_STAMP_BUMP, x, y, radius);
    if (stamp.radius < least_bump) {
        stamp.form = PSI_STAMP_BILINEAR;
        stamp.radius = 1;
        return stamp;
    }
    double total = 0;
    for (psi_stamp_walk_t walk = {.stamp = &stamp}; psi_stamp_next(&walk);)
        for (size_t i = 0; i < walk.touch.count; i++)
            total += psi_stamp_share(&stamp, walk.touch.start + i, walk.touch.row);
    stamp.total = total > 0 ? total : 1;
    return stamp;
}

/* Find the nearest of a stamp's nodes that a contact may push, as a stamp of that node alone. */
static bool find_nearest(const psi_stamp_t *stamp, psi_stamp_t *nearest)
{
    double least = INFINITY;
    for (psi_stamp_walk_t walk = {.stamp = stamp}; psi_stamp_next(&walk);) {
        for (size_t i = 0; i < walk.touch.count && !psi_run_is_heavy(walk.touch.run); i++) {
            double x = (double)(walk.touch.start + i), y = walk.touch.row;
            double square = (x - stamp->x) * (x - stamp->x) + (y - stamp->y) * (y - stamp->y);
            if (square < least) {
                least = square;
                *nearest = (psi_stamp_t){stamp->grid, PSI_STAMP_DISC, x, y, 0, 1};
            }
        }
    }
    return least < INFINITY;
}

ps_status_t psi_stamp_rod(const psi_grid_t *grid, double x, double y, double radius,
                          psi_stamp_t *stamp)
{
    psi_stamp_t disc = locate(grid, PSI_STAMP_DISC, x, y, radius);
    disc.radius += psi_grid_tolerance(grid); /* nodes on the rod's edge all count */
    if (find_nearest(&disc, stamp)) {
        *stamp = disc;
        return PS_OK;
    }
    disc.radius = least_bump;
    if (find_nearest(&disc, stamp))
        return PS_OK;
    return psi_fail(PS_EINVAL, "a rod at (%g, %g) finds no node clear of the rim; refine the grid",
                    x, y);
}

psi_stamp_t psi_stamp_everywhere(const psi_grid_t *grid)
{
    return (psi_stamp_t){grid, PSI_STAMP_DISC, 0, 0, largest_radius, 1};
}

/* Summed as the kernel sums a probe's, touch by touch. */
double psi_stamp_average(const psi_stamp_t *stamp, const psi_engine_t *engine)
{
    double total = 0, *heights = engine->row;
    for (psi_stamp_walk_t walk = {.stamp = stamp}; psi_stamp_next(&walk);) {
        const psi_touch_t *touch = &walk.touch;
        psi_engine_read(engine, engine->arrays.current, touch->row, touch->start, touch->count,
                        heights);
        double sum = 0;
        for (size_t i = 0; i < touch->count; i++)
            sum += psi_stamp_share(stamp, touch->start + i, touch->row) * heights[i];
        total += sum;
    }
    return total;
}
