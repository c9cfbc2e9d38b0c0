/* A seed lies between any two neighbouring nodes of opposite sign.  Where |f| dips at a node, a
 * thin part may lie between nodes of one sign, and is sought downhill. */
#include "shape/implicit/scan.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

enum {
    USUAL_CELLS = 256,
    FEWEST_CELLS = 64,
    MOST_CELLS = 4096,
    FINE_NODES = 1 << 23 /* of each grid that is finer than that in one direction only */
};

typedef struct {
    psi_tracer_t *tracer;
    const psi_level_set_t *level_set;
    int columns, rows; /* of cells */
    double *values;    /* of three rows, in turn */
    psi_point_t summit;
    double highest;
} grid_t;

static double grid_line(double low, double high, int line, int cells)
{
    if (line <= 0 || line >= cells)
        return line <= 0 ? low : high;
    return (low + high) / 2 + (high - low) * ((double)line / cells - 0.5);
}

static psi_point_t position(const grid_t *grid, int i, int j)
{
    psi_box_t frame = grid->level_set->frame;
    return (psi_point_t){grid_line(frame.low.x, frame.high.x, i, grid->columns),
                         grid_line(frame.low.y, frame.high.y, j, grid->rows)};
}

static double *row_of(const grid_t *grid, int j)
{
    return &grid->values[(size_t)(j % 3) * ((size_t)grid->columns + 1)];
}

static ps_status_t sample_row(grid_t *grid, int j)
{
    double *row = row_of(grid, j);
    for (int i = 0; i <= grid->columns; i++) {
        PSI_TRY(psi_poll_round((size_t)j * ((size_t)grid->columns + 1) + (size_t)i));
        PSI_TRY(psi_level_set_call(grid->level_set, position(grid, i, j), &row[i]));
        if (row[i] > grid->highest && row[i] < 0) {
            grid->highest = row[i];
            grid->summit = position(grid, i, j);
        }
    }
    return PS_OK;
}

static ps_status_t try_edge(const grid_t *grid, int i, int j, int other_i, int other_j)
{
    double values[2] = {row_of(grid, j)[i], row_of(grid, other_j)[other_i]};
    if ((values[0] >= 0) == (values[1] >= 0))
        return PS_OK;
    psi_point_t ends[2] = {position(grid, i, j), position(grid, other_i, other_j)};
    return psi_tracer_add_crossing(grid->tracer, ends, values);
}

/* From the right.  A node on the frame that is inside lies on the boundary of an open shape. */
static ps_status_t seed_along_row(const grid_t *grid, int j)
{
    for (int i = grid->columns; i >= 0; i--) {
        if (row_of(grid, j)[i] >= 0 && (i == 0 || i == grid->columns || j == 0 || j == grid->rows))
            PSI_TRY(psi_tracer_add_seed(grid->tracer, position(grid, i, j)));
        if (i > 0)
            PSI_TRY(try_edge(grid, i, j, i - 1, j));
    }
    return PS_OK;
}

static ps_status_t descend(const grid_t *grid, psi_point_t from, double value,
                           psi_point_t direction, double step)
{
    psi_point_t ends[2] = {from};
    double values[2] = {value};
    bool crossed;
    PSI_TRY(psi_poll());
    PSI_TRY(psi_level_set_descend(grid->level_set, direction, step, ends, values, &crossed));
    return crossed ? psi_tracer_add_crossing(grid->tracer, ends, values) : PS_OK;
}

/* Whether the middle of three values of one sign is the least, and so steep a side leads to it that
 * zero may be near. */
static bool dips(double before, double value, double after)
{
    double side = value >= 0 ? 1 : -1;
    return side * before > side * value && side * after >= side * value &&
           psi_max(side * before, side * after) > 2 * side * value;
}

static ps_status_t seed_in_dips(const grid_t *grid, int j)
{
    const double *below = row_of(grid, j - 1), *row = row_of(grid, j), *above = row_of(grid, j + 1);
    psi_point_t cell = psi_subtract(position(grid, 1, 1), position(grid, 0, 0));
    for (int i = 1; i < grid->columns; i++) {
        bool along_x = dips(row[i - 1], row[i], row[i + 1]),
             along_y = dips(below[i], row[i], above[i]);
        if (!along_x && !along_y)
            continue;
        double step = psi_max(along_x * cell.x, along_y * cell.y) / 2;
        psi_point_t direction = {!along_y, !along_x};
        PSI_TRY(descend(grid, position(grid, i, j), row[i], direction, step));
    }
    return PS_OK;
}

static ps_status_t scan_rows(grid_t *grid)
{
    PSI_TRY(sample_row(grid, grid->rows / 2));
    PSI_TRY(seed_along_row(grid, grid->rows / 2));
    for (int j = 0; j <= grid->rows; j++) {
        PSI_TRY(sample_row(grid, j));
        PSI_TRY(seed_along_row(grid, j));
        for (int i = 0; j > 0 && i <= grid->columns; i++)
            PSI_TRY(try_edge(grid, i, j, i, j - 1));
        if (j > 1)
            PSI_TRY(seed_in_dips(grid, j - 1));
    }
    if (grid->tracer->seeds.count > 0 || grid->highest == -INFINITY)
        return PS_OK;
    return descend(grid, grid->summit, grid->highest, (psi_point_t){0, 0},
                   grid->level_set->size / USUAL_CELLS);
}

static ps_status_t scan(psi_tracer_t *tracer, int columns, int rows)
{
    grid_t grid = {tracer, tracer->chain.level_set, columns, rows, .highest = -INFINITY};
    grid.values = psi_allocate(3 * ((size_t)columns + 1), sizeof *grid.values);
    ps_status_t status = grid.values ? scan_rows(&grid) : PS_ENOMEM;
    free(grid.values);
    return status;
}

/* An even number, so that a line runs through the middle. */
static int count_cells(double side, double spacing)
{
    return 2 * (int)ceil(psi_max(side / spacing, FEWEST_CELLS) / 2);
}

double psi_scan_spacing(const psi_level_set_t *level_set)
{
    return psi_max(psi_min(level_set->size / USUAL_CELLS, level_set->resolution),
                   level_set->size / MOST_CELLS);
}

/* A resolution that is too fine for a whole grid is kept along some rows and some columns. */
ps_status_t psi_scan_for_seeds(psi_tracer_t *tracer)
{
    const psi_level_set_t *level_set = tracer->chain.level_set;
    psi_point_t sides = psi_subtract(level_set->frame.high, level_set->frame.low);
    double spacing = psi_scan_spacing(level_set);
    PSI_TRY(scan(tracer, count_cells(sides.x, spacing), count_cells(sides.y, spacing)));
    if (level_set->resolution >= spacing)
        return PS_OK;
    int columns = count_cells(sides.x, level_set->resolution);
    int rows = count_cells(sides.y, level_set->resolution);
    PSI_TRY(scan(tracer, columns, count_cells(FINE_NODES, psi_max(columns, MOST_CELLS))));
    return scan(tracer, count_cells(FINE_NODES, psi_max(rows, MOST_CELLS)), rows);
}
