/* What a wall does to a particle. */
#ifndef PSI_BILLIARD_WALLS_COLLIDE_H
#define PSI_BILLIARD_WALLS_COLLIDE_H

#include "billiard/motion/hit.h"

/* Move particle `index` of the ensemble to the hit, and apply the wall's law or record its fate.
 * On failure it is unchanged. */
ps_status_t psi_collide(const psi_table_t *table, psi_particle_t *particle, size_t index,
                        const psi_hit_t *hit);

#endif
