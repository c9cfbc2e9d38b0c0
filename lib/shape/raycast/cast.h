/* Where a flight first leaves a shape.
 *
 * A wall stops only what crosses it outwards, so a flight can start on one with no nudge and no
 * least length.  Joints are watertight because a flight that passes within rounding of the end of
 * a piece hits that end. */
#ifndef PSI_SHAPE_RAYCAST_CAST_H
#define PSI_SHAPE_RAYCAST_CAST_H

#include "shape/query/boundary.h"

typedef struct {
    double u; /* the curve's parameter, or INFINITY if nothing was hit */
    psi_site_t site;
    const psi_corner_t *corner; /* or NULL */
    psi_point_t cell;           /* of the disc that was hit, in a periodic shape */
    bool outside;               /* a callback says that the curve starts outside */
} psi_landing_t;

/* What a callback gave at the last landing, which is where the next flight starts.  It only saves
 * calls.  It starts zeroed, and serves one shape on one thread. */
typedef struct {
    const psi_field_t *field;
    psi_point_t point, gradient;
    double value;
} psi_memo_t;

/* In a periodic shape the search may give up once it has passed the parameter `horizon`. */
ps_status_t psi_shape_cast(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                           psi_memo_t *memo, psi_landing_t *landing);

/* Replace the landing if the curve hits this piece earlier. */
ps_status_t psi_cast_at_piece(const ps_shape_t *shape, size_t number, const psi_curve_t *curve,
                              psi_landing_t *landing);

/* A curve that starts at a re-entrant corner or where walls touch, and heads into the shape, is not
 * stopped by the other walls that end there.  `normal` is that of the wall in question. */
bool psi_clears_corner(const psi_corner_t *corner, psi_point_t normal, const psi_curve_t *curve,
                       double u);

/* Where an obstacle is thinner than rounding, a start on one face is also on the other.  This tells
 * whether a wall at the very start of a curve is such a far face, with the shape right behind it.
 * A curve that sets out along the wall does not get across to that. */
ps_status_t psi_is_far_face(const ps_shape_t *shape, const psi_site_t *site,
                            const psi_curve_t *curve, bool *far);

/* The parameter at which a flight has gone about `length` beyond `from`, or its end. */
double psi_curve_stride(const psi_curve_t *curve, double from, double length);

/* How far the stretch between two parameters can stray from its chord. */
static inline double psi_curve_sag(const psi_curve_t *curve, double from, double to)
{
    return psi_curve_top_acceleration(curve) * (to - from) * (to - from) / 8;
}

#endif
