/* The end of a flight. */
#ifndef PSI_BILLIARD_MOTION_HIT_H
#define PSI_BILLIARD_MOTION_HIT_H

#include "billiard/motion/particle.h"

typedef struct {
    double duration;            /* of the flight; INFINITY if it meets no wall */
    psi_site_t site;            /* for psi_boundary_length() and psi_boundary_curvature() */
    const psi_corner_t *corner; /* or NULL */
    psi_point_t cell;           /* to which site.point is relative */
    psi_point_t incoming;       /* velocity */
    psi_point_t mirrored;       /* what a mirror makes of it, or the corner rule */
    bool regular;               /* the kernels found it */
    bool lost;                  /* the particle is outside; then the duration is 0 */
} psi_hit_t;

static inline bool psi_hit_is_due(const psi_particle_t *particle, const psi_hit_t *hit,
                                  double until)
{
    return hit->duration < INFINITY && particle->time + hit->duration <= until;
}

#endif
