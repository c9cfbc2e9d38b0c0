/* A wall law.  Each is one file, which defines one of these tables. */
#ifndef PSI_BILLIARD_WALLS_LAW_H
#define PSI_BILLIARD_WALLS_LAW_H

#include "billiard/motion/hit.h"

/* The numbers of the laws, beside the values of ps_wall_law_t. */
enum {
    PSI_RESTITUTION_LAW = 128,
    PSI_TM_LAW = 129,
    PSI_TE_LAW = 130,
    PSI_SPLITTING_LAW = 254,
    PSI_CALLBACK_LAW = 255
};

/* More than are used, so that a release can add some. */
enum {
    PSI_DRAWS_PER_COLLISION = 16
};

struct psi_wall_law {
    int number;           /* in a checkpoint */
    bool acts_at_corners; /* otherwise a corner is a mirror */
    bool transmits;       /* it may send a particle through the wall */
    bool has_tangent_map; /* at least up to the hit; a random or unknown law has none */

    /* Set the velocity or the fate of particle `index`, which has arrived with its incoming
     * velocity. */
    ps_status_t (*apply)(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit);
};

extern const psi_wall_law_t psi_mirror_law, psi_absorbing_law, psi_diffuse_law, psi_restitution_law,
    psi_dielectric_laws[], psi_callback_law, psi_splitting_law;

/* A random number for the collision that a particle makes after so many others. */
static inline double psi_collision_draw(const psi_table_t *table, size_t index, uint64_t collisions,
                                        int number)
{
    return psi_random_uniform(table->seed, table->first_index + index,
                              collisions * PSI_DRAWS_PER_COLLISION + (uint64_t)number);
}

/* A particle that goes through a wall flies on if the table is on the other side too. */
static inline void psi_transmit(const psi_table_t *table, psi_particle_t *particle,
                                const psi_hit_t *hit)
{
    if (psi_wall_behind(table->shape, hit->site.wall) == PSI_NONE)
        particle->fate = PS_ESCAPED;
}

/* Whether a velocity points into a wall, by more than the rounding of a law. */
static inline bool psi_points_into_wall(psi_point_t velocity, const psi_hit_t *hit)
{
    double scale = psi_norm(velocity) + psi_norm(hit->incoming);
    return psi_dot(velocity, hit->site.normal) < -0x1p-40 * scale;
}

/* v - 2 (v.n) n, but never into the wall, though rounding may make v.n positive on a graze. */
static inline psi_point_t psi_mirror(psi_point_t velocity, psi_point_t normal)
{
    return psi_along(velocity, 2 * fabs(psi_dot(velocity, normal)) / psi_dot(normal, normal),
                     normal);
}

#endif
