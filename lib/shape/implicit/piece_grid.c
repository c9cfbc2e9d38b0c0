#include "shape/implicit/piece_grid.h"

#include "core/memory.h"

#include <stdlib.h>

enum {
    SIDE = 256
};

typedef struct {
    size_t first_column, last_column, first_row, last_row;
} block_t;

static size_t cell_of(double coordinate, double low, double high)
{
    return (size_t)psi_min(psi_max((coordinate - low) / (high - low) * SIDE, 0), SIDE - 1);
}

static block_t block_of(const psi_piece_grid_t *grid, psi_box_t box)
{
    psi_point_t low = grid->frame.low, high = grid->frame.high;
    return (block_t){cell_of(box.low.x, low.x, high.x), cell_of(box.high.x, low.x, high.x),
                     cell_of(box.low.y, low.y, high.y), cell_of(box.high.y, low.y, high.y)};
}

ps_status_t psi_piece_grid_reset(psi_piece_grid_t *grid, psi_box_t frame)
{
    free(grid->heads);
    grid->frame = frame;
    grid->heads = psi_allocate((size_t)SIDE * SIDE, sizeof *grid->heads);
    grid->count = 1;
    return grid->heads ? PS_OK : PS_ENOMEM;
}

void psi_piece_grid_release(psi_piece_grid_t *grid)
{
    free(grid->heads);
    free(grid->entries);
}

static ps_status_t add_entry(psi_piece_grid_t *grid, uint32_t *head, size_t piece)
{
    if (*head != 0 && grid->entries[*head].piece == piece)
        return PS_OK;
    psi_grid_entry_t *entries =
        psi_grow(grid->entries, &grid->capacity, grid->count + 1, sizeof *entries);
    if (!entries)
        return PS_ENOMEM;
    grid->entries = entries;
    entries[grid->count] = (psi_grid_entry_t){(uint32_t)piece, *head};
    *head = (uint32_t)grid->count++;
    return PS_OK;
}

ps_status_t psi_piece_grid_add(psi_piece_grid_t *grid, size_t piece, psi_box_t box)
{
    block_t block = block_of(grid, box);
    for (size_t row = block.first_row; row <= block.last_row; row++)
        for (size_t column = block.first_column; column <= block.last_column; column++)
            PSI_TRY(add_entry(grid, &grid->heads[row * SIDE + column], piece));
    return PS_OK;
}

bool psi_piece_grid_any(const psi_piece_grid_t *grid, psi_box_t box, psi_piece_test_fn test,
                        const void *context)
{
    block_t block = block_of(grid, box);
    for (size_t row = block.first_row; row <= block.last_row; row++)
        for (size_t column = block.first_column; column <= block.last_column; column++)
            for (uint32_t i = grid->heads[row * SIDE + column]; i != 0; i = grid->entries[i].next)
                if (test(context, grid->entries[i].piece))
                    return true;
    return false;
}
