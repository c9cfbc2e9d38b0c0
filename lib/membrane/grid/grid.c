#include "membrane/grid/grid.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double max_side = 0x1p20, max_nodes = 0x1p32;

static double rounding_in_cells(double reach, double spacing)
{
    return fmax(1e-9, 256 * DBL_EPSILON * reach / spacing);
}

double psi_grid_tolerance(const psi_grid_t *grid)
{
    double reach_x = fmax(fabs(grid->x), fabs(psi_grid_x(grid, grid->columns)));
    double reach_y = fmax(fabs(grid->y), fabs(psi_grid_y(grid, grid->rows)));
    return rounding_in_cells(fmax(reach_x, reach_y), grid->spacing);
}

ps_status_t psi_grid_measure(psi_grid_t *grid, const ps_shape_t *shape, double spacing)
{
    if (ps_shape_is_periodic(shape))
        return psi_fail(PS_EINVAL, "the shape is periodic, but a membrane needs a rim all round");
    double bounds[4], reach = 0;
    PSI_TRY(ps_shape_get_bounds(shape, bounds));
    for (int i = 0; i < 4; i++)
        reach = fmax(reach, fabs(bounds[i]));

    double tolerance = rounding_in_cells(reach, spacing), slack = fmin(tolerance, 0.5);
    double columns = ceil((bounds[2] - bounds[0]) / spacing - slack) + 1;
    double rows = ceil((bounds[3] - bounds[1]) / spacing - slack) + 1;
    if (!(columns <= max_side && rows <= max_side && columns * rows <= max_nodes))
        return psi_fail(PS_ELIMIT,
                        "spacing %g gives a grid of %.6g by %.6g nodes, too large for the limits "
                        "of 2^20 a side and 2^32 in all",
                        spacing, columns, rows);
    if (columns < 3 || rows < 3)
        return psi_fail(PS_EINVAL, "spacing %g is too coarse for a shape %g wide and %g high",
                        spacing, bounds[2] - bounds[0], bounds[3] - bounds[1]);
    if (tolerance > 0.01)
        return psi_fail(PS_EINVAL, "spacing %g is lost in the rounding of coordinates near %g",
                        spacing, reach);
    *grid = (psi_grid_t){.x = bounds[0],
                         .y = bounds[1],
                         .spacing = spacing,
                         .columns = (size_t)columns,
                         .rows = (size_t)rows};
    return PS_OK;
}

void psi_grid_release(psi_grid_t *grid)
{
    free(grid->row);
    free(grid->runs);
}

/* It is exactly 1 at an interior node. */
double psi_mean_of_links(double along_x, double along_y, double tension_ratio)
{
    return (along_x + tension_ratio * along_y) / (2 + 2 * tension_ratio);
}

void psi_grid_set_masses(psi_grid_t *grid, double tension_ratio)
{
    for (size_t i = 0; i < grid->row[grid->rows].first_run; i++) {
        psi_run_t *run = &grid->runs[i];
        run->mass = psi_mean_of_links(run->links_x, run->links_y, tension_ratio);
        run->area = psi_mean_of_links(run->apertures_x, run->apertures_y, tension_ratio);
    }
}

void psi_grid_unpack_row(const psi_grid_t *grid, size_t row, const double *packed, double *full)
{
    memset(full, 0, grid->columns * sizeof *full);
    packed += grid->row[row].first_node;
    PSI_FOR_EACH_RUN (run, grid, row) {
        memcpy(full + run->start, packed, (run->end - run->start) * sizeof *full);
        packed += run->end - run->start;
    }
}

size_t psi_grid_number(const psi_grid_t *grid, size_t row, const psi_run_t *run, size_t column)
{
    size_t number = grid->row[row].first_node + (column - run->start);
    for (const psi_run_t *before = grid->runs + grid->row[row].first_run; before < run; before++)
        number += before->end - before->start;
    return number;
}
