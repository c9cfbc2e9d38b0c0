#include "billiard/walls/collide.h"

#include "billiard/walls/holes.h"
#include "billiard/walls/law.h"

static const psi_wall_law_t *law_at(const psi_table_t *table, const psi_hit_t *hit)
{
    const psi_rule_t *rule = &table->rules[hit->site.wall];
    if (rule->has_hole && psi_is_in_hole(table, hit->site.point, hit->site.wall))
        return &psi_absorbing_law;
    return hit->corner && !rule->law->acts_at_corners ? &psi_mirror_law : rule->law;
}

/* The squared speed at the two ends bounds it all along the flight. */
static bool is_stalled(const psi_table_t *table, const psi_particle_t *particle,
                       const psi_hit_t *hit)
{
    double square = psi_max(psi_dot(particle->velocity, particle->velocity),
                            psi_dot(hit->incoming, hit->incoming));
    double tolerance = table->summary.tolerance;
    return !hit->regular && (square * hit->duration * hit->duration <= tolerance * tolerance ||
                             particle->time + hit->duration == particle->time);
}

ps_status_t psi_collide(const psi_table_t *table, psi_particle_t *particle, size_t index,
                        const psi_hit_t *hit)
{
    if (hit->lost) {
        particle->fate = PS_LOST;
        return PS_OK;
    }
    psi_particle_t next = {.position = hit->site.point,
                           .velocity = hit->incoming,
                           .time = particle->time + hit->duration,
                           .collisions = particle->collisions,
                           .cell = hit->cell,
                           .stalls = is_stalled(table, particle, hit) ? particle->stalls + 1 : 0};
    PSI_TRY(law_at(table, hit)->apply(table, &next, index, hit));
    next.collisions++;
    if (next.fate == PS_FLYING && next.stalls >= PSI_STALLS_WHEN_STUCK)
        next.fate = PS_STUCK;
    next.wall = next.fate == PS_FLYING ? PS_NO_WALL : hit->site.wall;
    *particle = next;
    return PS_OK;
}
