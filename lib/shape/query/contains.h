/* Whether a point is in a shape. */
#ifndef PSI_SHAPE_QUERY_CONTAINS_H
#define PSI_SHAPE_QUERY_CONTAINS_H

#include "geometry/vec2.h"

#include <physsim/shape.h>

/* Where a point within rounding of a wall belongs. */
typedef enum {
    PSI_BOUNDARY_OUTSIDE = -1,
    PSI_BOUNDARY_EITHER = 0,
    PSI_BOUNDARY_INSIDE = 1
} psi_boundary_rule_t;

ps_status_t psi_shape_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule,
                            bool *inside);

/* Inside, or within rounding of a wall. */
ps_status_t psi_shape_admits(const ps_shape_t *shape, psi_point_t point, bool *inside);

/* ps_shape_contains() for points that are known to be finite, as part of a call in progress. */
ps_status_t psi_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                               uint8_t *inside);

#endif
