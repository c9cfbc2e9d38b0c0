/* Where pieces cross or touch. */
#ifndef PSI_GEOMETRY_INTERSECTIONS_H
#define PSI_GEOMETRY_INTERSECTIONS_H

#include "core/status.h"
#include "geometry/piece.h"

/* Take a point that is on two pieces. */
typedef ps_status_t (*psi_intersection_fn)(void *context, size_t first, size_t second,
                                           psi_point_t point);

/* Report each intersection of two pieces, to within `tolerance`.  A tangent counts once, and pieces
 * that overlap meet at the ends of the overlap.  A point may be reported twice.  Pieces in the same
 * group are not compared; `groups` may be NULL. */
ps_status_t psi_find_intersections(size_t count, const psi_piece_t *pieces, const uint32_t *groups,
                                   double tolerance, psi_intersection_fn take, void *context);

#endif
