/* Casting a flight at one piece. */
#ifndef PSI_SHAPE_RAYCAST_PIECE_HIT_H
#define PSI_SHAPE_RAYCAST_PIECE_HIT_H

#include "shape/raycast/landing.h"

/* Replace the landing if the rational_curve.hits this piece earlier. */
ps_status_t psi_cast_at_piece(const ps_shape_t *shape, size_t number, const psi_curve_t *curve,
                              psi_landing_t *landing);

#endif
