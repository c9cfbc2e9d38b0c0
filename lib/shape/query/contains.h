/* Whether a point is in a shape. */
#ifndef PSI_SHAPE_QUERY_CONTAINS_H
#define PSI_SHAPE_QUERY_CONTAINS_H

#include "shape/model.h"

/* Where a point within rounding of a built-in wall belongs. */
typedef enum {
    PSI_RIM_OUTSIDE = -1,
    PSI_RIM_EITHER = 0,
    PSI_RIM_INSIDE = 1
} psi_rim_t;

ps_status_t psi_shape_holds(const ps_shape_t *shape, psi_point_t point, psi_rim_t rim,
                            bool *inside);

/* The same, as if the point were just behind the wall of one field, which is not called. */
ps_status_t psi_shape_holds_behind(const ps_shape_t *shape, size_t field, psi_point_t point,
                                   bool *inside);

/* Inside, or within rounding of any wall, a callback's included. */
ps_status_t psi_shape_admits(const ps_shape_t *shape, psi_point_t point, bool *inside);

#endif
