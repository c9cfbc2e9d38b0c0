#include "billiard/walls/holes.h"

#include "core/memory.h"

#include <stdlib.h>

enum {
    MOST_CELLS = 256, /* a hole that reaches more is listed once, with the wide ones */
    COARSE_LINES = 256,
    FINE_LINES = 1024,
    MOST_HOLES_WHILE_COARSE = 128
};

/* Set in a cell that a wide hole may reach. */
static const uint32_t wide_mark = UINT32_C(1) << 31;

static int column_of(const psi_hole_grid_t *grid, double x)
{
    return (int)psi_hole_line(x, grid->low.x, grid->scale.x, grid->lines);
}

static int row_of(const psi_hole_grid_t *grid, double y)
{
    return (int)psi_hole_line(y, grid->low.y, grid->scale.y, grid->lines);
}

static void link_hole(psi_hole_grid_t *grid, uint32_t *head, size_t hole)
{
    grid->links[++grid->link_count] = (psi_hole_link_t){(uint32_t)hole, *head & ~wide_mark};
    *head = (*head & wide_mark) | (uint32_t)grid->link_count;
}

static ps_status_t enter_hole(psi_hole_grid_t *grid, const psi_table_t *table, size_t number)
{
    psi_hole_link_t *links = psi_grow(grid->links, &grid->link_capacity,
                                      grid->link_count + MOST_CELLS + 1, sizeof *links);
    if (!links)
        return PS_ENOMEM;
    grid->links = links;
    const psi_hole_t *hole = &table->holes[number];
    psi_box_t box = psi_box_around(hole->center,
                                   hole->width / 2 * (1 + PSI_ROUNDING) + table->summary.tolerance);
    grid->reach = psi_box_union(grid->reach, box);
    int columns[2] = {column_of(grid, box.low.x), column_of(grid, box.high.x)};
    int rows[2] = {row_of(grid, box.low.y), row_of(grid, box.high.y)};
    bool is_wide = (columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1) > MOST_CELLS;
    if (is_wide)
        link_hole(grid, &grid->wide, number);
    for (int row = rows[0]; row <= rows[1]; row++) {
        uint32_t *cells = grid->cells + (size_t)row * (size_t)grid->lines;
        for (int column = columns[0]; is_wide && column <= columns[1]; column++)
            cells[column] |= wide_mark;
        for (int column = columns[0]; !is_wide && column <= columns[1]; column++)
            link_hole(grid, &cells[column], number);
    }
    return PS_OK;
}

static void release_grid(psi_hole_grid_t *grid)
{
    free(grid->cells);
    free(grid->links);
    *grid = (psi_hole_grid_t){0};
}

static ps_status_t replace_grid(psi_table_t *table, int lines, size_t holes)
{
    psi_box_t bounds = table->summary.bounds;
    psi_point_t sides = psi_subtract(bounds.high, bounds.low);
    psi_hole_grid_t grid = {
        bounds.low, {lines / sides.x, lines / sides.y}, .lines = lines, .reach = PSI_EMPTY_BOX};
    grid.cells = psi_allocate((size_t)lines * (size_t)lines, sizeof *grid.cells);
    ps_status_t status = grid.cells ? PS_OK : PS_ENOMEM;
    for (size_t i = 0; status == PS_OK && i < holes; i++)
        status = enter_hole(&grid, table, i);
    release_grid(status == PS_OK ? &table->hole_grid : &grid);
    if (status == PS_OK)
        table->hole_grid = grid;
    return status;
}

ps_status_t psi_add_hole(psi_table_t *table, const psi_hole_t *hole)
{
    size_t count = table->hole_count;
    psi_hole_t *holes = psi_grow(table->holes, &table->hole_capacity, count + 1, sizeof *holes);
    if (!holes)
        return PS_ENOMEM;
    table->holes = holes;
    holes[count] = *hole;
    int lines = count < MOST_HOLES_WHILE_COARSE ? COARSE_LINES : FINE_LINES;
    PSI_TRY(lines == table->hole_grid.lines ? enter_hole(&table->hole_grid, table, count)
                                            : replace_grid(table, lines, count + 1));
    table->hole_count++;
    return PS_OK;
}

void psi_clear_holes(psi_table_t *table)
{
    release_grid(&table->hole_grid);
    free(table->holes);
    table->holes = NULL;
    table->hole_count = table->hole_capacity = 0;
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
    uint32_t cell = grid->cells[row_of(grid, point.y) * grid->lines + column_of(grid, point.x)];
    return is_in_list(table, cell & ~wide_mark, point, wall) ||
           ((cell & wide_mark) && is_in_list(table, grid->wide, point, wall));
}
