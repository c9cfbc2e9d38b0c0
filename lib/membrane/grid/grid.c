#include "membrane/grid/grid.h"

#include "core/memory.h"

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

ps_status_t psi_grid_measure(psi_grid_t *grid, const ps_shape_t *shape, double spacing,
                             bool has_free_rim)
{
    if (ps_shape_is_periodic(shape))
        return psi_fail(PS_EINVAL, "the shape is periodic, but a membrane needs a bounded shape");
    double bounds[4], reach = 0;
    PSI_TRY(ps_shape_get_bounds(shape, bounds));
    for (int i = 0; i < 4; i++)
        reach = fmax(reach, fabs(bounds[i]));

    double tolerance = rounding_in_cells(reach, spacing), slack = fmin(tolerance, 0.5);
    double margin = has_free_rim ? 1 : 0;
    double columns = ceil((bounds[2] - bounds[0]) / spacing - slack) + 1 + 2 * margin;
    double rows = ceil((bounds[3] - bounds[1]) / spacing - slack) + 1 + 2 * margin;
    if (!(columns <= max_side && rows <= max_side && columns * rows <= max_nodes))
        return psi_fail(PS_ELIMIT,
                        "spacing %g gives a grid of %.6g by %.6g nodes, too large for the limits "
                        "of 2^20 a side and 2^32 in all",
                        spacing, columns, rows);
    if (fmin(columns, rows) < 3 + 2 * margin)
        return psi_fail(PS_EINVAL, "spacing %g is too coarse for a shape %g wide and %g high",
                        spacing, bounds[2] - bounds[0], bounds[3] - bounds[1]);
    if (tolerance > 0.01)
        return psi_fail(PS_EINVAL, "spacing %g is below the rounding error of coordinates near %g",
                        spacing, reach);
    *grid = (psi_grid_t){.x = bounds[0] - margin * spacing,
                         .y = bounds[1] - margin * spacing,
                         .spacing = spacing,
                         .columns = (size_t)columns,
                         .rows = (size_t)rows,
                         .has_free_rim = has_free_rim};
    return PS_OK;
}

static bool have_same_links(const psi_run_t *first, const psi_run_t *second)
{
    for (int side = 0; side < PSI_SIDES; side++)
        if (first->couplings[side] != second->couplings[side])
            return false;
    return first->links_x == second->links_x && first->links_y == second->links_y &&
           first->apertures_x == second->apertures_x && first->apertures_y == second->apertures_y &&
           first->absorbing_x == second->absorbing_x && first->absorbing_y == second->absorbing_y;
}

ps_status_t psi_grid_append(psi_grid_builder_t *builder, size_t row, const psi_run_t *run)
{
    psi_grid_t *grid = builder->grid;
    builder->node_count += run->end - run->start;
    if (builder->run_count > grid->row[row].first_run) {
        psi_run_t *last = &grid->runs[builder->run_count - 1];
        if (last->end == run->start && have_same_links(last, run)) {
            last->end = run->end;
            return PS_OK;
        }
    }
    psi_run_t *runs =
        psi_grow(grid->runs, &builder->run_capacity, builder->run_count + 1, sizeof *runs);
    if (!runs)
        return PS_ENOMEM;
    grid->runs = runs;
    runs[builder->run_count++] = *run;
    return PS_OK;
}

void psi_grid_end_row(psi_grid_builder_t *builder, size_t row)
{
    psi_grid_t *grid = builder->grid;
    grid->row[row + 1] = (psi_grid_row_t){builder->run_count, builder->node_count};
    grid->row[grid->rows] = grid->row[row + 1];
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
    grid->tension_ratio = tension_ratio;
    for (size_t i = 0; i < grid->row[grid->rows].first_run; i++) {
        psi_run_t *run = &grid->runs[i];
        run->mass = psi_mean_of_links(run->links_x, run->links_y, tension_ratio);
        run->area = psi_mean_of_links(run->apertures_x, run->apertures_y, tension_ratio);
        run->absorption = sqrt(run->absorbing_x * run->absorbing_x +
                               tension_ratio * run->absorbing_y * run->absorbing_y) /
                          run->mass;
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
