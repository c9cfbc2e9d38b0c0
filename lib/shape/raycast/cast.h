/* Where a flight first leaves a shape.
 *
 * A wall stops only what crosses it outwards, so a flight can start on one with no nudge and no
 * least length.  Joints are watertight because a flight that passes within rounding of the end of
 * a piece hits that end. */
#ifndef PSI_SHAPE_RAYCAST_CAST_H
#define PSI_SHAPE_RAYCAST_CAST_H

#include "shape/raycast/landing.h"

/* In a periodic shape the search may give up once it has passed the parameter `horizon`. */
ps_status_t psi_shape_cast(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                           psi_landing_t *landing);

/* The share of a segment at which it first leaves the shape, and the site there; or INFINITY. */
ps_status_t psi_shape_find_exit(const ps_shape_t *shape, psi_point_t from, psi_point_t to,
                                double *share, psi_site_t *site);

#endif
