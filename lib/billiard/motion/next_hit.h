/* One particle, from collision to collision.  Whatever is built on these functions gets the same
 * bits as ps_billiard_advance() and ps_billiard_trace():
 *
 *     while (particle.fate == PS_FLYING) {
 *         PSI_TRY(psi_find_hit(table, &particle, until, &hit));
 *         if (!psi_hit_is_due(&particle, &hit, until))
 *             break;
 *         PSI_TRY(psi_collide(table, &particle, index, &hit));
 *     }
 */
#ifndef PSI_BILLIARD_MOTION_NEXT_HIT_H
#define PSI_BILLIARD_MOTION_NEXT_HIT_H

#include "billiard/walls/collide.h"

/* The end of the present flight.  In a periodic table, one that ends after the time `until` may be
 * reported as endless. */
ps_status_t psi_find_hit(const psi_table_t *table, const psi_particle_t *particle, double until,
                         psi_hit_t *hit);

/* The same for a flight that the kernels have tried and left. */
ps_status_t psi_find_irregular_hit(const psi_table_t *table, const psi_particle_t *particle,
                                   double until, psi_hit_t *hit);

#endif
