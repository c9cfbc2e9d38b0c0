/* This takes three rows at a time.  Stretches that no wall comes near are all inside or all
 * outside, and only the nodes between them are measured. */
#include "membrane/grid/rasterize.h"

#include "core/memory.h"
#include "core/progress.h"
#include "membrane/grid/links.h"
#include "shape/query/contains.h"
#include "shape/query/nearby.h"

#include <stdlib.h>
#include <string.h>

/* In cells.  A node that no wall comes so near has four whole links. */
static const double near_reach = 1.25;

typedef enum {
    FAR_OUTSIDE,
    FAR_INSIDE,
    NEAR_WALL
} place_t;

typedef struct {
    psi_layout_t layout;
    psi_grid_builder_t builder;
    uint8_t *places;   /* a place_t for each node of three rows */
    psi_node_t *nodes; /* the same, but set only near a wall */
} scanner_t;

static size_t slot_of(const scanner_t *scanner, size_t column, size_t row)
{
    return row % 3 * scanner->layout.grid->columns + column;
}

/* Halve a stretch of a row until it is clear of the walls, or is one node. */
static ps_status_t locate_stretch(scanner_t *scanner, size_t row, size_t start, size_t end)
{
    const psi_layout_t *layout = &scanner->layout;
    double half = (double)(end - 1 - start) / 2;
    psi_point_t middle = {(double)start + half, (double)row};
    psi_point_t center = psi_layout_point(layout, middle);
    size_t slot = slot_of(scanner, start, row);
    if (!psi_disc_reaches_wall(layout->shape, center, (half + near_reach) * layout->grid->spacing,
                               -1)) {
        bool inside;
        PSI_TRY(psi_shape_holds(layout->shape, center, PSI_BOUNDARY_EITHER, &inside));
        memset(scanner->places + slot, inside ? FAR_INSIDE : FAR_OUTSIDE, end - start);
        return PS_OK;
    }
    if (end - start == 1) {
        scanner->places[slot] = NEAR_WALL;
        PSI_TRY(psi_poll());
        return psi_locate_node(layout, middle, &scanner->nodes[slot]);
    }
    PSI_TRY(locate_stretch(scanner, row, start, (start + end) / 2));
    return locate_stretch(scanner, row, (start + end) / 2, end);
}

/* The grid's first and last rows and columns stay outside. */
static ps_status_t locate_row(scanner_t *scanner, size_t row)
{
    const psi_grid_t *grid = scanner->layout.grid;
    if (row + 1 < grid->rows)
        return locate_stretch(scanner, row, 1, grid->columns - 1);
    memset(scanner->places + slot_of(scanner, 0, row), FAR_OUTSIDE, grid->columns);
    return PS_OK;
}

static const psi_node_t *node_at(scanner_t *scanner, size_t column, size_t row)
{
    size_t slot = slot_of(scanner, column, row);
    psi_point_t position = {(double)column, (double)row};
    if (scanner->places[slot] != NEAR_WALL)
        scanner->nodes[slot] = (psi_node_t){
            .state = scanner->places[slot] == FAR_INSIDE ? PSI_NODE_FREE : PSI_NODE_OUTSIDE,
            .position = position,
            .anchor = position};
    return &scanner->nodes[slot];
}

static ps_status_t append_near_node(scanner_t *scanner, uint32_t column, size_t row)
{
    const psi_node_t *node = node_at(scanner, column, row);
    if (node->state != PSI_NODE_FREE)
        return PS_OK;
    const psi_node_t *neighbors[PSI_SIDES] = {
        node_at(scanner, column - 1, row), node_at(scanner, column + 1, row),
        node_at(scanner, column, row - 1), node_at(scanner, column, row + 1)};
    psi_run_t run = {.start = column, .end = column + 1};
    PSI_TRY(psi_link_node(&scanner->layout, node, neighbors, &run));
    return run.links_x + run.links_y > 0 ? psi_grid_append(&scanner->builder, row, &run) : PS_OK;
}

static ps_status_t append_row(scanner_t *scanner, size_t row)
{
    const uint8_t *places = scanner->places + slot_of(scanner, 0, row);
    for (uint32_t i = 1; i + 1 < scanner->layout.grid->columns; i++) {
        if (places[i] == NEAR_WALL) {
            PSI_TRY(append_near_node(scanner, i, row));
        } else if (places[i] == FAR_INSIDE) {
            uint32_t start = i;
            while (places[i + 1] == FAR_INSIDE)
                i++;
            psi_run_t run = psi_interior_run(start, i + 1);
            PSI_TRY(psi_grid_append(&scanner->builder, row, &run));
        }
    }
    psi_grid_end_row(&scanner->builder, row);
    return psi_poll();
}

static ps_status_t scan_rows(scanner_t *scanner)
{
    psi_grid_t *grid = scanner->builder.grid;
    PSI_TRY(locate_row(scanner, 1));
    for (size_t row = 1; row + 1 < grid->rows; row++) {
        PSI_TRY(locate_row(scanner, row + 1));
        PSI_TRY(append_row(scanner, row));
    }
    if (psi_grid_free_nodes(grid) == 0)
        return psi_fail(PS_EINVAL, "spacing %g is too coarse: no node is inside the shape",
                        grid->spacing);
    psi_grid_set_masses(grid, 1);
    return PS_OK;
}

ps_status_t psi_grid_rasterize(psi_grid_t *grid, const ps_shape_t *shape, psi_rims_t rims)
{
    grid->row = psi_allocate(grid->rows + 1, sizeof *grid->row);
    scanner_t scanner = {.layout = {grid, shape, rims, psi_grid_tolerance(grid)},
                         .builder = {.grid = grid},
                         .places = psi_allocate(3, grid->columns),
                         .nodes = psi_allocate(3 * grid->columns, sizeof *scanner.nodes)};
    ps_status_t status =
        grid->row && scanner.places && scanner.nodes ? scan_rows(&scanner) : PS_ENOMEM;
    free(scanner.places);
    free(scanner.nodes);
    return status;
}
