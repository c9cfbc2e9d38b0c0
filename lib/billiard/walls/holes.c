#include "billiard/walls/holes.h"

#include "core/memory.h"

#include <stdlib.h>

/* A hole that reaches more cells is listed once, with the wide ones. */
enum {
    MOST_CELLS = 256
};

/* Set in a cell that a wide hole may reach. */
static const uint32_t wide_mark = UINT32_C(1) << 31;

typedef struct {
    int columns[2], rows[2];
} reach_t;

static reach_t reach_of(const psi_table_t *table, const psi_hole_t *hole)
{
    const psi_hole_grid_t *grid = &table->hole_grid;
    double radius = hole->width / 2 * (1 + PSI_ROUNDING) + table->summary.tolerance;
    reach_t reach;
    for (int end = 0; end < 2; end++) {
        double step = end ? radius : -radius;
        reach.columns[end] = (int)psi_hole_line(hole->center.x + step, grid->low.x, grid->scale.x);
        reach.rows[end] = (int)psi_hole_line(hole->center.y + step, grid->low.y, grid->scale.y);
    }
    return reach;
}

static ps_status_t make_room(psi_table_t *table)
{
    psi_hole_grid_t *grid = &table->hole_grid;
    psi_hole_t *holes =
        psi_grow(table->holes, &table->hole_capacity, table->hole_count + 1, sizeof *holes);
    if (!holes)
        return PS_ENOMEM;
    table->holes = holes;
    psi_hole_link_t *links = psi_grow(grid->links, &grid->link_capacity,
                                      grid->link_count + MOST_CELLS + 1, sizeof *links);
    if (!links)
        return PS_ENOMEM;
    grid->links = links;
    if (!grid->cells)
        grid->cells = psi_allocate((size_t)PSI_HOLE_LINES * PSI_HOLE_LINES, sizeof *grid->cells);
    psi_point_t sides = psi_subtract(table->summary.bounds.high, table->summary.bounds.low);
    grid->low = table->summary.bounds.low;
    grid->scale = (psi_point_t){PSI_HOLE_LINES / sides.x, PSI_HOLE_LINES / sides.y};
    return grid->cells ? PS_OK : PS_ENOMEM;
}

static void link_hole(psi_hole_grid_t *grid, uint32_t *head, size_t hole)
{
    grid->links[++grid->link_count] = (psi_hole_link_t){(uint32_t)hole, *head & ~wide_mark};
    *head = (*head & wide_mark) | (uint32_t)grid->link_count;
}

ps_status_t psi_add_hole(psi_table_t *table, const psi_hole_t *hole)
{
    PSI_TRY(make_room(table));
    psi_hole_grid_t *grid = &table->hole_grid;
    reach_t reach = reach_of(table, hole);
    bool is_wide = (reach.columns[1] - reach.columns[0] + 1) * (reach.rows[1] - reach.rows[0] + 1) >
                   MOST_CELLS;
    if (is_wide)
        link_hole(grid, &grid->wide, table->hole_count);
    for (int row = reach.rows[0]; row <= reach.rows[1]; row++) {
        for (int column = reach.columns[0]; column <= reach.columns[1]; column++) {
            uint32_t *cell = &grid->cells[row * PSI_HOLE_LINES + column];
            if (is_wide)
                *cell |= wide_mark;
            else
                link_hole(grid, cell, table->hole_count);
        }
    }
    table->holes[table->hole_count++] = *hole;
    return PS_OK;
}

void psi_clear_holes(psi_table_t *table)
{
    free(table->holes);
    free(table->hole_grid.cells);
    free(table->hole_grid.links);
    table->holes = NULL;
    table->hole_count = table->hole_capacity = 0;
    table->hole_grid = (psi_hole_grid_t){0};
}

static bool is_in_list(const psi_table_t *table, uint32_t link, psi_point_t point, int32_t wall)
{
    for (; link; link = table->hole_grid.links[link].next) {
        const psi_hole_t *hole = &table->holes[table->hole_grid.links[link].hole];
        if (psi_is_near(point, hole->center, hole->width / 2) &&
            (hole->wall == wall || hole->wall == PS_ALL_WALLS))
            return true;
    }
    return false;
}

bool psi_is_in_hole(const psi_table_t *table, psi_point_t point, int32_t wall)
{
    const psi_hole_grid_t *grid = &table->hole_grid;
    int row = (int)psi_hole_line(point.y, grid->low.y, grid->scale.y);
    uint32_t cell =
        grid->cells[row * PSI_HOLE_LINES + (int)psi_hole_line(point.x, grid->low.x, grid->scale.x)];
    return is_in_list(table, cell & ~wide_mark, point, wall) ||
           ((cell & wide_mark) && is_in_list(table, grid->wide, point, wall));
}
