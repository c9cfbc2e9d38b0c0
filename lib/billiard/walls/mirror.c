/* Specular reflection, which the search for the hit has worked out. */
#include "billiard/walls/law.h"

static ps_status_t apply(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit)
{
    (void)table;
    (void)index;
    particle->velocity = hit->mirrored;
    return PS_OK;
}

const psi_wall_law_t psi_mirror_law = {
    .number = PS_WALL_MIRROR, .has_tangent_map = true, .apply = apply};
