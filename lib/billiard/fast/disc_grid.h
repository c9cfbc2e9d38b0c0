/* Sorting a table's whole discs into a grid. */
#ifndef PSI_BILLIARD_FAST_DISC_GRID_H
#define PSI_BILLIARD_FAST_DISC_GRID_H

#include "billiard/fast/kernel_data.h"

/* The grid is left without columns if the discs are too unevenly spread for one. */
ps_status_t psi_disc_grid_create(psi_fast_plan_t *fast, size_t discs);
void psi_disc_grid_release(psi_disc_grid_t *grid);

#endif
