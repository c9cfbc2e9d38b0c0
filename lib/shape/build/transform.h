/* Placing a callback in the plane. */
#ifndef PSI_SHAPE_BUILD_TRANSFORM_H
#define PSI_SHAPE_BUILD_TRANSFORM_H

#include "shape/model.h"

/* Derive a level set's box, size and rounding from its frame and its map. */
ps_status_t psi_level_set_place(psi_level_set_t *level_set);

#endif
