/* What every constructor ends with: the measures, the corners and the search trees. */
#ifndef PSI_SHAPE_BUILD_FINISH_H
#define PSI_SHAPE_BUILD_FINISH_H

#include "shape/model.h"

/* Fill a new, zeroed shape with pieces, the number of walls and any lattice or given bounds. */
typedef ps_status_t (*psi_fill_fn)(ps_shape_t *shape, const void *recipe);

/* All of a constructor: fill a shape and derive the rest of it.  *result is NULL on failure. */
ps_status_t psi_shape_build(ps_shape_t **result, psi_fill_fn fill, const void *recipe);

#endif
