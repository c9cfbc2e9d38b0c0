#include "membrane/grid/legacy.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/query/contains.h"

#include <stdlib.h>

enum {
    BISECTIONS = 42,
    DIRECTIONS = 16
};

typedef struct {
    const psi_grid_t *grid;
    const ps_shape_t *shape;
    double bounds[4], tolerance;
    uint8_t *inside; /* for each node of the grid */
} scanner_t;

static ps_status_t test_point(const scanner_t *scanner, double x, double y, uint8_t *inside)
{
    const double *bounds = scanner->bounds;
    *inside = 0;
    if (x <= bounds[0] || y <= bounds[1] || x >= bounds[2] || y >= bounds[3])
        return PS_OK;
    return psi_shape_contains(scanner->shape, 1, (double[]){x, y}, inside);
}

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

/* Add 1 / theta - 1 for the link from (x, y) along (dx, dy), whose far end is outside. */
static ps_status_t cut_link(const scanner_t *scanner, double x, double y, double dx, double dy,
                            double *links)
{
    double near = scanner->tolerance, far = 1 - scanner->tolerance;
    uint8_t inside;
    PSI_TRY(test_point(scanner, x + far * dx, y + far * dy, &inside));
    if (inside)
        return PS_OK;
    for (int k = 0; k < BISECTIONS; k++) {
        double middle = (near + far) / 2;
        PSI_TRY(test_point(scanner, x + middle * dx, y + middle * dy, &inside));
        *(inside ? &near : &far) = middle;
    }
    *links += 2 / (near + far) - 1;
    return PS_OK;
}

static ps_status_t append_node(const scanner_t *scanner, psi_grid_builder_t *builder,
                               uint32_t column, size_t row)
{
    const psi_grid_t *grid = scanner->grid;
    const uint8_t *node = scanner->inside + row * grid->columns + column;
    ptrdiff_t pitch = (ptrdiff_t)grid->columns;
    double x = psi_grid_x(grid, column), y = psi_grid_y(grid, row);
    uint8_t clear = 1;
    for (ptrdiff_t i = -1; i <= 1; i++)
        clear &= node[i - pitch] & node[i] & node[i + pitch];
    if (!clear)
        PSI_TRY(is_clear_of_rim(scanner, x, y, &clear));
    if (!clear)
        return PS_OK;
    psi_run_t run = psi_interior_run(column, column + 1);
    for (ptrdiff_t sign = -1; sign <= 1; sign += 2) {
        if (!node[sign])
            PSI_TRY(cut_link(scanner, x, y, (double)sign * grid->spacing, 0, &run.links_x));
        if (!node[sign * pitch])
            PSI_TRY(cut_link(scanner, x, y, 0, (double)sign * grid->spacing, &run.links_y));
    }
    return psi_grid_append(builder, row, &run);
}

static ps_status_t scan_rows(scanner_t *scanner, psi_grid_builder_t *builder)
{
    const psi_grid_t *grid = scanner->grid;
    PSI_TRY(ps_shape_get_bounds(scanner->shape, scanner->bounds));
    for (size_t j = 1; j + 1 < grid->rows; j++) {
        PSI_TRY(psi_poll());
        for (size_t i = 1; i + 1 < grid->columns; i++)
            PSI_TRY(test_point(scanner, psi_grid_x(grid, i), psi_grid_y(grid, j),
                               &scanner->inside[j * grid->columns + i]));
    }
    for (size_t j = 1; j + 1 < grid->rows; j++) {
        PSI_TRY(psi_poll());
        for (uint32_t i = 1; i + 1 < grid->columns; i++)
            if (scanner->inside[j * grid->columns + i])
                PSI_TRY(append_node(scanner, builder, i, j));
        psi_grid_end_row(builder, j);
    }
    return PS_OK;
}

ps_status_t psi_grid_rasterize_legacy(psi_grid_t *grid, const ps_shape_t *shape)
{
    grid->row = psi_allocate(grid->rows + 1, sizeof *grid->row);
    scanner_t scanner = {.grid = grid,
                         .shape = shape,
                         .tolerance = psi_grid_tolerance(grid),
                         .inside = psi_allocate(grid->rows, grid->columns)};
    ps_status_t status = PS_ENOMEM;
    if (grid->row && scanner.inside)
        status = scan_rows(&scanner, &(psi_grid_builder_t){.grid = grid});
    free(scanner.inside);
    return status;
}
