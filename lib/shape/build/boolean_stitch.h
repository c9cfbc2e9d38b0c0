/* Joining loose pieces into loops. */
#ifndef PSI_SHAPE_BUILD_BOOLEAN_STITCH_H
#define PSI_SHAPE_BUILD_BOOLEAN_STITCH_H

#include "shape/model.h"

/* Order the pieces of the boundary so that each ends exactly where the next starts.  Each loop
 * begins with its earliest piece, and pieces that are not part of the boundary go last. */
ps_status_t psi_shape_stitch_loops(ps_shape_t *shape, double tolerance);

#endif
