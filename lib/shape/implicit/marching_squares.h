/* The outline of a callback. */
#ifndef PSI_SHAPE_IMPLICIT_MARCHING_SQUARES_H
#define PSI_SHAPE_IMPLICIT_MARCHING_SQUARES_H

#include "shape/model.h"

/* Add the pieces that follow the wall of a shape's only level set, which has not been moved.  It
 * also finds the level set's weight, and whether it jumps. */
ps_status_t psi_shape_trace_level_set(ps_shape_t *shape);

#endif
