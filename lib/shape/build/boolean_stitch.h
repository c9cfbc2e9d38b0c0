/* Joining loose pieces into loops. */
#ifndef PSI_SHAPE_JOIN_H
#define PSI_SHAPE_JOIN_H

#include "shape/structure.h"

/* Order the pieces of the boundary so that each ends exactly where the next starts.  Each loop
 * begins with its earliest piece, and pieces that are not part of the boundary go last. */
ps_status_t psi_shape_join_loops(ps_shape_t *shape, double tolerance);

#endif
