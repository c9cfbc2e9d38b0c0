/* A neighbour that is offset by (dq, dv) meets the wall later by dt = -(dq.n) / (v.n), at a point
 * dq + v dt along it, where the normal has turned by K ds.  Reflecting it there, and taking it back
 * by dt along its new flight, gives the tangent map for any force. */
#ifndef PSI_BILLIARD_MEASURE_TANGENT_FORMULAS_H
#define PSI_BILLIARD_MEASURE_TANGENT_FORMULAS_H

#include "billiard/number.h"

#include <float.h>

/* A tangent is divided by this once it has grown so much.  A power of two makes that exact. */
#define PSI_LARGEST_STRETCH 0x1p64

typedef struct {
    psi_pair_t position, velocity;
} psi_offset_t;

/* An orbit just before a collision, or just after it. */
typedef struct {
    psi_pair_t velocity, acceleration;
} psi_motion_t;

/* The neighbour at its own collision. */
typedef struct {
    psi_number_t delay, arc_length;
    psi_pair_t velocity;
} psi_neighbor_t;

/* A graze stretches without bound, so one within rounding counts as one of that angle.  The
 * velocity must not be zero. */
static inline psi_neighbor_t psi_neighbor_arrives(psi_offset_t offset, psi_motion_t incoming,
                                                  psi_pair_t normal)
{
    psi_number_t approach = psi_number_max(-psi_pair_dot(incoming.velocity, normal),
                                           DBL_EPSILON * psi_pair_magnitude(incoming.velocity));
    psi_number_t delay = psi_pair_dot(offset.position, normal) / approach;
    psi_pair_t point = psi_pair_along(offset.position, delay, incoming.velocity);
    return (psi_neighbor_t){delay, -psi_pair_dot(point, psi_pair_left(normal)),
                            psi_pair_along(offset.velocity, delay, incoming.acceleration)};
}

/* A wall that is turned by an angle turns the reflected velocity by twice that. */
static inline psi_offset_t psi_neighbor_leaves(psi_neighbor_t neighbor, psi_motion_t outgoing,
                                               psi_pair_t normal, psi_number_t curvature)
{
    psi_pair_t position = psi_pair_scale(-neighbor.arc_length, psi_pair_left(normal));
    psi_pair_t velocity =
        psi_pair_along(neighbor.velocity, -2 * psi_pair_dot(neighbor.velocity, normal), normal);
    velocity = psi_pair_along(velocity, 2 * curvature * neighbor.arc_length,
                              psi_pair_left(outgoing.velocity));
    return (psi_offset_t){psi_pair_along(position, -neighbor.delay, outgoing.velocity),
                          psi_pair_along(velocity, -neighbor.delay, outgoing.acceleration)};
}

#endif
