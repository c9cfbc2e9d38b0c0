/* Following a flight to a callback's wall. */
#ifndef PSI_SHAPE_RAYCAST_IMPLICIT_MARCH_H
#define PSI_SHAPE_RAYCAST_IMPLICIT_MARCH_H

#include "shape/raycast/landing.h"

/* Replace the landing if the rational_curve.hits the wall of this level set earlier. */
ps_status_t psi_march(const ps_shape_t *shape, size_t level_set, const psi_curve_t *curve,
                      psi_memo_t *memo, psi_landing_t *landing);

#endif
