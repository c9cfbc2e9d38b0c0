/* The outline of a callback. */
#ifndef PSI_SHAPE_IMPLICIT_MARCHING_SQUARES_H
#define PSI_SHAPE_IMPLICIT_MARCHING_SQUARES_H

#include "shape/model.h"

/* Add the pieces that follow the wall of a shape's only field, which has not been moved.  It also
 * finds the field's weight, and whether it jumps. */
ps_status_t psi_shape_trace_field(ps_shape_t *shape);

#endif
