#include "billiard/measure/tracer.h"

/* A power of two, so that rescaling is exact. */
static const double largest_stretch = 0x1p64;

/* The tangent starts as a turn of the velocity, which keeps the energy. */
psi_walker_t psi_walker_begin(const psi_table_t *table, const psi_particle_t *particle, double time)
{
    double row[4], head = particle->fate == PS_FLYING ? time - particle->time : 0;
    psi_particle_state(table, particle, head, row);
    psi_point_t velocity = {row[2], row[3]};
    double speed = psi_max(psi_norm(velocity), sqrt(psi_norm(table->gravity) * table->shape->size));
    psi_point_t heading = psi_norm(velocity) > 0 ? velocity : table->gravity;
    if (!(psi_norm(heading) > 0)) { /* it was at rest when gravity was switched off */
        heading = (psi_point_t){1, 0};
        speed = 1;
    }
    return (psi_walker_t){.particle = *particle,
                          .now = time,
                          .flown = head,
                          .head = head,
                          .origin = {row[0], row[1]},
                          .earlier_collisions = particle->collisions,
                          .tangent.velocity = psi_scale(speed, psi_left(psi_unit(heading))),
                          .speed = speed};
}

/* The integral of sqrt(level^2 + w^2) over w from 0 to `fall`. */
static double speed_integral(double level, double fall)
{
    double tail = level > 0x1p-60 * fabs(fall) ? level * level * asinh(fall / level) : 0;
    return (fall * hypot(level, fall) + tail) / 2;
}

/* The closed form cancels where the velocity hardly changes.  There the three-point Gauss rule is
 * exact to rounding. */
static double parabola_length(psi_point_t velocity, psi_point_t gravity, double duration)
{
    double pull = psi_norm(gravity);
    if (pull * duration <= 0x1p-6 * psi_norm(velocity)) {
        double sum = 0;
        for (int node = -1; node <= 1; node++) {
            double time = duration * (1 + node * sqrt(0.6)) / 2;
            sum += (node ? 5 : 8) * psi_norm(psi_along(velocity, time, gravity));
        }
        return duration * sum / 18;
    }
    double level = fabs(psi_cross(velocity, gravity)) / pull;
    double fall = psi_dot(velocity, gravity) / pull;
    return (speed_integral(level, fall + pull * duration) - speed_integral(level, fall)) / pull;
}

/* Of the surveyed part of the present flight, up to `flown`. */
static double flight_length(const psi_table_t *table, const psi_walker_t *walker, double flown)
{
    psi_point_t velocity = walker->particle.velocity;
    if (!psi_table_has_gravity(table))
        return psi_norm(velocity) * (flown - walker->head);
    return parabola_length(psi_along(velocity, walker->head, table->gravity), table->gravity,
                           flown - walker->head);
}

static void keep_tangent(const psi_table_t *table, psi_walker_t *walker, psi_tangent_t tangent)
{
    if (psi_magnitude(tangent.position) > largest_stretch * table->shape->size ||
        psi_magnitude(tangent.velocity) > largest_stretch * walker->speed) {
        tangent.position = psi_scale(1 / largest_stretch, tangent.position);
        tangent.velocity = psi_scale(1 / largest_stretch, tangent.velocity);
        walker->rescalings++;
    }
    walker->tangent = tangent;
}

ps_status_t psi_walker_collide(const psi_table_t *table, psi_walker_t *walker, size_t index,
                               const psi_hit_t *hit, bool tangents)
{
    double curvature = 0, flown = psi_max(hit->duration, walker->head);
    if (tangents && !hit->lost && !hit->corner)
        PSI_TRY(psi_boundary_curvature(table->shape, &hit->site, &curvature));
    double length = flight_length(table, walker, flown);
    PSI_TRY(psi_collide(table, &walker->particle, index, hit));
    if (tangents) {
        psi_tangent_t tangent =
            psi_tangent_after_flight(table, walker->tangent, flown - walker->head);
        if (walker->particle.fate == PS_FLYING)
            tangent = psi_tangent_after_hit(table, tangent, hit, curvature);
        keep_tangent(table, walker, tangent);
    }
    walker->distance += length;
    walker->corners += hit->corner != NULL;
    walker->now = psi_max(walker->now, walker->particle.time);
    walker->flown = walker->head = 0;
    walker->settled = false;
    return PS_OK;
}

static double square_displacement(const psi_table_t *table, const psi_walker_t *walker)
{
    double row[4];
    psi_particle_state(table, &walker->particle, walker->flown, row);
    psi_point_t displacement = psi_subtract((psi_point_t){row[0], row[1]}, walker->origin);
    return psi_dot(displacement, displacement);
}

static double stretch(const psi_table_t *table, const psi_walker_t *walker)
{
    psi_tangent_t tangent =
        psi_tangent_after_flight(table, walker->tangent, walker->flown - walker->head);
    double norm = hypot(psi_norm(tangent.position) / table->shape->size,
                        psi_norm(tangent.velocity) / walker->speed);
    return log(norm) + (double)walker->rescalings * log(largest_stretch);
}

double psi_walker_quantity(const psi_table_t *table, const psi_walker_t *walker, double epoch,
                           ps_quantity_t quantity)
{
    switch (quantity) {
    case PS_QUANTITY_TIME:
        return walker->now - epoch;
    case PS_QUANTITY_COLLISIONS:
        return (double)psi_walker_collisions(walker);
    case PS_QUANTITY_CORNERS:
        return (double)walker->corners;
    case PS_QUANTITY_DISTANCE:
        return walker->distance + flight_length(table, walker, walker->flown);
    case PS_QUANTITY_SQUARE_DISPLACEMENT:
        return square_displacement(table, walker);
    case PS_QUANTITY_STRETCH:
        return stretch(table, walker);
    case PS_QUANTITY_FATE:
        return walker->particle.fate;
    case PS_QUANTITY_FREE:
        return walker->free;
    }
    return NAN;
}
