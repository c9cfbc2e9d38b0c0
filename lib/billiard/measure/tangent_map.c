#include "billiard/measure/tangent_map.h"

#include "billiard/measure/tangent_formulas.h"
#include "billiard/walls/corners.h"

static psi_motion_t motion_with(const psi_table_t *table, psi_point_t velocity)
{
    return (psi_motion_t){velocity, table->force.flight->acceleration(&table->force, velocity)};
}

/* A particle that is at rest on a wall has no direction to be delayed along. */
static psi_neighbor_t arrive(const psi_table_t *table, psi_phase_t tangent, psi_point_t incoming,
                             psi_point_t normal)
{
    if (!(DBL_EPSILON * psi_magnitude(incoming) > 0))
        return (psi_neighbor_t){0, psi_dot(tangent.position, psi_right(normal)), tangent.velocity};
    return psi_neighbor_arrives((psi_offset_t){tangent.position, tangent.velocity},
                                motion_with(table, incoming), normal);
}

/* A corner that sends particles back acts as a right angle, which inverts the offset through the
 * vertex. */
psi_phase_t psi_tangent_after_hit(const psi_table_t *table, psi_phase_t tangent,
                                  const psi_hit_t *hit, double curvature)
{
    bool inverts = hit->corner && !psi_corner_is_mirror(hit->corner);
    psi_point_t normal = hit->corner && !inverts ? hit->corner->bisector : hit->site.normal;
    psi_neighbor_t neighbor = arrive(table, tangent, hit->incoming, normal);
    psi_motion_t outgoing = motion_with(table, hit->mirrored);
    if (!inverts) {
        psi_offset_t offset = psi_neighbor_leaves(neighbor, outgoing, normal, curvature);
        return (psi_phase_t){offset.position, offset.velocity};
    }
    psi_point_t position = psi_along(tangent.position, neighbor.delay, hit->incoming);
    return (psi_phase_t){
        psi_scale(-1, psi_along(position, neighbor.delay, outgoing.velocity)),
        psi_scale(-1, psi_along(neighbor.velocity, neighbor.delay, outgoing.acceleration))};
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
        psi_neighbor_t arrival = arrive(
            table, table->force.flight->move_offset(&table->force, steps[column], hit->duration),
            hit->incoming, hit->site.normal);
        double turn = psi_cross(heading, arrival.velocity) / psi_norm(hit->incoming);
        matrix[column] = arrival.arc_length;
        matrix[2 + column] =
            psi_dot(heading, hit->site.normal) * (next_curvature * arrival.arc_length - turn);
    }
    return PS_OK;
}
