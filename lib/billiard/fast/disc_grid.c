#include "billiard/fast/disc_grid.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

/* A cell should usually list no more discs than the kernel tries at once. */
static const double discs_per_cell = 5;

/* With more in the cell of the average disc, the shape's tree is quicker. */
static const double most_crowded = 200;

static int32_t line_at(double coordinate, double low, const psi_disc_grid_t *grid, int32_t count)
{
    return (int32_t)psi_min(psi_max((coordinate - low) * grid->inverse_side, 0), count - 1);
}

static double gap_to_cell(double coordinate, double low, double side)
{
    return psi_max(psi_max(low - coordinate, coordinate - low - side), 0);
}

/* Count a disc in starts[c + 2] of each cell c that it reaches, or list it at starts[c + 1]. */
static void enter_disc(psi_disc_grid_t *grid, const psi_piece_t *disc, int32_t number,
                       double margin)
{
    psi_point_t center = disc->anchor, low = grid->low;
    double reach = disc->radii[0] + margin;
    int32_t last_row = line_at(center.y + reach, low.y, grid, grid->rows);
    int32_t last_column = line_at(center.x + reach, low.x, grid, grid->columns);
    for (int32_t j = line_at(center.y - reach, low.y, grid, grid->rows); j <= last_row; j++) {
        for (int32_t i = line_at(center.x - reach, low.x, grid, grid->columns); i <= last_column;
             i++) {
            psi_point_t gap = {gap_to_cell(center.x, low.x + i * grid->side, grid->side),
                               gap_to_cell(center.y, low.y + j * grid->side, grid->side)};
            if (psi_norm(gap) > reach)
                continue;
            uint32_t entry = grid->starts[(size_t)j * grid->columns + i + (grid->x ? 1 : 2)]++;
            if (!grid->x)
                continue;
            grid->x[entry] = center.x;
            grid->y[entry] = center.y;
            grid->squares[entry] = disc->radii[0] * disc->radii[0];
            grid->pieces[entry] = number;
        }
    }
}

static ps_status_t enter_discs(psi_fast_plan_t *fast)
{
    for (size_t i = 0; i < fast->pieces.boundary_count; i++) {
        PSI_TRY(psi_poll_round(i));
        if (psi_piece_is_disc(&fast->pieces.items[i]))
            enter_disc(&fast->grid, &fast->pieces.items[i], (int32_t)i, fast->margin);
    }
    return PS_OK;
}

/* A cell of side s is reached by the discs of radius r within an area of about (s + 2 r)^2. */
static void lay_out(psi_fast_plan_t *fast, size_t discs)
{
    psi_disc_grid_t *grid = &fast->grid;
    psi_box_t box = psi_box_grown(fast->summary.bounds, 4 * fast->margin);
    psi_point_t sides = psi_subtract(box.high, box.low);
    double area = fast->summary.area, diameter = 0;
    for (size_t i = 0; i < fast->pieces.boundary_count; i++) {
        double radius =
            psi_piece_is_disc(&fast->pieces.items[i]) ? fast->pieces.items[i].radii[0] : 0;
        area += PSI_PI * radius * radius;
        diameter += 2 * radius / (double)discs;
    }
    double side = sqrt(discs_per_cell * area / (double)discs) - diameter;
    double least =
        psi_max(sqrt(sides.x * sides.y / (4.0 * discs)), psi_box_size(box) / (4.0 * discs));
    grid->low = box.low;
    grid->side = psi_max(side, least);
    grid->inverse_side = 1 / grid->side;
    grid->columns = (int32_t)ceil(sides.x / grid->side);
    grid->rows = (int32_t)ceil(sides.y / grid->side);
}

/* The entries beyond the last have a negative squared radius, which nothing hits. */
static ps_status_t allocate_entries(psi_disc_grid_t *grid, size_t count)
{
    size_t padded = count + PSI_DISCS_AT_ONCE;
    void *block;
    PSI_TRY(psi_allocate_aligned(&block, 3 * padded, sizeof *grid->x));
    grid->x = block;
    grid->pieces = psi_allocate(padded, sizeof *grid->pieces);
    if (!grid->pieces)
        return PS_ENOMEM;
    grid->y = grid->x + padded;
    grid->squares = grid->y + padded;
    for (size_t i = count; i < padded; i++)
        grid->squares[i] = -1;
    return PS_OK;
}

ps_status_t psi_disc_grid_create(psi_fast_plan_t *fast, size_t discs)
{
    psi_disc_grid_t *grid = &fast->grid;
    lay_out(fast, discs);
    size_t cells = (size_t)grid->columns * (size_t)grid->rows;
    grid->starts = psi_allocate(cells + 2, sizeof *grid->starts);
    if (!grid->starts)
        return PS_ENOMEM;
    PSI_TRY(enter_discs(fast));
    double crowding = 0;
    for (size_t cell = 2; cell < cells + 2; cell++) {
        crowding += (double)grid->starts[cell] * grid->starts[cell];
        grid->starts[cell] += grid->starts[cell - 1];
    }
    if (crowding > most_crowded * grid->starts[cells + 1]) {
        psi_disc_grid_release(grid);
        return PS_OK;
    }
    PSI_TRY(allocate_entries(grid, grid->starts[cells + 1]));
    return enter_discs(fast);
}

void psi_disc_grid_release(psi_disc_grid_t *grid)
{
    free(grid->starts);
    psi_free_aligned(grid->x);
    free(grid->pieces);
    *grid = (psi_disc_grid_t){0};
}
