/* A neighbour that is offset by (dq, dv) meets the wall later by dt = -(dq.n) / (v.n), at a point
 * dq + v dt along it, where the normal has turned by K ds.  Reflecting it there, and taking it back
 * by dt along its new flight, gives the map for any force. */
#include "billiard/measure/tangent_map.h"

/* The neighbour at its own collision. */
typedef struct {
    double delay, arc_length;
    psi_point_t velocity;
} arrival_t;

/* A graze stretches without bound, so one within rounding counts as one of that angle. */
static arrival_t arrive(const psi_table_t *table, psi_phase_t tangent, const psi_hit_t *hit)
{
    psi_point_t normal = hit->site.normal, velocity = hit->incoming;
    double approach = psi_max(-psi_dot(velocity, normal), DBL_EPSILON * psi_magnitude(velocity));
    double delay = approach > 0 ? psi_dot(tangent.position, normal) / approach : 0;
    return (arrival_t){delay,
                       psi_dot(psi_along(tangent.position, delay, velocity), psi_right(normal)),
                       psi_along(tangent.velocity, delay,
                                 table->force.flight->acceleration(&table->force, velocity))};
}

/* A wall that is turned by an angle turns the reflected velocity by twice that. */
psi_phase_t psi_tangent_after_hit(const psi_table_t *table, psi_phase_t tangent,
                                  const psi_hit_t *hit, double curvature)
{
    arrival_t arrival = arrive(table, tangent, hit);
    psi_point_t normal = hit->site.normal, outgoing = hit->mirrored;
    psi_point_t position = psi_scale(arrival.arc_length, psi_right(normal));
    psi_point_t velocity = psi_scale(-1, arrival.velocity);
    if (hit->corner) { /* as at a right angle, which inverts the offset through the vertex */
        position = psi_scale(-1, psi_along(tangent.position, arrival.delay, hit->incoming));
    } else {
        velocity = psi_along(arrival.velocity, -2 * psi_dot(arrival.velocity, normal), normal);
        velocity = psi_along(velocity, 2 * curvature * arrival.arc_length, psi_left(outgoing));
    }
    return (psi_phase_t){psi_along(position, -arrival.delay, outgoing),
                         psi_along(velocity, -arrival.delay,
                                   table->force.flight->acceleration(&table->force, outgoing))};
}

/* With a the angle from the wall's tangent to the velocity, p = cos a and dp = -sin a da. */
ps_status_t psi_flight_derivative(const psi_table_t *table, const psi_site_t *site,
                                  psi_point_t velocity, const psi_hit_t *hit, double matrix[4])
{
    double curvature, next_curvature;
    PSI_TRY(psi_boundary_curvature(table->shape, site, &curvature));
    PSI_TRY(psi_boundary_curvature(table->shape, &hit->site, &next_curvature));
    psi_point_t along = psi_right(site->normal), leftward = psi_left(velocity);
    double speeding = psi_dot(table->force.gravity, along) / psi_dot(velocity, velocity);
    double sine = psi_dot(psi_unit(velocity), site->normal);
    const psi_phase_t steps[2] = {
        {along, psi_along(psi_scale(speeding, velocity), curvature, leftward)},
        {{0, 0}, psi_scale(-1 / sine, leftward)}};

    psi_point_t heading = psi_unit(hit->incoming);
    for (int column = 0; column < 2; column++) {
        arrival_t arrival = arrive(
            table, table->force.flight->move_offset(&table->force, steps[column], hit->duration),
            hit);
        double turn = psi_cross(heading, arrival.velocity) / psi_norm(hit->incoming);
        matrix[column] = arrival.arc_length;
        matrix[2 + column] =
            psi_dot(heading, hit->site.normal) * (next_curvature * arrival.arc_length - turn);
    }
    return PS_OK;
}
