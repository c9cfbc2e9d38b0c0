/* This takes three rows at a time.  It only asks whether points
 * are inside the shape, so a boundary function may be as rough as an indicator. */
#include "membrane/grid/rasterize.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/query/contains.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BISECTIONS = 42,
    DIRECTIONS = 16
};

typedef struct {
    psi_grid_t *grid;
    const ps_shape_t *shape;
    double bounds[4], tolerance;
    double *points;
    uint8_t *below, *here, *above; /* which nodes of three rows are inside */
    size_t run_count, run_capacity, node_count;
} scanner_t;

/* The bounds clip the shape, so nothing beyond them is asked about. */
static ps_status_t test_point(const scanner_t *scanner, double x, double y, uint8_t *inside)
{
    const double *bounds = scanner->bounds;
    *inside = 0;
    if (x <= bounds[0] || y <= bounds[1] || x >= bounds[2] || y >= bounds[3])
        return PS_OK;
    return psi_shape_contains(scanner->shape, 1, (double[]){x, y}, inside);
}

static ps_status_t test_row(const scanner_t *scanner, size_t row, uint8_t *inside)
{
    const psi_grid_t *grid = scanner->grid;
    memset(inside, 0, grid->columns);
    if (row == grid->rows - 1)
        return PS_OK;
    size_t count = grid->columns - 2;
    for (size_t i = 0; i < count; i++) {
        scanner->points[2 * i] = psi_grid_x(grid, i + 1);
        scanner->points[2 * i + 1] = psi_grid_y(grid, row);
    }
    return psi_shape_contains(scanner->shape, count, scanner->points, inside + 1);
}

/* Look all round a node: at a re-entrant corner the rim touches it without cutting a link. */
static ps_status_t is_clear_of_rim(const scanner_t *scanner, double x, double y, uint8_t *clear)
{
    static const double sines[DIRECTIONS] = {0, 0.4,  0.7,  0.9,  1,  0.9,  0.7,  0.4,
                                             0, -0.4, -0.7, -0.9, -1, -0.9, -0.7, -0.4};
    double reach = scanner->tolerance * scanner->grid->spacing;
    *clear = 1;
    for (int k = 0; k < DIRECTIONS && *clear; k++) {
        double cosine = sines[(k + DIRECTIONS / 4) % DIRECTIONS];
        PSI_TRY(test_point(scanner, x + reach * cosine, y + reach * sines[k], clear));
    }
    return PS_OK;
}

/* Add 1 / theta for the link from (x, y) along (dx, dy), whose far end is outside. */
static ps_status_t add_cut_link(const scanner_t *scanner, double x, double y, double dx, double dy,
                                double *links)
{
    double tolerance = scanner->tolerance, near = tolerance, far = 1 - tolerance;
    uint8_t inside;
    PSI_TRY(test_point(scanner, x + far * dx, y + far * dy, &inside));
    if (inside) {
        *links += 1; /* the rim is on the next node */
        return PS_OK;
    }
    for (int k = 0; k < BISECTIONS; k++) {
        double middle = (near + far) / 2;
        PSI_TRY(test_point(scanner, x + middle * dx, y + middle * dy, &inside));
        *(inside ? &near : &far) = middle;
    }
    *links += 2 / (near + far);
    return PS_OK;
}

/* Give a node near the rim its links, or empty its run if it is on the rim. */
static ps_status_t measure_node(const scanner_t *scanner, size_t row, psi_run_t *node)
{
    size_t i = node->start;
    double x = psi_grid_x(scanner->grid, i), y = psi_grid_y(scanner->grid, row);
    double h = scanner->grid->spacing;
    uint8_t clear;
    PSI_TRY(psi_poll());
    PSI_TRY(is_clear_of_rim(scanner, x, y, &clear));
    if (!clear) {
        node->end = node->start;
        return PS_OK;
    }
    const uint8_t *here = scanner->here;
    node->links_x = here[i - 1] + here[i + 1];
    node->links_y = scanner->below[i] + scanner->above[i];
    for (int side = -1; side <= 1; side += 2) {
        if (!(side < 0 ? here[i - 1] : here[i + 1]))
            PSI_TRY(add_cut_link(scanner, x, y, side * h, 0, &node->links_x));
        if (!(side < 0 ? scanner->below : scanner->above)[i])
            PSI_TRY(add_cut_link(scanner, x, y, 0, side * h, &node->links_y));
    }
    return PS_OK;
}

static ps_status_t append_run(scanner_t *scanner, size_t row, const psi_run_t *run)
{
    psi_grid_t *grid = scanner->grid;
    scanner->node_count += run->end - run->start;
    if (scanner->run_count > grid->row[row].first_run) {
        psi_run_t *last = &grid->runs[scanner->run_count - 1];
        if (last->end == run->start && last->links_x == run->links_x &&
            last->links_y == run->links_y) {
            last->end = run->end;
            return PS_OK;
        }
    }
    psi_run_t *runs =
        psi_grow(grid->runs, &scanner->run_capacity, scanner->run_count + 1, sizeof *runs);
    if (!runs)
        return PS_ENOMEM;
    grid->runs = runs;
    runs[scanner->run_count++] = *run;
    return PS_OK;
}

/* The node and its eight neighbours are all inside. */
static bool is_surrounded(const scanner_t *scanner, size_t column)
{
    uint8_t all = 1;
    for (size_t i = column - 1; i <= column + 1; i++)
        all &= scanner->below[i] & scanner->here[i] & scanner->above[i];
    return all;
}

static ps_status_t scan_row(scanner_t *scanner, size_t row)
{
    for (uint32_t i = 1; i + 1 < scanner->grid->columns; i++) {
        if (!scanner->here[i])
            continue;
        psi_run_t node = PSI_INTERIOR_RUN;
        node.start = i;
        node.end = i + 1;
        if (!is_surrounded(scanner, i))
            PSI_TRY(measure_node(scanner, row, &node));
        if (node.end > node.start)
            PSI_TRY(append_run(scanner, row, &node));
    }
    return PS_OK;
}

static ps_status_t scan_rows(scanner_t *scanner)
{
    psi_grid_t *grid = scanner->grid;
    PSI_TRY(ps_shape_get_bounds(scanner->shape, scanner->bounds));
    PSI_TRY(test_row(scanner, 1, scanner->above));
    for (size_t row = 1; row + 1 < grid->rows; row++) {
        uint8_t *spare = scanner->below;
        scanner->below = scanner->here;
        scanner->here = scanner->above;
        scanner->above = spare;
        PSI_TRY(test_row(scanner, row + 1, scanner->above));
        PSI_TRY(scan_row(scanner, row));
        grid->row[row + 1] = (psi_grid_row_t){scanner->run_count, scanner->node_count};
    }
    grid->row[grid->rows] = grid->row[grid->rows - 1];
    if (scanner->node_count == 0)
        return psi_fail(PS_EINVAL, "spacing %g is too coarse: no node is inside the shape",
                        grid->spacing);
    psi_grid_set_masses(grid, 1);
    return PS_OK;
}

ps_status_t psi_grid_rasterize(psi_grid_t *grid, const ps_shape_t *shape)
{
    grid->row = psi_allocate(grid->rows + 1, sizeof *grid->row);
    double *points = psi_allocate(2 * grid->columns, sizeof *points);
    uint8_t *flags = psi_allocate(3, grid->columns);
    ps_status_t status = PS_ENOMEM;
    if (grid->row && points && flags) {
        scanner_t scanner = {.grid = grid,
                             .shape = shape,
                             .tolerance = psi_grid_tolerance(grid),
                             .points = points,
                             .below = flags,
                             .here = flags + grid->columns,
                             .above = flags + 2 * grid->columns};
        status = scan_rows(&scanner);
    }
    free(points);
    free(flags);
    return status;
}
