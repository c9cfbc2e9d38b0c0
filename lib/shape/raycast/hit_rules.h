/* When a wall at the very start of a flight does not stop it. */
#ifndef PSI_SHAPE_RAYCAST_HIT_RULES_H
#define PSI_SHAPE_RAYCAST_HIT_RULES_H

#include "shape/raycast/landing.h"

/* A curve that starts at a re-entrant corner or where walls touch, and heads into the shape, is not
 * stopped by the other walls that end there.  `normal` is that of the wall in question. */
bool psi_clears_corner(const psi_corner_t *corner, psi_point_t normal, const psi_curve_t *curve,
                       double u);

/* Where an obstacle is thinner than rounding, a start on one face is also on the other.  This tells
 * whether a wall at the very start of a curve is such a far face, with the shape right behind it.
 * A curve that sets out along the wall, or away from it, does not get across to that. */
ps_status_t psi_is_far_face(const ps_shape_t *shape, const psi_site_t *site,
                            const psi_curve_t *curve, bool *far);

#endif
