/* The outgoing velocities of the wall laws that the kernels take too.  Normals are unit vectors. */
#ifndef PSI_BILLIARD_WALLS_FORMULAS_H
#define PSI_BILLIARD_WALLS_FORMULAS_H

#include "billiard/number.h"

/* Lambert's cosine law: the sine of the angle from the normal is uniform. */
static inline psi_pair_t psi_diffuse(psi_pair_t incoming, psi_pair_t normal, psi_number_t draw)
{
    psi_number_t sine = 2 * draw - 1, cosine = psi_number_root((1 - sine) * (1 + sine));
    return psi_pair_scale(
        psi_number_root(psi_pair_dot(incoming, incoming)),
        psi_pair_along(psi_pair_scale(cosine, normal), sine, psi_pair_left(normal)));
}

/* v - (1 + e) (v.n) n, but never into the wall, though rounding may make v.n positive. */
static inline psi_pair_t psi_rebound(psi_pair_t incoming, psi_pair_t normal,
                                     psi_number_t restitution)
{
    psi_pair_t along = psi_pair_left(normal);
    return psi_pair_along(psi_pair_scale(psi_pair_dot(incoming, along), along),
                          restitution * psi_number_size(psi_pair_dot(incoming, normal)), normal);
}

#endif
