/* Casting a flight at a shape's pieces. */
#ifndef PSI_SHAPE_RAYCAST_PIECE_HIT_H
#define PSI_SHAPE_RAYCAST_PIECE_HIT_H

#include "shape/raycast/landing.h"

/* So few pieces are quicker to try than to look up. */
enum {
    PSI_FEW_PIECES = 8
};

/* Replace the landing if the curve hits a listed piece earlier.  Pieces that the stretch between
 * two parameters does not come near may be left out. */
ps_status_t psi_cast_at_pieces(const ps_shape_t *shape, const psi_curve_t *curve, double from,
                               double to, psi_landing_t *landing);

#endif
