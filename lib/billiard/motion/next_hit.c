#include "billiard/motion/next_hit.h"

#include "billiard/fast/kernel_data.h"
#include "billiard/walls/corners.h"
#include "billiard/walls/law.h"
#include "shape/query/contains.h"
#include "shape/query/nearby.h"

static void arrive(const psi_table_t *table, const psi_particle_t *particle,
                   const psi_arrival_t *arrival, psi_hit_t *hit)
{
    hit->duration = arrival->duration;
    hit->incoming = arrival->incoming;
    hit->site = arrival->landing.site;
    hit->corner = arrival->landing.corner;
    hit->cell = psi_add(particle->cell, arrival->landing.cell);
    if (hit->corner)
        psi_reflect_at_corner(table, particle->position, hit);
    else
        hit->mirrored = psi_mirror(hit->incoming, hit->site.normal);
}

/* A flight that gets twice a bounded table's size from its start has left it.  The horizon has room
 * for the rounding of the clock. */
static psi_cast_t plan_cast(const psi_table_t *table, const psi_particle_t *particle, double until)
{
    psi_cast_t cast = {
        table->shape, {particle->position, particle->velocity}, 2 * table->summary.size, INFINITY};
    if (table->summary.is_periodic) {
        cast.escape_distance = PSI_FURTHEST_CELL * table->summary.size;
        cast.horizon = (until - particle->time) * 1.001 + 2 * DBL_EPSILON * fabs(until);
    }
    return cast;
}

/* Whether a flight is outside the table a short way from its start. */
static ps_status_t sets_out_outside(const psi_table_t *table, const psi_particle_t *particle,
                                    const psi_hit_t *hit, bool *outside)
{
    const ps_shape_t *shape = table->shape;
    psi_curve_t curve = {particle->position, particle->velocity,
                         psi_scale(0.5, table->force.gravity), .end = INFINITY};
    double elapsed = psi_curve_stride(&curve, 0, 0x1p-16 * table->summary.size), row[4];
    psi_particle_state(table, particle, elapsed, row);
    psi_point_t ahead = {row[0], row[1]};
    bool inside = true;
    if (hit->lost)
        PSI_TRY(psi_shape_holds(shape, ahead, PSI_BOUNDARY_OUTSIDE, &inside));
    else if (hit->duration > 2 * elapsed)
        PSI_TRY(psi_shape_admits(shape, ahead, &inside));
    *outside = !inside;
    return PS_OK;
}

/* Where walls lie within some roundings of each other, each can let a particle out because of the
 * others.  One that starts in such a pinch, and is outside at once, has hit a corner there. */
static ps_status_t catch_in_pinch(const psi_table_t *table, const psi_particle_t *particle,
                                  psi_hit_t *hit)
{
    static const psi_corner_t pinch;
    psi_site_t site;
    bool outside = false;
    if (psi_shape_find_exact_wall(table->shape, particle->position, &site))
        PSI_TRY(sets_out_outside(table, particle, hit, &outside));
    if (outside)
        *hit = (psi_hit_t){.site = site,
                           .corner = &pinch,
                           .incoming = particle->velocity,
                           .mirrored = psi_subtract((psi_point_t){0, 0}, particle->velocity)};
    return PS_OK;
}

ps_status_t psi_find_irregular_hit(const psi_table_t *table, const psi_particle_t *particle,
                                   double until, psi_hit_t *hit)
{
    *hit = (psi_hit_t){.duration = INFINITY, .site = {.wall = PS_NO_WALL}};
    if (!table->force.flight->changes_speed && psi_magnitude(particle->velocity) < PSI_SMALLEST / 4)
        return PS_OK; /* it was at rest when gravity was switched off */
    psi_cast_t cast = plan_cast(table, particle, until);
    psi_arrival_t arrival = {.duration = INFINITY};
    PSI_TRY(table->force.flight->cast(&table->force, &cast, &arrival));
    hit->lost = arrival.escaped && !table->summary.is_periodic;
    if (hit->lost)
        hit->duration = 0;
    else if (arrival.duration < INFINITY)
        arrive(table, particle, &arrival, hit);
    return hit->lost ? catch_in_pinch(table, particle, hit) : PS_OK;
}

ps_status_t psi_find_hit(const psi_table_t *table, const psi_particle_t *particle, double until,
                         psi_hit_t *hit)
{
    if (table->is_fast && table->fast->kernels->find_hit(table, particle, hit))
        return PS_OK;
    return psi_find_irregular_hit(table, particle, until, hit);
}
