/* Sorting a table's whole discs into a grid. */
#ifndef PSI_BILLIARD_FAST_DISC_GRID_H
#define PSI_BILLIARD_FAST_DISC_GRID_H

#include "billiard/fast/kernel_data.h"

static inline bool psi_piece_is_disc(const psi_piece_t *piece)
{
    return psi_piece_is_closed(piece) && piece->bend[0] < 0 && piece->bend[0] == piece->bend[1];
}

/* The grid is left without columns if the discs are too unevenly spread for one. */
ps_status_t psi_disc_grid_create(psi_disc_grid_t *grid, const ps_shape_t *shape, size_t discs,
                                 double margin);
void psi_disc_grid_release(psi_disc_grid_t *grid);

#endif
