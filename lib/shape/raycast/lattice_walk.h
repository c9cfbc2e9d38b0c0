/* Following a flight through a periodic shape. */
#ifndef PSI_SHAPE_RAYCAST_LATTICE_WALK_H
#define PSI_SHAPE_RAYCAST_LATTICE_WALK_H

#include "shape/raycast/landing.h"

ps_status_t psi_walk_lattice(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                             psi_landing_t *landing);

#endif
