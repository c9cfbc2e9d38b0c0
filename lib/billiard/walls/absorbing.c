/* A wall that stops particles. */
#include "billiard/walls/law.h"

static ps_status_t apply(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit)
{
    (void)table;
    (void)index;
    (void)hit;
    particle->fate = PS_ABSORBED;
    return PS_OK;
}

const psi_wall_law_t psi_absorbing_law = {
    .number = PS_WALL_ABSORBING, .acts_at_corners = true, .has_tangent_map = true, .apply = apply};
