/* The grid of release 1.0.0, which its checkpoints are laid out on. */
#ifndef PSI_MEMBRANE_GRID_LEGACY_H
#define PSI_MEMBRANE_GRID_LEGACY_H

#include "membrane/grid/grid.h"

/* Find the runs of a measured grid as that release did: it saw a wall only where a node lay behind
 * it.  Only their columns and diagonals are set. */
ps_status_t psi_grid_rasterize_legacy(psi_grid_t *grid, const ps_shape_t *shape);

#endif
