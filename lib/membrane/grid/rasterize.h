/* Finding a grid's free nodes and cut links. */
#ifndef PSI_MEMBRANE_GRID_RASTERIZE_H
#define PSI_MEMBRANE_GRID_RASTERIZE_H

#include "membrane/grid/grid.h"

/* Find the runs of a measured grid.  Their masses are for equal tensions. */
ps_status_t psi_grid_rasterize(psi_grid_t *grid, const ps_shape_t *shape, psi_rims_t rims);

#endif
