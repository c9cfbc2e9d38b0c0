/* A wall that keeps a share of the normal velocity, and all of the rest. */
#include "billiard/walls/formulas.h"
#include "billiard/walls/law.h"

static ps_status_t apply(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit)
{
    (void)index;
    particle->velocity =
        psi_rebound(hit->incoming, hit->site.normal, table->rules[hit->site.wall].parameter);
    return PS_OK;
}

const psi_wall_law_t psi_restitution_law = {.number = PSI_RESTITUTION_LAW, .apply = apply};
