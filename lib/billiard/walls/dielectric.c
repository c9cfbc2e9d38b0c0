/* Light at a jump of the refractive index.  With m the index on the ray's side over that beyond,
 * Snell's law is sin t = m sin i, the speed grows by m, and Fresnel's amplitudes of reflection are
 *     TM: (m cos i - cos t) / (m cos i + cos t),    TE: (cos i - m cos t) / (cos i + m cos t).
 * As in the study of microcavities, TM has its electric field across the plane. */
#include "billiard/walls/law.h"

static ps_status_t split(const psi_table_t *table, psi_particle_t *particle, size_t index,
                         const psi_hit_t *hit, bool is_tm)
{
    double ratio = table->rules[hit->site.wall].parameter, speed = psi_norm(hit->incoming);
    psi_point_t normal = hit->site.normal, along = psi_right(normal);
    double sine = ratio * psi_dot(hit->incoming, along) / speed;
    particle->velocity = hit->mirrored;
    if (!(fabs(sine) < 1))
        return PS_OK; /* total internal reflection */
    double before = fabs(psi_dot(hit->incoming, normal)) / speed;
    double after = sqrt((1 - sine) * (1 + sine));
    double amplitude = is_tm ? (ratio * before - after) / (ratio * before + after)
                             : (before - ratio * after) / (before + ratio * after);
    if (psi_collision_draw(table, index, particle->collisions, 0) < amplitude * amplitude)
        return PS_OK;
    particle->velocity =
        psi_scale(ratio * speed, psi_along(psi_scale(sine, along), -after, normal));
    psi_transmit(table, particle, hit);
    return PS_OK;
}

static ps_status_t split_tm(const psi_table_t *table, psi_particle_t *particle, size_t index,
                            const psi_hit_t *hit)
{
    return split(table, particle, index, hit, true);
}

static ps_status_t split_te(const psi_table_t *table, psi_particle_t *particle, size_t index,
                            const psi_hit_t *hit)
{
    return split(table, particle, index, hit, false);
}

const psi_wall_law_t psi_dielectric_laws[] = {
    [PS_POLARIZATION_TM] = {.number = PSI_TM_LAW, .transmits = true, .apply = split_tm},
    [PS_POLARIZATION_TE] = {.number = PSI_TE_LAW, .transmits = true, .apply = split_te}};
