/* A conic's function F along a curve.  Cleared of the curve's denominator it is a polynomial of
 * degree four at most, whose turning points part the curve into stretches with one root or none. */
#ifndef PSI_GEOMETRY_CONIC_ROOTS_H
#define PSI_GEOMETRY_CONIC_ROOTS_H

#include "geometry/piece.h"

enum {
    PSI_MAX_TURNS = 3,
    PSI_MAX_EXITS = 3
};

typedef struct {
    const psi_piece_t *piece;
    const psi_curve_t *curve;
    psi_point_t gradient; /* at the curve's origin */
    double terms[5];      /* from the constant up */
    int degree;           /* 2 or 4; leading terms may be zero */
} psi_restriction_t;

psi_restriction_t psi_restriction(const psi_piece_t *piece, const psi_curve_t *curve);
double psi_restriction_value(const psi_restriction_t *restriction, double u);

/* The turning points inside the curve, in order, and their number. */
int psi_restriction_turns(const psi_restriction_t *restriction, double turns[PSI_MAX_TURNS]);

/* The root between two parameters at which F has these values, of opposite sign. */
double psi_restriction_root(const psi_restriction_t *restriction, double from, double from_value,
                            double to, double to_value);

/* Where the curve goes from F >= 0 to F < 0, in order, and how often.  An origin within `tolerance`
 * of F = 0 is taken to be on it, which divides that root out exactly. */
int psi_find_exits(const psi_piece_t *piece, const psi_curve_t *curve, double tolerance,
                   double exits[PSI_MAX_EXITS]);

/* The roots of terms[0] + terms[1] u + terms[2] u^2 that lie strictly between 0 and `end`. */
int psi_quadratic_roots(const double terms[3], double end, double roots[2]);

#endif
