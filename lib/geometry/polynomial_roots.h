/* Where a flight crosses a polynomial piece. */
#ifndef PSI_GEOMETRY_POLYNOMIAL_ROOTS_H
#define PSI_GEOMETRY_POLYNOMIAL_ROOTS_H

#include "geometry/conic_roots.h"

/* psi_find_exits() for a polynomial, whose exits count only within `tolerance` of its span. */
int psi_find_polynomial_exits(const psi_piece_t *piece, const psi_curve_t *curve, double tolerance,
                              double exits[PSI_MAX_EXITS]);

#endif
