/* A fitted wall has very short pieces at a cusp.  Once it is moved far, or put with something far
 * larger, those are within rounding. */
#ifndef PSI_SHAPE_BUILD_SHORT_PIECES_H
#define PSI_SHAPE_BUILD_SHORT_PIECES_H

#include "geometry/piece.h"

#include <stddef.h>

/* Merge such pieces into their neighbours, loop by loop, and return how many pieces are left. */
size_t psi_merge_short_pieces(size_t count, psi_piece_t *pieces, double tolerance);

#endif
