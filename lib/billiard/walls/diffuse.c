/* Lambert's cosine law: the sine of the angle from the normal is uniform. */
#include "billiard/walls/law.h"

static ps_status_t apply(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit)
{
    double sine = 2 * psi_collision_draw(table, particle, index, 0) - 1;
    psi_point_t turn = {sqrt((1 - sine) * (1 + sine)), sine};
    particle->velocity = psi_scale(psi_norm(hit->incoming), psi_multiply(turn, hit->site.normal));
    return PS_OK;
}

const psi_wall_law_t psi_diffuse_law = {.number = PS_WALL_DIFFUSE, .apply = apply};
