#include "billiard/measure/tracer.h"

#include "billiard/measure/tangent_formulas.h"
#include "billiard/walls/collide.h"

/* The tangent starts as a turn of the velocity, which keeps the energy. */
psi_tracer_t psi_tracer_begin(const psi_table_t *table, const psi_particle_t *particle, double time)
{
    double row[4], head = particle->fate == PS_FLYING ? time - particle->time : 0;
    psi_particle_state(table, particle, head, row);
    psi_point_t velocity = {row[2], row[3]};
    double speed =
        psi_max(psi_norm(velocity), sqrt(psi_norm(table->force.gravity) * table->summary.size));
    psi_point_t heading = psi_norm(velocity) > 0 ? velocity : table->force.gravity;
    if (!(psi_norm(heading) > 0)) { /* it was at rest when gravity was switched off */
        heading = (psi_point_t){1, 0};
        speed = 1;
    }
    return (psi_tracer_t){.particle = *particle,
                          .now = time,
                          .flown = head,
                          .head = head,
                          .origin = {row[0], row[1]},
                          .earlier_collisions = particle->collisions,
                          .tangent.velocity = psi_scale(speed, psi_left(psi_unit(heading))),
                          .speed = speed};
}

/* Of the surveyed part of the present flight, up to `flown`. */
static double flight_length(const psi_table_t *table, const psi_tracer_t *tracer, double flown)
{
    return table->force.flight->length(&table->force, tracer->particle.velocity, tracer->head,
                                       flown);
}

static void keep_tangent(const psi_table_t *table, psi_tracer_t *tracer, psi_phase_t tangent)
{
    if (psi_magnitude(tangent.position) > PSI_LARGEST_STRETCH * table->summary.size ||
        psi_magnitude(tangent.velocity) > PSI_LARGEST_STRETCH * tracer->speed) {
        tangent.position = psi_scale(1 / PSI_LARGEST_STRETCH, tangent.position);
        tangent.velocity = psi_scale(1 / PSI_LARGEST_STRETCH, tangent.velocity);
        tracer->rescalings++;
    }
    tracer->tangent = tangent;
}

ps_status_t psi_tracer_collide(const psi_table_t *table, psi_tracer_t *tracer, size_t index,
                               const psi_hit_t *hit, bool tangents)
{
    double curvature = 0, flown = psi_max(hit->duration, tracer->head);
    if (tangents && !hit->lost && !hit->corner)
        PSI_TRY(psi_boundary_curvature(table->shape, &hit->site, &curvature));
    double length = flight_length(table, tracer, flown);
    PSI_TRY(psi_collide(table, &tracer->particle, index, hit));
    if (tangents) {
        psi_phase_t tangent =
            table->force.flight->move_offset(&table->force, tracer->tangent, flown - tracer->head);
        if (tracer->particle.fate == PS_FLYING)
            tangent = psi_tangent_after_hit(table, tangent, hit, curvature);
        keep_tangent(table, tracer, tangent);
    }
    tracer->distance += length;
    tracer->corners += hit->corner != NULL;
    psi_tracer_begin_flight(tracer);
    return PS_OK;
}

static double square_displacement(const psi_table_t *table, const psi_tracer_t *tracer)
{
    double row[4];
    psi_particle_state(table, &tracer->particle, tracer->flown, row);
    psi_point_t displacement = psi_subtract((psi_point_t){row[0], row[1]}, tracer->origin);
    return psi_dot(displacement, displacement);
}

static double stretch(const psi_table_t *table, const psi_tracer_t *tracer)
{
    psi_phase_t tangent = table->force.flight->move_offset(&table->force, tracer->tangent,
                                                           tracer->flown - tracer->head);
    double norm = hypot(psi_norm(tangent.position) / table->summary.size,
                        psi_norm(tangent.velocity) / tracer->speed);
    return log(norm) + (double)tracer->rescalings * log(PSI_LARGEST_STRETCH);
}

double psi_tracer_quantity(const psi_table_t *table, const psi_tracer_t *tracer, double epoch,
                           ps_quantity_t quantity)
{
    switch (quantity) {
    case PS_QUANTITY_TIME:
        return tracer->now - epoch;
    case PS_QUANTITY_COLLISIONS:
        return (double)psi_tracer_collisions(tracer);
    case PS_QUANTITY_CORNERS:
        return (double)tracer->corners;
    case PS_QUANTITY_DISTANCE:
        return tracer->distance + flight_length(table, tracer, tracer->flown);
    case PS_QUANTITY_SQUARE_DISPLACEMENT:
        return square_displacement(table, tracer);
    case PS_QUANTITY_STRETCH:
        return stretch(table, tracer);
    case PS_QUANTITY_FATE:
        return tracer->particle.fate;
    case PS_QUANTITY_FREE:
        return tracer->free;
    }
    return NAN;
}
