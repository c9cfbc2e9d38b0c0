/* A wall that scatters by the cosine law. */
#include "billiard/walls/formulas.h"
#include "billiard/walls/law.h"

static ps_status_t apply(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit)
{
    particle->velocity = psi_diffuse(hit->incoming, hit->site.normal,
                                     psi_collision_draw(table, index, particle->collisions, 0));
    return PS_OK;
}

const psi_wall_law_t psi_diffuse_law = {.number = PS_WALL_DIFFUSE, .apply = apply};
