/* Following a flight through a periodic shape. */
#ifndef PSI_SHAPE_RAYCAST_LATTICE_WALK_H
#define PSI_SHAPE_RAYCAST_LATTICE_WALK_H

#include "shape/raycast/cast.h"

/* A flight that passes this many cells is taken to pass all. */
#define PSI_FURTHEST_CELL 0x1p36

ps_status_t psi_walk_lattice(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                             psi_landing_t *landing);

#endif
