/* Arc length along one piece. */
#ifndef PSI_GEOMETRY_ARC_LENGTH_H
#define PSI_GEOMETRY_ARC_LENGTH_H

#include "geometry/piece.h"

/* From the start to a share of the piece, and back, once piece->length is set. */
double psi_piece_length_to(const psi_piece_t *piece, double share);
double psi_piece_share_at(const psi_piece_t *piece, double length);

#endif
