#include "membrane/analysis/stiffness.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

ps_status_t psi_stiffness_allocate(psi_stiffness_t *stiffness, size_t columns, size_t rows)
{
    *stiffness = (psi_stiffness_t){.columns = columns, .rows = rows};
    void *block;
    PSI_TRY(psi_allocate_aligned(&block, columns * rows, 3 * sizeof(double)));
    stiffness->diagonal = block;
    stiffness->east = stiffness->diagonal + columns * rows;
    stiffness->north = stiffness->east + columns * rows;
    return PS_OK;
}

ps_status_t psi_stiffness_create(psi_stiffness_t *stiffness, const psi_grid_t *grid,
                                 double tension_x, double tension_y)
{
    size_t columns = grid->columns, work = 0;
    PSI_TRY(psi_stiffness_allocate(stiffness, columns, grid->rows));
    for (size_t j = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            for (size_t i = j * columns + run->start; i < j * columns + run->end; i++) {
                stiffness->diagonal[i] = tension_x * run->links_x + tension_y * run->links_y;
                if (stiffness->diagonal[i - 1] > 0)
                    stiffness->east[i - 1] = tension_x * run->couplings[PSI_WEST];
                if (stiffness->diagonal[i - columns] > 0)
                    stiffness->north[i - columns] = tension_y * run->couplings[PSI_SOUTH];
            }
        }
        PSI_TRY(psi_poll_work(&work, 8 * columns));
    }
    return PS_OK;
}

void psi_stiffness_release(psi_stiffness_t *stiffness)
{
    psi_free_aligned(stiffness->diagonal);
}
