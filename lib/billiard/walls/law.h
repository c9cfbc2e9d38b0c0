/* A wall law.  Each is one file, which defines one of these tables. */
#ifndef PSI_BILLIARD_WALLS_LAW_H
#define PSI_BILLIARD_WALLS_LAW_H

#include "billiard/motion/hit.h"

enum {
    PSI_CALLBACK_LAW = 255,      /* beside the values of ps_wall_law_t */
    PSI_DRAWS_PER_COLLISION = 16 /* more than are used, so that a release can add some */
};

struct psi_wall_law {
    int number;           /* in a checkpoint */
    bool acts_at_corners; /* otherwise a corner is a mirror */
    bool has_tangent_map; /* at least up to the hit; a random or unknown law has none */

    /* Set the velocity or the fate of particle `index`, which has arrived with its incoming
     * velocity. */
    ps_status_t (*apply)(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit);
};

extern const psi_wall_law_t psi_mirror_law, psi_absorbing_law, psi_diffuse_law, psi_callback_law;

/* A random number for the collision that a particle is making. */
static inline double psi_collision_draw(const psi_table_t *table, const psi_particle_t *particle,
                                        size_t index, int number)
{
    return psi_random_uniform(table->seed, table->first_index + index,
                              particle->collisions * PSI_DRAWS_PER_COLLISION + (uint64_t)number);
}

/* v - 2 (v.n) n, but never into the wall, though rounding may make v.n positive on a graze. */
static inline psi_point_t psi_mirror(psi_point_t velocity, psi_point_t normal)
{
    return psi_along(velocity, 2 * fabs(psi_dot(velocity, normal)) / psi_dot(normal, normal),
                     normal);
}

#endif
