/* What a wall does to a particle. */
#include "billiard/motion/next_hit.h"
#include "core/random.h"
#include "geometry/lattice.h"

#include <inttypes.h>

enum {
    DRAWS_PER_COLLISION = 16, /* more than are used, so that a release can add some */
    IMPACT_VALUES = PS_IMPACT_RANDOM_3 + 1
};

static double draw(const psi_table_t *table, const psi_particle_t *particle, size_t index,
                   int number)
{
    return psi_random_uniform(table->seed, table->first_index + index,
                              particle->collisions * DRAWS_PER_COLLISION + (uint64_t)number);
}

/* In a periodic table every cell has the same holes. */
static bool is_in_hole(const psi_table_t *table, const psi_site_t *site)
{
    for (size_t i = 0; i < table->hole_count; i++) {
        const psi_hole_t *hole = &table->holes[i];
        if ((hole->wall == site->wall || hole->wall == PS_ALL_WALLS) &&
            psi_is_near(site->point, hole->center, hole->width / 2))
            return true;
    }
    return false;
}

/* By the cosine law, the sine of the angle from the normal is uniform. */
static psi_point_t diffuse(const psi_hit_t *hit, double uniform)
{
    double sine = 2 * uniform - 1;
    psi_point_t turn = {sqrt((1 - sine) * (1 + sine)), sine};
    return psi_scale(psi_norm(hit->incoming), psi_multiply(turn, hit->site.normal));
}

static ps_status_t check_outgoing(psi_point_t velocity, const psi_hit_t *hit)
{
    if (!(fabs(velocity.x) <= PSI_LARGEST && fabs(velocity.y) <= PSI_LARGEST))
        return psi_fail(PS_ECALLBACK,
                        "the reflection callback of wall %d gave the velocity (%g, %g), which is "
                        "NaN or beyond %g",
                        hit->site.wall, velocity.x, velocity.y, PSI_LARGEST);
    double scale = psi_norm(velocity) + psi_norm(hit->incoming);
    if (psi_dot(velocity, hit->site.normal) < -0x1p-40 * scale)
        return psi_fail(PS_ECALLBACK,
                        "the reflection callback of wall %d gave the velocity (%g, %g), which "
                        "points into the wall; the inward normal is (%g, %g)",
                        hit->site.wall, velocity.x, velocity.y, hit->site.normal.x,
                        hit->site.normal.y);
    return PS_OK;
}

/* `next` has arrived at the hit, with its incoming velocity. */
static ps_status_t ask_callback(const psi_table_t *table, psi_particle_t *next, size_t index,
                                const psi_hit_t *hit)
{
    const psi_rule_t *rule = &table->rules[hit->site.wall];
    psi_point_t point = psi_add(next->position, psi_lattice_shift(table->shape, next->cell));
    double impact[IMPACT_VALUES] = {next->time, point.x, point.y, hit->site.normal.x,
                                    hit->site.normal.y};
    for (int i = PS_IMPACT_RANDOM_0; i < IMPACT_VALUES; i++)
        impact[i] = draw(table, next, index, i - PS_IMPACT_RANDOM_0);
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
    return check_outgoing(next->velocity, hit);
}

static ps_status_t apply_law(const psi_table_t *table, psi_particle_t *next, size_t index,
                             const psi_hit_t *hit)
{
    const psi_rule_t *rule = &table->rules[hit->site.wall];
    if (rule->law == PS_WALL_ABSORBING || (rule->has_hole && is_in_hole(table, &hit->site)))
        next->fate = PS_ABSORBED;
    else if (rule->reflection && !hit->corner)
        return ask_callback(table, next, index, hit);
    else if (rule->law == PS_WALL_DIFFUSE && !hit->corner)
        next->velocity = diffuse(hit, draw(table, next, index, 0));
    else
        next->velocity = hit->mirrored;
    return PS_OK;
}

/* The squared speed at the two ends bounds it all along the flight. */
static bool is_stalled(const psi_table_t *table, const psi_particle_t *particle,
                       const psi_hit_t *hit)
{
    double square = psi_max(psi_dot(particle->velocity, particle->velocity),
                            psi_dot(hit->incoming, hit->incoming));
    double tolerance = table->shape->tolerance;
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
    PSI_TRY(apply_law(table, &next, index, hit));
    next.collisions++;
    if (next.fate == PS_FLYING && next.stalls >= PSI_STALLS_WHEN_STUCK)
        next.fate = PS_STUCK;
    next.wall = next.fate == PS_FLYING ? PS_NO_WALL : hit->site.wall;
    *particle = next;
    return PS_OK;
}
