/* The user's own law. */
#include "billiard/walls/law.h"

#include <inttypes.h>

enum {
    IMPACT_VALUES = PS_IMPACT_RANDOM_3 + 1
};

static ps_status_t check_outgoing(const psi_table_t *table, psi_particle_t *next,
                                  const psi_hit_t *hit)
{
    psi_point_t velocity = next->velocity;
    if (!(fabs(velocity.x) <= PSI_LARGEST && fabs(velocity.y) <= PSI_LARGEST))
        return psi_fail(PS_ECALLBACK,
                        "the reflection callback of wall %d gave the velocity (%g, %g), which is "
                        "NaN or beyond %g",
                        hit->site.wall, velocity.x, velocity.y, PSI_LARGEST);
    if (!psi_points_into_wall(velocity, hit))
        return PS_OK;
    if (!table->rules[hit->site.wall].law->transmits)
        return psi_fail(PS_ECALLBACK,
                        "the reflection callback of wall %d gave the velocity (%g, %g), which "
                        "points into the wall; the inward normal is (%g, %g)",
                        hit->site.wall, velocity.x, velocity.y, hit->site.normal.x,
                        hit->site.normal.y);
    psi_transmit(table, next, hit);
    return PS_OK;
}

/* `next` has arrived at the hit, with its incoming velocity. */
static ps_status_t ask_callback(const psi_table_t *table, psi_particle_t *next, size_t index,
                                const psi_hit_t *hit)
{
    const psi_rule_t *rule = &table->rules[hit->site.wall];
    psi_point_t point =
        psi_add(next->position, psi_lattice_shift(&table->summary.lattice, next->cell));
    double impact[IMPACT_VALUES] = {next->time, point.x, point.y, hit->site.normal.x,
                                    hit->site.normal.y};
    for (int i = PS_IMPACT_RANDOM_0; i < IMPACT_VALUES; i++)
        impact[i] = psi_collision_draw(table, index, next->collisions, i - PS_IMPACT_RANDOM_0);
    double velocity[2] = {next->velocity.x, next->velocity.y};
    uint64_t particle = table->first_index + index;
    int answer =
        rule->reflection(particle, hit->site.wall, IMPACT_VALUES, impact, velocity, rule->user);
    if (answer < 0)
        return psi_fail(PS_ECALLBACK,
                        "the reflection callback of wall %d returned %d for particle %" PRIu64,
                        hit->site.wall, answer, particle);
    if (answer > 0) {
        next->fate = PS_ABSORBED;
        return PS_OK;
    }
    next->velocity = (psi_point_t){velocity[0], velocity[1]};
    return check_outgoing(table, next, hit);
}

const psi_wall_law_t psi_callback_law = {.number = PSI_CALLBACK_LAW, .apply = ask_callback};
const psi_wall_law_t psi_splitting_law = {
    .number = PSI_SPLITTING_LAW, .transmits = true, .apply = ask_callback};
