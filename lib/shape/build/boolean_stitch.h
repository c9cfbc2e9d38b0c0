/* Joining loose pieces into loops. */
#ifndef PSI_SHAPE_BUILD_BOOLEAN_STITCH_H
#define PSI_SHAPE_BUILD_BOOLEAN_STITCH_H

#include "shape/model.h"

/* Order the pieces of the boundary so that each ends exactly where the next starts.  Each loop
 * begins with its earliest piece.  In a periodic shape, pieces move to the cell where they are
 * needed, and a loop may end in another cell than it began in. */
ps_status_t psi_shape_stitch_loops(ps_shape_t *shape, double tolerance);

#endif
